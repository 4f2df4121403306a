"""Times sparsely straight after its peers, and prints one JSON line for each file, job and thread count."""

import argparse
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

JOBS = "read,load,write,spmv,spmm,spsv,spgemm"
FLAGS = {"spmm": ["-n", str(peers.COLUMNS), "--order", "0"], "spsv": ["--uplo", "L", "--diag", "U"]}


def run(*command: object) -> Any:
    return json.loads(subprocess.check_output([str(word) for word in command]))


def least_bytes(job: str, triplets: Any) -> int | None:
    """What a kernel on plain CSR must move: the matrix and each dense operand once."""
    columns = {"spmv": 1, "spmm": peers.COLUMNS, "spsv": 1}.get(job)
    if columns is None:
        return None
    entries = (triplets.row > triplets.col).sum() if job == "spsv" else triplets.nnz
    return int(12 * entries + 4 * triplets.shape[0] + 8 * columns * sum(triplets.shape))


def compare(args: argparse.Namespace, path: Path, triplets: Any, job: str, folder: Path) -> None:
    operand, checksum = path, None
    for threads in args.threads:
        peers.use_threads(threads)
        times = {peer: seconds * 1e3 for peer, seconds in peers.times(job, path, triplets)}
        if not times:
            return
        if checksum is None:
            checksum = peers.checksum(job, triplets)
            if job == "spsv":
                operand = folder / "lower.mtx"
                scipy.io.mmwrite(operand, peers.unit_lower(triplets), symmetry="general")
        precision = "z" if np.iscomplexobj(triplets) else "d"
        flags = ["-f", job, "--mtx", operand, "-r", precision, "--threads", threads, *FLAGS.get(job, [])]
        ours = run(args.sparsely, "bench", *flags, "--json")
        if not math.isclose(ours["checksum"], checksum, rel_tol=1e-8):
            sys.exit(f"{path} {job}: checksum {ours['checksum']}, not {checksum}")
        # sprs and faer are timed on one thread.
        others = run(args.rust_peers, job, operand) if threads == 1 and precision == "d" else {}
        moved = least_bytes(job, triplets)
        bandwidth = run(args.rust_peers, "bandwidth", threads) if moved else {}
        result = {
            "matrix": path.stem,
            "job": job,
            "threads": threads,
            "ms": ours["best_ms"],
            "setup_ms": ours["setup_ms"],
            "peers": times,
            "rust_peers": others,
            "least_bytes": moved,
            "bytes_per_ms": bandwidth.get("bytes_per_ms"),
        }
        print(json.dumps(result), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sparsely", required=True)
    parser.add_argument("--rust-peers", required=True)
    parser.add_argument("--jobs", default=JOBS)
    parser.add_argument("--threads", type=lambda text: [int(n) for n in text.split(",")], default=[1, 2])
    parser.add_argument("files", nargs="+", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for path in args.files:
            triplets = scipy.io.mmread(path)
            for job in args.jobs.split(","):
                compare(args, path, triplets, job, Path(folder))


if __name__ == "__main__":
    main()
