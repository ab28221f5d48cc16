/* What every aclnn operator needs.
 *
 * An operator is two calls. aclnnXGetWorkspaceSize checks the operands, reads no data, and makes an
 * executor that no longer needs them. aclnnX queues that executor on a stream. The workspace size
 * is always 0 here. */
#ifndef ASCENDRT_ACLNN_BASE_H
#define ASCENDRT_ACLNN_BASE_H

#include "acl_meta.h"

ASCENDRT_BEGIN_DECLS

/* Optional: operators work without them. */
aclnnStatus aclnnInit(const char *configPath);
aclnnStatus aclnnFinalize(void);

ASCENDRT_END_DECLS

#endif
