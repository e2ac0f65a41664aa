"""The time and memory of the main job: kgram | kcenter | kpca."""

from case import Case, Table, Target
from sides import Pipeline, Python
from tables import PYTHON_X

# Near 1 / (2 sigma^2) for the median distance between rows of letter.csv.
GAMMA = 0.003
KERNEL_PCA = "from sklearn.decomposition import KernelPCA" + PYTHON_X


def lazy_pca(rows: int, target: Target) -> Case:
    return Case(
        f"speed: lazy pipeline, 10 components, {rows} rows of letter.csv",
        Table("letter.csv", rows),
        Pipeline(f"kgram -z -k rbf -g {GAMMA} < x.csv | kcenter | kpca -n 10"),
        Python(
            KERNEL_PCA,
            f"KernelPCA(10, kernel='rbf', gamma={GAMMA}, eigen_solver='arpack').fit_transform(X)",
        ),
        tolerance=1e-7,
        up_to_sign=True,
        target=target,
    )


CASES = [
    Case(
        "speed: Gaussian Gram matrix as npy, 10000 rows of letter.csv",
        Table("letter.csv", 10000),
        Pipeline(f"kgram -b -k rbf -g {GAMMA} < x.csv"),
        Python(
            "from sklearn.metrics.pairwise import rbf_kernel" + PYTHON_X,
            f"rbf_kernel(X, gamma={GAMMA})",
        ),
        tolerance=1e-10,
        target=Target(speed=3, megabytes=100),
    ),
    lazy_pca(10000, Target(speed=3, memory_share=1)),
    lazy_pca(20000, Target()),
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
