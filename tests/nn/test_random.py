"""aclrtRandomNumAsync against Philox's known answers and SciPy's distributions."""

import ascendrt as rt
import numpy as np
import pytest
import scipy.stats
from nn.tensors import DTYPES, acl_type
from support import raw
from support.device import available_isas, ok

DROPOUT, UNIFORM, NORMAL, TRUNCATED = range(4)
FLOATS = ["FLOAT", "FLOAT16", "BF16"]

PARAMETER = np.dtype([("isAddr", "u1"), ("value", "u8"), ("size", "u1"), ("rsv", "V6")])
FIELDS = [("dataType", "i4"), ("funcType", "i4"), ("first", PARAMETER), ("second", PARAMETER)]
FIELDS += [("para", "u8"), ("result", "u8"), ("counter", "u8")]
TASK_INFO = np.dtype([*FIELDS, ("seed", PARAMETER), ("count", PARAMETER), ("rsv", "V8")])

# The vectors published with Random123: counter, key and output, lowest word first.
KNOWN_ANSWERS = [
    ([0] * 4, [0] * 2, [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]),
    ([0xFFFFFFFF] * 4, [0xFFFFFFFF] * 2, [0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD]),
    (
        [0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344],
        [0xA4093822, 0x299F31D0],
        [0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1],
    ),
]


