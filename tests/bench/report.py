"""report.py RESULTS CHART: turns the lines of compare.py into Markdown tables and an SVG chart."""

import json
import math
import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

Result = dict[str, Any]

WIDTH, MARGIN, ROW = 640, 70, 34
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


def traffic(results: list[Result]) -> str:
    shares = [result["least_bytes"] / result["ms"] / result["bytes_per_ms"] for result in results]
    unprepared = [min(ms for peer, ms in result["peers"].items() if "inspected" not in peer) for result in results]
    gains = [(result["setup_ms"], ms - result["ms"]) for result, ms in zip(results, unprepared, strict=True)]
    payback = median(setup / gain if gain > 0 else math.inf for setup, gain in gains)
    runs = f"{math.ceil(payback)}" if math.isfinite(payback) else "never"
    return f"{median(shares):.0%} | {median(result['setup_ms'] / result['ms'] for result in results):.1f} | {runs}"


def tables(results: list[Result]) -> str:
    jobs = grouped(results, "job")
    runs = [(job, threads, group) for job in jobs for threads, group in grouped(jobs[job], "threads").items()]
    speeds = [[job, str(n), summary(group), against("sprs", group), against("faer", group)] for job, n, group in runs]
    kernels = [[job, str(n), traffic(group)] for job, n, group in runs if group[0]["least_bytes"]]
    measured = grouped((result for result in results if result["bytes_per_ms"]), "threads")
    bandwidths = [[str(n), f"{median(r['bytes_per_ms'] for r in group) / 1e6:.1f}"] for n, group in measured.items()]
    return "\n".join(
        [
            table(["Job", "Threads", "Mean", "Worst file", "Over sprs", "Over faer"], speeds),
            table(["Kernel", "Threads", "Share of bandwidth", "Set-up, in runs", "Runs to pay it back"], kernels),
            table(["Threads", "Bandwidth, GB/s"], bandwidths),
        ]
    )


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
