"""Each of the vendor's library names links, loads, and reaches the one runtime."""

import ctypes

import ascendrt as rt
import pytest
from support.device import ok
from support.native import LIBRARIES, build, run

FUNCTIONS = {
    "acl_rt": "aclrtCreateStreamV2",
    "acl_rt_impl": "aclInit",
    "ascendcl": "aclrtCreateStreamConfigHandle",
    "c_sec": "memset_s",
    "nnopbase": "aclCreateTensor",
    "opapi": "aclnnAdd",
    "ops_blas": "aclblasCscal",
    "ops_blasLt": "aclblasLtMatrixTransform",
    "ops_sparse": "aclsparseSgpsvInterleavedBatch",
}
WHERE = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include "acl/acl.h"

int main(int argc, char **argv)
{
    Dl_info place;
    void *library = argc > 2 ? dlopen(argv[2], RTLD_LAZY) : RTLD_DEFAULT;
    if (!dladdr(dlsym(library, argv[1]), &place)) return 1;
    puts(place.dli_fname);
#ifdef LINKED
    return aclrtSetDevice(0);
#endif
}
"""


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_program_may_link_or_load_one_name_alone(name):
    linked = run(build(WHERE, "-DLINKED", libraries=(name, "dl")), FUNCTIONS[name])
    loaded = run(build(WHERE, libraries=("dl",)), FUNCTIONS[name], f"lib{name}.so")
    assert linked.stdout == loaded.stdout == f"{LIBRARIES}/libascendrt.so\n"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_loaded_name_shares_pythons_state(fresh, name):
    assert ctypes.CDLL(str(LIBRARIES / f"lib{name}.so")).aclrtSetDevice(1) == 0
    assert ok(rt.aclrtGetDevice()) == 1


def test_a_program_and_its_library_may_use_different_names():
    library = build(
        '#include "acl/acl.h"\nint choose(void) { return aclrtSetDevice(1); }',
        *("-shared", "-fPIC"),
        libraries=("ascendcl",),
    )
    program = """
        #include "acl/acl.h"
        int choose(void);
        int main(void) { int32_t device = 0; choose(); aclrtGetDevice(&device); return device; }
    """
    run(build(program, str(library), libraries=("acl_rt",)), status=1)
