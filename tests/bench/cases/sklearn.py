"""The kernels that scikit-learn has too, and their principal components, on real data."""

from dataclasses import dataclass

from case import Case
from inputs import PYTHON_X, Table
from sides import Pipeline, Python

COMPONENTS = 5
SETUP = f"""
from scipy.spatial.distance import cdist
from sklearn.decomposition import KernelPCA
from sklearn.gaussian_process.kernels import ExpSineSquared, Matern, RationalQuadratic
from sklearn.metrics.pairwise import pairwise_kernels
{PYTHON_X}"""


@dataclass(frozen=True)
class Kernel:
    options: str
    sklearn: str
    # From the differences of coordinates, where scikit-learn expands the square and loses digits.
    direct: str | None = None


def kernels(length: float, product: float, l1: float) -> list[Kernel]:
    """The parameters come from a typical distance, dot product and L1 distance of the data."""
    rbf, dot, city = 0.5 / length**2, 1 / product, 1 / l1
    return [
        Kernel("linear", "pairwise_kernels(X, metric='linear')"),
        Kernel(
            f"poly -g {dot} -p 3 -c 1",
            f"pairwise_kernels(X, metric='poly', gamma={dot}, degree=3, coef0=1)",
        ),
        Kernel(
            f"rbf -g {rbf}",
            f"pairwise_kernels(X, metric='rbf', gamma={rbf})",
            f"np.exp(-{rbf} * cdist(X, X, 'sqeuclidean'))",
        ),
        Kernel(f"laplacian1 -g {city}", f"pairwise_kernels(X, metric='laplacian', gamma={city})"),
        Kernel(
            f"sigmoid -g {dot} -c 0.5",
            f"pairwise_kernels(X, metric='sigmoid', gamma={dot}, coef0=0.5)",
        ),
        Kernel("cosine", "pairwise_kernels(X, metric='cosine')"),
        Kernel(f"chi2 -g {city}", f"pairwise_kernels(X, metric='chi2', gamma={city})"),
        Kernel(f"matern -s {length} --nu 1.5", f"Matern({length}, nu=1.5)(X)"),
        Kernel(f"rational -s {length} --alpha 2", f"RationalQuadratic({length}, alpha=2)(X)"),
        Kernel(
            f"periodic -s 1.5 --period {4 * length}",
            f"ExpSineSquared(1.5, periodicity={4 * length})(X)",
        ),
    ]


def gram(data: str, kernel: Kernel) -> Case:
    return Case(
        f"agreement: kgram -k {kernel.options}, {data}",
        Table(data),
        Pipeline(f"kgram -b -k {kernel.options} x.csv"),
        Python(SETUP, kernel.sklearn),
        tolerance=1e-10,
        referee=Python(SETUP, kernel.direct, "SciPy") if kernel.direct else None,
    )


def components(data: str, kernel: Kernel) -> Case:
    pca = f"KernelPCA({COMPONENTS}, kernel='precomputed', eigen_solver='arpack').fit_transform"
    return Case(
        f"agreement: kpca of {kernel.options}, {data}",
        Table(data),
        Pipeline(f"kgram -z -k {kernel.options} x.csv | kcenter | kpca -n {COMPONENTS}"),
        Python(SETUP, f"{pca}({kernel.sklearn})"),
        tolerance=1e-7,
        up_to_sign=True,
        referee=Python(SETUP, f"{pca}({kernel.direct})", "SciPy") if kernel.direct else None,
    )


KERNELS = {
    "digits.csv": kernels(length=50, product=5000, l1=250),
    "spam.csv": kernels(length=200, product=1e6, l1=250),
}
CASES = [
    make(data, kernel)
    for make in (gram, components)
    for data, choices in KERNELS.items()
    for kernel in choices
]
