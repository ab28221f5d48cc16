"""Devices and contexts: counts, threads, visibility, and what the queries answer."""

import ctypes

import ascendrt as rt
import pytest
from runtime.tools import drop_context, in_thread, message, new_stream, zeroed
from support import raw
from support.device import ok

NO_CONTEXT = 107002
CUBE, VECTOR = rt.ACL_RT_DEV_RES_CUBE_CORE, rt.ACL_RT_DEV_RES_VECTOR_CORE


def current():
    return ok(rt.aclrtGetCurrentContext())


def is_active(device_id):
    return ok(rt.aclrtGetPrimaryCtxState(device_id, None)) == 1


def test_each_set_needs_a_reset(device):
    context = current()
    ok(rt.aclrtSetDevice(0))
    ok(in_thread(rt.aclrtSetDevice, 0).result())
    ok(rt.aclrtResetDevice(0))
    ok(in_thread(rt.aclrtResetDevice, 0).result())
    assert (current(), is_active(0)) == (context, True)

    ok(in_thread(rt.aclrtResetDevice, 0).result())
    assert (rt.aclrtGetCurrentContext()[-1], is_active(0)) == (NO_CONTEXT, False)
    assert rt.aclrtSetCurrentContext(context) == 107000
    assert "was destroyed" in message()
    assert rt.aclrtResetDevice(0) == 507007
    ok(rt.aclrtSetDevice(0))
    assert current() == context


@pytest.mark.mistake
def test_a_forced_reset_ignores_the_count_and_takes_the_streams(device):
    ok(rt.aclrtSetDevice(0))
    stream = new_stream()
    ok(rt.aclrtResetDeviceForce(0))
    assert rt.aclrtResetDeviceForce(0) == 507007
    ok(rt.aclrtSetDevice(0))
    assert rt.aclrtSynchronizeStream(stream) == 107017


def test_the_thread_that_reset_its_device_gets_no_context_from_another(device):
    ok(rt.aclrtResetDevice(0))
    ok(in_thread(rt.aclrtSetDevice, 0).result())
    assert rt.aclrtSynchronizeDevice() == NO_CONTEXT
    assert "device 0 was already reset" in message()


def test_a_new_thread_has_no_context(device):
    assert in_thread(rt.aclrtGetDevice).result()[-1] == NO_CONTEXT
    assert in_thread(rt.aclrtGetDevice, context=current()).result() == (0, 0)
    ok(in_thread(rt.aclrtSetDevice, 1).result())
    assert rt.aclrtGetDevice() == (0, 0)


def test_an_explicit_context_keeps_its_device_open(device):
    pointer = zeroed()
    context = ok(rt.aclrtCreateContext(0))
    stream = new_stream()
    ok(rt.aclrtResetDevice(0))
    assert (current(), is_active(0), rt.aclrtResetDevice(0)) == (context, False, 507007)
    ok(rt.aclrtMemsetAsync(pointer, 64, 3, 64, stream))
    ok(rt.aclrtSynchronizeDevice())
    assert device.download(pointer, 64, "u1").tolist() == [3] * 64


def test_contexts_do_not_stack(device):
    default, first, second = current(), ok(rt.aclrtCreateContext(1)), ok(rt.aclrtCreateContext(1))
    assert rt.aclrtGetDevice() == (1, 0)
    ok(rt.aclrtDestroyContext(first))
    assert current() == second
    ok(in_thread(rt.aclrtDestroyContext, second).result())
    untouched = ctypes.c_void_p(5)
    assert raw.aclrtGetCurrentContext(ctypes.byref(untouched)) == NO_CONTEXT
    assert untouched.value == 5
    ok(rt.aclrtSetCurrentContext(default))
    assert rt.aclrtGetDevice() == (0, 0)
    ok(rt.aclrtCreateContext(0))
    ok(rt.aclrtSetDevice(0))
    assert current() == default


