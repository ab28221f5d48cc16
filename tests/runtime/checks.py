"""The vendor's checks, function by function and in the vendor's order.

A row gives arguments with which the call succeeds, then its checks. A check is a status and the
change that provokes it. Strings name the recipes of world.py.
"""

from dataclasses import dataclass, replace

from runtime.tools import D2D, D2H, DEFAULT, H2D, H2H, KERNEL_FAILED, VIA_BUFFER

ROWS = {}
HUGE = 2**64 - 1


@dataclass(frozen=True)
class Check:
    status: int
    arguments: dict
    state: str = ""  # "no context", or "stopped" for a context that has failed in stop mode
    recorded: bool = True  # False where a runtime status stays out of the last-error slot


def row(name, arguments, *checks):
    flat = [c for each in checks for c in (each if isinstance(each, list) else [each])]
    ROWS[name] = (arguments, flat)


def when(status, /, **arguments):
    return Check(status, arguments)


def unrecorded(*checks):
    return [replace(check, recorded=False) for check in checks]


def null(*names, status=100000):
    return [when(status, **{name: None}) for name in names]


def zero(name):
    return when(100000, **{name: 0})


def handle(kind, name=None):
    other_kind = "notify" if kind == "stream" else "stream"
    return [when(107017, **{name or kind: value}) for value in (f"dead {kind}", other_kind, 0x1230)]


def device_id(name="deviceId", status=107001):
    return [when(status, **{name: value}) for value in (2, -1)]


def null_stream(status):
    return Check(status, {"stream": None}, "no context")


STREAM, EVENT, NOTIFY = handle("stream"), handle("event"), handle("notify")
CONTEXT = Check(107002, {}, "no context")
OWNER = when(107003, stream="foreign stream")
STOPPED = Check(KERNEL_FAILED, {}, "stopped")
QUEUE = [CONTEXT, OWNER, STOPPED]
BELOW_FOREVER = unrecorded(when(107000, timeout=-2))
NO_TIME = when(107000, timeout=0)

# fmt: off

# Versions and devices
row("aclrtGetErrorVerbose", (0, "out"), null("errorInfo"), device_id())
row("aclrtGetVersion", ("out",) * 3, null("majorVersion", "minorVersion", "patchVersion"))
for name, out in (("aclsysGetVersionStr", "versionStr"), ("aclsysGetVersionNum", "versionNum")):
    row(name, (b"runtime", "out"), null(out, "pkgName"), when(100003, pkgName=b"absent"))
for name in ("aclrtGetLastError", "aclrtPeekAtLastError"):
    row(name, (0,), when(100000, level=1))
row("aclGetCannAttributeList", ("out", "out"), null("cannAttrList", "num"))
row("aclGetCannAttribute", (0, "out"), null("value"),
    when(100000, cannAttr=3), when(100000, cannAttr=-1))
row("aclrtGetRunMode", ("out",), null("runMode"))
row("aclrtCheckArchCompatibility", (b"Ascend910B1", "out"),
    null("socVersion", "canCompatible", status=107000),
    when(107000, socVersion=b""), when(107000, socVersion=b"Ascend1"))
row("aclrtSetDevice", (0,), device_id())
row("aclrtResetDevice", (0,), device_id(), when(507007, deviceId=1))
row("aclrtResetDeviceForce", (0,), unrecorded(*device_id(), when(507007, deviceId=1)))
row("aclrtGetDevice", ("out",), null("deviceId"), unrecorded(CONTEXT))
row("aclrtGetDeviceCount", ("out",), null("count"))
row("aclrtSynchronizeDevice", (), CONTEXT, STOPPED)
row("aclrtSynchronizeDeviceWithTimeout", (-1,), BELOW_FOREVER, NO_TIME, CONTEXT, STOPPED)
row("aclrtGetDeviceInfo", (0, 101, "out"), null("value"), device_id(status=107000),
    when(107000, attr=999))
row("aclGetDeviceCapability", (0, 0, "out"), null("value"), device_id(status=100000),
    when(100000, deviceInfo=3))
