"""The tree kernels: their time beside a plain baseline, and KeLP's published values."""

from case import Case, Target
from inputs import Files
from sides import Pipeline, Python

GUM = Files("gum.trees.tsv")
PLAIN_SST = Pipeline("plain_sst 0.4 < gum.trees.tsv", name="plain sst")


def kelp(options: str, scores: str) -> Case:
    """KeLP's scores are the normalised values of each tree with the next."""
    trees, expected = "qc_test.trees.tsv", f"qc_test_{scores}_scores.txt"
    return Case(
        f"agreement: KeLP's scores for the tree kernel {options}, {trees}",
        Files(trees, f"expected/{expected}"),
        Pipeline(f"ktree -N -f 2 -k {options} {trees} | awk -F, 'NR > 1 {{print $(NR - 1)}}'"),
        Python("", f"np.loadtxt('{expected}')", name="KeLP"),
        tolerance=1e-6,
    )


CASES = [
    kelp("sst -l 0.4 --leaves", "sstk"),
    kelp("partial -l 0.4 --mu 0.4 --terminal 5", "ptk"),
    Case(
        "speed: subset-tree kernel as npy, gum.trees.tsv",
        GUM,
        Pipeline("ktree -b -f 2 -k sst -l 0.4 < gum.trees.tsv"),
        PLAIN_SST,
        tolerance=1e-12,
        target=Target(speed=10),
    ),
    Case(
        "speed: partial-tree kernel as npy, beside the plain sst for scale, gum.trees.tsv",
        GUM,
        Pipeline("ktree -b -f 2 -k partial < gum.trees.tsv"),
        PLAIN_SST,
        tolerance=None,
        target=Target(),
    ),
]
