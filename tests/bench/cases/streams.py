"""Moving a matrix: writing CSV, reading it, and passing npy through a filter."""

from case import Case, Target
from inputs import LETTER_GAMMA, PYTHON_X, Prepared, Table
from sides import Pipeline, Python

GRAM = f"kgram -k rbf -g {LETTER_GAMMA} x.csv"


def beside_cat(command: str) -> Case:
    return Case(
        f"streams: {command} between pipes, 10000 rows",
        Prepared(Table("letter.csv", 10000), f"{GRAM} -b >K.npy"),
        Pipeline(f"cat K.npy | {command} -b | cat"),
        Pipeline("cat K.npy | cat | cat", "cat"),
        tolerance=None,
        target=Target(within=1.5),
    )


CASES = [
    Case(
        "streams: Gaussian Gram matrix as CSV, 4000 rows of letter.csv",
        Table("letter.csv", 4000),
        Pipeline(GRAM),
        # Seventeen digits round-trip, and are quicker than the default of nineteen.
        Python(
            "from sklearn.metrics.pairwise import rbf_kernel" + PYTHON_X,
            f"np.savetxt(sys.stdout.buffer, rbf_kernel(X, gamma={LETTER_GAMMA}), '%.17g', ',')",
        ),
        tolerance=1e-10,
        target=Target(speed=10),
    ),
    Case(
        "streams: reading a CSV matrix of 4000 rows",
        Prepared(Table("letter.csv", 4000), f"{GRAM} >K.csv"),
        Pipeline("kmatrix convert -b K.csv"),
        Python("", "np.loadtxt('K.csv', delimiter=',')", "NumPy"),
        tolerance=0,
        target=Target(speed=5),
    ),
    beside_cat("kcompose '2*K + 1'"),
    beside_cat("kcompose 'normalize(K)'"),
    beside_cat("kcenter"),
]
