"""With the linear kernel and almost no regularisation, kfda is LDA and kcca is classical CCA."""

from case import Case
from inputs import PYTHON_LABELS, PYTHON_X, R_X, Table
from sides import Pipeline, Python, R

LDA_SETUP = f"""
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
{PYTHON_X}
{PYTHON_LABELS}
def rescaled(scores):
    means = np.array([scores[y == c].mean(axis=0) for c in np.unique(y)])
    return scores / (scores - means[np.unique(y, return_inverse=True)[1]]).std(axis=0)"""


def discriminants(data: str, columns: int, rows: int | None = None) -> Case:
    """scikit-learn leaves out the null columns, which we write as zeros.

    Its older releases divide the within-class variance by n less the classes, and not by n.
    """
    return Case(
        f"agreement: kfda and scikit-learn's LDA, {data}",
        Table(data, rows),
        Pipeline(f"kgram -z -S x.csv | kfda -y x.csv -l 1e-9 | cut -d, -f1-{columns}"),
        Python(LDA_SETUP, "rescaled(LinearDiscriminantAnalysis().fit(X, y).transform(X))"),
        tolerance=1e-8,
        up_to_sign=True,
    )


def canonical(data: str, split: int, columns: int) -> list[Case]:
    """The views are the columns up to split, and the rest. cancor's variates have length 1."""
    views = f"<(kgram -z -S -f 1-{split} x.csv) <(kgram -z -S -f {split + 1}-{columns} x.csv)"
    ours = f"kcca -l 1e-9 -n {split} {views}"
    setup = f"{R_X}; A <- scale(X[, 1:{split}]); B <- scale(X[, -(1:{split})]); f <- cancor(A, B)"
    return [
        Case(
            f"agreement: kcca and the correlations of R's cancor, {data}",
            Table(data),
            Pipeline(f"bash -c '{ours} -e'"),
            R(setup, "f$cor", "R"),
            tolerance=1e-8,
        ),
        Case(
            f"agreement: kcca and the variates of R's cancor, {data}",
            Table(data),
            Pipeline(f"bash -c '{ours}'"),
            R(setup, f"sqrt(nrow(X)) * cbind(A %*% f$xcoef, B %*% f$ycoef[, 1:{split}])", "R"),
            tolerance=1e-8,
            up_to_sign=True,
        ),
    ]


CASES = [
    discriminants("iris.csv", 2),
    discriminants("wine.csv", 2),
    discriminants("digits.csv", 9),
    discriminants("letter.csv", 16, 5000),
    *canonical("wine.csv", 5, 13),
    *canonical("diabetes.csv", 4, 10),
]
