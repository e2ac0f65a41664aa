"""ksvm with a Gaussian kernel on large tables, beside oneDAL in single precision."""

from case import Case, Score, Target
from inputs import Fashion, Generated
from sides import CONDA_PYTHON, Python, Script

AGREEMENT = 0.995


def onedal(machine: str, gamma: float, cost: float, predicts: bool = False) -> Python:
    """Its libraries are loaded beforehand, and its cache is as large as does it any good."""
    return Python(
        f"from sklearnex.svm import {machine}\n"
        "x, test = (np.load(name).astype('float32') for name in ('x.npy', 'test.npy'))\n"
        "y = np.loadtxt('y.txt')\n"
        f"{machine}().fit(x[:100], y[:100]).predict(x[:100])\n"
        f"model = {machine}(gamma={gamma}, C={cost}, cache_size=8000)",
        "model.fit(x, y).predict(test)" if predicts else "model.fit(x, y)",
        "oneDAL",
        finish=f"{'answer' if predicts else 'model.predict(test)'}.astype(float)[:, None]",
        interpreter=CONDA_PYTHON,
    )


def ours(gamma: float, options: str) -> Script:
    """The prediction is timed too, even where the peer's is not."""
    return Script(
        f"kgram -z -k rbf -g {gamma} x.npy | ksvm -y y.txt {options} -m model >/dev/null\n"
        "kpredict model test.npy"
    )


CASES: list[Case | Score] = [
    Case(
        "strongest: Gaussian SVM, 100000 rows of 54 columns, in 2 GB",
        Generated("rough", 100000),
        ours(0.1, "-C 1"),
        onedal("SVC", 0.1, 1),
        tolerance=0,
        share=AGREEMENT,
        target=Target(speed=1.5, megabytes=2000),
    ),
    Case(
        "strongest: Gaussian SVM, fit on 20000 rows of 784 columns and predict 10000",
        Fashion(20000),
        ours(0.02, "-C 10"),
        onedal("SVC", 0.02, 10, predicts=True),
        tolerance=0,
        share=AGREEMENT,
        target=Target(speed=1.5),
    ),
    Case(
        "strongest: Gaussian SVR, 20000 rows of 10 columns",
        Generated("friedman", 20000),
        ours(0.1, "-t svr -C 10"),
        onedal("SVR", 0.1, 10),
        tolerance=1e-3,
        target=Target(speed=1.5),
    ),
]
