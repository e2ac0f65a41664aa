"""The kernel that tunes itself, beside boosted trees and scikit-learn's Gaussian process."""

from dataclasses import replace

from case import Case, Contest, Score, Target
from inputs import SPLIT, Files, Prepared, Table
from sides import CONDA_PYTHON, Python, Script

FIT = """column=$(head -n 1 train.csv | tr -d '"\\r' | sed 's/.*,//')
kgram -z -k auto -t "$column" train.csv | ktune | kridge -m model >/dev/null"""

ERROR = f"""{FIT}
if [[ $column == label ]]; then
    kpredict --metric accuracy model test.csv | awk '{{ printf "%.17g\\n", 1 - $1 }}'
else
    kpredict --metric rmse model test.csv
fi"""

COVERAGE = f"""for table in $(grep -l '"target"' tables/*.csv); do
    cp "$table" x.csv
    {SPLIT}
    {FIT}
    kpredict --keep target --interval 0.95 model test.csv |
        awk -F, 'NR > 1 {{ inside += $3 <= $1 && $1 <= $4 }} END {{ print inside / (NR - 1) }}'
done | awk '{{ sum += $1 }} END {{ print sum / NR }}'"""

FRAMES = """
import pandas as pd
X = pd.read_csv('x.csv')
y = X.pop(X.columns[-1])
classes, n = y.name == 'label', len(y) * 7 // 10
words = [column for column in X if not pd.api.types.is_numeric_dtype(X[column])]
X[words] = X[words].astype(object).fillna('NA').astype(str)
y = y.to_numpy()
"""


def trees(name: str, setup: str, learner: str) -> Python:
    return Python(
        FRAMES + setup,
        f"{learner}.fit(X[:n], y[:n]).predict(X[n:]).ravel()",
        name,
        "[np.mean(answer != y[n:]) if classes else np.sqrt(np.mean((answer - y[n:]) ** 2))]",
        CONDA_PYTHON,
    )


CATBOOST = trees(
    "CatBoost",
    "from catboost import CatBoostClassifier, CatBoostRegressor",
    "(CatBoostClassifier if classes else CatBoostRegressor)"
    "(cat_features=words, verbose=0, allow_writing_files=False)",
)

# It takes at most 255 levels of a category, so one with more is given as numbers.
BOOSTING = trees(
    "scikit-learn",
    "from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor\n"
    "for column in words:\n"
    "    levels = X[column].astype('category')\n"
    "    X[column] = levels if levels.nunique() <= 255 else levels.cat.codes",
    "(HistGradientBoostingClassifier if classes else HistGradientBoostingRegressor)()",
)

CO2 = Prepared(Table("co2.csv"), "head -n 409 x.csv >train.csv; sed 2,409d x.csv >test.csv")

SEASONS = """gram() { kgram -z -t target "$@" train.csv; }
kcompose '2500 * K1 + 4 * K2 * K3 + 0.25 * K4' <(gram -k rbf -s 50) <(gram -k rbf -s 100) \\
    <(gram -k periodic -s 1) <(gram -k rational -s 1) |
    ktune --criterion likelihood --fix period"""

PROCESS = Python(
    "from sklearn.gaussian_process import GaussianProcessRegressor, kernels as k\n"
    "rows = np.loadtxt('train.csv', delimiter=',', skiprows=1)\n"
    "season = k.ExpSineSquared(1, 1, periodicity_bounds='fixed')\n"
    "kernel = 2500 * k.RBF(50) + 4 * k.RBF(100) * season + 0.25 * k.RationalQuadratic(1, 1)",
    "GaussianProcessRegressor(kernel + k.WhiteKernel(0.01))"
    ".fit(rows[:, :1], rows[:, 1] - rows[:, 1].mean())",
    finish="[answer.log_marginal_likelihood_value_]",
    interpreter=CONDA_PYTHON,
)

LETTER = Prepared(
    Table("letter.csv"),
    "head -n 16001 x.csv >16000.csv; head -n 1601 x.csv >1600.csv; sed 2,16001d x.csv >test.csv",
)


def on_letter(rows: int, method: str) -> Script:
    return Script(f"kgram -z -k auto -t label {rows}.csv | ktune{method}")


def letter_growth(name: str, method: str) -> Case:
    return Case(
        f"tune: {name} on letter, 1600 to 16000 rows",
        LETTER,
        on_letter(16000, method),
        replace(on_letter(1600, method), name="a tenth"),
        tolerance=None,
        target=Target(within=12, megabytes=2000, seconds=120),
    )


def letter_accuracy(method: str) -> Score:
    rest = f" | {method} -m model >/dev/null; kpredict --metric accuracy model test.csv"
    return Score(f"tune: accuracy of {method} on letter", LETTER, on_letter(16000, rest), 0.978)


CASES = [
    Contest(
        "tune: errors on tables",
        "tables",
        Script(ERROR),
        (CATBOOST, BOOSTING),
        mean=0.8,
        median=0.97,
        wins=0.75,
    ),
    Score("tune: coverage of 95% intervals", Files("tables"), Script(COVERAGE), 0.92, 0.98),
    Case(
        "tune: likelihood of co2",
        CO2,
        Script(f"{SEASONS} | kinfo | sed -n 's/^log-likelihood\\t//p'"),
        PROCESS,
        tolerance=1e-6,
        target=Target(speed=3),
    ),
    Score(
        "tune: forecast error on co2",
        CO2,
        Script(f"{SEASONS} | kridge -m model >/dev/null; kpredict --metric rmse model test.csv"),
        0,
        0.68,
    ),
    letter_growth("ktune", ""),
    *(letter_growth(f"ktune | {method}", f" | {method}") for method in ("kridge", "ksvm")),
    *(letter_accuracy(method) for method in ("kridge", "ksvm")),
]
