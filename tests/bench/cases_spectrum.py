"""The spectrum kernel against CountVectorizer and a product, and its growth with length."""

from dataclasses import dataclass
from pathlib import Path
from shutil import copyfile

import numpy as np

from case import Case, Input, Target
from sides import Pipeline, Python

VECTORIZER = """
from sklearn.feature_extraction.text import CountVectorizer
count = CountVectorizer(
    analyzer='char', ngram_range=(5, 5), lowercase=False, dtype=np.float64
).fit_transform
text = open('strings').read()
"""


@dataclass(frozen=True)
class Copy:
    """A file of the data folder, which the case sees as "strings"."""

    name: str

    def write(self, data: Path, folder: Path) -> None:
        copyfile(data / self.name, folder / "strings")


@dataclass(frozen=True)
class RandomDna:
    """Lines of random bases in "strings", and lines ten times as long in "longer"."""

    count: int
    length: int

    def write(self, data: Path, folder: Path) -> None:
        generator = np.random.default_rng(1)
        for name, length in (("strings", self.length), ("longer", 10 * self.length)):
            lines = generator.choice(np.frombuffer(b"ACGT", np.uint8), (self.count, length + 1))
            lines[:, -1] = ord("\n")
            (folder / name).write_bytes(lines.tobytes())


def sparse(name: str, options: str, strings: str) -> Case:
    return Case(
        f"speed: 5-spectrum as npy, {name}",
        Copy(name),
        Pipeline(f"kstring -b -p 5 {options} strings"),
        Python(f"{VECTORIZER}strings = {strings}", "((X := count(strings)) @ X.T).toarray()"),
        tolerance=0,
        target=Target(speed=5),
    )


def dense(what: str, setup: str, work: str) -> Case:
    return Case(
        f"speed: 5-spectrum as npy, 2000 DNA strings of 1000 bases, against {what}",
        RandomDna(2000, 1000),
        Pipeline("kstring -b -p 5 strings"),
        Python(f"{VECTORIZER}strings = text.split()\n{setup}", work),
        tolerance=0,
        target=Target(speed=3),
    )


def growth(what: str, strings: Input, length: int) -> Case:
    """The bar of one twelfth is ten times the time, with a fifth more for noise and caches."""
    return Case(
        f"speed: {length}-spectrum at ten times the length, {what}",
        strings,
        Pipeline(f"kstring -b -p {length} longer"),
        Pipeline(f"kstring -b -p {length} strings", "mercer on a tenth"),
        tolerance=None,
        target=Target(speed=1 / 12),
    )


CASES = [
    sparse("splice.tsv", "-f 2", "[line.split('\\t')[1] for line in text.splitlines()]"),
    sparse(
        "proteins.fasta",
        "--fasta",
        "[''.join(record.splitlines()[1:]) for record in text[1:].split('\\n>')]",
    ),
    dense("counting and a dense product", "", "(X := count(strings).toarray()) @ X.T"),
    dense("the dense product alone", "X = count(strings).toarray()", "X @ X.T"),
    growth("2000 DNA strings of 1000 bases", RandomDna(2000, 1000), 5),
    growth("one DNA string of a million bases", RandomDna(1, 1_000_000), 20),
]
