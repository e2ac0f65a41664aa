"""Exact principal components against scikit-learn's quickest solvers."""

from case import Case, Target
from inputs import LETTER_GAMMA, PYTHON_X, Fashion, Input, Table
from sides import CONDA_PYTHON, Pipeline, Python

LETTER = Table("letter.csv", 10000)


def peer(load: str, gamma: float, count: int, solver: str) -> Python:
    return Python(
        f"from sklearn.decomposition import KernelPCA\n{load}",
        f"KernelPCA({count}, kernel='rbf', gamma={gamma}, eigen_solver='{solver}', random_state=0)"
        ".fit_transform(X)",
        f"scikit-learn, {solver}",
        interpreter=CONDA_PYTHON,
    )


def few(what: str, data: Input, file: str, gamma: float, target: Target) -> Case:
    load = PYTHON_X if file == "x.csv" else f"X = np.load('{file}')"
    return Case(
        f"speed: strongest, 10 components of 10000 rows of {what}",
        data,
        Pipeline(f"kgram -z -k rbf -g {gamma} {file} | kpca -n 10"),
        peer(load, gamma, 10, "arpack"),
        tolerance=1e-7,
        up_to_sign=True,
        target=target,
    )


CASES = [
    # The randomized solver's later components are inexact, so ARPACK in double judges ours.
    Case(
        "speed: strongest, 200 components of 10000 rows of letter.csv",
        LETTER,
        Pipeline(f"kgram -z -k rbf -g {LETTER_GAMMA} x.csv | kpca -n 200"),
        peer(PYTHON_X + "X = X.astype(np.float32)", LETTER_GAMMA, 200, "randomized"),
        tolerance=1e-7,
        up_to_sign=True,
        referee=peer(PYTHON_X, LETTER_GAMMA, 200, "arpack"),
        target=Target(speed=1),
    ),
    few("letter.csv", LETTER, "x.csv", LETTER_GAMMA, Target(speed=4)),
    few("letter.csv, a narrow kernel", LETTER, "x.csv", 0.1, Target()),
    few("Fashion-MNIST", Fashion(10000), "x.npy", 0.02, Target()),
]
