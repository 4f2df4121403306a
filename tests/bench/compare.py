"""Times sparsely straight after its peers, and prints one JSON line for each file, job and thread count."""

import argparse
import gc
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import peers
import scipy.io

# For each job, the one of `sparsely bench` that it runs, and its flags.
JOBS = {
    "spmv100": ["spmv"],
    "spmv": ["spmv"],
    "spmv-no-plan": ["spmv", "--no-plan"],
    "spmm": ["spmm", "-n", str(peers.COLUMNS), "--order", "0"],
    "spsv": ["spsv", "--uplo", "L", "--diag", "U"],
    "spgemm": ["spgemm"],
    "read": ["read"],
    "load": ["load"],
    "write": ["write"],
}


def run(*command: object) -> Any:
    return json.loads(subprocess.check_output([str(word) for word in command]))


def least(results: list[Any]) -> Any:
    """The best of each time in several results of one shape. A busy host slows whole seconds at a time."""
    if isinstance(results[0], dict):
        return {key: least([result[key] for result in results]) for key in results[0]}
    return min(results)


def compare(args: argparse.Namespace, path: Path, triplets: Any, job: str, folder: Path) -> None:
    operand, checksum = path, None
    rounds: dict[int, list[dict[str, Any]]] = {threads: [] for threads in args.threads}
    for threads in args.threads * args.rounds:
        peers.use_threads(threads)
        times = {peer: seconds * 1e3 for peer, seconds in peers.times(job, path, triplets)}
        # Results of the peers that lie in reference cycles would otherwise fill the memory.
        gc.collect()
        if not times:
            return
        if checksum is None:
            checksum = peers.checksum(JOBS[job][0], triplets)
            if job == "spsv":
                operand = folder / "lower.mtx"
                scipy.io.mmwrite(operand, peers.unit_lower(triplets), symmetry="general")
        precision = "z" if np.iscomplexobj(triplets) else "d"
        flags = ["-f", *JOBS[job], "--mtx", operand, "-r", precision, "--threads", threads]
        ours = run(args.sparsely, "bench", *flags, "--json")
        if not math.isclose(ours["checksum"], checksum, rel_tol=1e-8):
            sys.exit(f"{path} {job}: checksum {ours['checksum']}, not {checksum}")
        # sprs and faer are timed on one thread.
        has_rust_peers = args.rust_peers and threads == 1 and precision == "d" and job == JOBS[job][0]
        others = run(args.rust_peers, job, operand) if has_rust_peers else {}
        result = {
            "matrix": path.stem,
            "job": job,
            "threads": threads,
            "ms": ours["setup_ms"] + 100 * ours["best_ms"] if job == "spmv100" else ours["best_ms"],
            "setup_ms": ours["setup_ms"],
            "peers": times,
            "rust_peers": others,
        }
        rounds[threads].append(result)
    for results in rounds.values():
        print(json.dumps(least(results)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sparsely", required=True)
    parser.add_argument("--rust-peers")
    parser.add_argument("--jobs", default=",".join(JOBS))
    parser.add_argument("--threads", type=lambda text: [int(n) for n in text.split(",")], default=[1, 2])
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("files", nargs="+", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for path in args.files:
            triplets = scipy.io.mmread(path)
            for job in args.jobs.split(","):
                compare(args, path, triplets, job, Path(folder))


if __name__ == "__main__":
    main()
