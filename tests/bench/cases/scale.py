"""Past the size of memory: exact answers within a budget, and low rank."""

from case import Case, Score, Target
from inputs import PYTHON_LABELS, PYTHON_X, Files, Table
from sides import Pipeline, Python, Script

SHUTTLE = Table("shuttle.csv")
KERNEL = "kgram -z -S -k rbf -g 1"
RIDGE = "kridge --rank 1000 -l 0.001"
NYSTROEM = f"""
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import StandardScaler
{PYTHON_X}
{PYTHON_LABELS}
def fitted():
    Z = Nystroem(gamma=1, n_components=1000).fit_transform(StandardScaler().fit_transform(X))
    return RidgeClassifier(0.001).fit(Z, y).predict(Z)
"""

CASES: list[Case | Score] = [
    Case(
        "scale: exact kpca in 2 GB, shuttle.csv",
        SHUTTLE,
        Pipeline("kgram -z -k rbf x.csv | kpca -n 10 --memory 2G"),
        Pipeline("kgram -b -k rbf x.csv", "one pass"),
        tolerance=None,
        target=Target(within=15, megabytes=2000),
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
        Files("shuttle.csv"),
        Script(
            "head -n 43501 shuttle.csv >train.csv; tail -n 14500 shuttle.csv >test.csv\n"
            f"{KERNEL} train.csv | {RIDGE} -y train.csv -m model -o fit\n"
            "kpredict -y test.csv model test.csv"
        ),
        0.998,
    ),
]
