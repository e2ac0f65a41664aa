"""ksvm beside LIBSVM, and its accuracy on real tasks."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from case import Case, Score, Target
from inputs import Files, Table
from sides import Script

AGREEMENT = 0.995
COSTS = "0.1 1 10 100 1000"


@dataclass(frozen=True)
class Split:
    """A table's first rows as train.csv, and the next as test.csv, with classes as numbers.

    LIBSVM gets train.svm and test.svm, standardised by the first as kgram -S does.
    """

    name: str
    train: int
    test: int
    shuffled: bool = False

    def write(self, data: Path, folder: Path) -> None:
        cells = np.loadtxt(data / self.name, delimiter=",", dtype=str)
        header, rows = ",".join(cells[0]), cells[1:]
        if self.shuffled:
            rows = np.random.default_rng(0).permutation(rows)
        x = rows[:, :-1].astype(float)
        if header.endswith("label"):
            y = np.unique(rows[:, -1], return_inverse=True)[1].astype(float)
        else:
            y = rows[:, -1].astype(float)
        standard = (x - x[: self.train].mean(axis=0)) / x[: self.train].std(axis=0)
        sparse = ["%.17g"] + [f"{j + 1}:%.17g" for j in range(x.shape[1])]
        parts = {"train": slice(self.train), "test": slice(self.train, self.train + self.test)}
        for name, part in parts.items():
            table = np.c_[x, y][part]
            np.savetxt(folder / f"{name}.csv", table, "%.17g", ",", header=header, comments="")
            np.savetxt(folder / f"{name}.svm", np.c_[y, standard][part], sparse)


def ours(gamma: float, options: str) -> Script:
    return Script(
        f"kgram -z -S -k rbf -g {gamma} train.csv | ksvm {options} -m model >/dev/null\n"
        "kpredict model test.csv"
    )


def libsvm(gamma: float, options: str) -> Script:
    return Script(
        f"svm-train -q -g {gamma} {options} train.svm libsvm.model\n"
        "svm-predict -q test.svm libsvm.model predictions\n"
        "cat predictions",
        "LIBSVM",
    )


def agreement(kind: str, split: Split, gamma: float, options: str, theirs: str) -> Case:
    """Two predicted quantities count as equal within a thousandth of the largest."""
    labels = "" if kind == "oneclass" else "-y train.csv"
    return Case(
        f"ksvm -t {kind}: predictions for {split.name}",
        split,
        ours(gamma, f"-t {kind} {labels} {options}"),
        libsvm(gamma, theirs),
        tolerance=1e-3 if kind.endswith("svr") else 0,
        share=AGREEMENT,
    )


def held_out(name: str, train: int, kernel: str, cost: float, least: float) -> Score:
    """Trains on the first lines of a file of strings, in a fixed random order."""
    return Score(
        f"ksvm: accuracy on {name}",
        Files(name),
        Script(
            f"shuf --random-source={name} {name} >all\n"
            f"head -n {train} all >train.tsv; tail -n +{train + 1} all >test.tsv\n"
            f"kstring -z -f 2 {kernel} train.tsv | ksvm -y train.tsv:1 -C {cost} -m model -o fit\n"
            "kpredict -y test.tsv:1 model test.tsv"
        ),
        least,
    )


LETTER = Split("letter.csv", 3000, 4000)
SPAM = Split("spam.csv", 3000, 1601, shuffled=True)
DIABETES = Split("diabetes.csv", 242, 200)

CASES: list[Case | Score] = [
    agreement("c", LETTER, 0.25, "-C 10", "-s 0 -c 10"),
    agreement("c", SPAM, 0.02, "", "-s 0"),
    agreement("nu", LETTER, 0.1, "--nu 0.2", "-s 1 -n 0.2"),
    agreement("oneclass", LETTER, 0.1, "--nu 0.2", "-s 2 -n 0.2"),
    agreement("svr", DIABETES, 0.1, "-C 100 --epsilon 5", "-s 3 -c 100 -p 5"),
    agreement("nusvr", DIABETES, 0.1, "-C 100", "-s 4 -c 100"),
    Case(
        "ksvm: the same predictions as svm-train -t 4 on kgram -O libsvm",
        Split("letter.csv", 1000, 1000),
        ours(0.25, "-y train.csv -C 10"),
        Script(
            "kgram -S -k rbf -g 0.25 -O libsvm -y train.csv train.csv >train.kernel\n"
            "kgram -S -k rbf -g 0.25 -O libsvm -y test.csv -r train.csv test.csv >test.kernel\n"
            "svm-train -q -t 4 -c 10 train.kernel libsvm.model\n"
            "svm-predict -q test.kernel libsvm.model predictions\n"
            "cat predictions",
            "LIBSVM",
        ),
        tolerance=0,
        share=AGREEMENT,
    ),
    Case(
        "speed: ksvm, train on 16000 rows of letter.csv and predict 4000",
        Split("letter.csv", 16000, 4000),
        ours(0.25, "-y train.csv -C 10"),
        libsvm(0.25, "-c 10"),
        tolerance=0,
        share=AGREEMENT,
        target=Target(speed=4),
    ),
    Case(
        "speed: ksvm, 5 folds by 5 values of C, 5000 rows of letter.csv",
        Split("letter.csv", 5000, 0),
        Script(
            "kgram -z -S -k rbf -g 0.25 train.csv | "
            f"ksvm -y train.csv -v 5 -C {COSTS.replace(' ', ',')}"
        ),
        Script(f"for c in {COSTS}; do svm-train -q -g 0.25 -c $c -v 5 train.svm; done", "LIBSVM"),
        tolerance=None,  # The folds differ.
        target=Target(speed=10),
    ),
    Score(
        "ksvm: accuracy on letter.csv",
        Table("letter.csv"),
        Script(
            "head -n 16001 x.csv >train.csv; sed 2,16001d x.csv >test.csv\n"
            "kgram -z -S -k rbf -g 0.25 train.csv | ksvm -y train.csv -C 10 -m model -o fit\n"
            "kpredict -y test.csv model test.csv"
        ),
        least=0.97,
    ),
    held_out("splice.tsv", 2000, "-k wdegree -p 8 -N", 3, least=0.95),
    held_out("sms.tsv", 4000, "-k spectrum -p 3 -i -N", 3, least=0.98),
    Score(
        "ksvm: accuracy of question classification",
        Files("qc_train.trees.tsv", "qc_test.trees.tsv"),
        Script(
            "ktree -z -f 2 -k sst -l 0.4 --leaves -N qc_train.trees.tsv |\n"
            "    ksvm -y qc_train.trees.tsv:1 -C 3 --one-vs-rest -m model -o fit\n"
            "kpredict -y qc_test.trees.tsv:1 model qc_test.trees.tsv"
        ),
        least=0.91,
    ),
]
