"""Checks results that the demo printed on the host, in the file RESULTS.

check.py host RESULTS   against dense arithmetic in double precision, which shares no code with them
check.py c RESULTS      against the bytes that the C firmware printed, on standard input
check.py solves RESULTS the solutions on standard input against those, and by their residuals
"""

import json
import math
import struct
import sys
from pathlib import Path

Vector = list[float]
Matrix = list[Vector]


def load(name: str) -> Matrix:
    banner, *lines = (Path(__file__).parent / name).read_text().splitlines()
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
    plate = load("data/plate.mtx")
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
        (results["layer"], times(load("data/layer.mtx"), x), 7 * 0.0032 * 2),
    ]:
        if not all(abs(a - b) <= tolerance for a, b in zip(found, expected, strict=True)):
            sys.exit(f"expected {expected}, found {found}")


def check_c(results: dict[str, Vector]) -> None:
    product = b"".join(struct.pack("<f", y) for y in results["product"]).hex()
    printed = sys.stdin.read()
    # One product is with the matrix that it parsed, and one with that in flash.
    if printed.split() != [product, product]:
        sys.exit(f"expected {product} twice, found\n{printed}")


def numbers(text: str) -> Vector:
    """A list as Rust prints it, or the bytes of one as C does."""
    if text.startswith("["):
        return list(json.loads(text))
    return [number for (number,) in struct.iter_unpack("<f", bytes.fromhex(text))]


def check_solves(results: dict[str, Vector]) -> None:
    kkt = load("generated/controller.mtx")

    def with_costs(weight: float) -> Matrix:
        return [[a * weight if i == j and a > 0 else a for j, a in enumerate(row)] for i, row in enumerate(kkt)]

    # The name of each result, its matrix, and its largest relative residual. Only one is not refined.
    plate = ("temperatures", load("data/plate.mtx"), 2e-5)
    ticks = [(f"tick {tick + 1}", with_costs(1 + tick / 2), 2e-5) for tick in range(3)]
    expected = [*ticks, ("from flash", kkt, 1e-3), ("refused", [], 0), plate, plate]
    for line, (name, matrix, tolerance) in zip(sys.stdin, expected, strict=True):
        found, text = line.split(":")
        x, b = numbers(text.strip()), [1 + row % 7 / 8 for row in range(len(matrix))]
        if found != name or not math.dist(times(matrix, x), b) <= tolerance * math.hypot(*b):
            sys.exit(f"expected a solution for {name}, found {line}")
        if not math.dist(x, results[name]) <= 1e-4 * math.hypot(*x):
            sys.exit(f"{name} differs from the host's: {line}")


if __name__ == "__main__":
    _, check, path = sys.argv
    {"host": check_host, "c": check_c, "solves": check_solves}[check](read_results(Path(path)))
