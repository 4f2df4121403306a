"""Times each everyday operation straight after scipy's quickest way to the same result, and prints a table."""

import argparse
import math
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import norm

SQUARE_ONLY = {"symmetry", "components", "masked product", "Dirichlet"}


@dataclass
class Way:
    """One way to a result. With `changes`, `run` is given a fresh copy of that matrix."""

    run: Callable[..., Any]
    changes: Any = None


def weights(places: Any) -> Any:
    return 1 + places % 7 / 8


def checksum(result: Any) -> float:
    if sp.issparse(result):
        entries = result.tocoo()
        return float((abs(entries.data) * weights(entries.row + 2 * entries.col.astype(np.int64))).sum())
    values = np.atleast_1d(result).astype(float)
    return float((abs(values) * weights(np.arange(len(values)))).sum())


def shuffled(length: int) -> Any:
    bits = np.arange(length, dtype=np.uint32)
    for _ in range(2):
        bits = (bits ^ bits >> 15) * np.uint32(2_654_435_761)
    return np.argsort(bits).astype(np.int32)


def changed(a: Any, cols: Any, values: Any) -> Any:
    b = sp.csr_array((values.copy(), cols.astype(np.int32), a.indptr.copy()), a.shape)
    b.sum_duplicates()
    return b


def in_order(a: Any) -> Any:
    """Our results have sorted rows."""
    a.sort_indices()
    return a


def multiplied(a: Any, factors: Any) -> Any:
    a.data *= factors
    return a


def without_zeros(a: Any) -> Any:
    a.eliminate_zeros()
    return a


def without_small(a: Any, limit: float) -> Any:
    a.data[abs(a.data) <= limit] = 0
    return without_zeros(a)


def refilled(a: Any, slots: Any, values: Any) -> Any:
    a.data = np.bincount(slots, values, a.nnz)
    return a


def with_fixed(a: Any, b: Any, fixed: Any) -> Any:
    x, is_free, diagonal = np.zeros(len(b)), np.ones(len(b), bool), a.diagonal()[fixed]
    x[fixed], is_free[fixed], diagonal[diagonal == 0] = weights(fixed), False, 1
    b -= a @ x
    b[fixed] = diagonal * x[fixed]
    a.data *= is_free[a.indices] & np.repeat(is_free, np.diff(a.indptr))
    a[fixed, fixed] = diagonal
    return a


