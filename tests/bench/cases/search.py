"""A joint search over the kernel's width and the cost, beside scikit-learn's GridSearchCV."""

from case import Case, Score, Target
from cases.svm import Split
from sides import Python, Script

# Powers of ten, as in most tutorials. They run from models that underfit to ones that overfit.
GAMMAS = "0.0001,0.001,0.01,0.1,1"
COSTS = "0.1,1,10,100,1000"

# Both sides put row i in fold i mod 5.
OURS = Script(
    "awk 'NR > 1 { print (NR - 2) % 5 }' train.csv >folds\n"
    f"kgram -z -S -k rbf -g {GAMMAS} train.csv |\n"
    f"    ksvm -y train.csv -v 5 --groups folds -C {COSTS} | cut -d , -f 3"
)

GRID_SEARCH = Python(
    "from sklearn.model_selection import GridSearchCV, PredefinedSplit\n"
    "from sklearn.preprocessing import scale\n"
    "from sklearn.svm import SVC\n"
    "table = np.loadtxt('train.csv', delimiter=',', skiprows=1)\n"
    "x, y = scale(table[:, :-1]), table[:, -1]\n"
    f"grid = [dict(gamma=[gamma], C=[{COSTS}]) for gamma in [{GAMMAS}]]\n"
    "folds = PredefinedSplit(np.arange(len(y)) % 5)",
    "GridSearchCV(SVC(), grid, cv=folds, n_jobs=2, refit=False).fit(x, y)",
    finish="answer.cv_results_['mean_test_score'][:, None]",
)

CASES: list[Case | Score] = [
    Case(
        "speed: search of 5 widths by 5 costs by 5 folds, 5000 rows of letter.csv",
        Split("letter.csv", 5000, 0),
        OURS,
        GRID_SEARCH,
        # For every score. A tie between votes goes to the class that comes first in the file for us,
        # and in sorted order for the peer, and the models that underfit tie on an eighth of the rows.
        tolerance=0.01,
        target=Target(speed=10),
    ),
]
