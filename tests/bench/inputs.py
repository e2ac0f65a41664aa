"""The files that a case starts from: copied from the data folder, or generated from a seed."""

import gzip
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Protocol

import numpy as np

from sides import Script, run

# Near 1 / (2 sigma^2) for the median distance between rows of letter.csv.
LETTER_GAMMA = 0.003

# How the peers read x.csv into X: without its header, and without the label in its last column.
PYTHON_X = """
with open('x.csv') as file:
    X = np.loadtxt(file, delimiter=',', usecols=range(file.readline().count(',')))
"""
PYTHON_LABELS = "y = np.loadtxt('x.csv', delimiter=',', skiprows=1, usecols=-1, dtype=str)"
R_X = "X <- read.csv('x.csv'); X <- as.matrix(X[-ncol(X)])"

# Lines of bash that part x.csv into its first 70% of rows, rounded down, and the rest.
SPLIT = """rows=$((($(wc -l <x.csv) - 1) * 7 / 10))
head -n $((rows + 1)) x.csv >train.csv
sed "2,$((rows + 1))d" x.csv >test.csv"""


class Input(Protocol):
    def write(self, data: Path, folder: Path) -> None:
        """Puts files in the case's folder. Raises FileNotFoundError if the data is absent."""


class Files:
    """Files or folders of the data folder, each under the last part of its name."""

    def __init__(self, *names: str) -> None:
        self.names = names

    def write(self, data: Path, folder: Path) -> None:
        for source in (data / name for name in self.names):
            if source.is_dir():
                shutil.copytree(source, folder / source.name)
            else:
                shutil.copyfile(source, folder / source.name)


@dataclass(frozen=True)
class Table:
    """A CSV file of the data folder, or its first rows, as x.csv."""

    name: str
    rows: int | None = None

    def write(self, data: Path, folder: Path) -> None:
        with open(data / self.name, "rb") as source, open(folder / "x.csv", "wb") as copy:
            copy.writelines(islice(source, None if self.rows is None else self.rows + 1))


@dataclass(frozen=True)
class Sample:
    """Lines drawn at random from a file of the data folder, as x.txt."""

    name: str
    count: int

    def write(self, data: Path, folder: Path) -> None:
        lines = (data / self.name).read_bytes().splitlines(keepends=True)
        chosen = np.random.default_rng(1).permutation(len(lines))[: self.count]
        (folder / "x.txt").write_bytes(b"".join(lines[i] for i in chosen))


@dataclass(frozen=True)
class Proteins:
    """The first sequences of proteins.fasta, one a line, as x.txt."""

    count: int

    def write(self, data: Path, folder: Path) -> None:
        records = (data / "proteins.fasta").read_text().split(">")[1 : self.count + 1]
        sequences = ["".join(record.splitlines()[1:]) for record in records]
        (folder / "x.txt").write_text("\n".join(sequences) + "\n")


@dataclass(frozen=True)
class RandomRows:
    """Normal rows as x.npy, and a smooth function of each as y.txt."""

    rows: int
    columns: int = 16

    def write(self, data: Path, folder: Path) -> None:
        x = np.random.default_rng(0).standard_normal((self.rows, self.columns))
        np.save(folder / "x.npy", x)
        np.savetxt(folder / "y.txt", np.sin(x[:, 0]) + x[:, 1] * x[:, 2], "%.6f")


@dataclass(frozen=True)
class RandomDna:
    """Lines of random bases, as x.txt."""

    count: int
    length: int

    def write(self, data: Path, folder: Path) -> None:
        bases = np.frombuffer(b"ACGT", np.uint8)
        lines = np.random.default_rng(1).choice(bases, (self.count, self.length + 1))
        lines[:, -1] = ord("\n")
        (folder / "x.txt").write_bytes(lines.tobytes())


@dataclass(frozen=True)
class RandomGraphs:
    """Graphs of mean degree 3 with four labels, one a line, as x.txt."""

    count: int
    edges: int

    def write(self, data: Path, folder: Path) -> None:
        generator = np.random.default_rng(1)
        size = 2 * self.edges // 3
        with open(folder / "x.txt", "w") as file:
            for _ in range(self.count):
                labels = generator.integers(4, size=size).tolist()
                nodes = [f"{node}:{'CHNO'[label]}" for node, label in enumerate(labels)]
                firsts = generator.integers(size, size=self.edges)
                seconds = (firsts + generator.integers(1, size, size=self.edges)) % size
                codes = np.unique(np.minimum(firsts, seconds) * size + np.maximum(firsts, seconds))
                edges = (f"{nodes[code // size]}-{nodes[code % size]}" for code in codes.tolist())
                print(" ".join(edges), file=file)


@cache
def generate(data: Path) -> tempfile.TemporaryDirectory[str]:
    """Runs the data folder's generate.py, once for all cases."""
    script = (data / "generate.py").resolve(strict=True)
    folder = tempfile.TemporaryDirectory(prefix="mercer-generated-")
    subprocess.run([sys.executable, script, folder.name], check=True)
    return folder


@dataclass(frozen=True)
class Generated:
    """A set from the data folder's generate.py: its first rows, and its last to test on.

    They are x.npy with y.txt, and test.npy with test.txt; or, if sparse, x.svm and test.svm.
    """

    name: str
    rows: int
    tests: int = 5000

    def write(self, data: Path, folder: Path) -> None:
        source = Path(generate(data).name) / self.name
        dense = source.with_suffix(".npy").exists()
        lines = source.with_suffix(".y" if dense else ".svm").read_text().splitlines(keepends=True)
        (folder / ("y.txt" if dense else "x.svm")).write_text("".join(lines[: self.rows]))
        (folder / ("test.txt" if dense else "test.svm")).write_text("".join(lines[-self.tests :]))
        if dense:
            x = np.load(source.with_suffix(".npy"))
            np.save(folder / "x.npy", x[: self.rows])
            np.save(folder / "test.npy", x[-self.tests :])


@dataclass(frozen=True)
class Fashion:
    """The first training images of Fashion-MNIST and all its test images, from Debian's package.

    Pixels run from 0 to 1. The classes are the odd and the even of its ten. The files are those of
    Generated.
    """

    rows: int

    def write(self, data: Path, folder: Path) -> None:
        source = Path("/usr/share/datasets/fashion-mnist")
        for part, rows, x, y in ("train", self.rows, "x", "y"), ("t10k", None, "test", "test"):
            images = gzip.decompress((source / f"{part}-images-idx3-ubyte.gz").read_bytes())
            labels = gzip.decompress((source / f"{part}-labels-idx1-ubyte.gz").read_bytes())
            pixels = np.frombuffer(images, np.uint8, offset=16).reshape(-1, 784)
            np.save(folder / f"{x}.npy", pixels[:rows] / 255)
            np.savetxt(folder / f"{y}.txt", np.frombuffer(labels, np.uint8, offset=8)[:rows] % 2, "%d")


@dataclass(frozen=True)
class Prepared:
    """An input, and lines of bash that make more files from it before any clock starts."""

    input: Input
    lines: str

    def write(self, data: Path, folder: Path) -> None:
        self.input.write(data, folder)
        run(Script(self.lines).stages(answering=False), folder)
