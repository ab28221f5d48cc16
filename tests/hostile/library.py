"""Any build of the library, with every function that the public headers declare."""

import os
import subprocess
import sys
import zlib
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).parents[2]

with mock.patch.object(sys, "path", [str(ROOT / "python"), *sys.path]):
    from bindgen import headers

with mock.patch.multiple(
    headers,
    NOT_FOR_PYTHON=set(),
    PRELUDE=headers.PRELUDE + "#define ASCENDRT_DEFINES_CSCAL_BY_POINTER\n",
):
    API = headers.read("cc", ROOT / "native" / "include")

ffi = API.ffi
ffi.cdef("".join(f"{function.prototype};" for function in API.functions))
ffi.cdef("int getpid(void); FILE *tmpfile(void); uint64_t pthread_self(void);")
libc = ffi.dlopen(None)

_KERNELS = """
static void nothing(void) {}
const struct { void (*run)(void); unsigned long args_size; } ascendrt_kernel_name = {nothing, 0};
"""


def write_fat_binary(path):
    """With one kernel, called "name"."""
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", path]
    subprocess.run(
        command, input=_KERNELS.encode(), env=os.environ | {"LD_PRELOAD": ""}, check=True
    )
    code = path.read_bytes()
    path.write_bytes(code + b"ascendrt fatbin %08x" % zlib.crc32(code))
