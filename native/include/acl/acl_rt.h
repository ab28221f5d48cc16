/* The runtime: devices, contexts, streams, events, callbacks and memory. */
#ifndef ASCENDRT_ACL_RT_H
#define ASCENDRT_ACL_RT_H

#include "acl_rt_kernel.h"
#include "acl_rt_tasks.h"
#include "acl_rt_types.h"

ASCENDRT_BEGIN_DECLS

/* Initialisation is counted, and no other call requires it. */
aclError aclInit(const char *configPath);
aclError aclFinalize(void);
aclError aclFinalizeReference(ASCENDRT_OUT uint64_t *refCount);

/* Every failure leaves a message. The text is valid until this thread asks again. */
const char *aclGetRecentErrMsg(void);
aclError aclrtGetLastError(aclrtLastErrLevel level);
aclError aclrtPeekAtLastError(aclrtLastErrLevel level);
aclError aclrtGetErrorVerbose(int32_t deviceId, ASCENDRT_OUT aclrtErrorInfo *errorInfo);

/* Versions. */
aclError aclrtGetVersion(ASCENDRT_OUT int32_t *majorVersion, ASCENDRT_OUT int32_t *minorVersion,
                         ASCENDRT_OUT int32_t *patchVersion);
aclError aclsysGetVersionStr(char *pkgName,
                             ASCENDRT_TEXT_OUT(ACL_PKG_VERSION_MAX_SIZE) char *versionStr);
aclError aclsysGetVersionNum(char *pkgName, ASCENDRT_OUT int32_t *versionNum);

/* Each aclrtSetDevice needs one aclrtResetDevice; the last closes the device. */
aclError aclrtSetDevice(int32_t deviceId);
aclError aclrtResetDevice(int32_t deviceId);
aclError aclrtResetDeviceForce(int32_t deviceId);
aclError aclrtGetDevice(ASCENDRT_OUT int32_t *deviceId);
aclError aclrtGetDeviceCount(ASCENDRT_OUT uint32_t *count);
aclError aclrtSynchronizeDevice(void);
aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout);

/* Device queries. */
aclError aclrtGetRunMode(ASCENDRT_OUT aclrtRunMode *runMode);
aclError aclrtCheckArchCompatibility(const char *socVersion, ASCENDRT_OUT int32_t *canCompatible);
aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, ASCENDRT_OUT int64_t *value);
aclError aclrtGetDeviceCapability(int32_t deviceId, aclrtDevFeatureType devFeatureType,
                                  ASCENDRT_OUT int32_t *value);
aclError aclrtQueryDeviceStatus(int32_t deviceId, ASCENDRT_OUT aclrtDeviceStatus *deviceStatus);
aclError aclrtGetDeviceUtilizationRate(int32_t deviceId,
                                       ASCENDRT_OUT aclrtUtilizationInfo *utilizationInfo);
aclError aclrtDeviceGetStreamPriorityRange(ASCENDRT_OUT int32_t *leastPriority,
                                           ASCENDRT_OUT int32_t *greatestPriority);
aclError aclrtDeviceGetBareTgid(ASCENDRT_OUT int32_t *pid);

/* User ids count the devices in ASCEND_RT_VISIBLE_DEVICES; logical and physical ids count all. */
aclError aclrtGetLogicDevIdByUserDevId(int32_t userDevid, ASCENDRT_OUT int32_t *logicDevId);
aclError aclrtGetUserDevIdByLogicDevId(int32_t logicDevId, ASCENDRT_OUT int32_t *userDevid);
aclError aclrtGetLogicDevIdByPhyDevId(int32_t phyDevId, ASCENDRT_OUT int32_t *logicDevId);
aclError aclrtGetPhyDevIdByLogicDevId(int32_t logicDevId, ASCENDRT_OUT int32_t *phyDevId);

/* Core limits, peer access and timeouts (in seconds). */
aclError aclrtGetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type,
                                ASCENDRT_OUT uint32_t *value);
aclError aclrtSetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t value);
aclError aclrtResetDeviceResLimit(int32_t deviceId);
aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, ASCENDRT_OUT uint32_t *value);
aclError aclrtDeviceCanAccessPeer(ASCENDRT_OUT int32_t *canAccessPeer, int32_t deviceId,
                                  int32_t peerDeviceId);
aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t flags);
aclError aclrtDeviceDisablePeerAccess(int32_t peerDeviceId);
aclError aclrtSetOpWaitTimeout(uint32_t timeout);
aclError aclrtSetOpExecuteTimeOut(uint32_t timeout);