def test_options_belong_to_a_context_or_to_the_process(device):
    ok(rt.aclrtCtxSetSysParamOpt(rt.ACL_OPT_DETERMINISTIC, 3))
    assert rt.aclrtCtxGetSysParamOpt(rt.ACL_OPT_DETERMINISTIC) == (3, 0)
    assert rt.aclrtGetSysParamOpt(rt.ACL_OPT_DETERMINISTIC) == (0, 0)
    ok(in_thread(rt.aclrtSetSysParamOpt, rt.ACL_OPT_DETERMINISTIC, 2).result())
    ok(rt.aclrtCreateContext(0))
    assert rt.aclrtCtxGetSysParamOpt(rt.ACL_OPT_DETERMINISTIC)[-1] == 107021
    assert rt.aclrtGetSysParamOpt(rt.ACL_OPT_DETERMINISTIC) == (2, 0)


VISIBLE = {"0,1,2,3": 4, "1,3": 2, "2": 1, "0,x,2": 1, "1,4,2": 1, "0,": 1}
VISIBLE |= dict.fromkeys(["1,1", "2,1", "x", "4", "-1", "9" * 30], 0)


@pytest.mark.parametrize(("text", "count"), VISIBLE.items())
def test_visible_devices(fresh, monkeypatch, text, count):
    with monkeypatch.context() as patch:
        patch.setenv("ASCEND_RT_VISIBLE_DEVICES", text)
        ok(fresh(DEVICES=4))
    if count == 0:
        assert rt.aclrtGetDeviceCount()[-1] == 207004
        assert "ASCEND_RT_VISIBLE_DEVICES" in message()
        return
    assert rt.aclrtGetDeviceCount() == (count, 0)
    assert [rt.aclrtSetDevice(count - 1), rt.aclrtSetDevice(count)] == [0, 107001]
    logical = int(text.split(",")[count - 1])
    assert rt.aclrtGetLogicDevIdByUserDevId(count - 1) == (logical, 0)
    assert rt.aclrtGetUserDevIdByLogicDevId(logical) == (count - 1, 0)


ATTRIBUTES = ["NPU_ARCH", "AICORE_CORE_NUM", "CUBE_CORE_NUM", "VECTOR_CORE_NUM", "AICPU_CORE_NUM"]
ATTRIBUTES += ["L2_CACHE_SIZE", "UBUF_PER_VECTOR_CORE"]
CHIPS = {
    "Ascend910B1": [2201, 24, 24, 48, 6, 192 << 20, 0],
    "Ascend950PR_9599": [3510, 36, 36, 72, 6, 128 << 20, 253952],
}


def info(name):
    return rt.aclrtGetDeviceInfo(1, getattr(rt, f"ACL_DEV_ATTR_{name}"))


@pytest.mark.parametrize("chip", CHIPS)
def test_the_chip_describes_itself(fresh, chip):
    ok(fresh(SOC=chip))
    assert rt.aclrtGetSocName() == chip
    assert [ok(info(name)) for name in ATTRIBUTES] == CHIPS[chip]
    capabilities = [ok(rt.aclGetDeviceCapability(0, selector)) for selector in range(3)]
    assert capabilities == [CHIPS[chip][i] for i in (1, 3, 5)]
    for other in ("Ascend910B4", "Ascend910_9391"):
        assert rt.aclrtCheckArchCompatibility(other) == (chip == "Ascend910B1", 0)


def test_the_default_chip_has_no_threads_or_grids(fresh):
    assert (rt.aclrtGetSocName(), rt.aclrtGetDeviceCount()) == ("Ascend910B1", (2, 0))
    for attribute in range(rt.ACL_DEV_ATTR_WARP_SIZE, rt.ACL_DEV_ATTR_MAX_BLOCK_DIM_Z + 1):
        assert rt.aclrtGetDeviceInfo(0, attribute) == (0, 0)
    assert info("HD_CONNECT_TYPE")[-1] != 0
    assert info("DEVICE_FORM_FACTOR")[-1] != 0


def test_constant_answers(fresh):
    assert rt.aclrtGetVersion() == (1, 17, 0, 0)
    assert rt.aclrtGetRunMode() == (rt.ACL_HOST, 0)
    assert rt.aclrtDeviceGetStreamPriorityRange() == (7, 0, 0)
    assert rt.aclrtQueryDeviceStatus(1) == (rt.ACL_RT_DEVICE_STATUS_NORMAL, 0)
    assert rt.aclrtDeviceCanAccessPeer(0, 1) == (1, 0)
    assert ok(rt.aclrtGetDeviceUtilizationRate(0)).memoryUtilization == -1
    listed, count = ok(rt.aclGetCannAttributeList())
    assert (listed[:2], count) == ([rt.ACL_CANN_ATTR_INF_NAN, rt.ACL_CANN_ATTR_BF16], len(listed))
    assert [ok(rt.aclGetCannAttribute(a)) for a in range(3)] == [a in listed for a in range(3)]