def philox(count, seed=7):
    """The first words from counter 0, as the paper defines them."""
    low = np.uint64(0xFFFFFFFF)
    x = [np.arange(-(-count // 4), dtype=np.uint64), *[np.uint64(0)] * 3]
    key = [seed & 0xFFFFFFFF, seed >> 32]
    for _ in range(10):
        left, right = x[0] * np.uint64(0xD2511F53), x[2] * np.uint64(0xCD9E8D57)
        mixed = [(p >> np.uint64(32)) ^ np.uint64(k) for p, k in ((right, key[0]), (left, key[1]))]
        x = [mixed[0] ^ x[1], right & low, mixed[1] ^ x[3], left & low]
        key = [(key[0] + 0x9E3779B9) % 2**32, (key[1] + 0xBB67AE85) % 2**32]
    return np.stack(x, axis=1).reshape(-1)[:count]


class Task:
    def __init__(self, device, function, name, first, second, count, *, seed=7, counter=(0,) * 4):
        self.device, self.info = device, np.zeros((), TASK_INFO)
        self.type = acl_type(DTYPES[name])
        self.shape, self.dtype = count, DTYPES[name]
        if function == DROPOUT:
            self.shape, self.dtype = -(-count // 8), np.dtype(np.uint8)
        self.info["funcType"] = function
        self.info["result"] = device.upload(np.zeros(self.shape, self.dtype))
        self.info["counter"] = device.upload(np.array(counter, np.uint32))
        self.values = {"seed": np.uint64(seed), "count": np.uint64(count)}
        self.values |= {"first": DTYPES[name].type(first), "second": DTYPES[name].type(second)}
        for field, value in self.values.items():
            self.info[field] = (0, int.from_bytes(value.tobytes(), "little"), value.nbytes, b"")

    def pass_by_address(self, field, value):
        self.info[field] = (1, self.device.upload(value), value.nbytes, b"")

    def submit(self):
        self.info["dataType"] = self.type
        return raw.aclrtRandomNumAsync(self.info, None, None)

    def run(self):
        ok(self.submit())
        self.device.synchronize()
        return self.device.download(int(self.info["result"]), self.shape, self.dtype)

    def counter(self):
        return self.device.download(int(self.info["counter"]), 4, np.uint32).tolist()


@pytest.mark.parametrize(("counter", "key", "output"), KNOWN_ANSWERS)
def test_known_answers(each_isa, counter, key, output):
    seed = key[0] | key[1] << 32
    task = Task(each_isa, UNIFORM, "UINT64", 0, 2**64 - 1, 2, seed=seed, counter=counter)
    assert task.run().view(np.uint32).tolist() == output


def test_the_counter_moves_on_and_carries(device):
    task = Task(device, UNIFORM, "UINT64", 0, 2**64 - 1, 6)
    words = np.concatenate([task.run(), task.run()]).view(np.uint32)
    assert words.tolist() == philox(24).tolist()
    assert task.counter() == [6, 0, 0, 0]

    task = Task(device, UNIFORM, "UINT64", 0, 2**64 - 1, 3, seed=0, counter=[0xFFFFFFFF] * 4)
    assert task.run().view(np.uint32)[4:].tolist() == KNOWN_ANSWERS[0][2][:2]
    assert task.counter() == [1, 0, 0, 0]


@pytest.mark.parametrize("threads", [1, 3])
def test_a_long_sequence_is_the_same_on_any_number_of_threads(device, threads):
    device.restart(THREADS=threads)
    values = Task(device, UNIFORM, "UINT32", 0, 2**16, 100_003).run()
    np.testing.assert_array_equal(values, philox(100_003) >> np.uint64(16))


@pytest.mark.parametrize("name", ["INT32", "INT64", "UINT32", "UINT64"])
def test_uniform_integers(device, name):
    low = -3 if name.startswith("INT") else 2**31 - 3
    values, counts = np.unique(
        Task(device, UNIFORM, name, low, low + 7, 7000).run(), return_counts=True
    )
    assert values.tolist() == list(range(low, low + 7))
    assert scipy.stats.chisquare(counts).pvalue > 0.01
    assert Task(device, UNIFORM, name, 5, 5, 3).run().tolist() == [5, 5, 5]


@pytest.mark.parametrize("name", FLOATS)
def test_uniform_floats_stay_below_the_upper_end(device, name):
    values = Task(device, UNIFORM, name, -1, 3, 20_000).run().astype(np.float64)
    assert -1 <= values.min() < values.max() < 3
    assert scipy.stats.kstest(values, "uniform", (-1, 4)).statistic < 0.01


@pytest.mark.parametrize(("name", "error"), [("FLOAT", 2e-7), ("FLOAT16", 1e-3), ("BF16", 8e-3)])
@pytest.mark.parametrize("function", [NORMAL, TRUNCATED])
def test_normal_values_are_the_quantiles_of_the_words(device, function, name, error):
    law = scipy.stats.norm(1, 2) if function == NORMAL else scipy.stats.truncnorm(-2, 2, 1, 2)
    values = Task(device, function, name, 1, 2, 5000).run().astype(np.float64)
    np.testing.assert_allclose(values, law.ppf((philox(5000) + 0.5) / 2**32), error, 1e-7)


@pytest.mark.parametrize("name", FLOATS)
@pytest.mark.parametrize("ratio", [0, 0.25, 1])
def test_dropout_sets_a_bit_for_each_element_that_is_kept(device, name, ratio):
    mask = Task(device, DROPOUT, name, ratio, 0, 40_003).run()
    kept = philox(40_003) >= ratio * 2**32
    np.testing.assert_array_equal(mask, np.packbits(kept, bitorder="little"))


@pytest.mark.parametrize("function", [DROPOUT, UNIFORM, NORMAL, TRUNCATED])
def test_the_same_bits_on_every_instruction_set(device, function):
    results = set()
    for isa in available_isas():
        device.restart(ISA=isa)
        results.add(tuple(Task(device, function, n, 0.3, 2, 5001).run().tobytes() for n in FLOATS))
    assert len(results) == 1


def test_parameters_in_device_memory(device):
    task = Task(device, NORMAL, "FLOAT", 1, 2, 1000)
    for field, value in task.values.items():
        task.pass_by_address(field, value)
    np.testing.assert_array_equal(task.run(), Task(device, NORMAL, "FLOAT", 1, 2, 1000).run())


@pytest.mark.mistake
@pytest.mark.parametrize("by_address", [False, True])
@pytest.mark.parametrize("count", [5000, 2**63])
def test_a_count_that_the_result_cannot_hold_fails_the_task(device, count, by_address):
    task = Task(device, UNIFORM, "FLOAT", 1, 2, 100)
    task.info["count"]["value"] = count
    if by_address:
        task.pass_by_address("count", np.uint64(count))
    ok(task.submit())
    assert rt.aclrtSynchronizeDevice() == rt.ACL_ERROR_RT_VECTOR_CORE_EXCEPTION
    assert "randomResultAddr" in rt.aclGetRecentErrMsg()
    assert task.counter() == [0] * 4


def test_the_data_type_is_overwritten_with_its_index(device):
    names = ["INT32", "INT64", "UINT32", "UINT64", "BF16", "FLOAT16", "FLOAT"]
    for index, name in enumerate(names):
        task = Task(device, UNIFORM, name, 0, 1, 4)
        task.run()
        assert task.info["dataType"] == index
    assert raw.aclrtRandomNumAsync(task.info, None, None) == rt.ACL_ERROR_INVALID_PARAM
    assert "overwrites" in rt.aclGetRecentErrMsg()


def test_a_description_in_read_only_memory_is_left_alone(device, tmp_path):
    task = Task(device, UNIFORM, "FLOAT", 0, 1, 4)
    task.info["dataType"] = task.type
    task.info.tofile(tmp_path / "info")
    constant = np.memmap(tmp_path / "info", TASK_INFO, "r")
    ok(raw.aclrtRandomNumAsync(constant, None, None))
    device.synchronize()
    assert (constant["dataType"], task.counter()) == (task.type, [1, 0, 0, 0])


BAD_FIELDS = [("funcType", 4), ("funcType", -1), ("result", 0), ("counter", 0)]
BAD_FIELDS += [(field, (2, 0, 4, b"")) for field in ("first", "second", "seed", "count")]
BAD_FIELDS += [("first", (0, 0, 0, b"")), ("second", (0, 0, 8, b"")), ("seed", (0, 0, 9, b""))]


@pytest.mark.parametrize(("field", "value"), BAD_FIELDS)
def test_a_bad_field_is_refused_after_the_context_check(device, field, value):
    task = Task(device, UNIFORM, "FLOAT", 0, 1, 4)
    task.info[field] = value
    assert task.submit() == rt.ACL_ERROR_RT_PARAM_INVALID
    ok(rt.aclrtDestroyContext(ok(rt.aclrtCreateContext(0))))
    assert task.submit() == rt.ACL_ERROR_RT_CONTEXT_NULL


@pytest.mark.parametrize("function", [DROPOUT, NORMAL, TRUNCATED])
def test_integers_have_only_the_uniform_distribution(device, function):
    assert Task(device, function, "INT32", 0, 1, 4).submit() == rt.ACL_ERROR_RT_PARAM_INVALID
