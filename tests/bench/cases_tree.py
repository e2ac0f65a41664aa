"""The tree kernels: their time beside a plain baseline, and KeLP's published values."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from case import Case, Target
from sides import Pipeline, Python


@dataclass(frozen=True)
class Trees:
    """A file of labelled trees, which the case sees as trees.tsv, and any scores.txt for it."""

    name: str
    scores: str | None = None

    def write(self, data: Path, folder: Path) -> None:
        shutil.copyfile(data / self.name, folder / "trees.tsv")
        if self.scores:
            shutil.copyfile(data / self.scores, folder / "scores.txt")


GUM = Trees("gum.trees.tsv")
PLAIN_SST = Pipeline("plain_sst 0.4 < trees.tsv", name="plain sst")


def kelp(options: str, scores: str) -> Case:
    """KeLP's scores are the normalised values of each tree with the next."""
    return Case(
        f"agreement: KeLP's scores for the tree kernel {options}, qc_test.trees.tsv",
        Trees("qc_test.trees.tsv", f"expected/qc_test_{scores}_scores.txt"),
        Pipeline(f"ktree -N -f 2 -k {options} trees.tsv | awk -F, 'NR > 1 {{print $(NR - 1)}}'"),
        Python("", "np.loadtxt('scores.txt')", name="KeLP"),
        tolerance=1e-6,
    )


CASES = [
    kelp("sst -l 0.4 --leaves", "sstk"),
    kelp("partial -l 0.4 --mu 0.4 --terminal 5", "ptk"),
    Case(
        "speed: subset-tree kernel as npy, gum.trees.tsv",
        GUM,
        Pipeline("ktree -b -f 2 -k sst -l 0.4 < trees.tsv"),
        PLAIN_SST,
        tolerance=1e-12,
        target=Target(speed=10),
    ),
    Case(
        "speed: partial-tree kernel as npy, beside the plain sst for scale, gum.trees.tsv",
        GUM,
        Pipeline("ktree -b -f 2 -k partial < trees.tsv"),
        PLAIN_SST,
        tolerance=None,
        target=Target(),
    ),
]
