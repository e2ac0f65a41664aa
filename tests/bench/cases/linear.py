"""The SVM on a linear kernel, beside LIBLINEAR.

Both sides read the same LIBSVM text, train, and write a model. LIBLINEAR keeps its default
tolerance, which is a hundred times as loose as ours, and penalises its intercept, which we do not.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from case import Case, Score, Target
from inputs import Generated, Input
from sides import Pipeline, Python, Script, Stage

OURS = "kgram -z --from libsvm -t label x.svm | ksvm -C 1 -m model"
PEER = "liblinear-train -q -s 3 -c 1 -B 1 x.svm liblinear.model"

# Our weights are the scores of the unit vectors, less that of the origin.
OBJECTIVES = f"""
import subprocess
from sklearn.datasets import load_svmlight_file
subprocess.run({f"{OURS} >/dev/null && {PEER}"!r}, shell=True, check=True)
X, y = load_svmlight_file('x.svm', zero_based=False)
def objective(w, b):
    return w @ w / 2 + np.maximum(0, 1 - (2 * y - 1) * (X @ w + b)).sum()
units = '0 1:0\\n' + ''.join(f'0 {{j + 1}}:1\\n' for j in range(X.shape[1]))
scores = np.array(subprocess.check_output(
    ['kpredict', '-q', '--scores', 'model'], input=units, text=True).split(), float)
head, weights = open('liblinear.model').read().split('\\nw\\n')
peer = np.array(weights.split(), float) * (1 if 'label 1' in head else -1)
"""


@dataclass(frozen=True)
class AsText:
    """A dense set from generate.py, as x.svm and test.svm."""

    dense: Generated

    def write(self, data: Path, folder: Path) -> None:
        self.dense.write(data, folder)
        for name, labels in ("x", "y.txt"), ("test", "test.txt"):
            rows = np.load(folder / f"{name}.npy").tolist()
            with open(folder / f"{name}.svm", "w") as file:
                for label, row in zip((folder / labels).read_text().split(), rows):
                    print(label, *(f"{j + 1}:{x:g}" for j, x in enumerate(row) if x), file=file)


@dataclass(frozen=True)
class Fit:
    """A pipeline that trains, which is timed and weighed, and lines of bash that then answer."""

    train: str
    predict: str
    name: str = "mercer"

    def stages(self, answering: bool) -> list[Stage]:
        if answering:
            return Script(f"{self.train} >/dev/null\n{self.predict}").stages(answering)
        return Pipeline(self.train).stages(answering)


def race(shape: str, rows: Input, target: Target) -> list[Case | Score]:
    return [
        Case(
            f"strongest: linear ksvm, {shape}",
            rows,
            Fit(OURS, "kpredict model test.svm"),
            Fit(PEER, "liblinear-predict -q test.svm liblinear.model out; cat out", "LIBLINEAR"),
            tolerance=0,
            share=0.99,
            target=target,
        ),
        Score(
            f"strongest: linear ksvm, {shape}: our primal objective over LIBLINEAR's",
            rows,
            Python(
                OBJECTIVES,
                "[objective(scores[1:] - scores[0], scores[0]) / objective(peer[:-1], peer[-1])]",
                "mercer",
            ),
            least=0.98,
            most=1,
        ),
    ]


CASES = [
    *race("30000 x 54", AsText(Generated("rough", 30000)), Target(speed=1, megabytes=100)),
    *race("sparse, 20000 x 47000", Generated("words", 20000), Target(speed=1)),
]
