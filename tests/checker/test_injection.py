import ascendrt as rt
import numpy as np
import pytest
from support.device import ok
from support.scene import BYTES, N, Scene


@pytest.mark.parametrize(
    ("rules", "statuses"),
    [
        ("aclrtMalloc:3", [0, 0, 207001, 0]),
        ("aclrtMalloc:3+", [0, 0, 207001, 207001]),
        ("aclrtMalloc:1=507899, aclrtMalloc:4", [507899, 0, 0, 207001]),
        ("aclrtFree:1", [0, 0, 0, 0]),
    ],
)
def test_rules_pick_calls(device, rules, statuses):
    device.restart(FAIL=rules)
    assert [rt.aclrtMalloc(8, 0)[1] for _ in statuses] == statuses
    assert ok(rt.ascendrtGetInjectedFaultCount()) == np.count_nonzero(statuses)


def test_a_library_call_fails_with_its_own_status(device):
    s = Scene()
    ok(rt.ascendrtInjectFaults("aclblasCscal:1"))
    assert rt.aclblasCscal(s.blas_one, 4, 2j, s.x, 1) == rt.ACLBLAS_STATUS_ALLOC_FAILED
    assert "injected" in rt.aclGetRecentErrMsg()


@pytest.mark.parametrize(("suffix", "status"), [("", 507035), ("=507015", 507015)])
def test_a_task_fails_at_the_wait_and_touches_nothing(device, suffix, status):
    s = Scene()
    ok(rt.ascendrtInjectFaults(f"aclrtMemsetAsync:1:task{suffix}"))
    ok(rt.aclrtMemsetAsync(s.x, BYTES, 1, BYTES, s.one))
    assert rt.aclrtSynchronizeStream(s.one) == status
    assert not device.download(s.x, N, np.int32).any()
    assert ok(rt.ascendrtGetInjectedFaultCount()) == 1


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("aclrtMaloc:1", "NAME must be"),
        ("malloc:1", "NAME must be"),
        ("aclrtMalloc", "N counts"),
        ("aclrtMalloc:0", "N counts"),
        ("aclrtMalloc:99999999999999999999", "N counts"),
        ("aclrtMalloc:1=0", "STATUS must"),
        ("aclrtMalloc:1:tasks", "commas separate"),
        ("aclrtMalloc:1," * 65, "at most 64"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_rules_are_refused_and_the_old_ones_stay(device, rules, cause):
    ok(rt.ascendrtInjectFaults("aclrtMalloc:1"))
    assert rt.ascendrtInjectFaults(rules) == rt.ACL_ERROR_INVALID_PARAM
    assert cause in rt.aclGetRecentErrMsg()
    assert rt.aclrtMalloc(8, 0)[1] == 207001