row("aclrtGetDeviceCapability", (0, 1, "out"), null("value"), when(107000, devFeatureType=2),
    device_id())
row("aclrtQueryDeviceStatus", (0, "out"), null("deviceStatus"), device_id())
row("aclrtGetDeviceUtilizationRate", (0, "out"), null("utilizationInfo"),
    when(100000, utilizationInfo="utilization with extension"), device_id(status=0))
row("aclrtDeviceGetStreamPriorityRange", ("out", "out"),
    null("leastPriority", "greatestPriority", status=0))
NOT_OPEN = when(507033, deviceId=1)
row("aclrtGetDeviceResLimit", (0, 0, "out"), null("value"), when(107000, type=2), device_id(),
    NOT_OPEN)
row("aclrtSetDeviceResLimit", (0, 0, 24), when(107000, type=2), device_id(), NOT_OPEN,
    when(107000, value=25))
row("aclrtResetDeviceResLimit", (0,), device_id(), NOT_OPEN)
row("aclrtGetResInCurrentThread", (0, "out"), null("value"), when(107000, type=2), CONTEXT)
row("aclrtDeviceCanAccessPeer", ("out", 0, 1), when(100000, deviceId=1, peerDeviceId=1),
    when(107001, peerDeviceId=2), when(107000, canAccessPeer=None), when(107001, deviceId=3))
PEER = [CONTEXT, when(100000, peerDeviceId=0), *device_id("peerDeviceId")]
row("aclrtDeviceEnablePeerAccess", (1, 0), when(200006, flags=1), PEER)
row("aclrtDeviceDisablePeerAccess", (1,), PEER)

# Contexts
row("aclrtCreateContext", ("out", 1), null("context"), device_id())
row("aclrtDestroyContext", ("context",), null("context"), when(107002, context="dead context"),
    when(107002, context="stream"), when(107002, context="default context"))
row("aclrtSetCurrentContext", ("context",), null("context"), when(107000, context="dead context"),
    when(107000, context="stream"))
row("aclrtGetCurrentContext", ("out",), null("context"), unrecorded(CONTEXT))
row("aclrtCtxGetCurrentDefaultStream", ("out",), null("stream"), CONTEXT)
row("aclrtGetPrimaryCtxState", (0, None, "out"), null("active"), when(100000, flags="out"),
    device_id())
BAD_VALUE = [when(107000, value=-1), when(107000, value=4), when(107000, opt=1, value=2)]
row("aclrtCtxSetSysParamOpt", (0, 3), when(100000, opt=3), BAD_VALUE, CONTEXT)
row("aclrtCtxGetSysParamOpt", (0, "out"), null("value"), when(100000, opt=3), CONTEXT,
    when(107021))
row("aclrtSetSysParamOpt", (3, 1), when(100000, opt=4), BAD_VALUE)
row("aclrtGetSysParamOpt", (3, "out"), null("value"), when(100000, opt=4))

# Streams
INERT = when(0, stream="persistent stream")
ANY_OWNER = when(0, stream="foreign stream")
row("aclrtCreateStream", ("out",), null("stream"), CONTEXT)
row("aclrtCreateStreamWithConfig", ("out", 0, 0x20), null("stream"), when(107000, flag=0x21),
    CONTEXT)
for name in ("aclrtDestroyStream", "aclrtDestroyStreamForce"):
    row(name, ("stream",), null("stream"), STREAM, CONTEXT, OWNER)
row("aclrtSynchronizeStream", ("stream",), STREAM, INERT, CONTEXT, ANY_OWNER, STOPPED)
row("aclrtSynchronizeStreamWithTimeout", ("stream", 1000), BELOW_FOREVER, STREAM, NO_TIME, INERT,
    CONTEXT, ANY_OWNER, STOPPED)
row("aclrtStreamQuery", ("stream", "out"), null("status"), STREAM, INERT, CONTEXT, ANY_OWNER,
    STOPPED)
