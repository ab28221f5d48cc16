"""The objects that the pytest fixtures give: `Runtime`, `ProgramRunner` and `ProgramResult`."""

from __future__ import annotations

import contextlib
import gc
import itertools
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple
from pathlib import Path
from typing import Any

from . import _api, _findings, _home, _resources
from ._api import ascendrtFinding
from ._errors import AclError, call
from ._extension import lib
from ._programs import ProgramResult, ProgramRunner
from ._signatures import SIGNATURES
from ._streams import Stream

__all__ = ["ProgramResult", "ProgramRunner", "Runtime"]

_Place = tuple[Any, ...]

_ALLOCATING_CALLS = [name for name in SIGNATURES if re.search("Malloc|MemAlloc|Create", name)]


class Runtime:
    """One test's runtime: its findings, and faults to inject. From `ascendrt_runtime`."""

    def __init__(self) -> None:
        self._unexpected: list[ascendrtFinding] = []
        self._excused: Counter[_Place] = Counter()  # leaks that were expected
        self._notes: list[str] = []
        self._streams: list[Stream] = []
        self._rules = os.environ.get("ASCENDRT_FAIL")

    @property
    def findings(self) -> list[ascendrtFinding]:
        """The errors and warnings so far, without those that `expect` has taken."""
        self._add(_findings.consume())
        return self._unexpected[:]

    @contextlib.contextmanager
    def expect(self, kind: str, *, match: str = "") -> Iterator[list[ascendrtFinding]]:
        """The block must cause a finding of this kind, whose report has the pattern `match`.

        Such findings do not fail the test. They are in the list once the block has ended.
        """
        __tracebackhide__ = True
        earlier = len(self.findings)
        held = _counts(self._unreleased()) if kind == "leak" else None
        expected: list[ascendrtFinding] = []
        try:
            yield expected
        finally:
            caused = self.findings[earlier:]
            left = [] if held is None else _beyond(held, self._unreleased())
            expected += [
                f for f in caused + left if f.kind == kind and re.search(match, _report(f))
            ]
            self._unexpected[earlier:] = [f for f in caused if f not in expected]
            self._excused += _counts(f for f in left if f in expected) - (held or Counter())
        if not expected:
            wanted = f"{kind} finding" + f" that matches {match!r}" * bool(match)
            instead = "\n".join(map(_report, caused)) or "none at all"
            raise AssertionError(f"expected a {wanted}, but the block caused:\n{instead}")

    @contextlib.contextmanager
    def inject(self, rules: str) -> Iterator[None]:
        """Fail calls in the block, such as "aclrtMalloc:2". It must make at least one of them."""
        __tracebackhide__ = True
        with self._failing(rules):
            yield
            if not call(_api.ascendrtGetInjectedFaultCount):
                raise AssertionError(f"the block made no call that {rules!r} names")

    def sweep(
        self,
        block: Callable[[], object],
        *,
        raises: type[BaseException] | tuple[type[BaseException], ...] = (),
        calls: Iterable[str] | None = None,
    ) -> dict[str, Any]:
        """Run `block` once for each allocation that it makes, with that allocation failing.

        Returns what each run returned, or raised of `raises`, by its rule: "aclrtMalloc:1" and so
        on. `calls` names the functions to fail, instead of all that allocate or create something.
        """
        __tracebackhide__ = True
        outcomes: dict[str, Any] = {}
        for name in [calls] if isinstance(calls, str) else calls or _ALLOCATING_CALLS:
            for rule in (f"{name}:{n}" for n in itertools.count(1)):
                live = lib.ascendrt_live_objects()
                with self._failing(rule):
                    try:
                        outcome = block()
                    except raises as error:
                        outcome = error.with_traceback(None)  # whose frames own arrays
                    except Exception as error:
                        raise AssertionError(f"with {rule} set to fail: {error!r}") from error
                    if not call(_api.ascendrtGetInjectedFaultCount):
                        break
                outcomes[rule] = outcome
                if (left := lib.ascendrt_live_objects() - live) > 0:
                    self._notes.append(f"The run in which {rule} failed left {left} unreleased.")
        if not outcomes:
            raise AssertionError("the block made none of the calls that the sweep fails")
        return outcomes

    @contextlib.contextmanager
    def _failing(self, rules: str) -> Iterator[None]:
        outer = self._rules
        try:
            call(_api.ascendrtInjectFaults, rules)
        except AclError as error:
            raise ValueError(error.message) from None
        self._rules = rules
        try:
            yield
        finally:
            self._rules = outer
            _api.ascendrtInjectFaults(outer)

    # The rest is for the plugin.

    @classmethod
    @contextlib.contextmanager
    def _fresh(cls, check: object = True, **settings: object) -> Iterator[Runtime]:
        """The settings go through the environment, so that child processes have them too."""
        changed = {f"ASCENDRT_{k.upper()}": str(v) for k, v in settings.items() if v is not None}
        changed["ASCENDRT_CHECK"] = _check_setting(check)
        if trace := changed.get("ASCENDRT_TRACE"):
            Path(trace).unlink(missing_ok=True)  # the library never overwrites a timeline
        before = {name: os.environ[name] for name in changed if name in os.environ}
        try:
            os.environ.update(changed)
            if _api.ascendrtReset():
                raise ValueError(_home.info()["error"])
            yield cls()
        finally:
            for name in changed:
                os.environ.pop(name, None)
            os.environ.update(before)
            _api.ascendrtClearFindings()
            _api.ascendrtReset()

    def _set_device(self) -> int:
        call(_api.aclrtSetDevice, 0)
        return 0

    def _create_stream(self) -> int:
        self._streams.append(Stream())
        return self._streams[-1].handle

    def _add(self, findings: list[ascendrtFinding]) -> None:
        self._unexpected += findings

    def _unreleased(self) -> list[ascendrtFinding]:
        """What would be a leak if the test ended now. The checker groups them by call site."""
        self._add(_findings.consume())
        lib.ascendrt_silence_findings()
        call(_api.ascendrtCheckLeaks)
        return _findings.consume()

    def _conclude(self) -> tuple[str, list[str]]:
        """Why the test fails, or nothing; and the reports of its warnings."""
        _api.ascendrtInjectFaults(None)
        lib.ascendrt_silence_findings()
        lib.ascendrt_settle(_resources.PATIENCE_MS)
        _resources.release_everything(patience_ms=0)
        if lib.ascendrt_live_objects():
            gc.collect()  # the user's finalisers may release them
        left = _beyond(self._excused, self._unreleased())
        findings = [f for f in self.findings + left if not _is_the_plugins(f)]
        warnings = [_report(f) for f in findings if not f.isError]
        if not (errors := [f for f in findings if f.isError]):
            return "", warnings
        headline = "the checker found: " + ", ".join(dict.fromkeys(f.kind or "" for f in errors))
        return "\n\n".join([headline, *map(_report, errors), *self._notes]), warnings


