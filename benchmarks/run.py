"""Run the benchmarks in bench_*.py and print a Markdown table. harness.py has the method."""

import argparse
import importlib
import json
import os
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import report
from report import Figure, Row

if TYPE_CHECKING:
    from harness import Case, Ratio


def configure(threads: int) -> None:
    """Libraries read these when they load, so nothing numerical may be imported before."""
    for library in ("OPENBLAS", "OMP", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = str(threads)
    os.environ.update(ASCENDRT_THREADS=str(threads), ASCENDRT_CHECK="0")
    for setting in ("ASCENDRT_TRACE", "ASCENDRT_FAIL"):
        os.environ.pop(setting, None)


def measure(name: str, case: "Case") -> Row:
    from harness import BEST_PEER, LIMIT, best_times, streaming_limit

    if case.ours.verify is None:
        raise ValueError(f"{name} does not verify its result")
    peers, skipped = {}, []
    for peer, prepare in case.peers.items():
        try:
            peers[peer] = prepare()
        except ImportError as error:
            skipped.append(f"{peer} (no {error.name})")

    limits = [streaming_limit(case.traffic)] if case.traffic else []
    times = best_times({"ascendrt": case.ours, **peers})
    ours = times.pop("ascendrt")

    figures = []
    for peer in sorted(times, key=times.__getitem__):
        bounds = [case.targets.get(peer), None if figures else case.targets.get(BEST_PEER)]
        figures.append(
            Figure(times[peer] / ours, peer, at_least=max(filter(None, bounds), default=None))
        )
    share = None
    if case.traffic:
        limit = min(*limits, streaming_limit(case.traffic))
        share = Figure(limit / ours, LIMIT, at_least=case.targets.get(LIMIT))
    return Row(name, ours, speedups=figures, share=share, skipped=skipped)


def rows_of(name: str, result: "Case | Ratio | list[Ratio]") -> list[Row]:
    from harness import Case

    if isinstance(result, Case):
        return [measure(name, result)]
    return [
        Row(name, each.seconds, ratio=Figure(each.value, each.of, each.at_least, each.at_most))
        for each in (result if isinstance(result, list) else [result])
    ]


def run(pattern: str) -> list[Row]:
    from harness import restart

    rows = []
    for path in sorted(Path(__file__).parent.glob("bench_*.py")):
        for name, benchmark in importlib.import_module(path.stem).BENCHMARKS.items():
            if re.search(pattern, f"{path.stem} {name}", re.IGNORECASE):
                print(name, file=sys.stderr)
                restart()
                try:
                    rows += rows_of(name, benchmark())
                except ImportError as error:
                    rows.append(Row(name, None, skipped=[f"{name} (no {error.name})"]))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="regular expression: name or area")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), metavar="N")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also save the figures")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="also draw them")
    options = parser.parse_args()
    if options.threads < 1:
        parser.error(f"--threads is {options.threads}, need at least 1")

    configure(options.threads)
    rows = run(options.filter)
    if not rows:
        parser.error(f"no benchmark matches {options.filter!r}")
    machine = report.machine(options.threads)
    print(f"{machine}\n\n{report.table(rows)}")
    if options.json:
        results = {"machine": machine, "rows": [asdict(row) for row in rows]}
        options.json.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    if options.plot:
        report.plot(rows, options.plot)


if __name__ == "__main__":
    main()