/* The current context belongs to one thread; a new thread has none. */
aclError aclrtCreateContext(ASCENDRT_OUT aclrtContext *context, int32_t deviceId);
aclError aclrtDestroyContext(aclrtContext context);
aclError aclrtSetCurrentContext(aclrtContext context);
aclError aclrtGetCurrentContext(ASCENDRT_OUT aclrtContext *context);
aclError aclrtCtxGetCurrentDefaultStream(ASCENDRT_OUT aclrtStream *stream);
aclError aclrtGetPrimaryCtxState(int32_t deviceId, ASCENDRT_ADDRESS uint32_t *flags,
                                 ASCENDRT_OUT int32_t *active);
aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value);
aclError aclrtCtxGetSysParamOpt(aclSysParamOpt opt, ASCENDRT_OUT int64_t *value);
aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value);
aclError aclrtGetSysParamOpt(aclSysParamOpt opt, ASCENDRT_OUT int64_t *value);

/* A stream runs its work in order. NULL is the current context's default stream, which never
 * waits for other streams. A failed task shows at the next synchronize. */
aclError aclrtCreateStream(ASCENDRT_OUT aclrtStream *stream);
aclError aclrtCreateStreamWithConfig(ASCENDRT_OUT aclrtStream *stream, uint32_t priority,
                                     uint32_t flag);
aclError aclrtDestroyStream(aclrtStream stream);
aclError aclrtDestroyStreamForce(aclrtStream stream);
aclError aclrtSynchronizeStream(aclrtStream stream);
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout);
aclError aclrtStreamQuery(aclrtStream stream, ASCENDRT_OUT aclrtStreamStatus *status);
aclError aclrtStreamAbort(aclrtStream stream);
aclError aclrtStreamStop(aclrtStream stream);

/* Stream properties. */
aclError aclrtStreamGetId(aclrtStream stream, ASCENDRT_OUT int32_t *streamId);
aclError aclrtStreamGetPriority(aclrtStream stream, ASCENDRT_OUT uint32_t *priority);
aclError aclrtStreamGetFlags(aclrtStream stream, ASCENDRT_OUT uint32_t *flags);
aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode);
aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType,
                                 ASCENDRT_IN aclrtStreamAttrValue *value);
aclError aclrtGetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType,
                                 ASCENDRT_OUT aclrtStreamAttrValue *value);
aclError aclrtGetStreamAvailableNum(ASCENDRT_OUT uint32_t *streamCount);
aclError aclrtGetThreadLastTaskId(ASCENDRT_OUT uint32_t *taskId);
aclError aclrtRegStreamStateCallback(const char *regName, aclrtStreamStateCallback callback,
                                     ASCENDRT_ADDRESS void *args);

/* Streams made from a configuration record. */
aclrtStreamConfigHandle *aclrtCreateStreamConfigHandle(void);
aclError aclrtDestroyStreamConfigHandle(aclrtStreamConfigHandle *handle);
aclError aclrtSetStreamConfigOpt(aclrtStreamConfigHandle *handle, aclrtStreamConfigAttr attr,
                                 ASCENDRT_ATTRIBUTE(valueSize) const void *attrValue,
                                 size_t valueSize);
aclError aclrtCreateStreamV2(ASCENDRT_OUT aclrtStream *stream,
                             const aclrtStreamConfigHandle *handle);

/* An event marks a point in a stream, for the host or another stream to wait on. */
aclError aclrtCreateEvent(ASCENDRT_OUT aclrtEvent *event);
aclError aclrtCreateEventWithFlag(ASCENDRT_OUT aclrtEvent *event, uint32_t flag);
aclError aclrtCreateEventExWithFlag(ASCENDRT_OUT aclrtEvent *event, uint32_t flag);
aclError aclrtDestroyEvent(aclrtEvent event);
aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);
aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream);
aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);
aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event, int32_t timeout);
aclError aclrtSynchronizeEvent(aclrtEvent event);
aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout);
aclError aclrtQueryEventStatus(aclrtEvent event, ASCENDRT_OUT aclrtEventRecordedStatus *status);
aclError aclrtQueryEvent(aclrtEvent event, ASCENDRT_OUT aclrtEventStatus *status);
aclError aclrtQueryEventWaitStatus(aclrtEvent event, ASCENDRT_OUT aclrtEventWaitStatus *status);
aclError aclrtEventElapsedTime(ASCENDRT_OUT float *ms, aclrtEvent startEvent, aclrtEvent endEvent);
aclError aclrtEventGetTimestamp(aclrtEvent event, ASCENDRT_OUT uint64_t *timestamp);

/* A notify is one bit that a stream sets and another consumes. */
aclError aclrtCreateNotify(ASCENDRT_OUT aclrtNotify *notify, uint64_t flag);
aclError aclrtDestroyNotify(aclrtNotify notify);
aclError aclrtRecordNotify(aclrtNotify notify, aclrtStream stream);
aclError aclrtWaitAndResetNotify(aclrtNotify notify, aclrtStream stream, uint32_t timeout);
aclError aclrtGetNotifyId(aclrtNotify notify, ASCENDRT_OUT uint32_t *notifyId);