def test_core_limits(device):
    ok(rt.aclrtSetDevice(1))
    ok(rt.aclrtSetDeviceResLimit(1, VECTOR, 8))
    ok(rt.aclrtSetDeviceResLimit(1, CUBE, 4))
    assert [ok(rt.aclrtGetDeviceResLimit(i, VECTOR)) for i in (0, 1)] == [48, 8]
    assert [ok(rt.aclrtGetResInCurrentThread(kind)) for kind in (CUBE, VECTOR)] == [4, 8]
    ok(rt.aclrtResetDeviceResLimit(1))
    assert [ok(rt.aclrtGetResInCurrentThread(kind)) for kind in (CUBE, VECTOR)] == [24, 48]


def test_our_own_version(fresh, monkeypatch):
    monkeypatch.delenv("ASCEND_HOME_PATH", raising=False)
    assert rt.aclsysGetVersionStr("runtime") == ("9.1.0", 0)
    assert rt.aclsysGetVersionNum("runtime") == (90100000, 0)


VERSIONS = {
    "Version=8.5.2\n": ("8.5.2", 80502000),
    "\ufeffVersion= 8.5.2 \r\n": ("8.5.2", 80502000),
    "other=1\nVersion=9.0.0-alpha.2": ("9.0.0-alpha.2", 90000000 + 2 - 300),
    "Version=9.0.0-beta.1": ("9.0.0-beta.1", 90000000 + 1 - 200),
    "Version=9.0.0-rc.3": ("9.0.0-rc.3", 90000000 + 3 - 100),
    "Version=soon": ("soon", None),
    "Version=99999999999.0.0": ("99999999999.0.0", None),
    "other=1": (None, None),
}


@pytest.mark.parametrize("content", VERSIONS, ids=ascii)
def test_a_package_version(fresh, monkeypatch, tmp_path, content):
    package = tmp_path / "été 1/share/info/ops_blas"
    package.mkdir(parents=True)
    (package / "version.info").write_bytes(content.encode())
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path / "été 1"))
    text, number = VERSIONS[content]
    for name in ("ops_blas", "ops-blas"):
        assert rt.aclsysGetVersionStr(name) == ((text, 0) if text else ("", 100003))
        failure = (0, 500000 if text else 100003)
        assert rt.aclsysGetVersionNum(name) == ((number, 0) if number else failure)


@pytest.mark.mistake
class TestCommonMistakes:
    """Each message should end the search."""

    def test_allocating_in_a_new_thread(self, fresh):
        ok(rt.aclrtSetDevice(1))
        status, text = in_thread(lambda: (rt.aclrtMalloc(8, 0)[-1], message())).result()
        assert status == NO_CONTEXT
        for words in ("thread", "device 1", "aclrtSetCurrentContext", "aclrtSetDevice"):
            assert words in text

    def test_synchronizing_with_no_device_or_after_its_reset(self, fresh):
        assert rt.aclrtSynchronizeDevice() == NO_CONTEXT
        assert "never" in message()
        ok(rt.aclrtSetDevice(0))
        message()
        ok(rt.aclrtResetDevice(0))
        assert rt.aclrtSynchronizeDevice() == NO_CONTEXT
        text = message()
        assert "reset" in text.lower()
        assert "never" not in text

    def test_synchronizing_after_the_context_was_destroyed(self, device):
        drop_context()
        assert rt.aclrtSynchronizeDevice() == NO_CONTEXT
        assert "destroy" in message().lower()

    def test_freeing_after_a_reset(self, device):
        pointer = zeroed()
        ok(rt.aclrtResetDevice(0))
        assert rt.aclrtFree(pointer) == 507899
        assert "reset" in message().lower()

    def test_destroying_a_stream_of_another_device(self, device):
        stream = new_stream()
        ok(rt.aclrtSetDevice(1))
        assert rt.aclrtDestroyStream(stream) == 107003
        text = message()
        assert "device 0" in text
        assert "device 1" in text
