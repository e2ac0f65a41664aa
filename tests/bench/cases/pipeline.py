"""The time and memory of the main job: kgram | kcenter | kpca."""

from case import Case, Target
from inputs import LETTER_GAMMA, PYTHON_X, Table
from sides import Pipeline, Python

KERNEL_PCA = "from sklearn.decomposition import KernelPCA" + PYTHON_X
LAZY = f"kgram -z -k rbf -g {LETTER_GAMMA} < x.csv | kcenter"
NPY = f"kgram -b -k rbf -g {LETTER_GAMMA} < x.csv"


def pca(form: str, pipeline: str, rows: int, target: Target) -> Case:
    return Case(
        f"speed: {form} pipeline, 10 components, {rows} rows of letter.csv",
        Table("letter.csv", rows),
        Pipeline(f"{pipeline} | kpca -n 10"),
        Python(
            KERNEL_PCA,
            f"KernelPCA(10, kernel='rbf', gamma={LETTER_GAMMA}, eigen_solver='arpack')"
            ".fit_transform(X)",
        ),
        tolerance=1e-7,
        up_to_sign=True,
        target=target,
    )


CASES = [
    Case(
        "speed: Gaussian Gram matrix as npy, 10000 rows of letter.csv",
        Table("letter.csv", 10000),
        Pipeline(NPY),
        Python(
            "from sklearn.metrics.pairwise import rbf_kernel" + PYTHON_X,
            f"rbf_kernel(X, gamma={LETTER_GAMMA})",
        ),
        tolerance=1e-10,
        target=Target(speed=3, megabytes=100),
    ),
    pca("lazy", LAZY, 10000, Target(speed=3, memory_share=1)),
    pca("lazy", LAZY, 20000, Target()),
    pca("npy", NPY, 10000, Target(speed=1.3)),
    Case(
        "speed: CSV pipeline with the median width, iris.csv",
        Table("iris.csv"),
        Pipeline("kgram -k gaussian < x.csv | kcenter | kpca"),
        Python(
            "from scipy.spatial.distance import pdist\n" + KERNEL_PCA,
            "KernelPCA(2, kernel='rbf', gamma=0.5 / np.median((r := pdist(X))[r > 0]) ** 2)"
            ".fit_transform(X)",
        ),
        tolerance=1e-7,
        up_to_sign=True,
        target=Target(process_speed=30),
    ),
]
