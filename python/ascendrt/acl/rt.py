"""pyACL's acl.rt: the runtime. Outputs come first and `ret` last."""

from .. import _api
from . import _absent, _adapters, _table
from ._table import bind as _bind

# Device and peer access
set_device = _bind(_api.aclrtSetDevice, "device:i")
reset_device = _bind(_api.aclrtResetDevice, "device:i")
reset_device_force = _bind(_api.aclrtResetDeviceForce, "device:i")
get_run_mode = _bind(_api.aclrtGetRunMode)
get_device_count = _bind(_api.aclrtGetDeviceCount)
get_device = _bind(_api.aclrtGetDevice)
synchronize_device = _bind(_api.aclrtSynchronizeDevice)
synchronize_device_with_timeout = _bind(_api.aclrtSynchronizeDeviceWithTimeout, "ms:i")
query_device_status = _bind(
    _api.aclrtQueryDeviceStatus, "device:i", then=_adapters.unset_on_failure
)
get_device_utilization_rate = _bind(
    _api.aclrtGetDeviceUtilizationRate, "device:i", then=_adapters.utilization
)
device_get_stream_priority_range = _bind(_api.aclrtDeviceGetStreamPriorityRange)
device_get_bare_tgid = _bind(_api.aclrtDeviceGetBareTgid)
get_device_info = _bind(_api.aclrtGetDeviceInfo, "device:u attr:u", then=_adapters.cut_to_int32)
get_device_capability = _bind(_api.aclrtGetDeviceCapability, "device:i feature:u")
get_device_res_limit = _bind(_api.aclrtGetDeviceResLimit, "device:i type:u")
set_device_res_limit = _bind(_api.aclrtSetDeviceResLimit, "device:i type:u value:u")
reset_device_res_limit = _bind(_api.aclrtResetDeviceResLimit, "device:i")
get_logic_dev_id_by_user_dev_id = _bind(_api.aclrtGetLogicDevIdByUserDevId, "id:i")
get_user_dev_id_by_logic_dev_id = _bind(_api.aclrtGetUserDevIdByLogicDevId, "id:i")
get_logic_dev_id_by_phy_dev_id = _bind(_api.aclrtGetLogicDevIdByPhyDevId, "id:i")
get_phy_dev_id_by_logic_dev_id = _bind(_api.aclrtGetPhyDevIdByLogicDevId, "id:i")
device_can_access_peer = _bind(_api.aclrtDeviceCanAccessPeer, "device:i peer:i")
device_enable_peer_access = _bind(_api.aclrtDeviceEnablePeerAccess, "peer:i flags:u")
device_disable_peer_access = _bind(_api.aclrtDeviceDisablePeerAccess, "peer:i")

# Context
create_context = _bind(_api.aclrtCreateContext, "device:i")
destroy_context = _bind(_api.aclrtDestroyContext, "context")
set_context = _bind(_api.aclrtSetCurrentContext, "context")
get_context = _bind(_api.aclrtGetCurrentContext)
ctx_get_current_default_stream = _bind(_api.aclrtCtxGetCurrentDefaultStream)
get_primary_ctx_state = _bind(_adapters.get_primary_ctx_state, "device:i")
ctx_set_sys_param_opt = _bind(_api.aclrtCtxSetSysParamOpt, "opt:i value:l")
ctx_get_sys_param_opt = _bind(_api.aclrtCtxGetSysParamOpt, "opt:i")
set_sys_param_opt = _bind(_api.aclrtSetSysParamOpt, "opt:i value:l")
get_sys_param_opt = _bind(_api.aclrtGetSysParamOpt, "opt:i")