row("aclrtStreamGetId", ("stream", "out"), null("streamId"), STREAM, null_stream(107002))
row("aclrtStreamGetPriority", ("stream", "out"), null("priority"), STREAM, CONTEXT, ANY_OWNER)
row("aclrtStreamGetFlags", ("stream", "out"), null("flags"), STREAM, CONTEXT, ANY_OWNER)
row("aclrtSetStreamFailureMode", ("stream", 1), STREAM, null_stream(107000),
    unrecorded(when(207000, stream="device-only stream")), CONTEXT,
    when(0, stream="foreign stream", mode=2),
    unrecorded(when(207000, stream="stop-mode stream", mode=0)), OWNER)
for name in ("aclrtSetStreamAttribute", "aclrtGetStreamAttribute"):
    row(name, ("stream", 3, "out"), null("value"), STREAM, when(107000, stmAttrType=6))
row("aclrtStreamAbort", ("stream",), STREAM, null_stream(107000), CONTEXT, OWNER)
row("aclrtStreamStop", ("device-only stream",), STREAM, when(107000, stream=None), CONTEXT, OWNER)
row("aclrtRegStreamStateCallback", (b"name", None, None), null("regName"))
row("aclrtGetThreadLastTaskId", ("out",), null("taskId"))
row("aclrtDestroyStreamConfigHandle", ("stream config",), null("handle"))
row("aclrtSetStreamConfigOpt", ("stream config", 3, [7], 4), null("handle", "attrValue"),
    when(100000, attr=4), when(100000, valueSize=8), when(100000, attrValue=[8]))
row("aclrtCreateStreamV2", ("out", "stream config"), null("stream"), CONTEXT)

# Events and notifies
DEVICE_ONLY = when(107000, event="device-only event")
NO_SYNC = unrecorded(when(207000, event="timeline event"))
EX = unrecorded(when(207000, event="ex event"))
EXTERNAL = unrecorded(when(207000, event="external event"))
WAIT = [DEVICE_ONLY, *NO_SYNC, CONTEXT, OWNER, when(107000, event="unrecorded event"), STOPPED]
row("aclrtCreateEvent", ("out",), null("event"), CONTEXT)
row("aclrtCreateEventWithFlag", ("out", 0xF), null("event"),
    [when(107000, flag=flag) for flag in (0, 0x40, 0x21, 0x18)], CONTEXT)
row("aclrtCreateEventExWithFlag", ("out", 0x40), null("event"),
    [when(107000, flag=flag) for flag in (0, 0x10, 0x20, 0x41)], CONTEXT)
row("aclrtDestroyEvent", ("event",), null("event"), EVENT)
row("aclrtRecordEvent", ("event", "stream"), null("event"), EVENT, STREAM, DEVICE_ONLY, QUEUE)
row("aclrtStreamWaitEvent", ("stream", "event"), null("event"), EVENT, STREAM, WAIT)
row("aclrtStreamWaitEventWithTimeout", ("stream", "event", 0), unrecorded(when(107000, timeout=-2)),
    EVENT, STREAM, when(107000, event=None), WAIT)
row("aclrtResetEvent", ("sync event", "stream"), null("event"), EVENT, STREAM, DEVICE_ONLY, NO_SYNC,
    CONTEXT, EX, OWNER, STOPPED)
row("aclrtSynchronizeEvent", ("event",), null("event"), EVENT, EXTERNAL, STOPPED)
row("aclrtSynchronizeEventWithTimeout", ("event", 1), BELOW_FOREVER, null("event"), EVENT, NO_TIME,
    EXTERNAL, STOPPED)
row("aclrtQueryEventStatus", ("event", "out"), null("event", "status"), EVENT, EXTERNAL, STOPPED)
for name in ("aclrtQueryEvent", "aclrtQueryEventWaitStatus"):
    row(name, ("event", "out"), null("event", "status"), EVENT, EX, EXTERNAL, STOPPED)
