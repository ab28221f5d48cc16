"""Benchmark results as a Markdown table and as a plot."""

import os
import platform
import re
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

_PACKAGES = ("ascendrt", "numpy", "ml_dtypes", "scipy-openblas32", "torch", "numba")


@dataclass(frozen=True)
class Figure:
    value: float
    of: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def bound(self) -> float | None:
        return self.at_most if self.at_least is None else self.at_least

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return too_low or (self.at_most is not None and self.value > self.at_most)


@dataclass(frozen=True)
class Row:
    name: str
    seconds: float | None
    speedups: list[Figure] = field(default_factory=list)  # the best peer first
    share: Figure | None = None
    ratio: Figure | None = None
    skipped: list[str] = field(default_factory=list)
    failed: bool = False


def machine(threads: int) -> str:
    cpuinfo = Path("/proc/cpuinfo").read_text(encoding="utf-8")
    model = re.search(r"model name\s*: (.*)", cpuinfo)
    vectors = next((isa for isa in ("avx512f", "avx2", "asimd") if isa in cpuinfo), "baseline")
    installed = {each.name: each.version for each in metadata.distributions()}
    versions = ", ".join(f"{name} {installed[name]}" for name in _PACKAGES if name in installed)
    return (
        f"{model[1] if model else platform.machine()} ({vectors}), "
        f"{threads} of {len(os.sched_getaffinity(0))} CPUs, "
        f"ASCENDRT_ISA={os.environ.get('ASCENDRT_ISA', 'best')}. "
        f"Python {platform.python_version()}, {versions}."
    )


def table(rows: list[Row]) -> str:
    lines = [
        "| Case | Time | Speed over peers, or ratio (target) | Share of the limit (target) |",
        "|---|--:|---|---|",
    ]
    figures = []
    for row in rows:
        compared = [*row.speedups, *filter(None, [row.ratio])]
        against = ", ".join(_marked(f"{_digits(f.value)}x {f.of}", f, "{:g}") for f in compared)
        share = _marked(f"{row.share.value:.0%}", row.share, "{:.0%}") if row.share else ""
        took = "**FAILED**" if row.failed else _duration(row.seconds)
        lines.append(f"| {row.name} | {took} | {against} | {share} |")
        figures += [f for f in (*compared, row.share) if f and f.bound is not None]
    lines += ["", f"{sum(not f.missed for f in figures)} of {len(figures)} targets met."]
    if skipped := sorted({each for row in rows for each in row.skipped}):
        lines.append(f"Skipped: {', '.join(skipped)}.")
    return "\n".join(lines)


def plot(rows: list[Row], path: Path) -> None:
    """Speed over the best peer and share of the limit, side by side, with the targets as ticks."""
    import matplotlib.figure

    rows = [row for row in rows if row.speedups]
    canvas = matplotlib.figure.Figure(figsize=(10, 1 + 0.22 * len(rows)), layout="constrained")
    speed, share = canvas.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    for y, row in enumerate(rows):
        for axes, figure, origin in ((speed, row.speedups[0], 1), (share, row.share, 0)):
            if figure:
                colour = "#d55e00" if figure.missed else "#0072b2"
                axes.barh(y, figure.value - origin, left=origin, color=colour)
                if figure.bound:
                    axes.plot(figure.bound, y, "k|")
    speed.set_xscale("log")
    speed.axvline(1, color="black", linewidth=0.8)
    speed.set_yticks(range(len(rows)), [row.name for row in rows], fontsize=8)
    speed.set(ylim=(len(rows), -1), xlabel="Speed over the best peer (tick: target; orange: miss)")
    speed.xaxis.set_major_formatter("{x:g}x")
    share.set_xlabel("Share of the streaming limit")
    share.xaxis.set_major_formatter("{x:.0%}")
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "ascendrt"}):
        canvas.savefig(path, metadata={"Date": None})


def _marked(text: str, figure: Figure, bound_format: str) -> str:
    if figure.bound is None:
        return text
    text += f" ({'≤' if figure.at_least is None else '≥'} {bound_format.format(figure.bound)})"
    return f"**{text} MISS**" if figure.missed else text


def _digits(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}"


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    units = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"))
    scale, unit = next((each for each in units if seconds >= each[0]), (1e-9, "ns"))
    return f"{_digits(seconds / scale)} {unit}"