def operations(a: Any) -> dict[str, list[Way]]:
    (rows, cols), slots = a.shape, np.arange(a.nnz)
    moved, same = changed(a, (a.indices + (slots % 3 == 0)) % cols, a.data), a.copy()
    zeros, limit = changed(a, a.indices, np.where(shuffled(a.nnz) % 10 == 0, 0, a.data)), abs(a.data).max() / 1024
    p, q, d, e = shuffled(rows), shuffled(cols), weights(np.arange(rows)), weights(np.arange(cols))
    longer, offsets = max(d, e, key=len), [-2, -1, 0, 1, 2]
    diagonals = [longer[: len(longer) - abs(offset)] for offset in offsets]
    small, lower, empty = sp.csr_array([[2.0, 3.0], [0, 2.0]]), sp.tril(a, -1, "csr"), sp.csr_array(a.shape)
    targets, terms = np.tile(slots, 2), np.tile(a.data, 2)
    fixed, whole = np.arange(0, rows, 50), a + sp.eye_array(rows, cols, format="csr")
    both = a + a.T if rows == cols else a
    return {
        "sum": [Way(lambda: a + moved)],
        "sum, same pattern": [Way(lambda: a + same)],
        "element-wise product": [Way(lambda: a.multiply(moved))],
        "times a number": [Way(lambda: a * 2.0)],
        "transpose": [Way(lambda: a.T.tocsr())],
        "scale rows": [Way(lambda a: multiplied(a, np.repeat(d, np.diff(a.indptr))), a)],
        "scale columns": [Way(lambda a: multiplied(a, e[a.indices]), a)],
        "map values": [Way(lambda a: multiplied(a, a.data), a)],
        "permute": [Way(lambda: in_order(a[p][:, q])), Way(lambda: a[p].tocsc()[:, q].tocsr())],
        "range of rows": [Way(lambda: a[rows // 4 : 3 * rows // 4])],
        "range of columns": [Way(lambda: a[:, cols // 4 : 3 * cols // 4])],
        "list of rows": [Way(lambda: a[p[: rows // 2]])],
        "list of columns": [Way(lambda: in_order(a[:, q[: cols // 2]]))],
        "triangle": [Way(lambda: sp.tril(a, format="csr"))],
        "diagonal": [Way(a.diagonal)],
        "vstack": [Way(lambda: sp.vstack([a, a], "csr"))],
        "hstack": [Way(lambda: sp.hstack([a, a], "csr"))],
        "blocks": [Way(lambda: sp.block_array([[a, a], [a, empty]], format="csr"))],
        "kron": [Way(lambda: sp.kron(a, small, "csr"))],
        "from diagonals": [Way(lambda: sp.diags_array(diagonals, offsets=offsets, format="csr"))],
        "row sums": [Way(lambda: a.sum(axis=1)), Way(lambda: a @ np.ones(cols))],
        "column sums": [Way(lambda: a.sum(axis=0))],
        "row counts": [Way(lambda: np.diff(a.indptr))],
        "column counts": [Way(lambda: np.bincount(a.indices, minlength=cols))],
        "row norms": [Way(lambda: norm(a, axis=1))],
        "column norms": [Way(lambda: norm(a, axis=0))],
        "1-norm": [Way(lambda: norm(a, 1))],
        "infinity norm": [Way(lambda: norm(a, np.inf))],
        "Frobenius norm": [Way(lambda: norm(a))],
        "drop zeros": [Way(without_zeros, zeros)],
        "drop small": [Way(lambda a: without_small(a, limit), a)],
        "symmetry": [Way(lambda: (both != both.T).nnz == 0)],
        "closeness": [Way(lambda: abs((a - same).data).max(initial=0) <= 1e-9)],
        "components": [Way(lambda: connected_components(a, directed=False)[0])],
        "masked product": [Way(lambda: (lower @ lower).multiply(ones_at(lower)))],
        "refill": [Way(lambda a: refilled(a, targets, terms), a)],
        "Dirichlet": [Way(lambda a: with_fixed(a, d.copy(), fixed), whole)],
    }


def ones_at(a: Any) -> Any:
    """The pattern of `a`, with ones."""
    return sp.csr_array((np.ones(a.nnz), a.indices, a.indptr), a.shape)


def best(way: Way, seconds: float) -> tuple[float, float]:
    """The least time in milliseconds, of at least three runs, and the checksum."""
    end, times = time.perf_counter() + seconds, list[float]()
    while len(times) < 3 or time.perf_counter() < end:
        operands, result = [] if way.changes is None else [way.changes.copy()], None
        start = time.perf_counter()
        result = way.run(*operands)
        times.append(time.perf_counter() - start)
    return min(times) * 1e3, checksum(result)


def speedups(path: Path, args: argparse.Namespace) -> dict[str, float]:
    a = sp.csr_array(scipy.io.mmread(path), dtype=float)
    a.sum_duplicates()
    ratios, command = {}, [args.ours, str(path), str(args.seconds)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as ours:
        assert ours.stdin and ours.stdout
        for name, ways in operations(a).items():
            if (args.only and name not in args.only) or (name in SQUARE_ONLY and a.shape[0] != a.shape[1]):
                continue
            theirs, expected = min(best(way, args.seconds) for way in ways)
            # The threads of numpy's BLAS spin for a while after their work.
            time.sleep(args.seconds)
            print(name, file=ours.stdin, flush=True)
            milliseconds, found = map(float, ours.stdout.readline().split())
            if not math.isclose(found, expected, rel_tol=1e-8, abs_tol=1e-12 * checksum(a)):
                sys.exit(f"{path} {name}: checksum {found}, not {expected}")
            print(f"{path.stem:14} {name:21} {milliseconds:9.3f} ms, scipy {theirs:9.3f} ms", file=sys.stderr)
            ratios[name] = theirs / milliseconds
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ours", required=True, help="the program bench-operations")
    parser.add_argument("--seconds", type=float, default=0.1, help="how long each side repeats an operation")
    parser.add_argument("--only", action="append", help="one operation to time")
    parser.add_argument("files", nargs="+", type=Path)
    args = parser.parse_args()
    table: dict[str, dict[str, float]] = {}
    for path in args.files:
        for name, ratio in speedups(path, args).items():
            table.setdefault(name, {})[path.stem] = ratio
    print("| Operation | Mean | Worst file |\n|---|---|---|")
    for name, ratios in table.items():
        worst = min(ratios, key=ratios.__getitem__)
        print(f"| {name} | {geometric_mean(ratios.values()):.1f}x | {ratios[worst]:.2f}x ({worst}) |")
    print(f"| All | {geometric_mean(geometric_mean(ratios.values()) for ratios in table.values()):.1f}x | |")


if __name__ == "__main__":
    main()
