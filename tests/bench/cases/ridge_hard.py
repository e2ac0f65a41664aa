"""A ridge system that is hard for iteration: against LAPACK, and on a busy host."""

from case import Case, Target
from inputs import Generated
from sides import CONDA_PYTHON, Pipeline, Python, Script

FRIEDMAN = Generated("friedman", 10000)
RIDGE = "kgram -z -k rbf -g 0.3 x.npy | kridge -y y.txt -l 0.001 --no-intercept -b"

# One product gives the whole exponent, and nothing of the matrix's size is copied.
LAPACK = """
from scipy.linalg import cho_factor, cho_solve
X, y = np.load('x.npy'), np.loadtxt('y.txt')
def fitted(gamma, penalty):
    norms = gamma * (X * X).sum(1, keepdims=True)
    ones = np.ones_like(norms)
    K = np.hstack([2 * gamma * X, -norms, ones]) @ np.hstack([X, ones, -norms]).T
    np.exp(K, out=K)
    K.flat[:: len(K) + 1] += penalty
    factor = cho_factor(K.T, overwrite_a=True, check_finite=False)
    return y - penalty * cho_solve(factor, y, check_finite=False)
"""

# Keeps every processor busy until the script ends.
SPINNERS = """
spin() { while kill -0 $$ 2>/dev/null; do for ((i = 0; i < 10000; i++)); do :; done; done; }
for _ in $(seq "$(nproc)"); do spin >/dev/null & done
trap 'kill $(jobs -p)' EXIT
"""

CASES = [
    Case(
        "strongest: ridge, 10000 x 10, lambda 0.001",
        FRIEDMAN,
        Pipeline(RIDGE),
        Python(LAPACK, "fitted(0.3, 0.001)", "NumPy and LAPACK", interpreter=CONDA_PYTHON),
        tolerance=1e-10,
        target=Target(speed=1.5),
    ),
    Case(
        "threads: ridge on a busy host, 10000 x 10",
        FRIEDMAN,
        Script(f"{SPINNERS}{RIDGE} -j 2"),
        Script(f"{SPINNERS}{RIDGE} -j 1", "one thread"),
        tolerance=0,
        target=Target(within=1.1),
    ),
]
