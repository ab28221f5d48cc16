"""Damaged configuration files and settings."""

import json
import random

import ascendrt as rt

PIECES = [*'{}[]",:\\/-+.0159eEutfn \t\r\né', "true", "null", "\\u00e9", '"a":', "\x00", "\x1f"]
SEED = '{"a": [1, -2.5e+3, 0.1E2, true, false, null, {}, [], {"\\u00e9\\n": "é \\""}], "b": ""}'


def is_json(text):
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def test_init_accepts_exactly_what_python_takes_for_json(fresh, tmp_path):
    path, generator, verdicts = tmp_path / "réglages d'acl.json", random.Random(1), []
    for _ in range(2000):
        text = SEED
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(text))
            text = text[:at] + generator.choice(PIECES) + text[at + generator.randint(0, 2) :]
        path.write_text(text, encoding=generator.choice(["utf-8", "utf-8-sig"]), newline="")
        verdicts.append(is_json(text))
        assert rt.aclInit(path) == (0 if verdicts[-1] else rt.ACL_ERROR_PARSE_FILE), text
        assert rt.ascendrtReset() == 0
    assert 100 < sum(verdicts) < 1900


def test_a_carriage_return_in_a_setting_is_shown(fresh):
    assert fresh(THREADS="2\r") == rt.ACL_ERROR_INVALID_PARAM
    assert "ASCENDRT_THREADS='2\\r' is not valid" in rt.aclGetRecentErrMsg()
