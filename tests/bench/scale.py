"""scale.py SPARSELY FOLDER LARGE_FOLDER: how time and memory for each entry grow with the file, on one thread."""

import json
import os
import subprocess
import sys
from pathlib import Path

JOBS = ["read", "load", "write"]


def per_entry(sparsely: str, path: Path) -> list[float]:
    """For each job the best time, and then for each the peak memory, over the entries that the file stores."""
    with path.open() as text:
        banner = text.readline()
        entries = int(next(line for line in text if not line.startswith("%")).split()[-1])
    times, peaks = [], []
    for job in JOBS:
        flags = ["-f", job, "--mtx", str(path), "-r", "z" if "complex" in banner else "d", "--threads", "1"]
        with subprocess.Popen([sparsely, "bench", *flags, "--json"], stdout=subprocess.PIPE) as bench:
            peaks.append(os.wait4(bench.pid, 0)[2].ru_maxrss / entries)
            times.append(json.loads(bench.communicate()[0])["best_ms"] / entries)
    return times + peaks


def main() -> None:
    sparsely, usual, large = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    header = ["File", *(f"{job}, {what}" for what in ["time", "memory"] for job in JOBS)]
    print(f"| {' | '.join(header)} |\n|---{'|--:' * 6}|")
    for path in sorted(large.glob("*.mtx")):
        # One file has a fixed size.
        if path.stat().st_size > (usual / path.name).stat().st_size:
            pairs = zip(per_entry(sparsely, usual / path.name), per_entry(sparsely, path), strict=True)
            print(f"| {path.stem} | {' | '.join(f'{after / before:.2f}' for before, after in pairs)} |", flush=True)


if __name__ == "__main__":
    main()
