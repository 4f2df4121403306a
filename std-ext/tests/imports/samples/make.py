"""Writes the samples in this folder with numpy and scipy. All hold `MATRIX`, or a multiple of it."""

import lzma
import zipfile
from importlib import import_module
from pathlib import Path

import numpy as np

# scipy has no type hints, and only this script needs it.
sparse, io = import_module("scipy.sparse"), import_module("scipy.io")

HERE = Path(__file__).parent
MATRIX = np.array([[2.0, 0, 0, -1], [0, 0, 3, 0]])


def main() -> None:
    for name, dtype in {"csr": "f4", "csc": "i1", "coo": "f8", "dia": "i8"}.items():
        matrix = sparse.csr_array(MATRIX.astype(dtype)).asformat(name)
        sparse.save_npz(HERE / f"{name}.npz", matrix, compressed=name.startswith("cs"))
    sparse.save_npz(HERE / "bsr.npz", sparse.bsr_array(MATRIX, blocksize=(1, 2)))
    sparse.save_npz(HERE / "complex.npz", sparse.csr_array(MATRIX * (1 + 2j)))
    sparse.save_npz(HERE / "vector.npz", sparse.coo_array(MATRIX[0]))
    np.save(HERE / "by-rows.npy", MATRIX.astype("<f2"))
    np.save(HERE / "by-columns.npy", np.asfortranarray(MATRIX.astype(">i2")))
    np.savez(HERE / "two-arrays.npz", A=MATRIX, b=MATRIX[0])

    io.mmwrite(text := HERE / "a.mtx", sparse.coo_array(MATRIX))
    (HERE / "a.mtx.xz").write_bytes(lzma.compress(text.read_bytes(), preset=0))
    with zipfile.ZipFile(HERE / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a/readme.html", "<p>")
        archive.writestr("__MACOSX/a/._a.mtx", "?")
        archive.write(text, "a/a.txt")
    text.unlink()


if __name__ == "__main__":
    main()
