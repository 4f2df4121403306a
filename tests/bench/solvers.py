"""Time sparsely's solvers beside the fastest peer, and print one row of a table for each system and job.

    solve       from a matrix in memory to x, with all set-up, by any method
    cg          the same by conjugate gradients with Jacobi, for positive diagonals
    refactor    new values into an analysed LDLT and one solve, for symmetric matrices of mixed sign
    iterations  counts those of IC0 or ILU0, beside PETSc's

A run counts only if |b - A x| <= 2e-8 |b|. The right-hand side is NAME_b.mtx, or else A times a ramp.
The peers take their number of threads from OMP_NUM_THREADS and MKL_NUM_THREADS. PETSc has one process.
"""

import argparse
import json
import math
import multiprocessing
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse as sp
from solver_peers import MOST_ITERATIONS, TOLERANCE, Peer, kind_of, peers, petsc_solver

METHODS = {"solve": [], "cg": ["--method", "cg", "--preconditioner", "jacobi"], "refactor": ["--method", "ldlt"]}


def solves(a: Any, x: Any, b: Any) -> bool:
    return bool(np.linalg.norm(b - a @ np.ravel(x)) <= 2 * TOLERANCE * np.linalg.norm(b))


def best(peer: Peer, a: Any, b: Any, patience: float) -> float:
    """The best time of the right answers that fit in 2 s, from a process that is stopped after `patience`."""
    least = multiprocessing.Value("d", math.inf, lock=False)

    def child() -> None:
        run, end = peer(a, b), time.perf_counter() + 2
        while time.perf_counter() < end:
            start = time.perf_counter()
            x = run()
            seconds = time.perf_counter() - start
            least.value = min(least.value, seconds if solves(a, x, b) else math.inf)

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join(patience)
    if process.exitcode:
        raise SystemExit(f"a peer failed with status {process.exitcode}")
    process.kill()
    return float(least.value)


class Sparsely:
    """The command, for one system."""

    def __init__(self, binary: str, threads: int, path: Path, a: Any, b: Any, folder: Path) -> None:
        self.binary, self.path, self.a, self.b, self.folder = binary, path, a, b, folder
        self.flags = ["--rtol", str(TOLERANCE), "--max-iterations", str(MOST_ITERATIONS), "--threads", str(threads)]
        scipy.io.mmwrite(folder / "b.mtx", b[:, None])

    def run(self, *arguments: str | Path) -> bytes:
        command = [self.binary, *map(str, arguments), *self.flags]
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True).stdout

    def solve(self, method: list[str]) -> tuple[Any, dict[str, Any]]:
        self.run("solve", self.path, "b.mtx", *method, "-o", "x.mtx", "--report", "report.json")
        x = scipy.io.mmread(self.folder / "x.mtx")
        assert solves(self.a, x, self.b), f"{self.path}: the residual is too large"
        return x, json.loads((self.folder / "report.json").read_text())

    def time(self, job: str) -> tuple[float, str]:
        x, report = self.solve(METHODS[job])
        timed = ["-f", "refactor" if job == "refactor" else "solve", "--mtx", str(self.path), "--rhs", "b.mtx"]
        times = json.loads(self.run("bench", *timed, *METHODS[job], "--json"))
        assert np.isclose(times["checksum"], abs(x).sum(), rtol=1e-4, atol=0), f"{self.path}: wrong checksum"
        return times["best_ms"] / 1e3, f"{report['method']}, {report['preconditioner']}".removesuffix(", none")


def compare_iterations(ours: Sparsely, kind: str) -> None:
    names = ["cg", "ic0", "cg", "icc"] if kind == "positive" else ["bicgstab", "ilu0", "bcgs", "ilu"]
    _, report = ours.solve(["--method", names[0], "--preconditioner", names[1]])
    theirs = petsc_solver(names[2], names[3], ours.a, ours.b)().getIterationNumber()
    print(f"| {ours.path.stem} | iterations | {names[1]} | {report['iterations']} | PETSc | {theirs} | |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sparsely", required=True, type=lambda name: str(Path(name).resolve()))
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--jobs", default="solve,cg,refactor")
    parser.add_argument("files", nargs="+", type=Path)
    args = parser.parse_args()

    print("| System | Job | Method | ms | Fastest peer | ms | Ratio |\n|---|---|---|--:|---|--:|--:|")
    ratios: dict[str, list[float]] = {}
    for path in (path.absolute() for path in args.files if not path.stem.endswith("_b")):
        a, rhs = sp.csr_matrix(scipy.io.mmread(path, spmatrix=False)), path.with_stem(f"{path.stem}_b")
        b = scipy.io.mmread(rhs).ravel() if rhs.exists() else a @ (1 + np.arange(a.shape[0]) % 7 / 8)
        with tempfile.TemporaryDirectory() as folder:
            ours, kind = Sparsely(args.sparsely, args.threads, path, a, b, Path(folder)), kind_of(a)
            for job in args.jobs.split(","):
                if job == "iterations" and kind != "indefinite":
                    compare_iterations(ours, kind)
                if not (rivals := peers(job, kind)):
                    continue
                seconds, method = ours.time(job)
                # A peer that takes longer than this is not the fastest, or no rival.
                patience = 3 + 6 * seconds
                theirs, name = min((best(peer, a, b, patience), name) for name, peer in rivals.items())
                # A busy host slows whole seconds at a time, so both sides get a second round.
                seconds, theirs = min(seconds, ours.time(job)[0]), min(theirs, best(rivals[name], a, b, patience))
                ratios.setdefault(job, []).append(ratio := min(theirs, patience) / seconds)
                cells = [path.stem, job, method, f"{seconds * 1e3:.4g}", name, f"{theirs * 1e3:.4g}", f"{ratio:.2f}x"]
                print("|", " | ".join(cells), "|", flush=True)
    for job, found in ratios.items():
        print(f"{job}: {statistics.geometric_mean(found):.2f}x, and {min(found):.2f}x at worst")


if __name__ == "__main__":
    main()
