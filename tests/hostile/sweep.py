"""Calls every function of a build of the library with hostile arguments, and prints what is wrong.

cd tests && python -m hostile.sweep LIBRARY [FUNCTION...]

Each call must return, leave a message if it fails, and refuse a handle that is not live. What it
has queued must end, and what it has made must be safe to use.
"""

import mmap
import os
import resource
import signal
import struct
import sys
import tempfile
import traceback
from pathlib import Path

from hostile import cases
from hostile.library import API, ffi, write_fat_binary
from hostile.world import FAT_BINARY, World

ADDRESS_SPACE = 2 << 30
SECONDS_OF_PROCESSOR, SECONDS = 2, 60
STATUSES = {"aclError", "aclnnStatus", "aclblasStatus_t", "aclsparseStatus_t"}

# Only the code that the compiler driver generates calls these, and they have no way to fail.
LEFT_OUT = {"ascendrt_block_fail", "ascendrt_widen_halves", "ascendrt_narrow_to_halves"}
FUNCTIONS = {each.name: each for each in API.functions if each.name not in LEFT_OUT}

# These have no valid call in a fresh runtime.
ALWAYS_FAIL = {"ascendrtGetFinding", "aclrtGetArgsFromExceptionInfo"}
ALWAYS_FAIL |= {"aclrtGetFuncHandleFromExceptionInfo"}

# These store or ignore a handle without looking at it, as the vendor's do.
ACCEPT_ANY_HANDLE = {
    "aclrtAllocatorRegister.stream",
    "aclrtAllocatorUnregister.stream",
    "aclblasSetStream.stream",
    "aclsparseSetStream.stream",
    "aclblasGetVersion.handle",
    "aclsparseGetVersion.handle",
}


def use(world, kind, handle):
    """An object with hostile contents, where its contents count."""
    if kind == "aclblasLtMatrixLayout_t":
        world.call("aclblasLtMatrixTransform", Adesc=handle, Bdesc=handle, Cdesc=handle)
    elif kind == "aclblasLtMatrixTransformDesc_t":
        world.call("aclblasLtMatrixTransform", transformDesc=handle)
    elif kind == "aclTensorDesc *":
        world.call("aclGetTensorDescSize", desc=handle)
    elif kind == "aclScalar *":
        use_all(world, world.call("aclnnAddsGetWorkspaceSize", other=handle, alpha=handle)[1])
    elif kind == "aclTensor *":
        use_all(world, world.call("aclnnAddGetWorkspaceSize", other=handle)[1])
        use_all(world, world.call("aclnnInplaceMulsGetWorkspaceSize", selfRef=handle)[1])
    elif kind == "aclOpExecutor *":
        world.call("aclnnAdd", executor=handle)


def use_all(world, handles):
    for kind, handle in list(handles.items()):
        use(world, kind, handle)


def try_case(lib, function, case):
    world = World(lib, FUNCTIONS)
    arguments = world.arguments(function)
    if not all(change.apply(world, arguments) for change in case):
        return
    lib.aclGetRecentErrMsg()
    result, made = world.invoke(function, arguments)
    if function.result.declared in STATUSES:
        message = lib.aclGetRecentErrMsg()
        message = ffi.string(message).decode(errors="replace") if message else ""
        assert case or not result or function.name in ALWAYS_FAIL, f"valid, but fails: {message}"
        name = "aclblasCscal" if function.name == "ascendrt_cscal_by_pointer" else function.name
        assert not result or f"{name}: " in message, f"{result} without a message"
        for change in case:
            if change.must_fail and f"{name}.{change.path[0]}" not in ACCEPT_ANY_HANDLE:
                assert result, "succeeds"
    use_all(world, world.handles if "SetAttribute" in function.name else made)
    if "SetStream" in function.name:
        for name in ("aclblasSscal", "aclsparseSgtsv2", "aclblasDestroy", "aclsparseDestroy"):
            world.call(name)
    waits = any(word in function.name for word in ("Wait", "Callback", "Process"))
    lib.aclrtSynchronizeDeviceWithTimeout(1 if waits else -1)


def try_cases(lib, function, all_cases, first, progress):
    """In a child process, which the first wrong case ends."""
    try:
        for index in range(first, len(all_cases)):
            struct.pack_into("q", progress, 0, index)
            signal.setitimer(signal.ITIMER_PROF, SECONDS_OF_PROCESSOR)
            signal.alarm(SECONDS)
            try_case(lib, function, all_cases[index])
    except BaseException as error:
        print(traceback.format_exception(error, limit=-1)[-1], end="", flush=True)
        os._exit(1)
    os._exit(0)


def sweep(lib, function):
    """The number of hostile calls, and how many went wrong."""
    all_cases = [[], *cases.single_cases(function), *cases.paired_cases(function)]
    progress, first, wrong = mmap.mmap(-1, 8), 0, 0
    while first < len(all_cases):
        child = os.fork()
        if not child:
            try_cases(lib, function, all_cases, first, progress)
        ending = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if not ending:
            break
        (index,) = struct.unpack("q", progress)
        how = signal.strsignal(-ending) if ending < 0 else "wrong"
        print(f"{function.name}({', '.join(map(str, all_cases[index]))}): {how}", flush=True)
        first, wrong = index + 1, wrong + 1
    return len(all_cases) - 1, wrong


def main(library, *names):
    lib = ffi.dlopen(str(Path(library).resolve()))
    os.environ |= {"ASCENDRT_MEMORY": "256M", "ASCENDRT_THREADS": "2"}
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if "asan" not in os.environ.get("LD_PRELOAD", ""):  # which reserves terabytes
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        write_fat_binary(Path(FAT_BINARY))
        results = [sweep(lib, FUNCTIONS[name]) for name in names or FUNCTIONS]
    calls, wrong = map(sum, zip(*results, strict=True))
    print(f"{calls} hostile calls of {len(results)} functions, {wrong} wrong")
    return wrong != 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
