"""Valid arguments for any function, so that one hostile argument is the only thing wrong."""

import functools

from hostile.library import ffi, libc

BYTES = 1 << 16
FAT_BINARY = "kernels.o"

# For each type of handle, how to create and how to destroy one.
HANDLES = {
    "aclrtContext": ("aclrtCreateContext", "aclrtDestroyContext"),
    "aclrtStream": ("aclrtCreateStream", "aclrtDestroyStream"),
    "aclrtEvent": ("aclrtCreateEvent", "aclrtDestroyEvent"),
    "aclrtNotify": ("aclrtCreateNotify", "aclrtDestroyNotify"),
    "aclrtDrvMemHandle": ("aclrtMallocPhysical", "aclrtFreePhysical"),
    "aclrtStreamConfigHandle *": (
        "aclrtCreateStreamConfigHandle",
        "aclrtDestroyStreamConfigHandle",
    ),
    "aclrtAllocatorDesc": ("aclrtAllocatorCreateDesc", "aclrtAllocatorDestroyDesc"),
    "aclrtBinHandle": ("aclrtBinaryLoadFromFile", "aclrtBinaryUnLoad"),
    "aclrtFuncHandle": ("aclrtBinaryGetFunction", None),
    "aclrtArgsHandle": ("aclrtKernelArgsInit", None),
    "aclrtParamHandle": ("aclrtKernelArgsAppendPlaceHolder", None),
    "aclDataBuffer *": ("aclCreateDataBuffer", "aclDestroyDataBuffer"),
    "aclTensorDesc *": ("aclCreateTensorDesc", "aclDestroyTensorDesc"),
    "aclTensor *": ("aclCreateTensor", "aclDestroyTensor"),
    "aclScalar *": ("aclCreateScalar", "aclDestroyScalar"),
    "aclOpExecutor *": ("aclnnMulGetWorkspaceSize", "aclDestroyAclOpExecutor"),
    "aclblasHandle_t": ("aclblasCreate", "aclblasDestroy"),
    "aclblasLtHandle_t": ("aclblasLtCreate", "aclblasLtDestroy"),
    "aclblasLtMatrixLayout_t": ("aclblasLtMatrixLayoutCreate", "aclblasLtMatrixLayoutDestroy"),
    "aclblasLtMatrixTransformDesc_t": (
        "aclblasLtMatrixTransformDescCreate",
        "aclblasLtMatrixTransformDescDestroy",
    ),
    "aclsparseHandle_t": ("aclsparseCreate", "aclsparseDestroy"),
    "aclrtExceptionInfo *": (None, None),  # exists only inside a callback
}

# A number is 0 unless it is here, by its name or by function and name. A string names a constant.
NUMBERS = {
    **dict.fromkeys(["n", "m", "rows", "cols", "ld", "ldb", "batchStride", "batchCount"], 8),
    **dict.fromkeys(["size", "count", "destMax", "maxCount", "length", "dataSize"], 8),
    **dict.fromkeys(["width", "height", "dpitch", "spitch", "paramSize", "valueSize"], 8),
    **dict.fromkeys(["incx", "incy", "numBlocks", "blocks", "numBatches", "numAttrs"], 1),
    **dict.fromkeys(["numSpans", "peerDeviceId", "timeout", "argsSize", "args_size"], 1),
    **dict.fromkeys(["numDims", "viewDimsNum", "storageDimsNum"], 2),
    "sizeInBytes": 4,
    "kind": "ACL_MEMCPY_DEFAULT",
    "stmAttrType": "ACL_STREAM_ATTR_PRIORITY",
    "devFeatureType": "ACL_FEATURE_SYSTEM_MEMQ_EVENT_CROSS_DEV",
    "aclrtGetDeviceInfo.attr": "ACL_DEV_ATTR_NPU_ARCH",
    "aclrtReduceAsync.kind": "ACL_RT_MEMCPY_SDMA_AUTOMATIC_SUM",
    "aclrtCreateEventWithFlag.flag": 1,
    "aclrtCreateEventExWithFlag.flag": 1,
    "aclrtMemAllocManaged.flag": 1,
    "aclrtHostRegisterV2.flag": 2,
    "aclblasSetWorkspace.workspaceSize": BYTES,
    "aclsparseSetWorkspace.workspaceSize": BYTES,
    "aclrtProcessReport.timeout": 10_000,
    "aclrtProcessHostFunc.timeout": 10_000,
}

