"""Past the size of memory: exact answers within a budget, and low rank."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from case import Case, Files, Score, Table, Target
from sides import Pipeline, Python, Script
from tables import PYTHON_X

SHUTTLE = Table("shuttle.csv")
KERNEL = "kgram -z -S -k rbf -g 1"
RIDGE = "kridge --rank 1000 -l 0.001"
NYSTROEM = f"""
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import StandardScaler
{PYTHON_X}
y = np.loadtxt('x.csv', delimiter=',', skiprows=1, usecols=-1, dtype=str)
def fitted():
    Z = Nystroem(gamma=1, n_components=1000).fit_transform(StandardScaler().fit_transform(X))
    return RidgeClassifier(0.001).fit(Z, y).predict(Z)
"""


@dataclass(frozen=True)
class Generated:
    """Normal rows of 16 columns as all.npy, and a tenth of them as tenth.npy, each with targets."""

    rows: int

    def write(self, data: Path, folder: Path) -> None:
        x = np.random.default_rng(0).standard_normal((self.rows, 16))
        for name, part in {"all": x, "tenth": x[: self.rows // 10]}.items():
            np.save(folder / f"{name}.npy", part)
            np.savetxt(folder / f"{name}.txt", np.sin(part[:, 0]) + part[:, 1] * part[:, 2], "%.6f")


def million(method: str) -> Case:
    def on(name: str) -> str:
        return f"kgram -z -k rbf {name}.npy | {method.format(name)} --rank 1000 -b"

    return Case(
        f"scale: {method.split()[0]} at rank 1000, a million generated rows",
        Generated(1_000_000),
        Pipeline(on("all")),
        Pipeline(on("tenth"), "mercer on a tenth"),
        tolerance=None,
        target=Target(speed=1 / 12, megabytes=1000),
    )


CASES: list[Case | Score] = [
    Case(
        "scale: exact kpca in 2 GB, shuttle.csv",
        SHUTTLE,
        Pipeline("kgram -z -k rbf x.csv | kpca -n 10 --memory 2G"),
        Pipeline("kgram -b -k rbf x.csv", "one pass"),
        tolerance=None,
        target=Target(speed=1 / 15, megabytes=2000),
    ),
    Case(
        "scale: ridge classes at rank 1000, shuttle.csv",
        SHUTTLE,
        Pipeline(f"{KERNEL} x.csv | {RIDGE} -y x.csv"),
        Python(NYSTROEM, "fitted()"),
        tolerance=None,
        target=Target(speed=2, memory_share=0.25),
    ),
    Score(
        "scale: accuracy of ridge classes at rank 1000, the last 14500 rows of shuttle.csv",
        Files(("shuttle.csv",)),
        Script(
            "head -n 43501 shuttle.csv >train.csv; tail -n 14500 shuttle.csv >test.csv\n"
            f"{KERNEL} train.csv | {RIDGE} -y train.csv -m model -o fit\n"
            "kpredict -y test.csv model test.csv"
        ),
        0.998,
    ),
    million("kpca -n 10"),
    million("kridge -y {}.txt"),
]
