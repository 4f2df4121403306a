"""What each peer takes for each job: the best of at least three runs and half a second."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import graphblas
import mkl
import numpy as np
import scipy.io
import scipy.io._fast_matrix_market as fast_matrix_market
import scipy.sparse as sp
import scipy.sparse.linalg

COLUMNS = 16
MOST_PRODUCTS = 3e8

# The name of each peer, and its seconds.
Times = Iterator[tuple[str, float]]


def use_threads(threads: int) -> None:
    fast_matrix_market.PARALLELISM = threads
    graphblas.ss.config["nthreads"] = threads
    mkl.library().MKL_Set_Num_Threads(threads)


def best(job: Callable[[], object]) -> float:
    times: list[float] = []
    end = time.perf_counter() + 0.5
    while len(times) < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def operand(rows: int) -> Any:
    return 1 + np.arange(rows) % 7 / 8


def unit_lower(a: Any) -> Any:
    """The lower triangle, scaled so that solving with it stays finite."""
    strict = sp.tril(a, -1, format="csr").astype(float)
    return (strict / (2 * abs(strict).sum(axis=1).max()) + sp.identity(a.shape[0])).tocsr()


def spmv(a: Any) -> Times:
    x, y = operand(a.shape[1]), np.zeros(a.shape[0])
    yield "scipy", best(lambda: a @ x)
    for name, m in [("MKL", mkl.Csr(a)), ("MKL inspected", mkl.Csr(a).inspected("mv", mkl.GENERAL))]:
        yield name, best(partial(mkl.call, "d_mv", mkl.PLAIN, 1.0, m.handle, mkl.GENERAL, x, 0.0, y))
        np.testing.assert_allclose(y, a @ x, atol=1e-8)


def spmv100(a: Any) -> Times:
    for name, seconds in spmv(a):
        inspector = best(lambda: mkl.Csr(a).inspected("mv", mkl.GENERAL)) if name == "MKL inspected" else 0
        yield name, inspector + 100 * seconds


def spmv_no_plan(a: Any) -> Times:
    x, y, m = operand(a.shape[1]), np.zeros(a.shape[0]), mkl.Csr(a)
    yield "MKL", best(partial(mkl.call, "d_mv", mkl.PLAIN, 1.0, m.handle, mkl.GENERAL, x, 0.0, y))


def spmm(a: Any) -> Times:
    b, c = np.outer(operand(a.shape[1]), np.ones(COLUMNS)), np.zeros((a.shape[0], COLUMNS))
    yield "scipy", best(lambda: a @ b)
    m = mkl.Csr(a).inspected("mm", mkl.GENERAL, mkl.ROW_MAJOR, COLUMNS)
    operands = (mkl.ROW_MAJOR, b, COLUMNS, COLUMNS, 0.0, c, COLUMNS)
    yield "MKL inspected", best(partial(mkl.call, "d_mm", mkl.PLAIN, 1.0, m.handle, mkl.GENERAL, *operands))
    np.testing.assert_allclose(c, a @ b, atol=1e-8)


def spsv(a: Any) -> Times:
    if a.shape[0] != a.shape[1]:
        return
    lower, b, x = unit_lower(a), operand(a.shape[0]), np.zeros(a.shape[0])
    for name, m in [("MKL", mkl.Csr(lower)), ("MKL inspected", mkl.Csr(lower).inspected("sv", mkl.LOWER_UNIT))]:
        yield name, best(partial(mkl.call, "d_trsv", mkl.PLAIN, 1.0, m.handle, mkl.LOWER_UNIT, b, x))
        np.testing.assert_allclose(lower @ x, b)


def spgemm(a: Any) -> Times:
    if a.shape[0] != a.shape[1] or np.diff(a.indptr)[a.indices].sum(dtype=np.int64) > MOST_PRODUCTS:
        return
    yield "scipy", best(lambda: a @ a)
    yield "MKL", best(mkl.Csr(a).square)
    m = graphblas.io.from_scipy_sparse(a)
    yield "GraphBLAS", best(lambda: m.mxm(m).new().wait())


def times(job: str, path: Path, triplets: Any) -> Times:
    """Nothing, if the job does not apply to the matrix."""
    if job == "read":
        yield "fast_matrix_market", best(lambda: scipy.io.mmread(path))
    elif job == "load":
        yield "fast_matrix_market", best(lambda: scipy.io.mmread(path).tocsr())
    elif job == "write":
        with tempfile.TemporaryDirectory() as folder:
            yield "fast_matrix_market", best(lambda: scipy.io.mmwrite(f"{folder}/a.mtx", triplets, symmetry="general"))
    elif not np.iscomplexobj(triplets):
        products = {"spmv": spmv, "spmv100": spmv100, "spmv-no-plan": spmv_no_plan, "spmm": spmm, "spgemm": spgemm}
        yield from (products | {"spsv": spsv})[job](triplets.tocsr().astype(float))


def checksum(job: str, triplets: Any) -> float:
    """The sum of |re| + |im| over the right result."""
    a = triplets.tocsr() * 1.0
    results: dict[str, Callable[[], Any]] = {
        "load": lambda: a.data,
        "spmv": lambda: a @ operand(a.shape[1]),
        "spmm": lambda: a @ operand(a.shape[1]) * COLUMNS,
        "spsv": lambda: sp.linalg.spsolve_triangular(unit_lower(a), operand(a.shape[0]), unit_diagonal=True),
        "spgemm": lambda: (a @ a).data,
    }
    result = results.get(job, lambda: triplets.data * 1.0)()
    return float(abs(result.real).sum() + abs(result.imag).sum())