# Stream
create_stream = _bind(_api.aclrtCreateStream)
create_stream_with_config = _bind(_api.aclrtCreateStreamWithConfig, "priority:i_as_u flag:i_as_u")
synchronize_stream = _bind(_api.aclrtSynchronizeStream, "stream")
synchronize_stream_with_timeout = _bind(_api.aclrtSynchronizeStreamWithTimeout, "stream ms:i")
destroy_stream = _bind(_api.aclrtDestroyStream, "stream")
destroy_stream_force = _bind(_api.aclrtDestroyStreamForce, "stream")
stream_query = _bind(_api.aclrtStreamQuery, "stream", then=_adapters.unset_on_failure)
stream_abort = _bind(_api.aclrtStreamAbort, "stream")
stream_get_id = _bind(_api.aclrtStreamGetId, "stream")
get_stream_available_num = _bind(_api.aclrtGetStreamAvailableNum)
set_stream_failure_mode = _bind(_api.aclrtSetStreamFailureMode, "stream mode:u")
set_stream_attribute = _bind(_adapters.set_stream_attribute, "stream attr:i value:dict")
get_stream_attribute = _bind(_adapters.get_stream_attribute, "stream attr:i")
get_res_in_current_thread = _bind(_api.aclrtGetResInCurrentThread, "type:i")
get_thread_last_task_id = _bind(_api.aclrtGetThreadLastTaskId)

# Event and notify
create_event = _bind(_api.aclrtCreateEvent)
create_event_with_flag = _bind(_api.aclrtCreateEventWithFlag, "flag:u")
create_event_ex_with_flag = _bind(_api.aclrtCreateEventExWithFlag, "flag:u")
destroy_event = _bind(_api.aclrtDestroyEvent, "event")
record_event = _bind(_api.aclrtRecordEvent, "event stream")
reset_event = _bind(_api.aclrtResetEvent, "event stream")
stream_wait_event = _bind(_api.aclrtStreamWaitEvent, "stream event")
synchronize_event = _bind(_api.aclrtSynchronizeEvent, "event")
synchronize_event_with_timeout = _bind(_api.aclrtSynchronizeEventWithTimeout, "event ms:i")
query_event_status = _bind(_api.aclrtQueryEventStatus, "event")
query_event = _bind(_api.aclrtQueryEvent, "event")
query_event_wait_status = _bind(_api.aclrtQueryEventWaitStatus, "event")
event_elapsed_time = _bind(_api.aclrtEventElapsedTime, "start end")
event_get_timestamp = _bind(_api.aclrtEventGetTimestamp, "event")
create_notify = _bind(_api.aclrtCreateNotify, "flag")
destroy_notify = _bind(_api.aclrtDestroyNotify, "notify")
record_notify = _bind(_api.aclrtRecordNotify, "notify stream")
wait_and_reset_notify = _bind(_api.aclrtWaitAndResetNotify, "notify stream timeout:checked_u")
get_notify_id = _bind(_api.aclrtGetNotifyId, "notify")

# Memory
memcpy = _bind(_api.aclrtMemcpy, "dst dest_max src count kind:i")
malloc = _bind(_api.aclrtMalloc, "size policy:i")
free = _bind(_api.aclrtFree, "ptr")
malloc_host = _bind(_api.aclrtMallocHost, "size")
free_host = _bind(_api.aclrtFreeHost, "ptr")
memset = _bind(_api.aclrtMemset, "ptr max_count value:i count")
get_mem_info = _bind(_api.aclrtGetMemInfo, "attr:i")
memcpy_async = _bind(_api.aclrtMemcpyAsync, "dst dest_max src count kind:i stream")
memset_async = _bind(_api.aclrtMemsetAsync, "ptr max_count value:i count stream")
memcpy2d = _bind(_api.aclrtMemcpy2d, "dst dpitch src spitch width height kind:i")
memcpy2d_async = _bind(_api.aclrtMemcpy2dAsync, "dst dpitch src spitch width height kind:i stream")
malloc_align32 = _bind(_api.aclrtMallocAlign32, "size policy:i")
malloc_cached = _bind(_api.aclrtMallocCached, "size policy:i")
malloc_with_cfg = _bind(_api.aclrtMallocWithCfg, "size policy:i cfg:cfg")
malloc_host_with_cfg = _bind(_api.aclrtMallocHostWithCfg, "size cfg:cfg")
mem_flush = _bind(_api.aclrtMemFlush, "ptr size")
mem_invalidate = _bind(_api.aclrtMemInvalidate, "ptr size")
pointer_get_attributes = _bind(
    _api.aclrtPointerGetAttributes, "ptr", then=_adapters.pointer_attributes
)
host_register = _bind(_api.aclrtHostRegister, "ptr size type:i")
host_register_v2 = _bind(_api.aclrtHostRegisterV2, "ptr size flag:u")
host_get_device_pointer = _bind(_api.aclrtHostGetDevicePointer, "ptr flag:u")
host_unregister = _bind(_api.aclrtHostUnregister, "ptr")
malloc_physical = _bind(_api.aclrtMallocPhysical, "size prop:prop flags")
free_physical = _bind(_api.aclrtFreePhysical, "handle")
value_write = _bind(_api.aclrtValueWrite, "ptr value flag:u stream")
reduce_async = _bind(_api.aclrtReduceAsync, "dst src count kind:i dtype:i stream reserve")
value_wait = _bind(_api.aclrtValueWait, "ptr value flag:u stream")

