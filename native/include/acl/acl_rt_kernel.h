/* Fat binaries, their kernels, and those kernels' arguments. Include acl_rt.h instead. */
#ifndef ASCENDRT_ACL_RT_KERNEL_H
#define ASCENDRT_ACL_RT_KERNEL_H

#include "acl_rt_types.h"

ASCENDRT_BEGIN_DECLS

/* Loads a file that ascendc_fatbin_library or `ascendrt cc --fatbin` wrote. The options, which may
 * be NULL, have no effect. */
aclError aclrtBinaryLoadFromFile(const char *binPath, ASCENDRT_IN aclrtBinaryLoadOptions *options,
                                 ASCENDRT_OUT aclrtBinHandle *binHandle);
aclError aclrtBinaryGetFunction(const aclrtBinHandle binHandle, const char *kernelName,
                                ASCENDRT_OUT aclrtFuncHandle *funcHandle);

/* Ends the handles of the binary and its functions. Kernels that are already queued still run. */
aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle);

/* Empties and returns the calling thread's one argument buffer. */
aclError aclrtKernelArgsInit(aclrtFuncHandle funcHandle, ASCENDRT_OUT aclrtArgsHandle *argsHandle);

/* Copies the next parameter's value. */
aclError aclrtKernelArgsAppend(aclrtArgsHandle argsHandle, ASCENDRT_READS(paramSize) void *param,
                               size_t paramSize, ASCENDRT_OUT aclrtParamHandle *paramHandle);

/* A pointer parameter. The kernel finds there a copy of the placeholder's buffer as it was at the
 * launch. The buffer is host memory, and lasts until the next aclrtKernelArgsInit. */
aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle argsHandle,
                                          ASCENDRT_OUT aclrtParamHandle *paramHandle);
aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle argsHandle,
                                             aclrtParamHandle paramHandle, size_t dataSize,
                                             ASCENDRT_OUT void **bufferAddr);
aclError aclrtKernelArgsFinalize(aclrtArgsHandle argsHandle);

/* Copies the arguments and queues the kernel. `cfg`, which may be NULL, has no effect. */
aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle funcHandle, uint32_t numBlocks,
                                     aclrtStream stream, ASCENDRT_IN aclrtLaunchKernelCfg *cfg,
                                     aclrtArgsHandle argsHandle, ASCENDRT_ADDRESS void *reserve);

ASCENDRT_END_DECLS

#endif
