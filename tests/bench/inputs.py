"""The files that a case starts from: copied from the data folder, or generated from a seed."""

import shutil
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Prepared:
    """An input, and lines of bash that make more files from it before any clock starts."""

    input: Input
    lines: str

    def write(self, data: Path, folder: Path) -> None:
        self.input.write(data, folder)
        run(Script(self.lines).stages(answering=False), folder)
