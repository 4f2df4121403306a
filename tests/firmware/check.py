"""Checks results that the demo printed on the host, in the file RESULTS.

check.py host RESULTS   against dense arithmetic in double precision, which shares no code with them
check.py c RESULTS      against the bytes that the C firmware printed, on standard input
"""

import json
import struct
import sys
from pathlib import Path

Vector = list[float]
Matrix = list[Vector]


def load(name: str) -> Matrix:
    banner, *lines = (Path(__file__).parent / "data" / name).read_text().splitlines()
    (rows, cols, _), *entries = (line.split() for line in lines if not line.startswith("%"))
    matrix = [[0.0] * int(cols) for _ in range(int(rows))]
    for row, col, value in entries:
        i, j = int(row) - 1, int(col) - 1
        matrix[i][j] += float(value)
        if banner.endswith("symmetric") and i != j:
            matrix[j][i] += float(value)
    return matrix


def times(matrix: Matrix, x: Vector) -> Vector:
    return [sum(a * b for a, b in zip(row, x, strict=True)) for row in matrix]


def read_results(path: Path) -> dict[str, Vector]:
    results: dict[str, Vector] = {}
    for line in path.read_text().splitlines():
        name, text = line.split(": ")
        if results.setdefault(name, json.loads(text)) != json.loads(text):
            sys.exit(f"the {name} changed when the matrix was written and read back")
    return results


def check_host(results: dict[str, Vector]) -> None:
    plate = load("plate.mtx")
    cells = range(len(plate))
    x = [1 + cell % 7 / 8 for cell in cells]
    lower = [[plate[i][j] * (j <= i) for j in cells] for i in cells]
    upper = [[plate[i][j] * (j >= i) for j in cells] for i in cells]
    rod = [[{0: 2.5, 1: -1.0}.get(abs(i - j), 0.0) for j in cells] for i in cells]
    ticked = 1 + 0.1 * (0.9 + 0.9**2 + 0.9**3)
    for found, expected, tolerance in [
        (results["product"], times(plate, x), 1e-5),
        (results["after three ticks"], [ticked * y for y in times(plate, x)], 1e-5),
        (times(lower, results["lower solve"]), x, 1e-5),
        (times(upper, results["upper solve"]), x, 1e-5),
        (times(rod, results["tridiagonal solve"]), x, 1e-5),
        # Up to seven weights, each off by half a step, times inputs below two.
        (results["layer"], times(load("layer.mtx"), x), 7 * 0.0032 * 2),
    ]:
        if not all(abs(a - b) <= tolerance for a, b in zip(found, expected, strict=True)):
            sys.exit(f"expected {expected}, found {found}")


def check_c(results: dict[str, Vector]) -> None:
    product = b"".join(struct.pack("<f", y) for y in results["product"]).hex()
    printed = sys.stdin.read()
    # One product is with the matrix that it parsed, and one with that in flash.
    if printed.split() != [product, product]:
        sys.exit(f"expected {product} twice, found\n{printed}")


if __name__ == "__main__":
    _, check, path = sys.argv
    {"host": check_host, "c": check_c}[check](read_results(Path(path)))
