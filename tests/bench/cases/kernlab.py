"""kernlab's principal components, and the kernels that only kernlab has."""

from case import Case
from inputs import R_X, Table
from sides import Pipeline, R

IRIS = Table("iris.csv")
PCA_KERNELS = {
    "gaussian -g 0.02": "rbfdot(sigma=0.02)",
    "linear": "vanilladot()",
    "laplacian -g 1": "laplacedot()",
    "poly -p 1 -c 1": "polydot()",
}
OWN_KERNELS = {
    "anova -g 0.5 -p 2": "anovadot(sigma=0.5, degree=2)",
    "bessel -g 0.5 --order 1 -p 1": "besseldot(sigma=0.5, order=1, degree=1)",
    "bessel -g 2 --order 2 -p 3": "besseldot(sigma=2, order=2, degree=3)",
    "spline": "splinedot()",
}


def components(options: str, kernel: str) -> list[Case]:
    ours = f"kgram -k {options} x.csv | kpca --scale kernlab -n 3"
    theirs = f"kpca(X, kernel={kernel}, features=3)"
    return [
        Case(
            f"agreement: kernlab's kpca scores with {kernel}, iris.csv",
            IRIS,
            Pipeline(ours),
            R(R_X, f"rotated({theirs})"),
            tolerance=1e-7,
            up_to_sign=True,
        ),
        Case(
            f"agreement: kernlab's kpca eigenvalues with {kernel}, iris.csv",
            IRIS,
            Pipeline(f"{ours} -e | cut -d, -f1"),
            R(R_X, f"eig({theirs})"),
            tolerance=1e-7,
        ),
    ]


def gram(options: str, kernel: str) -> Case:
    return Case(
        f"agreement: kernlab's {kernel}, iris.csv",
        IRIS,
        Pipeline(f"kgram -k {options} x.csv"),
        R(R_X, f"kernelMatrix({kernel}, X)"),
        tolerance=1e-10,
    )


CASES = [
    *(case for options, kernel in PCA_KERNELS.items() for case in components(options, kernel)),
    *(gram(options, kernel) for options, kernel in OWN_KERNELS.items()),
]
