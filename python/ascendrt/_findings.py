"""The checker's findings as records: this process's, and those that other processes wrote down."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from . import _api
from ._api import ascendrtFinding, ascendrtSite
from ._errors import call

# Names a folder in which each process keeps its unconsumed findings, as lines of JSON.
FOLDER_VARIABLE = "ASCENDRT_FINDINGS_DIR"


def consume() -> list[ascendrtFinding]:
    count = call(_api.ascendrtGetFindingCount)
    findings = [call(_api.ascendrtGetFinding, index) for index in range(count)]
    call(_api.ascendrtClearFindings)
    return findings


def read_folder(folder: Path) -> list[ascendrtFinding]:
    findings = []
    for path in sorted(folder.glob("*.jsonl")):
        # What follows the last newline is empty, or a killed process's unfinished line.
        *lines, _ = path.read_text(encoding="utf-8", errors="replace").split("\n")
        findings += [json.loads(line, object_hook=_record) for line in lines]
    return findings


def _record(fields: dict[str, Any]) -> object:
    return ascendrtFinding(**fields) if "kind" in fields else ascendrtSite(**fields)
