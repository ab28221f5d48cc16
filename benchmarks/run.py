"""Run the benchmarks in bench_*.py: print a Markdown table, and draw a plot.

harness.py has the method. The peers are optional: pip install '.[bench]' torch
"""

import argparse
import importlib
import json
import os
import re
import sys
import time
import traceback
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import report
from report import Figure, Row

if TYPE_CHECKING:
    from harness import Case, Ratio

PLOT = Path("build", "benchmarks.svg")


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


def run(pattern: re.Pattern[str]) -> list[Row]:
    from harness import restart

    rows = []
    for path in sorted(Path(__file__).parent.glob("bench_*.py")):
        for name, benchmark in importlib.import_module(path.stem).BENCHMARKS.items():
            if not pattern.search(f"{path.stem} {name}"):
                continue
            print(name, end="", file=sys.stderr, flush=True)
            start = time.perf_counter()
            restart()
            try:
                rows += rows_of(name, benchmark())
            except ImportError as error:
                rows.append(Row(name, None, skipped=[f"{name} (no {error.name})"]))
            except Exception:  # the other figures took minutes, and are still good
                traceback.print_exc()
                rows.append(Row(name, None, failed=True))
            print(f": {time.perf_counter() - start:.1f} s", file=sys.stderr)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="regular expression: name or area")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), metavar="N")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also save the figures")
    parser.add_argument(
        "--plot", type=Path, default=PLOT, metavar="FILE.svg", help=f"default: {PLOT}"
    )
    options = parser.parse_args()
    if options.threads < 1:
        parser.error(f"--threads is {options.threads}, need at least 1")
    try:
        pattern = re.compile(options.filter, re.IGNORECASE)
    except re.error as error:
        parser.error(f"{options.filter!r} is not a regular expression: {error}")
    for path in filter(None, (options.json, options.plot)):
        path.parent.mkdir(parents=True, exist_ok=True)

    configure(options.threads)
    rows = run(pattern)
    if not rows:
        parser.error(f"no benchmark matches {options.filter!r}")
    machine = report.machine(options.threads)
    print(f"{machine}\n\n{report.table(rows)}")
    if options.json:
        results = {"machine": machine, "rows": [asdict(row) for row in rows]}
        options.json.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    if not find_spec("matplotlib"):
        print("No plot: matplotlib is not installed.", file=sys.stderr)
    elif any(row.speedups for row in rows):
        report.plot(rows, options.plot)
        print(f"The plot is in {options.plot}.", file=sys.stderr)
    sys.exit(any(row.failed for row in rows))


if __name__ == "__main__":
    main()