# Callbacks, exceptions, timeouts
process_report = _bind(_adapters.process_report, "ms:i")
subscribe_report = _bind(_api.aclrtSubscribeReport, "thread_id stream")
unsubscribe_report = _bind(_api.aclrtUnSubscribeReport, "thread_id stream")
launch_callback = _bind(_adapters.launch_callback, "fn:fn user_data:object block:i stream")
set_exception_info_callback = _bind(
    _adapters.set_exception_info_callback, "fn:fn_or_none", optional=True
)
get_error_code_from_exception_info = _bind(_api.aclrtGetErrorCodeFromExceptionInfo, "info")
get_task_id_from_exception_info = _bind(_api.aclrtGetTaskIdFromExceptionInfo, "info")
get_stream_id_from_exception_info = _bind(_api.aclrtGetStreamIdFromExceptionInfo, "info")
get_thread_id_from_exception_info = _bind(_api.aclrtGetThreadIdFromExceptionInfo, "info")
get_device_id_from_exception_info = _bind(_api.aclrtGetDeviceIdFromExceptionInfo, "info")
peek_at_last_error = _bind(_api.aclrtPeekAtLastError, "level:i")
get_last_error = _bind(_api.aclrtGetLastError, "level:i")
set_op_wait_timeout = _bind(_api.aclrtSetOpWaitTimeout, "timeout:u")
set_op_execute_timeout = _bind(_api.aclrtSetOpExecuteTimeOut, "timeout:u")

# Kernels
binary_load_from_file = _bind(_api.aclrtBinaryLoadFromFile, "path:s opts:opts")
binary_unload = _bind(_api.aclrtBinaryUnLoad, "bin")
binary_get_function = _bind(_api.aclrtBinaryGetFunction, "bin name:s")
launch_kernel_with_config = _bind(
    _api.aclrtLaunchKernelWithConfig, "func blocks:u stream kcfg:kcfg args reserve"
)
kernel_args_init = _bind(_api.aclrtKernelArgsInit, "func")
kernel_args_append = _bind(_api.aclrtKernelArgsAppend, "args ptr size")
kernel_args_append_place_holder = _bind(_api.aclrtKernelArgsAppendPlaceHolder, "args")
kernel_args_get_place_holder_buffer = _bind(
    _api.aclrtKernelArgsGetPlaceHolderBuffer, "args param size"
)
kernel_args_finalize = _bind(_api.aclrtKernelArgsFinalize, "args")

# Allocators
allocator_create_desc = _bind(_api.aclrtAllocatorCreateDesc)
allocator_destroy_desc = _bind(_api.aclrtAllocatorDestroyDesc, "desc")
allocator_set_obj_to_desc = _bind(_api.aclrtAllocatorSetObjToDesc, "desc allocator")
allocator_set_alloc_func_to_desc = _bind(_api.aclrtAllocatorSetAllocFuncToDesc, "desc fn:fn")
allocator_set_free_func_to_desc = _bind(_api.aclrtAllocatorSetFreeFuncToDesc, "desc fn:fn")
allocator_set_alloc_advise_func_to_desc = _bind(
    _api.aclrtAllocatorSetAllocAdviseFuncToDesc, "desc fn:fn"
)
allocator_set_get_addr_from_block_func_to_desc = _bind(
    _api.aclrtAllocatorSetGetAddrFromBlockFuncToDesc, "desc fn:fn"
)
allocator_register = _bind(_api.aclrtAllocatorRegister, "stream desc")
allocator_unregister = _bind(_api.aclrtAllocatorUnregister, "stream")

_table.publish(globals())
_absent.explain(globals())
