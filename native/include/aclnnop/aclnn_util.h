/* The attribute with which programs declare operators of their own. */
#ifndef ASCENDRT_ACLNN_UTIL_H
#define ASCENDRT_ACLNN_UTIL_H

#ifndef ACLNN_API
#define ACLNN_API __attribute__((visibility("default")))
#endif

#endif
