"""The speed of kgram on wide rows, on kernels that are no dot product, and on tiny entries."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from case import Case, Target
from inputs import LETTER_GAMMA, PYTHON_X, Fashion, Input, RandomRows, Table
from sides import CONDA_PYTHON, Pipeline, Python

# With two arrays NumPy calls dgemm and not dsyrk. Its threads and its pages are ready beforehand.
DGEMM = """
X = np.load('x.npy')
Z, squares = X.copy(), (X * X).sum(axis=1)
product = X @ Z.T
"""
# NumPy computes one triangle of this product, and mirrors it.
IN_PLACE = """
def gaussian(X, gamma):
    halves = np.einsum('ij,ij->i', X, X) / 2
    K = X @ X.T
    K -= halves
    K -= halves[:, None]
    K *= 2 * gamma
    return np.exp(K, out=K)
"""
ROUTES = f"""
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics.pairwise import pairwise_kernels
{PYTHON_X}
def on_all_cores(metric):
    return pairwise_kernels(X, metric=metric, gamma=0.03, n_jobs=-1)

def intersection():
    # min(a, b) = (a + b - |a - b|) / 2
    halves = X.sum(axis=1) / 2
    K = squareform(pdist(X / 2, 'cityblock'))
    np.subtract(halves, K, out=K)
    K += halves[:, None]
    return K
"""


@dataclass(frozen=True)
class Corners:
    """Rows close to 16 unit vectors, as x.csv: 15 in 16 of the squared distances are near 2."""

    rows: int

    def write(self, data: Path, folder: Path) -> None:
        generator = np.random.default_rng(1)
        corners = np.eye(16)[generator.integers(16, size=self.rows)]
        np.savetxt(folder / "x.csv", generator.normal(corners, 0.003), "%.6f", ",")


def by_coordinates(options: str, work: str, peer: str) -> Case:
    return Case(
        f"gram: {options}, 5000 rows of letter.csv",
        Table("letter.csv", 5000),
        Pipeline(f"kgram -b -k {options} x.csv"),
        Python(ROUTES, work, peer),
        tolerance=1e-10,
        target=Target(speed=4),
    )


def narrow(entries: str, rows: Input, gamma: float, usual: float) -> Case:
    """exp(-t) is subnormal for t from 708 to 745, and 0 beyond."""
    return Case(
        f"gram: narrow Gaussian, {entries}, 10000 rows",
        rows,
        Pipeline(f"kgram -b -k rbf -g {gamma} x.csv"),
        Pipeline(f"kgram -b -k rbf -g {usual} x.csv", "usual width"),
        tolerance=None,
        target=Target(within=1.5),
    )


def against_numpy(dtype: str, options: str, tolerance: float) -> Case:
    return Case(
        f"strongest: Gaussian Gram matrix in {dtype}, 10000 x 784",
        Fashion(10000),
        Pipeline(f"kgram -b -k rbf -g 0.02 {options} x.npy"),
        Python(
            IN_PLACE + f"X = np.load('x.npy').astype('{dtype}')",
            "gaussian(X, 0.02)",
            "NumPy",
            interpreter=CONDA_PYTHON,
        ),
        tolerance=tolerance,
        target=Target(speed=1.2),
    )


CASES = [
    against_numpy("float64", "", 1e-12),
    against_numpy("float32", "--single", 1e-4),
    Case(
        "gram: Gaussian, 5000 rows of 784 columns",
        RandomRows(5000, 784),
        Pipeline("kgram -b -k rbf -g 0.0003 x.npy"),
        Python(
            DGEMM,
            "np.matmul(X, Z.T, out=product)",
            "dgemm",
            finish="np.exp(-0.0003 * (squares[:, None] + squares - 2 * answer))",
        ),
        tolerance=1e-10,
        target=Target(within=1.5),
    ),
    by_coordinates("laplacian1 -g 0.03", "on_all_cores('laplacian')", "scikit-learn"),
    by_coordinates("intersection", "intersection()", "SciPy"),
    by_coordinates("chi2 -g 0.03", "on_all_cores('chi2')", "scikit-learn"),
    narrow("most entries subnormal", Corners(10000), 363, usual=0.25),
    narrow("half the entries 0", Table("letter.csv", 10000), 4.5, usual=LETTER_GAMMA),
    narrow("nearly all entries 0", Table("letter.csv", 10000), 100, usual=LETTER_GAMMA),
]
