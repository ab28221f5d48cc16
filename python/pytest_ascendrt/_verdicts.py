"""Reports the checker's verdict as the outcome of the test itself.

Leaks are known only after the test's fixtures have been torn down. pytest would by then have
reported "passed", and would add an error in teardown. So the reports are held back until the end.
"""

from __future__ import annotations

from typing import NoReturn
from weakref import WeakSet

import pytest
from _pytest.runner import runtestprotocol

# Not item.stash: every suite loads this module, even under a pytest too old to use it.
_failed: WeakSet[pytest.Item] = WeakSet()
_condemned: WeakSet[pytest.Item] = WeakSet()


def uses_runtime(item: pytest.Item) -> bool:
    fixtures = getattr(item, "fixturenames", ())
    return "ascendrt_runtime" in fixtures or item.get_closest_marker("ascendrt") is not None


def has_failed(item: pytest.Item) -> bool:
    """Whether the test or its setup raised, or skipped."""
    return item in _failed


def condemn(item: pytest.Item, verdict: str) -> NoReturn:
    """Fail the test from its teardown."""
    __tracebackhide__ = True
    _condemned.add(item)
    pytest.fail(verdict, pytrace=False)


class Verdicts:
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        if call.when == "setup":  # it may be run again
            _failed.discard(item)
            _condemned.discard(item)
        if call.excinfo:
            _failed.add(item)

    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> bool | None:
        if not uses_runtime(item) or _may_be_rerun(item):
            return None
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        reports = runtestprotocol(item, log=False, nextitem=nextitem)
        if item in _condemned and reports[-2].when == "call":
            _move_outcome(source=reports[-1], target=reports[-2])
        for report in reports:
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True


def _may_be_rerun(item: pytest.Item) -> bool:
    """Only one plugin can run a test. If another needs to, the verdict stays in the teardown."""
    return bool(item.get_closest_marker("flaky") or item.config.getoption("reruns", None))


def _move_outcome(source: pytest.TestReport, target: pytest.TestReport) -> None:
    target.outcome, target.longrepr = source.outcome, source.longrepr
    source.outcome, source.longrepr = "passed", None
    if hasattr(source, "wasxfail"):
        target.wasxfail = vars(source).pop("wasxfail")