/* Streams can also signal through a 64-bit word of device memory. */
aclError aclrtValueWrite(ASCENDRT_DEVICE void *devAddr, uint64_t value, uint32_t flag,
                         aclrtStream stream);
aclError aclrtValueWait(ASCENDRT_DEVICE void *devAddr, uint64_t value, uint32_t flag,
                        aclrtStream stream);

/* Callbacks run on a subscribed thread of the program; thread ids are pthread_self() values. */
aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream);
aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream);
aclError aclrtLaunchCallback(ASCENDRT_CALLED_ONCE(userData) aclrtCallback fn,
                             ASCENDRT_ADDRESS void *userData, aclrtCallbackBlockType blockType,
                             aclrtStream stream);
aclError aclrtProcessReport(int32_t timeout);

/* Host functions run on a thread of the runtime, unless the stream has a subscriber for them. */
aclError aclrtLaunchHostFunc(aclrtStream stream, ASCENDRT_CALLED_ONCE(args) aclrtHostFunc fn,
                             ASCENDRT_ADDRESS void *args);
aclError aclrtSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream);
aclError aclrtUnSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream);
aclError aclrtProcessHostFunc(int32_t timeout);

/* Exception callbacks run once per failed task, in the call that collects the failure. */
aclError aclrtSetExceptionInfoCallback(aclrtExceptionInfoCallback callback);
aclError aclrtExceptionInfoCallbackRegister(aclrtExceptionInfoCallback callback);
aclError aclrtExceptionInfoCallbackUnregister(aclrtExceptionInfoCallback callback);
uint32_t aclrtGetTaskIdFromExceptionInfo(const aclrtExceptionInfo *info);
uint32_t aclrtGetStreamIdFromExceptionInfo(const aclrtExceptionInfo *info);
uint32_t aclrtGetThreadIdFromExceptionInfo(const aclrtExceptionInfo *info);
uint32_t aclrtGetDeviceIdFromExceptionInfo(const aclrtExceptionInfo *info);
uint32_t aclrtGetErrorCodeFromExceptionInfo(const aclrtExceptionInfo *info);
aclError aclrtGetArgsFromExceptionInfo(const aclrtExceptionInfo *info,
                                       ASCENDRT_OUT void **devArgsPtr,
                                       ASCENDRT_OUT uint32_t *devArgsLen);
aclError aclrtGetFuncHandleFromExceptionInfo(const aclrtExceptionInfo *info,
                                             ASCENDRT_OUT aclrtFuncHandle *func);

/* Device memory. The host may not dereference it, unless it is managed. Freeing does not wait. */
aclError aclrtMalloc(ASCENDRT_OUT void **devPtr, size_t size, aclrtMemMallocPolicy policy);
aclError aclrtMallocAlign32(ASCENDRT_OUT void **devPtr, size_t size, aclrtMemMallocPolicy policy);
aclError aclrtMallocCached(ASCENDRT_OUT void **devPtr, size_t size, aclrtMemMallocPolicy policy);
aclError aclrtMallocWithCfg(ASCENDRT_OUT void **devPtr, size_t size, aclrtMemMallocPolicy policy,
                            ASCENDRT_IN aclrtMallocConfig *cfg);
aclError aclrtMemAllocManaged(ASCENDRT_OUT void **ptr, uint64_t size, uint32_t flag);
aclError aclrtFree(ASCENDRT_DEVICE void *devPtr);
aclError aclrtFreeWithDevSync(ASCENDRT_DEVICE void *devPtr);
aclError aclrtMemFlush(ASCENDRT_DEVICE void *devPtr, size_t size);
aclError aclrtMemInvalidate(ASCENDRT_DEVICE void *devPtr, size_t size);
aclError aclrtGetMemInfo(aclrtMemAttr attr, ASCENDRT_OUT size_t *free, ASCENDRT_OUT size_t *total);
aclError aclrtPointerGetAttributes(ASCENDRT_READS(0) const void *ptr,
                                   ASCENDRT_OUT aclrtPtrAttributes *attributes);

/* Physical memory takes a share of the current device's capacity. Mapping it is left out. */
aclError aclrtMallocPhysical(ASCENDRT_OUT aclrtDrvMemHandle *handle, size_t size,
                             ASCENDRT_IN const aclrtPhysicalMemProp *prop, uint64_t flags);
aclError aclrtFreePhysical(aclrtDrvMemHandle handle);

/* Pinned host memory, which asynchronous copies use without blocking. */
aclError aclrtMallocHost(ASCENDRT_OUT void **hostPtr, size_t size);
aclError aclrtMallocHostWithCfg(ASCENDRT_OUT void **ptr, uint64_t size,
                                ASCENDRT_IN aclrtMallocConfig *cfg);