row("aclrtEventElapsedTime", ("out", "event", "timeline event"),
    null("ms", "startEvent", "endEvent"),
    handle("event", "startEvent"), handle("event", "endEvent"),
    unrecorded(when(207000, startEvent="external event")),
    when(507000, startEvent="unrecorded event"), when(507000, endEvent="unrecorded event"),
    when(107006, startEvent="pending event"), when(107006, endEvent="pending event"),
    when(107006, endEvent="sync event"))
row("aclrtEventGetTimestamp", ("event", "out"), null("timestamp", "event"), EVENT, EXTERNAL,
    when(507000, event="unrecorded event"), when(107006, event="pending event"))
row("aclrtCreateNotify", ("out", 1), null("notify"), when(107000, flag=2), CONTEXT)
row("aclrtDestroyNotify", ("notify",), null("notify"), NOTIFY, CONTEXT)
row("aclrtRecordNotify", ("notify", "stream"), null("notify"), NOTIFY, STREAM, QUEUE)
row("aclrtWaitAndResetNotify", ("notify", "stream", 0), null("notify"), NOTIFY, STREAM, QUEUE)
row("aclrtGetNotifyId", ("notify", "out"), null("notify", "notifyId"), NOTIFY)

# Callbacks
MIXED = when(107011, stream="host-func stream")
row("aclrtSubscribeReport", ("thread", "stream"), STREAM, MIXED, CONTEXT,
    when(107011, stream="subscribed stream"), ANY_OWNER)
row("aclrtUnSubscribeReport", ("thread", "subscribed stream"), STREAM, MIXED, null_stream(107002),
    when(107011, stream="stream"), when(107012, threadId=1))
row("aclrtLaunchCallback", ("function", None, 1, "subscribed stream"), when(100000, blockType=2),
    STREAM, when(107000, fn=None), MIXED, CONTEXT, OWNER, when(107015, stream="stream"), STOPPED)
for name in ("aclrtProcessReport", "aclrtProcessHostFunc"):
    row(name, (-1,), zero("timeout"), when(100000, timeout=-2), when(107012))
row("aclrtLaunchHostFunc", ("stream", "function", None), STREAM, when(107000, fn=None),
    when(107011, stream="subscribed stream"), QUEUE)
for name in ("aclrtExceptionInfoCallbackRegister", "aclrtExceptionInfoCallbackUnregister"):
    row(name, ("function",), null("callback", status=107000))

# Allocation
FULL = when(207001, size=2**49)
ALLOCATE = [*null("devPtr"), zero("size"), when(100000, size=HUGE - 31)]
row("aclrtMalloc", ("out", 64, 12345), ALLOCATE, when(100000, size=HUGE - 63), CONTEXT, FULL)
row("aclrtMallocAlign32", ("out", 64, 0), ALLOCATE, CONTEXT, when(207001, size=HUGE - 63), FULL)
row("aclrtMallocCached", ("out", 64, 0), ALLOCATE, when(107000, size=2**50), CONTEXT, FULL)
row("aclrtMallocWithCfg", ("out", 64, 0x101001, "config: device 0"), null("devPtr"),
    when(100000, cfg="config: a count, no attributes"), zero("size"),
    when(107000, cfg="config: no attributes"), CONTEXT, when(107000, cfg="config: va flag"),
    when(107000, cfg="config: device 1"), FULL, when(0, cfg=None), when(0, cfg="config: module"))
row("aclrtMemAllocManaged", ("out", 64, 1), null("ptr"), zero("size"), CONTEXT, FULL)
row("aclrtMallocHost", ("out", 64), null("hostPtr"), zero("size"), CONTEXT, FULL,
    when(207001, size=HUGE))
row("aclrtMallocHostWithCfg", ("out", 64, "config: va flag"), null("ptr"), zero("size"),
    when(107000, cfg="config: no attributes"), when(107000, cfg="config: device 0"), CONTEXT, FULL,
    when(0, cfg=None), when(0, cfg="config: module"))
