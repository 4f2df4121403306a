"""The solvers that sparsely is timed beside. Each converts its input, untimed, and gives the call to time."""

from collections.abc import Callable
from functools import partial
from typing import Any

import scipy.sparse as sp
import scipy.sparse.linalg

TOLERANCE = 1e-8
MOST_ITERATIONS = 50_000

Peer = Callable[[Any, Any], Callable[[], Any]]


def petsc_solver(method: str, preconditioner: str, a: Any, b: Any) -> Callable[[], Any]:
    """Its call gives the finished solver."""
    from petsc4py import PETSc

    matrix = PETSc.Mat().createAIJ(a.shape, csr=(a.indptr, a.indices, a.data), comm=PETSc.COMM_SELF)
    matrix.setOption(PETSc.Mat.Option.SPD, method == "cg")
    x, rhs = matrix.createVecs()
    rhs.array[:] = b

    def run() -> Any:
        solver = PETSc.KSP().create(PETSc.COMM_SELF)
        solver.setOperators(matrix)
        solver.setType(method)
        solver.getPC().setType(preconditioner)
        solver.setNormType(PETSc.KSP.NormType.UNPRECONDITIONED)
        solver.setTolerances(rtol=TOLERANCE, max_it=MOST_ITERATIONS)
        solver.solve(rhs, x)
        return solver

    return run


def petsc(method: str, preconditioner: str, a: Any, b: Any) -> Callable[[], Any]:
    run = petsc_solver(method, preconditioner, a, b)
    return lambda: run().getSolution().array


def cholmod(a: Any, b: Any) -> Callable[[], Any]:
    from sksparse.cholmod import cho_factor

    a = sp.csc_array(a)
    return lambda: cho_factor(a).solve(b)


def pardiso(kind: int, a: Any, b: Any) -> Callable[[], Any]:
    from pypardiso import PyPardisoSolver

    stored, solver = a if kind == 11 else sp.triu(a, format="csr"), PyPardisoSolver(mtype=kind)

    def run() -> Any:
        x = solver.solve(stored, b)
        solver.free_memory(everything=True)
        return x

    return run


def superlu(a: Any, b: Any) -> Callable[[], Any]:
    a = a.tocsc()
    return lambda: scipy.sparse.linalg.splu(a).solve(b)


def qdldl(again: bool, a: Any, b: Any) -> Callable[[], Any]:
    from qdldl import Solver

    upper = sp.triu(a, format="csc")
    if not again:
        return lambda: Solver(upper, upper=True).solve(b)
    solver = Solver(upper, upper=True)
    return lambda: solver.update(upper, upper=True) or solver.solve(b)


def kind_of(a: Any) -> str:
    if abs(a - a.T).max() > 0:
        return "general"
    return "positive" if a.diagonal().min() > 0 else "indefinite"


def peers(job: str, kind: str) -> dict[str, Peer]:
    found: dict[str, Peer] = {}
    if (job, kind) == ("cg", "positive"):
        found["PETSc"] = partial(petsc, "cg", "jacobi")
    elif (job, kind) == ("refactor", "indefinite"):
        found["QDLDL"] = partial(qdldl, True)
    elif (job, kind) == ("solve", "positive"):
        found |= {f"PETSc cg {name}": partial(petsc, "cg", name) for name in ["jacobi", "icc", "gamg", "hypre"]}
        found |= {"CHOLMOD": cholmod, "PARDISO": partial(pardiso, 2)}
    elif (job, kind) == ("solve", "indefinite"):
        found |= {"QDLDL": partial(qdldl, False), "PARDISO": partial(pardiso, -2), "SuperLU": superlu}
    elif job == "solve":
        found |= {f"PETSc bcgs {name}": partial(petsc, "bcgs", name) for name in ["ilu", "hypre"]}
        found |= {"PARDISO": partial(pardiso, 11), "SuperLU": superlu}
    return found
