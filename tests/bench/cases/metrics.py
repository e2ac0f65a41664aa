"""kpredict's metrics against scikit-learn's, and its text as pandas and R read it back."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from case import Case, Score
from inputs import Prepared
from sides import Python, Script


@dataclass(frozen=True)
class Grid:
    """train.csv and test.csv, with so few distinct rows that many scores tie."""

    classes: tuple[str, ...]
    test_classes: tuple[str, ...] | None = None

    def write(self, data: Path, folder: Path) -> None:
        generator = np.random.default_rng(1)
        for name, classes in (("train", self.classes), ("test", self.test_classes or self.classes)):
            with open(folder / f"{name}.csv", "w", newline="") as file:
                writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
                writer.writerow(["id", "u", "v", "a", "b", "y"])
                for row in range(240):
                    own = int(generator.integers(len(classes)))
                    u, v = (own + generator.integers(4, size=2)).tolist()
                    a, b = (generator.standard_normal(2) + [u, u * v]).tolist()
                    writer.writerow([TEXTS[row % len(TEXTS)], u, v, a, b, classes[own]])


AWKWARD = ("#1", "007", "a\tb", "a\n\nb", 'a "b"', "a,b", "accuracy", "it's", "é")
TEXTS = (*AWKWARD, "NA", '"', "1e3", "a;b", "-a")
TWO, FOUR = ("no", "yes"), ("a", "b", "c", "d")
KERNEL = "kgram -z -k rbf -f u,v --id id"
VALUES = "sed '/^$/,$d' report | cut -f2"

SETUP = """
import io, warnings, pandas as pd
from sklearn.metrics import *
warnings.simplefilter('ignore')
def text(name, **options): return pd.read_csv(name, dtype=str, keep_default_na=False, **options)
def numbers(name): return np.loadtxt(name, delimiter=',', ndmin=2)
y, answers = text('test.csv').y, text('answers').answer
classes = sorted(set(text('train.csv').y))
def of_answers(**options):
    return [len(y), accuracy_score(y, answers), balanced_accuracy_score(y, answers),
            f1_score(y, answers, **options), matthews_corrcoef(y, answers)]
def of_scores(truth, scores):
    return [roc_auc_score(truth, scores), average_precision_score(truth, scores)]
one_hot = np.array([y == name for name in classes]).T
"""


def classifier(name: str, data: Grid, method: str, expected: str, options: str = "") -> Case:
    lines = f"""{KERNEL} -t y train.csv | {method} -m model >/dev/null
kpredict --names model test.csv >answers
kpredict --class-scores model test.csv >scores
kpredict --probability model test.csv >shares || true"""
    return Case(
        f"agreement: metrics and scikit-learn's, {method}, {name}",
        Prepared(data, lines),
        Script(f"kpredict --report {options} model test.csv >report; {VALUES}"),
        Python(SETUP, f"np.array({expected})[:, None]"),
        tolerance=1e-14,
    )


def classifiers(method: str, loss: str = "[]") -> list[Case]:
    first = "of_answers(pos_label='no') + of_scores(y == 'no', -numbers('scores'))"
    second = "of_answers(pos_label='yes') + of_scores(y == 'yes', numbers('scores'))"
    macro = "of_answers(average='macro')"
    absent = "[average_precision_score(one_hot, numbers('scores'))]"
    return [
        classifier("two classes", Grid(TWO), method, f"{second} + {loss}"),
        classifier("the first of two", Grid(TWO), method, f"{first} + {loss}", "--positive no"),
        classifier(
            "four classes",
            Grid(FOUR),
            method,
            f"{macro} + of_scores(one_hot, numbers('scores')) + {loss}",
        ),
        classifier("one absent", Grid(FOUR, FOUR[:3]), method, f"{macro} + {absent} + {loss}"),
        classifier("one unknown", Grid(TWO, (*TWO, "other")), method, macro),
    ]


LOSS = "[log_loss(y, numbers('shares'), labels=classes)]"

VOTES = Case(
    "agreement: metrics, an SVM's class scores and scikit-learn's",
    Grid(FOUR),
    Script(
        "kgram -z -k rbf -s 2 -f a,b -t y train.csv | ksvm --tolerance 1e-9 -m model >/dev/null\n"
        "kpredict --class-scores model test.csv"
    ),
    Python(
        "import pandas as pd; from sklearn.svm import SVC\n"
        "old, new = pd.read_csv('train.csv'), pd.read_csv('test.csv')",
        "SVC(gamma=1 / 8, tol=1e-9).fit(old[['a', 'b']], old.y).decision_function(new[['a', 'b']])",
    ),
    tolerance=1e-5,
)


def regression(targets: str) -> Case:
    setup = f"""
