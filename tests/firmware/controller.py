"""controller.py FOLDER: writes controller.mtx, the KKT matrix of a predictive controller.

It has 16 steps of 12 states and 4 inputs, and is symmetric and quasi-definite.
"""

import sys
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse as sp

STEPS, STATES, INPUTS = 16, 12, 4


def main(folder: Path) -> None:
    rng = np.random.default_rng(5)
    plant = sp.eye_array(STATES) + 0.1 * sp.random_array((STATES, STATES), density=0.15, rng=rng)
    stage = sp.hstack([plant, sp.random_array((STATES, INPUTS), density=0.25, rng=rng)])
    dynamics = sp.kron(sp.eye_array(STEPS, k=-1), stage) - sp.kron(sp.eye_array(STEPS), sp.eye_array(*stage.shape))
    cost = sp.diags_array(rng.uniform(0.1, 10, dynamics.shape[1]))
    kkt = sp.block_array([[cost, dynamics.T], [dynamics, -1e-3 * sp.eye_array(dynamics.shape[0])]], format="csr")
    kkt.eliminate_zeros()
    folder.mkdir(exist_ok=True)
    scipy.io.mmwrite(folder / "controller.mtx", sp.tril(kkt).tocsc(), symmetry="symmetric")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