BAD_FREE = [when(107000, devPtr=p) for p in ("freed device", "device + 1", "pinned", "pageable")]
BAD_HOST = [when(107000, hostPtr=p) for p in ("freed pinned", "pinned + 1", "device", "pageable")]
row("aclrtFree", ("device",), null("devPtr"), BAD_FREE)
row("aclrtFreeHost", ("pinned",), null("hostPtr"), BAD_HOST)
row("aclrtFreeWithDevSync", ("device",), null("devPtr"), CONTEXT, STOPPED, BAD_FREE)
row("aclrtFreeHostWithDevSync", ("pinned",), null("hostPtr"), CONTEXT, STOPPED, BAD_HOST)
for name in ("aclrtMemFlush", "aclrtMemInvalidate"):
    row(name, ("device", 64), null("devPtr"), zero("size"), CONTEXT)
row("aclrtGetMemInfo", (1, "out", "out"), null("free", "total"), when(107016, attr=18), CONTEXT)
row("aclrtPointerGetAttributes", ("device", "out"), null("ptr", "attributes"))
row("aclrtHostRegisterV2", ("pageable", 64, 2), null("ptr"), zero("size"), when(107000, flag=0),
    when(107000, flag=3), CONTEXT, when(507910, ptr="registered + 1"))
row("aclrtHostRegister", ("pageable", 64, 0, "out"), null("ptr", "devPtr"), zero("size"),
    when(207000, type=1), CONTEXT, when(507910, ptr="registered"))
row("aclrtHostGetDevicePointer", ("mapped", "out", 0), null("pHost", "pDevice"),
    when(100000, flag=1), CONTEXT, when(107000, pHost="registered"), when(107000, pHost="pageable"))
row("aclrtHostUnregister", ("registered",), null("ptr"), CONTEXT,
    when(507911, ptr="registered + 1"), when(507911, ptr="pageable"))

# Copies and fills
COPY = [when(0, count=0), *null("dst", "src"), *(when(100000, kind=kind) for kind in (6, 7, -1))]
TOO_LONG = when(107000, destMax=63)
row("aclrtMemcpy", ("device", 64, "pinned", 64, H2D), COPY, TOO_LONG,
    when(0, dst="device", src="device"), CONTEXT)
row("aclrtMemcpyAsync", ("device", 64, "pinned", 64, H2D, "stream"), COPY, STREAM, TOO_LONG,
    CONTEXT, when(107000, dst="device", src="pageable", kind=D2H),
    when(107000, dst="device", src="device2", kind=VIA_BUFFER),
    unrecorded(when(207000, dst="pinned", src="pinned", kind=D2D)),
    when(0, dst="device", src="device", kind=H2D), OWNER, STOPPED)
FILL = [when(0, count=0), *null("devPtr")]
row("aclrtMemset", ("device", 64, 1, 64), FILL, CONTEXT, when(107000, maxCount=63))
row("aclrtMemsetAsync", ("device", 64, 1, 64, "stream"), FILL, STREAM, when(107000, maxCount=63),
    CONTEXT, OWNER, when(0, devPtr="pinned"), STOPPED)
PLANE = [when(0, width=0), when(0, height=0), *null("dst", "src"), when(100000, dpitch=7),
         when(100000, spitch=7), when(100000, kind=H2H), when(100000, kind=VIA_BUFFER)]
PLANE_LIMITS = [when(107000, height=5242881),
                when(107000, width=5000001, dpitch=2**30, spitch=2**30)]
WRONG_WAY = [when(107000, src="pageable", kind=D2H), when(107000, dst="pinned2", kind=DEFAULT)]
row("aclrtMemcpy2d", ("device", 8, "pinned", 8, 8, 8, H2D), PLANE, PLANE_LIMITS,
    when(207000, kind=D2D), CONTEXT, WRONG_WAY, when(107000, src="device2"))
row("aclrtMemcpy2dAsync", ("device", 8, "pinned", 8, 8, 8, H2D, "stream"), PLANE, STREAM,
    null_stream(107000), PLANE_LIMITS, CONTEXT, WRONG_WAY, OWNER, STOPPED)
