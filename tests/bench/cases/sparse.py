"""Sparse rows: the SVM beside LIBSVM, and the memory that reading takes."""

import errno
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from case import Case, Score, Target
from sides import Pipeline, Python, Script, Stage, run


@dataclass(frozen=True)
class Words:
    """The first rows of words.svm as train.svm, and the next as test.svm.

    If the data folder lacks that file, its generate.py makes it.
    """

    train: int
    test: int

    def write(self, data: Path, folder: Path) -> None:
        words, generator = data / "words.svm", data / "generate.py"
        if not words.exists():
            if not generator.exists():
                raise FileNotFoundError(errno.ENOENT, "absent", str(generator))
            run([Stage([sys.executable, str(generator.resolve()), "generated"])], folder)
            words = folder / "generated" / "words.svm"
        lines = words.read_bytes().splitlines(keepends=True)
        (folder / "train.svm").write_bytes(b"".join(lines[: self.train]))
        (folder / "test.svm").write_bytes(b"".join(lines[self.train : self.train + self.test]))


@dataclass(frozen=True)
class WideRows:
    """Rows with their entries in random columns, as x.svm."""

    rows: int
    columns: int
    entries: int

    def write(self, data: Path, folder: Path) -> None:
        generator = np.random.default_rng(1)
        with open(folder / "x.svm", "w") as file:
            for row in range(self.rows):
                indices = np.unique(generator.integers(1, self.columns + 1, self.entries))
                pairs = zip(indices.tolist(), generator.uniform(0.01, 1, len(indices)).tolist())
                print(row % 2, *(f"{index}:{value:.6f}" for index, value in pairs), file=file)


@dataclass(frozen=True)
class Training:
    """A command that trains, which is what is timed, and one that then gives the answers."""

    train: str
    predict: str
    name: str = "mercer"

    def stages(self, answering: bool) -> list[Stage]:
        quiet = f"{{ {self.train}; }} >/dev/null 2>&3"
        timed = f"TIMEFORMAT='%R %R'; {{ time {quiet}; }} 3>&2 2>seconds"
        return Script(f"{timed}\n{self.predict}" if answering else timed).stages(answering)


@dataclass(frozen=True)
class Reading:
    """A producer that writes its lazy stream. Its answer is the diagonal."""

    command: str
    name: str = "mercer"

    def stages(self, answering: bool) -> list[Stage]:
        return Pipeline(f"{self.command} {'--diagonal' if answering else '-z'}").stages(answering)


CASES: list[Case | Score] = [
    Case(
        "speed: ksvm, Gaussian kernel on 20000 sparse rows of words.svm",
        Words(20000, 1000),
        Training(
            "kgram -z --from libsvm -k rbf -g 1 -t label train.svm | ksvm -C 1 -m model",
            "kpredict model test.svm",
        ),
        # The cache holds the whole matrix, in LIBSVM's single precision.
        Training(
            "svm-train -q -g 1 -c 1 -m 2000 train.svm libsvm.model",
            "svm-predict -q test.svm libsvm.model predictions; cat predictions",
            "LIBSVM",
        ),
        tolerance=0,
        share=0.995,
        target=Target(speed=5, models=("model", "libsvm.model")),
    ),
    Case(
        "memory: kgram -z, 20000 sparse rows of a million columns",
        WideRows(20000, 1000000, 85),
        Reading("kgram --from libsvm x.svm"),
        Python(
            "from sklearn.datasets import load_svmlight_file",
            "load_svmlight_file('x.svm')[0]",
            finish="np.asarray(answer.multiply(answer).sum(axis=1))",
        ),
        tolerance=1e-12,
        target=Target(megabytes=100),
    ),
]
