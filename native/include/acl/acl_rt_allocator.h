/* Descriptions of user allocators. The runtime stores them and never calls them. */
#ifndef ASCENDRT_ACL_RT_ALLOCATOR_H
#define ASCENDRT_ACL_RT_ALLOCATOR_H

#include "acl_base.h"

ASCENDRT_BEGIN_DECLS

typedef void *(*aclrtAllocatorAllocAdviseFunc)(aclrtAllocator, size_t, aclrtAllocatorAddr);
typedef void *(*aclrtAllocatorAllocFunc)(aclrtAllocator, size_t);
typedef void (*aclrtAllocatorFreeFunc)(aclrtAllocator, aclrtAllocatorBlock);
typedef void *(*aclrtAllocatorGetAddrFromBlockFunc)(aclrtAllocatorBlock);

/* Building a description. */
aclrtAllocatorDesc aclrtAllocatorCreateDesc(void);
aclError aclrtAllocatorDestroyDesc(aclrtAllocatorDesc allocatorDesc);
aclError aclrtAllocatorSetAllocAdviseFuncToDesc(aclrtAllocatorDesc allocatorDesc,
                                                aclrtAllocatorAllocAdviseFunc func);
aclError aclrtAllocatorSetAllocFuncToDesc(aclrtAllocatorDesc allocatorDesc,
                                          aclrtAllocatorAllocFunc func);
aclError aclrtAllocatorSetFreeFuncToDesc(aclrtAllocatorDesc allocatorDesc,
                                         aclrtAllocatorFreeFunc func);
aclError aclrtAllocatorSetGetAddrFromBlockFuncToDesc(aclrtAllocatorDesc allocatorDesc,
                                                     aclrtAllocatorGetAddrFromBlockFunc func);
aclError aclrtAllocatorSetObjToDesc(aclrtAllocatorDesc allocatorDesc, aclrtAllocator allocator);

/* A stream keeps a copy of the description registered for it. */
aclError aclrtAllocatorRegister(aclrtStream stream, aclrtAllocatorDesc allocatorDesc);
aclError
aclrtAllocatorGetByStream(aclrtStream stream, ASCENDRT_OUT aclrtAllocatorDesc *allocatorDesc,
                          ASCENDRT_OUT aclrtAllocator *allocator,
                          ASCENDRT_OUT aclrtAllocatorAllocFunc *allocFunc,
                          ASCENDRT_OUT aclrtAllocatorFreeFunc *freeFunc,
                          ASCENDRT_OUT aclrtAllocatorAllocAdviseFunc *allocAdviseFunc,
                          ASCENDRT_OUT aclrtAllocatorGetAddrFromBlockFunc *getAddrFromBlockFunc);
aclError aclrtAllocatorUnregister(aclrtStream stream);

ASCENDRT_END_DECLS

#endif
