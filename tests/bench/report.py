"""report.py RESULTS CHART: turns the lines of compare.py into Markdown tables and an SVG chart."""

import json
import math
import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

Result = dict[str, Any]

WIDTH, MARGIN, ROW = 640, 110, 34
COLOURS = ["#1f6fb2", "#d9730d"]


def speedup(result: Result) -> float:
    return float(min(result["peers"].values()) / result["ms"])


def grouped(results: Iterable[Result], key: str) -> dict[Any, list[Result]]:
    groups: dict[Any, list[Result]] = {}
    for result in results:
        groups.setdefault(result[key], []).append(result)
    return groups


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def summary(results: list[Result]) -> str:
    worst = min(results, key=speedup)
    return f"{geometric_mean(map(speedup, results)):.2f}x | {speedup(worst):.2f}x ({worst['matrix']})"


def against(peer: str, results: list[Result]) -> str:
    ratios = [result["rust_peers"][peer] / result["ms"] for result in results if peer in result["rust_peers"]]
    return f"{geometric_mean(ratios):.1f}x" if ratios else ""


def setup(results: list[Result]) -> str:
    """The set-up of a plan, in its own runs: the median and the most."""
    runs = [result["setup_ms"] / result["ms"] for result in results]
    return f"{median(runs):.0f} ({max(runs):.0f})" if results[0]["job"] in ("spmv", "spsv") else ""


def tables(results: list[Result]) -> str:
    jobs = grouped(results, "job")
    runs = [(job, threads, group) for job in jobs for threads, group in grouped(jobs[job], "threads").items()]
    others = sorted({peer for result in results for peer in result["rust_peers"]})
    rows = [[job, str(n), summary(of), setup(of), *(against(peer, of) for peer in others)] for job, n, of in runs]
    return table(["Job", "Threads", "Mean", "Worst file", "Set-up, in runs", *(f"Over {p}" for p in others)], rows)


def chart(results: list[Result]) -> str:
    """A dot for each file, on a logarithmic scale of speed-ups."""
    jobs, thread_counts = grouped(results, "job"), sorted(grouped(results, "threads"))
    low, high = (
        min(-1, math.floor(math.log2(min(map(speedup, results))))),
        math.ceil(math.log2(max(map(speedup, results)))),
    )
    bottom = 36 + ROW * len(jobs)

    def x(ratio: float) -> float:
        return round(MARGIN + (math.log2(ratio) - low) / (high - low) * (WIDTH - MARGIN - 24), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 26}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="10" y="20" font-weight="bold">Speed-up over the fastest peer, a dot for each file</text>',
    ]
    for power in range(low, high + 1):
        at, stroke = x(2.0**power), "#333" if power == 0 else "#ddd"
        parts.append(f'<path d="M{at} 32V{bottom}" stroke="{stroke}"/>')
        parts.append(f'<text x="{at}" y="{bottom + 17}" text-anchor="middle">{2.0**power:g}x</text>')
    for lane, (threads, colour) in enumerate(zip(thread_counts, COLOURS, strict=False)):
        label = f"{threads} thread{'s' * (threads > 1)}"
        parts.append(f'<text x="{WIDTH - 170 + 80 * lane}" y="20" fill="{colour}">&#9679; {label}</text>')
        for row, group in enumerate(jobs.values()):
            dots = [x(speedup(result)) for result in group if result["threads"] == threads]
            y = 47 + ROW * row + 11 * lane
            parts += [f'<circle cx="{dot}" cy="{y}" r="4.5" fill="{colour}" opacity="0.7"/>' for dot in dots]
    parts += [f'<text x="10" y="{57 + ROW * row}">{job}</text>' for row, job in enumerate(jobs)]
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    results = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    print(tables(results))
    Path(sys.argv[2]).write_text(chart(results))


if __name__ == "__main__":
    main()
