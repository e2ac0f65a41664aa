"""Clustering against scikit-learn on the same kernel, and at low rank on a million rows."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from case import Case, Score, Target
from inputs import LETTER_GAMMA, PYTHON_LABELS, PYTHON_X, Table
from sides import Pipeline, Python, Script

# Near 1 / (2 sigma^2) for the median distance between rows, which is kgram's default.
DIGITS_GAMMA, IRIS_GAMMA = 0.0002, 0.09
DIGITS = Table("digits.csv")
SKLEARN = f"from sklearn.cluster import KMeans, SpectralClustering\n{PYTHON_X}"

LEAD = f"""
import subprocess
from sklearn.metrics import adjusted_rand_score
{SKLEARN}
{PYTHON_LABELS}
def ours(gamma, seed):
    command = f'kgram -z -k rbf -g {{gamma}} x.csv | kcluster -n {{len(set(y))}} --seed {{seed}}'
    return subprocess.check_output(command, shell=True, text=True).split()
def theirs(gamma, seed, assign):
    peer = SpectralClustering(len(set(y)), gamma=gamma, assign_labels=assign, random_state=seed)
    return peer.fit_predict(X)
def mean_index(cluster, gamma, *more):
    return np.mean([adjusted_rand_score(y, cluster(gamma, seed, *more)) for seed in (1, 2, 3)])
def lead(gamma):
    best = max(mean_index(theirs, gamma, way) for way in ('kmeans', 'discretize', 'cluster_qr'))
    return np.array([[mean_index(ours, gamma) - best]])
"""


@dataclass(frozen=True)
class Blobs:
    """Normal rows about ten random centres as x.npy, and the centre of each as y.txt."""

    rows: int

    def write(self, data: Path, folder: Path) -> None:
        generator = np.random.default_rng(0)
        centres = 2 * generator.standard_normal((10, 16))
        labels = generator.integers(10, size=self.rows)
        np.save(folder / "x.npy", centres[labels] + generator.standard_normal((self.rows, 16)))
        np.savetxt(folder / "y.txt", labels, "%d")


def lead(table: Table, gamma: float, is_aim: bool) -> Score:
    return Score(
        f"cluster: lead in adjusted Rand index over scikit-learn's best way, {table.name}, "
        f"gamma {gamma}",
        table,
        Python(LEAD, f"lead({gamma})", "mercer"),
        0,
        is_aim=is_aim,
    )


def race(assign: str) -> Case:
    return Case(
        f"cluster: spectral speed on digits.csv, against {assign}",
        DIGITS,
        Pipeline(f"kgram -z -k rbf -g {DIGITS_GAMMA} x.csv | kcluster -n 10"),
        Python(
            SKLEARN,
            f"SpectralClustering(10, gamma={DIGITS_GAMMA}, eigen_solver='lobpcg', "
            f"assign_labels='{assign}', random_state=0).fit_predict(X)",
            f"scikit-learn, lobpcg and {assign}",
        ),
        tolerance=None,
        target=Target(speed=3),
    )


BLOBS = "kgram -z -k gaussian x.npy"

CASES: list[Case | Score] = [
    race("discretize"),
    race("cluster_qr"),
    lead(DIGITS, DIGITS_GAMMA, is_aim=False),
    lead(DIGITS, 0.002, is_aim=True),
    lead(Table("iris.csv"), IRIS_GAMMA, is_aim=True),
    lead(Table("letter.csv", 1500), LETTER_GAMMA, is_aim=True),
    # The peer works on the columns, and kcluster on all pairs of rows.
    Case(
        "cluster: k-means speed with a linear kernel, digits.csv",
        DIGITS,
        Pipeline("kgram -z x.csv | kcluster -n 10 -t kmeans"),
        Python(SKLEARN, "KMeans(10, n_init=10, random_state=0).fit_predict(X)"),
        tolerance=None,
        target=Target(),
    ),
    Case(
        "cluster: memory for a million rows at rank 500",
        Blobs(1000000),
        Pipeline(f"{BLOBS} | kcluster -n 10 --rank 500"),
        Pipeline(f"{BLOBS} | kpca -n 10 --rank 500 -b", "kpca"),
        tolerance=None,
        target=Target(megabytes=1000),
    ),
    Score(
        "cluster: adjusted Rand index of 100000 rows at rank 500",
        Blobs(100000),
        Script(f"{BLOBS} | kcluster -n 10 --rank 500 -y y.txt"),
        0.99,
    ),
]
