#!/usr/bin/env python3
"""Print the table of docs/files.md: peak heap, gzip beside scipy, and the binary formats.

Needs scipy. FILE.mtx.gz is made beside each file unless it is there.
"""

import argparse
import json
import subprocess
import time
from pathlib import Path

import scipy.io
import scipy.io._fast_matrix_market as fmm

MIB = 1 << 20


def build() -> str:
    """The path of the benchmark program."""
    command = ["cargo", "bench", "-q", "--no-run", "--bench", "sources", "--message-format=json"]
    output = subprocess.check_output(command, cwd=Path(__file__).parents[2] / "std-ext")
    paths = (json.loads(line).get("executable") for line in output.splitlines())
    return str(next(path for path in paths if path))


def scipy_seconds(path: Path) -> float:
    """The best load to CSR on two threads, of at least three runs and half a second."""
    fmm.PARALLELISM = 2
    times: list[float] = []
    while len(times) < 3 or sum(times) < 0.5:
        start = time.perf_counter()
        scipy.io.mmread(path).tocsr()
        times.append(time.perf_counter() - start)
    return min(times)


def row(program: str, path: Path) -> list[str]:
    packed = path.with_name(path.name + ".gz")
    if not packed.exists():
        subprocess.check_call(["gzip", "--keep", path])
    lines = subprocess.check_output([program, path, packed], text=True).splitlines()
    got = {name: float(value) for name, value in map(str.split, lines)}
    result = got["result"]
    return [
        path.stem,
        f"{result / MIB:.0f}",
        f"{got['load_peak'] / result:.2f}",
        f"{(got['lean_peak'] - result) / MIB:.0f}",
        f"{got['lean_seconds'] / got['load_seconds']:.1f}",
        f"{scipy_seconds(packed) / got['gzip_seconds']:.2f}",
        f"{got['bin_seconds'] / got['bin_read_seconds']:.2f}",
        f"{got['csr_seconds'] / got['csr_read_seconds']:.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", help="the built benchmark; by default cargo builds it")
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    program = arguments.program or build()
    print("| Matrix | CSR, MiB | Peak / CSR | Lean peak - CSR, MiB | Lean / usual time ", end="")
    print("| scipy / sparsely, .gz | .bin / read | .csr / read |\n|---" + "|--:" * 7 + "|")
    for path in arguments.files:
        print("|", " | ".join(row(program, path)), "|", flush=True)


if __name__ == "__main__":
    main()
