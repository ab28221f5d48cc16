"""Reading the checker's findings."""

import json

import ascendrt as rt

from support.device import ok


def take():
    """The findings of this process so far, which this consumes."""
    found = [ok(rt.ascendrtGetFinding(i)) for i in range(ok(rt.ascendrtGetFindingCount()))]
    ok(rt.ascendrtClearFindings())
    return found


def kinds():
    return [finding.kind for finding in take()]


def left_in(directory):
    """The findings that processes left in their ASCENDRT_FINDINGS_DIR."""
    files = sorted(directory.glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
