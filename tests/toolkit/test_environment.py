"""set_env.sh and the tree around it, as the vendor's build scripts probe them."""

import re

import pytest

SCRIPTS = ["set_env.sh", "bin/setenv.bash"]


def variables(shell, script, **environment):
    listing = shell(f"{script}\nenv -0", **environment).stdout
    return dict(entry.split("=", 1) for entry in listing.split("\0")[:-1])


@pytest.mark.parametrize("script", SCRIPTS)
def test_it_exports_what_samples_read(shell, toolkit, script):
    found = variables(shell, f'source "$ROOT/{script}"')
    for name in ("ASCEND_HOME_PATH", "ASCEND_INSTALL_PATH", "ASCEND_TOOLKIT_HOME"):
        assert found[name] == str(toolkit)
    assert found["SOC_VERSION"] == "Ascend910B1"
    assert found["ASCENDC_CMAKE_DIR"] == f"{toolkit}/tikcpp/ascendc_kernel_cmake"
    assert found["LD_LIBRARY_PATH"] == f"{toolkit}/lib64"  # an empty entry would mean "."
    assert found["PYTHONPATH"] == f"{toolkit}/python/site-packages"
    assert found["PATH"].startswith(f"{toolkit}/bin:")
    assert found["CMAKE_PREFIX_PATH"].startswith(f"{toolkit}/lib64/cmake:")


@pytest.mark.parametrize(
    "way",
    [
        'source "$ROOT/set_env.sh"; source "$ROOT/bin/setenv.bash"; source "$ROOT/set_env.sh"',
        'f() { source "$ROOT/bin/setenv.bash"; }; f --help',
        'cd "$ROOT/bin"; source setenv.bash',
        'cd "$ROOT/include"; source ../set_env.sh',
        'ln -s "$ROOT/bin/setenv.bash" link; source ./link',
    ],
)
def test_every_way_of_sourcing_gives_the_same(shell, toolkit, way):
    after = "; cd /; unset OLDPWD"
    plain = variables(shell, f'source "$ROOT/set_env.sh"{after}', LD_LIBRARY_PATH="/a b:/c")
    assert plain["LD_LIBRARY_PATH"] == f"{toolkit}/lib64:/a b:/c"
    assert variables(shell, way + after, LD_LIBRARY_PATH="/a b:/c") == plain


@pytest.mark.parametrize("script", SCRIPTS)
def test_it_leaves_the_shell_as_it_was(shell, script):
    state = 'echo "$# $* $PWD $- $SHELLOPTS $BASHOPTS $IFS" $(declare -F) ${rest-}'
    done = shell(f'set -- -v "a b"; {state}; echo ==; source "$ROOT/{script}"; {state}')
    before, after = done.stdout.split("==\n")
    assert (after, done.stderr) == (before, "")


def test_kernels_are_built_for_the_chip_that_the_runtime_reports(shell):
    script = 'source "$ROOT/set_env.sh"; echo $SOC_VERSION'
    assert shell(script, SOC_VERSION="Ascend910B4").stdout == "Ascend910B4\n"
    both = shell(script, SOC_VERSION="Ascend910B4", ASCENDRT_SOC="Ascend310P3")
    assert both.stdout == "Ascend310P3\n"


def test_the_probe_for_the_chip_needs_no_init_and_no_environment(shell, work):
    (work / "probe.cpp").write_text(
        '#include <cstdio>\n#include "acl/acl.h"\nint main() { puts(aclrtGetSocName()); }'
    )
    done = shell("""
        test -f "$ROOT/include/acl/acl.h" -a -f "$ROOT/lib64/libacl_rt.so"
        c++ -std=c++17 -D_GLIBCXX_USE_CXX11_ABI=0 -O2 probe.cpp -I"$ROOT/include" \\
            -L"$ROOT/lib64" -Wl,-rpath,"$ROOT/lib64" -lacl_rt -o probe
        ./probe 2>&1
    """)
    assert done.stdout == "Ascend910B1\n"


def test_the_headers_leave_the_samples_own_names_free(toolkit):
    taken = r"CHECK_ERROR\w*|CHECK_ACL_RETURN|CHECK_NOT_NULL|(INFO|WARN|ERROR)_LOG|UTILS_H|Init"
    taken += "|GetShapeSize|CreateAclTensor|ReadFile|WriteFile|namespace (runtime|memory|kernel)"
    headers = list(toolkit.rglob("*.h"))
    assert toolkit / "compiler/include/kernel_operator.h" in headers
    assert [path for path in headers if re.search(rf"\b({taken})\b", path.read_text("utf-8"))] == []