TEXTS = {
    "configPath": b"",
    "rules": b"aclInit:1",
    "pkgName": b"runtime",
    "socVersion": b"Ascend910B1",
    "binPath": FAT_BINARY.encode(),
}

_ALLOCATOR = [f"aclrtAllocatorSet{part}ToDesc" for part in ("Obj", "AllocFunc", "FreeFunc")]
_ALLOCATOR += ["aclrtAllocatorSetGetAddrFromBlockFuncToDesc"]
_RECORDED = ["aclrtRecordEvent", "aclrtSynchronizeEvent"]

# The calls that must come first.
PRELUDES = {
    "aclFinalizeReference": ["aclInit"],
    "aclrtStreamWaitEvent": _RECORDED,
    "aclrtStreamWaitEventWithTimeout": _RECORDED,
    "aclrtEventElapsedTime": _RECORDED,
    "aclrtEventGetTimestamp": _RECORDED,
    "aclrtCtxGetSysParamOpt": ["aclrtCtxSetSysParamOpt"],
    "aclrtUnSubscribeReport": ["aclrtSubscribeReport"],
    "aclrtLaunchCallback": ["aclrtSubscribeReport"],
    "aclrtProcessReport": ["aclrtSubscribeReport", "aclrtLaunchCallback"],
    "aclrtUnSubscribeHostFunc": ["aclrtSubscribeHostFunc"],
    "aclrtProcessHostFunc": ["aclrtSubscribeHostFunc", "aclrtLaunchHostFunc"],
    "aclrtHostGetDevicePointer": ["aclrtHostRegister"],
    "aclrtHostUnregister": ["aclrtHostRegister"],
    "aclrtAllocatorRegister": _ALLOCATOR,
    "aclrtAllocatorGetByStream": [*_ALLOCATOR, "aclrtAllocatorRegister"],
    "aclsparseSgtsv2StridedBatch": ["aclsparseSetStream"],
    "aclsparseSgtsv2StridedBatch_bufferSizeExt": ["aclsparseSetStream"],
}

PAGEABLE = {"aclrtHostRegister.ptr", "aclrtHostRegisterV2.ptr", "aclrtHostUnregister.ptr"}
PAGEABLE |= {"pHost", "aclblasSrotm.param"}
PINNED = {"aclrtFreeHost.hostPtr", "aclrtFreeHostWithDevSync.hostPtr", "aclrtMemcpy2d.src"}
NULL = {"reserve", "aclrtGetPrimaryCtxState.flags"}


def type_of(parameter):
    return parameter.declared.removeprefix("const ")


def entry(table, function, parameter):
    """The key by which `table` has this parameter, or None."""
    keys = f"{function.name}.{parameter.name}", parameter.name
    return next((key for key in keys if key in table), None)


