"""kridge against scikit-learn: its answers, and its time and memory on 10,000 rows."""

from case import Case, Target
from inputs import LETTER_GAMMA, PYTHON_X, Table
from sides import Pipeline, Python

SETUP = """
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge"""
DIABETES = SETUP + PYTHON_X + "y = np.loadtxt('x.csv', delimiter=',', skiprows=1)[:, -1]"
LETTER = SETUP + PYTHON_X + "X, y = X[:, :-1], X[:, -1]"

CASES = [
    Case(
        "agreement: ridge without an intercept, diabetes.csv",
        Table("diabetes.csv"),
        Pipeline("kgram -z -k rbf -g 0.0001 -x target < x.csv | kridge -y x.csv --no-intercept"),
        Python(
            DIABETES,
            "KernelRidge(kernel='rbf', gamma=0.0001).fit(X, y).predict(X)",
        ),
        tolerance=1e-8,
    ),
    Case(
        "agreement: linear ridge with an intercept, diabetes.csv",
        Table("diabetes.csv"),
        Pipeline("kgram -z -x target < x.csv | kridge -y x.csv -l 10"),
        Python(DIABETES, "Ridge(10).fit(X, y).predict(X)"),
        tolerance=1e-8,
    ),
    Case(
        "speed: ridge regression, 10000 rows of letter.csv",
        Table("letter.csv", 10000),
        Pipeline(
            f"kgram -z -k rbf -g {LETTER_GAMMA} -x yegvx < x.csv | "
            "kridge -y x.csv:yegvx --no-intercept"
        ),
        Python(
            LETTER,
            f"KernelRidge(kernel='rbf', gamma={LETTER_GAMMA}).fit(X, y).predict(X)",
        ),
        tolerance=1e-8,
        target=Target(speed=2, memory_share=0.5),
    ),
]
