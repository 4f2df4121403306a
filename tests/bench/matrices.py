"""Write the benchmark matrices (about 1 GB, the same bytes on every run).

    matrices.py DIR [SCALE [SEED]]      needs numpy and scipy; SCALE multiplies the entry counts

Each file imitates one kind of file that people bring, in its structure, its
entry order and its number spelling.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse as sp
from numpy.random import Generator

# A matrix in the order of its file, and the options that write it.
Made = tuple[Any, dict[str, Any]]


def stencil(rng: Generator, scale: float) -> Made:
    """7-point variable-coefficient diffusion operator: short regular rows, 16 digits, row order."""
    n = round(100 * scale ** (1 / 3))
    line, eye = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (n, n)), sp.identity(n)
    a = (sp.kron(sp.kron(line, eye), eye) + sp.kron(sp.kron(eye, line), eye) + sp.kron(sp.kron(eye, eye), line)).tocsr()
    a.eliminate_zeros()
    a.data *= rng.uniform(0.95, 1.05, a.nnz)
    return a.tocoo(), {"precision": 16}


def structure(rng: Generator, scale: float, nodes: int = 90_000) -> Made:
    """Symmetric stiffness matrix: 3x3 blocks, about 70 a row, lower triangle in column order."""
    nodes = int(nodes * scale)
    offsets = [1, 2, 44, 45, 46, 90, 1979, 1980, 1981, 2024, 2025, 2026, 2070]
    i = np.concatenate([np.flatnonzero(rng.random(nodes - o) < 0.85) + o for o in offsets])
    starts = np.flatnonzero(np.diff(i, prepend=nodes) < 0)
    j = i - np.repeat(offsets, np.diff(starts, append=len(i)))
    graph = sp.coo_array((np.ones(len(i)), (i, j)), (nodes, nodes)) + sp.identity(nodes)
    a = sp.tril(sp.kron(graph, np.ones((3, 3)))).tocsc()
    a.data = rng.normal(size=a.nnz) * 10.0 ** rng.integers(-3, 3, a.nnz)
    a.setdiag(1e4 * (1 + rng.random(a.shape[0])))
    return a.tocoo(), {"symmetry": "symmetric"}


def small(rng: Generator, scale: float) -> Made:
    """The same structure, small enough to stay in the cache."""
    return structure(rng, 1, nodes=2_400)


def graph(rng: Generator, scale: float) -> Made:
    """R-MAT power-law graph: a few huge rows, many empty ones, no values."""
    bits, edges = 20 + round(np.log2(scale)), int(10e6 * scale)
    i, j = np.zeros(edges, np.int64), np.zeros(edges, np.int64)
    for _ in range(bits):
        p = rng.random(edges)
        i = 2 * i + (p > 0.76)
        j = 2 * j + (((p > 0.57) & (p <= 0.76)) | (p > 0.95))
    a = sp.coo_array((np.ones(edges), (i, j)), (2**bits, 2**bits)).tocsc()
    return a.tocoo(), {"field": "pattern"}


def counts(rng: Generator, scale: float) -> Made:
    """Single-cell gene counts: wide skew in the rows, small integers, column order."""
    genes, cells, n = 33_000, int(8_000 * scale), int(14e6 * scale)
    i = rng.permutation(genes)[(genes * rng.random(n) ** 3).astype(np.int64)]
    a = sp.coo_array((rng.geometric(0.5, n), (i, rng.integers(0, cells, n))), (genes, cells)).tocsc()
    return a.tocoo(), {}


def scattered(rng: Generator, scale: float) -> Made:
    """Uniformly random entries in random order, shortest round-trip digits."""
    n, nnz = int(400_000 * scale), int(5e6 * scale)
    cells = rng.permutation(np.unique(rng.integers(0, n * n, nnz)))
    return sp.coo_array((rng.normal(size=len(cells)), (cells // n, cells % n)), (n, n)), {}


def wave(rng: Generator, scale: float) -> Made:
    """Complex banded operator in column order."""
    n = int(200_000 * scale)
    offsets = [-900, -450, -449, -2, -1, 0, 1, 2, 449, 450, 900]
    a = sp.diags([1.0] * len(offsets), offsets, (n, n)).tocsc().astype(complex)
    a.data = rng.normal(size=a.nnz) + 1j * rng.normal(size=a.nnz)
    return a.tocoo(), {}


def main() -> None:
    folder, scale = Path(sys.argv[1]), float(sys.argv[2]) if len(sys.argv) > 2 else 1.0
    first_seed = int(sys.argv[3]) if len(sys.argv) > 3 else 0
    folder.mkdir(parents=True, exist_ok=True)
    makers: list[Callable[[Generator, float], Made]] = [stencil, structure, small, graph, counts, scattered, wave]
    for seed, make in enumerate(makers, first_seed):
        path = folder / f"{make.__name__}.mtx"
        matrix, options = make(np.random.default_rng(seed), scale)
        scipy.io.mmwrite(path, matrix, **{"symmetry": "general", **options})
        print(f"{path.name:14} {matrix.shape} {matrix.nnz} entries {path.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
