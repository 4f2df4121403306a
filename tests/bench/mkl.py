"""MKL's inspector-executor interface, through ctypes."""

import ctypes
import functools
import sys
from pathlib import Path
from typing import Any, Self

import numpy as np


class Descr(ctypes.Structure):
    _fields_ = (("type", ctypes.c_int), ("mode", ctypes.c_int), ("diag", ctypes.c_int))


PLAIN, ROW_MAJOR = 10, 101
GENERAL, LOWER_UNIT = Descr(20, 40, 50), Descr(23, 40, 51)


@functools.cache
def library() -> ctypes.CDLL:
    return ctypes.CDLL(str(next(Path(sys.prefix, "lib").glob("libmkl_rt.so*"))))


def native(value: object) -> object:
    if isinstance(value, np.ndarray):
        return ctypes.c_void_p(value.ctypes.data)
    return ctypes.c_double(value) if isinstance(value, float) else value


def call(name: str, *values: object) -> None:
    status = getattr(library(), f"mkl_sparse_{name}")(*map(native, values))
    if status != 0:
        raise RuntimeError(f"mkl_sparse_{name} returned {status}")


class Csr:
    """A handle on scipy's arrays, which it keeps alive."""

    def __init__(self, a: Any) -> None:
        self.a, self.handle = a, ctypes.c_void_p()
        call("d_create_csr", ctypes.byref(self.handle), 0, *a.shape, a.indptr, a.indptr[1:], a.indices, a.data)

    def inspected(self, hint: str, *values: object) -> Self:
        call(f"set_{hint}_hint", self.handle, PLAIN, *values, 100_000)
        call("optimize", self.handle)
        return self

    def square(self) -> None:
        product = ctypes.c_void_p()
        call("spmm", PLAIN, self.handle, self.handle, ctypes.byref(product))
        call("destroy", product)

    def __del__(self) -> None:
        call("destroy", self.handle)