aclError aclrtFreeHost(ASCENDRT_ADDRESS void *hostPtr);
aclError aclrtFreeHostWithDevSync(ASCENDRT_ADDRESS void *hostPtr);
aclError aclrtHostRegister(ASCENDRT_KEEPS(size) void *ptr, uint64_t size,
                           aclrtHostRegisterType type, ASCENDRT_OUT void **devPtr);
aclError aclrtHostRegisterV2(ASCENDRT_KEEPS(size) void *ptr, uint64_t size, uint32_t flag);
aclError aclrtHostGetDevicePointer(ASCENDRT_READS(0) void *pHost, ASCENDRT_OUT void **pDevice,
                                   uint32_t flag);
aclError aclrtHostUnregister(ASCENDRT_RELEASES void *ptr);

/* Synchronous copies and fills act at once: they do not wait for queued work. */
aclError aclrtMemcpy(ASCENDRT_WRITES(count) void *dst, size_t destMax,
                     ASCENDRT_READS(count) const void *src, size_t count, aclrtMemcpyKind kind);
aclError aclrtMemset(ASCENDRT_WRITES(count) void *devPtr, size_t maxCount, int32_t value,
                     size_t count);
aclError aclrtMemcpy2d(ASCENDRT_WRITES((height - 1) * dpitch + width) void *dst, size_t dpitch,
                       ASCENDRT_READS((height - 1) * spitch + width) const void *src, size_t spitch,
                       size_t width, size_t height, aclrtMemcpyKind kind);
aclError aclrtMemcpyBatch(ASCENDRT_ARRAY(numBatches) void **dsts,
                          ASCENDRT_ARRAY(numBatches) size_t *destMaxs,
                          ASCENDRT_ARRAY(numBatches) void **srcs,
                          ASCENDRT_ARRAY(numBatches) size_t *sizes, size_t numBatches,
                          ASCENDRT_ARRAY(numAttrs) aclrtMemcpyBatchAttr *attrs,
                          ASCENDRT_ARRAY(numAttrs) size_t *attrsIndexes, size_t numAttrs,
                          ASCENDRT_OUT size_t *failIndex);
aclError aclrtMemcpyBatchV2(ASCENDRT_ARRAY(numBatches) void **dsts,
                            ASCENDRT_ARRAY(numBatches) size_t *destMaxs,
                            ASCENDRT_ARRAY(numBatches) void **srcs,
                            ASCENDRT_ARRAY(numBatches) size_t *sizes, size_t numBatches,
                            ASCENDRT_ARRAY(numAttrs) aclrtMemcpyBatchAttr *attrs,
                            ASCENDRT_ARRAY(numAttrs) size_t *attrsIndexes, size_t numAttrs);

/* Asynchronous ones are queued, but a copy with pageable memory drains its stream and blocks. */
aclError aclrtMemcpyAsync(ASCENDRT_WRITES(count) void *dst, size_t destMax,
                          ASCENDRT_READS(count) const void *src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream);
aclError aclrtMemsetAsync(ASCENDRT_WRITES(count) void *devPtr, size_t maxCount, int32_t value,
                          size_t count, aclrtStream stream);
aclError aclrtMemcpy2dAsync(ASCENDRT_WRITES((height - 1) * dpitch + width) void *dst, size_t dpitch,
                            ASCENDRT_READS((height - 1) * spitch + width) const void *src,
                            size_t spitch, size_t width, size_t height, aclrtMemcpyKind kind,
                            aclrtStream stream);
aclError aclrtMemcpyBatchAsync(ASCENDRT_ARRAY(numBatches) void **dsts,
                               ASCENDRT_ARRAY(numBatches) size_t *destMaxs,
                               ASCENDRT_ARRAY(numBatches) void **srcs,
                               ASCENDRT_ARRAY(numBatches) size_t *sizes, size_t numBatches,
                               ASCENDRT_ARRAY(numAttrs) aclrtMemcpyBatchAttr *attrs,
                               ASCENDRT_ARRAY(numAttrs) size_t *attrsIndexes, size_t numAttrs,
                               ASCENDRT_OUT size_t *failIndex, aclrtStream stream);
aclError aclrtMemcpyBatchAsyncV2(ASCENDRT_ARRAY(numBatches) void **dsts,
                                 ASCENDRT_ARRAY(numBatches) size_t *destMaxs,
                                 ASCENDRT_ARRAY(numBatches) void **srcs,
                                 ASCENDRT_ARRAY(numBatches) size_t *sizes, size_t numBatches,
                                 ASCENDRT_ARRAY(numAttrs) aclrtMemcpyBatchAttr *attrs,
                                 ASCENDRT_ARRAY(numAttrs) size_t *attrsIndexes, size_t numAttrs,
                                 aclrtStream stream);

ASCENDRT_END_DECLS

#endif