import pandas as pd
from sklearn.metrics import *
y = pd.read_csv('test.csv')['{targets}'.split(',')]
f = np.loadtxt('answers', delimiter=',', ndmin=2)
rmse = np.sqrt(mean_squared_error(y, f, multioutput='raw_values')).mean()"""
    lines = f"""{KERNEL} -t {targets} train.csv | kridge -m model >/dev/null
kpredict model test.csv >answers"""
    return Case(
        f"agreement: metrics and scikit-learn's, kridge of {targets}",
        Prepared(Grid(FOUR), lines),
        Script(f"kpredict --report model test.csv >report; {VALUES}"),
        Python(setup, "np.array([[len(y), rmse, mean_absolute_error(y, f), r2_score(y, f)]]).T"),
        tolerance=1e-14,
    )


WRITTEN = Prepared(
    Grid(AWKWARD),
    f"""{KERNEL} -t y train.csv | ksvm -m model >/dev/null
kpredict --names --keep y,id model test.csv >answers
kpredict --names --keep y,id -O tsv model test.csv >tabs
kpredict --report model test.csv >report""",
)

# The report is read as kpredict(1) says.
IN_PANDAS = """
top, rest = open("report").read().split("\\n\\n", 1)
metrics = pd.read_table(io.StringIO(top), header=None, index_col=0)[1]
confusion = pd.read_table(io.StringIO(rest), converters={0: str})
ids, written = text('test.csv').id, text('answers')
same = [written.item.equals(ids), written.id.equals(ids), written.y.equals(y),
        written.equals(text('tabs', sep='\\t')), metrics['items'] == len(y),
        list(confusion.iloc[:, 0]) == classes == list(confusion.columns[1:]),
        (confusion.values[:, 1:] == confusion_matrix(y, answers)).all()]
"""
IN_R = r"""n <- match("", readLines("report"));
metrics <- read.delim("report", header = FALSE, nrows = n - 1, row.names = 1);
confusion <- read.delim("report", skip = n, check.names = FALSE,
    colClasses = c("truth\\answer" = "character"), na.strings = NULL);
text <- function(name, ...) read.csv(name, colClasses = "character", na.strings = NULL, ...);
new <- text("test.csv"); written <- text("answers"); classes <- confusion[[1]];
counts <- table(factor(new$y, classes), factor(written$answer, classes));
same <- c(identical(written$item, new$id), identical(written$id, new$id),
    identical(written$y, new$y), identical(written, text("tabs", sep = "\t")),
    metrics["items", 1] == nrow(new), setequal(classes, new$y),
    identical(classes, names(confusion)[-1]), all(as.matrix(confusion[-1]) == counts))"""

CASES: list[Case | Score] = [
    *classifiers("ksvm"),
    *classifiers("ksvm --one-vs-rest --probability", LOSS),
    *classifiers("kridge", LOSS),
    *classifiers("kfda", LOSS),
    VOTES,
    regression("a"),
    regression("a,b"),
    Score(
        "metrics: names, kept cells and the report read back in pandas",
        WRITTEN,
        Python(SETUP + IN_PANDAS, "np.array([[np.mean(same)]])"),
        least=1,
    ),
    Score(
        "metrics: names, kept cells and the report read back in R",
        WRITTEN,
        Script(f"cat >read.R <<'END'\n{IN_R}\ncat(mean(same))\nEND\nRscript read.R"),
        least=1,
    ),
]