def _report(finding: ascendrtFinding) -> str:
    return (finding.report or "").rstrip()


def _counts(findings: Iterable[ascendrtFinding]) -> Counter[_Place]:
    return Counter({_place(finding): finding.count for finding in findings})


def _beyond(known: Counter[_Place], findings: list[ascendrtFinding]) -> list[ascendrtFinding]:
    return [finding for finding in findings if finding.count > known[_place(finding)]]


def _place(finding: ascendrtFinding) -> _Place:
    return astuple(finding.site)


def _is_the_plugins(finding: ascendrtFinding) -> bool:
    """The fixture's stream is no leak, even if the test resets the device under it."""
    return finding.kind == "leak" and Path(finding.site.file or "").parent.name == "pytest_ascendrt"


def _check_setting(check: object) -> str:
    """Leaks are errors, unless ASCENDRT_CHECK or, after that, the marker says otherwise."""
    if not isinstance(check, bool | str):
        raise ValueError(f'check={check!r}, need True, False or rules such as "leak=off"')
    if check is False:
        return "0"
    given = os.environ.get("ASCENDRT_CHECK", "").split(",")
    given += check.split(",") if isinstance(check, str) else []
    return ",".join(["1", "leak=error", *(rule for rule in given if rule not in ("", "0", "1"))])