class World:
    """A fresh runtime, whose objects are made when an argument first needs them."""

    def __init__(self, lib, functions):
        self.lib, self.functions, self.handles, self.kept = lib, functions, {}, []
        assert lib.ascendrtReset() == lib.aclrtSetDevice(0) == 0

    def arguments(self, function):
        for name in PRELUDES.get(function.name, ()):
            self.call(name)
        return {each.name: self.valid(function, each) for each in function.parameters}

    def invoke(self, function, arguments):
        """The result, and the handles that the call has made, by type."""
        result = getattr(self.lib, function.name)(
            *(self.convert(arguments[each.name], each.ctype) for each in function.parameters)
        )
        made = {type_of(function.result): result}
        for each in function.parameters:
            kind = type_of(each).removesuffix("*").rstrip()
            if each.mark == "OUT" and kind in HANDLES and arguments[each.name] in self.kept:
                made[kind] = ffi.cast("void **", arguments[each.name])[0]
        return result, {kind: handle for kind, handle in made.items() if kind in HANDLES and handle}

    def call(self, name, **changes):
        function = self.functions[name]
        return self.invoke(function, self.arguments(function) | changes)

    @staticmethod
    def convert(value, ctype):
        return value if ctype.kind == "struct" else ffi.cast(ctype, value)

    def new_handle(self, kind):
        creator = HANDLES[kind][0]
        return self.call(creator)[1][kind] if creator else ffi.NULL

    def handle(self, kind):
        if kind not in self.handles:
            self.handles[kind] = self.new_handle(kind)
        return self.handles[kind]

    def stale(self, kind):
        """None if such a handle has no destroyer."""
        if destroyer := HANDLES[kind][1]:
            handle = self.new_handle(kind)
            getattr(self.lib, destroyer)(handle)
            assert self.lib.aclrtSetDevice(0) == 0
            return handle

    def new(self, declaration, contents=None):
        self.kept.append(ffi.new(declaration, contents))
        return self.kept[-1]

    def device(self):
        address = ffi.new("void **")
        assert self.lib.aclrtMalloc(address, BYTES, 0) == 0
        assert self.lib.aclrtMemset(address[0], BYTES, 0, BYTES) == 0
        return ffi.cast("char *", address[0])

    def freed(self):
        address = self.device()
        assert self.lib.aclrtFree(address) == 0
        return address

    def pinned(self):
        address = ffi.new("void **")
        assert self.lib.aclrtMallocHost(address, BYTES) == 0
        return address[0]

    @functools.cached_property
    def pageable(self):
        return self.new("char[]", BYTES)

    def valid(self, function, parameter):
        kind, ctype = type_of(parameter), parameter.ctype
        if entry(NULL, function, parameter):
            return ffi.NULL
        if kind in HANDLES:
            return self.handle(kind)
        if ctype.kind in ("primitive", "enum"):
            return self.number(function, parameter)
        if ctype.kind == "struct":
            return ffi.new(f"{kind} *", [2, 3])[0]
        if ctype.kind == "function" or kind == "aclrtAllocator":
            return ffi.addressof(libc, "getpid")
        if kind == "FILE *":
            return libc.tmpfile()
        if kind == "char *" and not parameter.mark:
            return self.new("char[]", TEXTS.get(parameter.name, b"name"))
        if entry(PINNED, function, parameter):
            return self.pinned()
        if entry(PAGEABLE, function, parameter):
            return self.pageable
        if parameter.mark in ("DEVICE", "ADDRESS", "READS", "WRITES"):
            return self.device()
        if parameter.mark in ("IN", "ARRAY"):
            return self.new(f"{kind.removesuffix('*')}[]", self.contents(parameter))
        if parameter.mark == "ATTRIBUTE":
            return self.new("int64_t[]", [1])
        return self.new("float[]", [2] * 4 if parameter.mark == "SCALAR" else 1024)

    def number(self, function, parameter):
        if parameter.name.lower().endswith("threadid"):
            return libc.pthread_self()
        value = NUMBERS.get(entry(NUMBERS, function, parameter), 0)
        return getattr(self.lib, value) if isinstance(value, str) else value

    def contents(self, parameter):
        """The elements of a host array, or one host structure."""
        on_device = {"type": self.lib.ACL_MEM_LOCATION_TYPE_DEVICE}
        match parameter.name, type_of(parameter):
            case "dsts", _:
                return [self.device()]
            case "srcs", _:
                return [self.pinned()]
            case (("destMaxs" | "sizes"), _):
                return [8]
            case "stride", _:
                return [8, 1]
            case _, "int64_t *":
                return [8, 8]
            case _, "aclrtMemcpyBatchAttr *":
                return [{"dstLoc": on_device}]
            case _, "aclrtPhysicalMemProp *":
                return [{"location": on_device}]
            case _, "aclrtMallocConfig *":
                attribute = {"attr": self.lib.ACL_RT_MEM_ATTR_MODULE_ID}
                return [[self.new("aclrtMallocAttribute[]", [attribute]), 1]]
            case _, "ascendrtSpan *":
                return [[ffi.NULL, self.device(), 8, self.lib.ASCENDRT_ACCESS_READ]]
            case _, "aclrtRandomNumTaskInfo *":
                eight = {"valueOrAddr": [8], "size": 4}
                distribution = [1, {"uniformDisInfo": [eight, eight]}]
                return [[0, distribution, ffi.NULL, self.device(), self.device(), eight, eight]]
        return 1