BATCH = ("devices", [64, 64], "hosts", [64, 64], 2, "upload", [0, 1], 1)
BATCH_OUTER = [*null("sizes"), zero("numBatches"), when(0, sizes=[0, 0]),
               *null("dsts", "destMaxs", "srcs", "attrs", "attrsIndexes"),
               when(100000, destMaxs=[64, 63]), when(100000, attrs="upload, rsv set", numAttrs=1)]
BATCH_INNER = [when(107000, numAttrs=0), when(107000, attrsIndexes=[1]),
               when(107000, attrsIndexes=[0, 0], numAttrs=2),
               when(107000, attrsIndexes=[0, 2], numAttrs=2),
               when(107000, numBatches=1, numAttrs=2, destMaxs=[64])]
ENTRIES = [when(107000, attrs="download"), when(107000, attrs="upload to device 1"),
           when(107000, attrs="device to device", srcs="devices")]
BATCH_ASYNC = [*BATCH_OUTER, *STREAM, *BATCH_INNER, CONTEXT, *ENTRIES, when(107000, sizes=[0, 64]),
               OWNER, STOPPED]
row("aclrtMemcpyBatch", (*BATCH, "out"), null("failIndex"), BATCH_OUTER, BATCH_INNER, ENTRIES)
row("aclrtMemcpyBatchV2", BATCH, BATCH_OUTER, BATCH_INNER, ENTRIES)
row("aclrtMemcpyBatchAsync", (*BATCH, "out", "stream"), null("failIndex"), BATCH_ASYNC)
row("aclrtMemcpyBatchAsyncV2", (*BATCH, "stream"), BATCH_ASYNC)
for name, flag in (("aclrtValueWrite", 1), ("aclrtValueWait", 4)):
    row(name, ("device", 0, 0, "stream"), null("devAddr"), STREAM, when(107000, flag=flag),
        when(107000, devAddr="pinned"), when(107000, devAddr="pageable"), QUEUE)

# Kernels and built-in tasks
row("ascendrtLaunchKernel", (None, "kernel", 1, "stream", "devices", 8, None, 0),
    null("kernel", "args"), zero("numBlocks"), STREAM, when(107000, numBlocks=65536),
    when(100000, numSpans=1), when(100000, spans="out", numSpans=1), QUEUE)
row("aclrtReduceAsync", ("device", "device2", 32, 10, 0, "stream", None), null("dst", "src"),
    when(100000, reserve="out"), when(100000, type=11), STREAM, when(107000, count=0),
    when(107000, kind=9), when(107000, kind=14), when(107000, count=2**32 + 4), CONTEXT, OWNER,
    [when(207000, type=code) for code in (4, 7, 8, 29)],
    when(107008, dst="device + 1"), when(107008, src="device + 1"), STOPPED)
row("aclrtRandomNumAsync", ("random task", "stream", None), null("taskInfo"),
    when(100000, taskInfo="random task of doubles"), STREAM, when(107000, reserve="out"), CONTEXT,
    OWNER, when(107000, taskInfo="random task, bad function"), STOPPED)

# Data buffers and allocator descriptions
row("aclDestroyDataBuffer", ("data buffer",), null("dataBuffer"))
row("aclUpdateDataBuffer", ("data buffer", None, 0), null("dataBuffer"))
row("aclrtAllocatorDestroyDesc", ("allocator",), null("allocatorDesc"))
row("aclrtAllocatorSetObjToDesc", ("allocator", 8), null("allocatorDesc", "allocator"))
for part in ("Alloc", "Free", "AllocAdvise", "GetAddrFromBlock"):
    row(f"aclrtAllocatorSet{part}FuncToDesc", ("allocator", 8), null("allocatorDesc", "func"))
row("aclrtAllocatorRegister", (0x1230, "allocator"), null("stream", "allocatorDesc"),
    [when(100000, allocatorDesc=f"allocator without {part}")
     for part in ("Obj", "AllocFunc", "FreeFunc", "GetAddrFromBlockFunc")])
row("aclrtAllocatorGetByStream", ("stream with allocator", "out", *[None] * 5),
    null("allocatorDesc", "stream"), when(100000, stream="stream"))
row("aclrtAllocatorUnregister", ("stream",), null("stream"))
