"""Each main job at two sizes, of which the larger needs ten times the work."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from case import Case, Target
from inputs import Input, Prepared, RandomDna, RandomGraphs, RandomRows, Sample
from sides import Pipeline

# Ten times the time, with a fifth more for noise and caches.
BAR = 12
LINEAR, QUADRATIC, CUBIC = 1, 2, 3
GRAM = "kgram -k rbf -g 0.03"


@dataclass(frozen=True)
class TwoSizes:
    """Two inputs, in the folders "small" and "large"."""

    small: Input
    large: Input

    def write(self, data: Path, folder: Path) -> None:
        for name, part in {"small": self.small, "large": self.large}.items():
            (folder / name).mkdir()
            part.write(data, folder / name)


def growth(
    job: str,
    command: str,
    sized: Callable[[int], Input],
    large: int,
    power: int,
    megabytes: float | None = None,
) -> Case:
    """The work is that power of the size. In the job {} is the size, in the command its folder."""
    small = round(large / 10 ** (1 / power))
    return Case(
        "growth: " + job.format(f"{small} to {large}"),
        TwoSizes(sized(small), sized(large)),
        Pipeline(command.replace("{}", "large")),
        Pipeline(command.replace("{}", "small"), "a tenth"),
        tolerance=None,
        target=Target(within=BAR, megabytes=megabytes),
    )


def rows_and(lines: str) -> Callable[[int], Input]:
    return lambda rows: Prepared(RandomRows(rows), lines)


NPY_KERNEL = rows_and(f"{GRAM} -b x.npy >K.npy")
CSV_KERNEL = rows_and(f"{GRAM} x.npy >K.csv")
CLASSES = rows_and("awk '{ print ($1 > 0) }' y.txt >classes.txt")
POINTS = rows_and("kmatrix select --cols 1,2 x.npy >points.csv")
MODEL = rows_and(
    f"kmatrix select --rows 1-2000 -b x.npy | {GRAM} -z |\n"
    "    kridge -y <(head -n 2000 y.txt) -m model"
)
LAZY = GRAM + " -z {}/x.npy"
LOW_RANK = "kgram -z -k rbf {}/x.npy | %s --rank 1000 -b"

CASES = [
    growth("Gram matrix as npy, {} rows", GRAM + " -b {}/x.npy", RandomRows, 25000, QUADRATIC),
    growth("Gram matrix as CSV, {} rows", GRAM + " {}/x.npy", RandomRows, 7000, QUADRATIC),
    growth("reading CSV, {} rows", "kmatrix convert -b {}/K.csv", CSV_KERNEL, 5000, QUADRATIC),
    growth("lazy kpca, {} rows", LAZY + " | kcenter | kpca -n 10", RandomRows, 14000, QUADRATIC),
    growth(
        "kcenter in a pipe, {} rows", "cat {}/K.npy | kcenter -b", NPY_KERNEL, 12000, QUADRATIC
    ),
    # A fixed share of the rows are support vectors, and each needs its row of the kernel.
    growth("ksvm, {} rows", LAZY + " | ksvm -y {}/classes.txt", CLASSES, 20000, QUADRATIC),
    growth("kridge, {} rows", LAZY + " | kridge -y {}/y.txt", RandomRows, 14000, QUADRATIC),
    growth(
        "kridge with a tiny penalty, {} rows",
        LAZY + " | kridge -y {}/y.txt -l 1e-8",
        RandomRows,
        7000,
        CUBIC,
    ),
    growth("kpredict, {} new rows", "kpredict {}/model {}/x.npy", MODEL, 300_000, LINEAR),
    growth(
        "kindep, {} rows",
        LAZY + " | kindep --permutations 0 -y {}/classes.txt",
        CLASSES,
        14000,
        QUADRATIC,
    ),
    growth("kplot scatter, {} points", "kplot {}/points.csv", POINTS, 2_000_000, LINEAR),
    growth("kplot heat map, {} rows", "kplot -t heatmap {}/K.npy", NPY_KERNEL, 10000, QUADRATIC),
    growth(
        "5-spectrum, 2000 strings of {} bases",
        "kstring -b -p 5 {}/x.txt",
        lambda length: RandomDna(2000, length),
        10000,
        LINEAR,
    ),
    growth(
        "5-spectrum, {} strings of 1000 bases",
        "kstring -b -p 5 {}/x.txt",
        lambda count: RandomDna(count, 1000),
        8000,
        QUADRATIC,
    ),
    growth(
        "20-spectrum, one string of {} bases",
        "kstring -b -p 20 {}/x.txt",
        lambda length: RandomDna(1, length),
        10_000_000,
        LINEAR,
    ),
    growth(
        "gapped, 100 strings of {} bases",
        "kstring -b -k gapped -p 4 {}/x.txt",
        lambda length: RandomDna(100, length),
        1000,
        QUADRATIC,
    ),
    growth(
        "sst, {} of gum.trees.tsv",
        "ktree -b -f 2 -k sst -l 0.4 {}/x.txt",
        lambda count: Sample("gum.trees.tsv", count),
        4000,
        QUADRATIC,
    ),
    growth(
        "wl, 200 graphs of {} edges",
        "kgraph -b -k wl {}/x.txt",
        lambda edges: RandomGraphs(200, edges),
        10000,
        LINEAR,
    ),
    growth(
        "kpca at rank 50, {} strings of 100 bases",
        "kstring -z -p 8 {}/x.txt | kpca --rank 50 -b",
        lambda count: RandomDna(count, 100),
        80000,
        LINEAR,
    ),
    growth(
        "kpca at rank 50, {} graphs of 30 edges",
        "kgraph -z -k wl {}/x.txt | kpca --rank 50 -b",
        lambda count: RandomGraphs(count, 30),
        80000,
        LINEAR,
    ),
    *(
        growth(f"{tool} at rank 1000, {{}} rows", command, RandomRows, 10**6, LINEAR, 1000)
        for tool, command in {
            "kpca": LOW_RANK % "kpca -n 10",
            "kridge": LOW_RANK % "kridge -y {}/y.txt",
        }.items()
    ),
]
