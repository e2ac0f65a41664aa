"""The speed of kindep --given on many items, beside a test on random features."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from case import Case, Target
from cases.growth import LINEAR, growth
from inputs import Prepared
from sides import CONDA_PYTHON, Python, Script

LEVEL = 0.01

# RCIT, from the formulas of Strobl, Zhang and Visweswaran (2019), with the 100 and 5 features that
# their R package takes. The null has Hall, Buckley and Eagleson's gamma approximation.
RCIT = """
from scipy.linalg import solve
from scipy.spatial.distance import pdist
from scipy.special import gammaincc

def standard(a):
    a -= a.mean(0)
    a /= np.sqrt(np.einsum('ij,ij->j', a, a) / len(a))
    return a

def features(a, count, random):
    frequencies = random.normal(size=(a.shape[1], count)) / np.median(pdist(a[:500]))
    angles = a @ frequencies
    angles += random.uniform(0, 2 * np.pi, count)
    return standard(np.cos(angles, out=angles))

def rcit(table):
    random, n, table = np.random.default_rng(0), len(table), standard(table)
    z = features(table[:, 2:], 100, random)
    xy = np.hstack([features(np.delete(table, 1, 1), 5, random), features(table[:, 1:2], 5, random)])
    xy -= z @ solve(z.T @ z / n + 1e-10 * np.eye(100), z.T @ xy / n, assume_a='pos')
    products = (xy[:, :5, None] * xy[:, None, 5:]).reshape(n, 25)
    statistic = n * np.sum(products.mean(0) ** 2)
    values = np.linalg.eigvalsh(products.T @ products / n)
    mean, variance, third = values.sum(), 2 * np.sum(values**2), 8 * np.sum(values**3)
    shape = 4 * variance**3 / third**2
    return gammaincc(shape, max(shape + (statistic - mean) * np.sqrt(shape / variance), 0))

table = np.load('x.npy')
"""


@dataclass(frozen=True)
class Confounded:
    """x.npy: two sums of tanh z over the given columns z that follow, each with its own noise."""

    rows: int
    given: int
    correlation: float = 0  # of the two noises

    def write(self, data: Path, folder: Path) -> None:
        generator = np.random.default_rng(1)
        z = generator.normal(size=(self.rows, self.given))
        noise = generator.normal(size=(self.rows, 2)) / 2
        noise[:, 1] = noise @ [self.correlation, np.sqrt(1 - self.correlation**2)]
        np.save(folder / "x.npy", np.hstack([np.tanh(z).sum(1, keepdims=True) + noise, z]))


def kernel(columns: str) -> str:
    return f"kgram -q -z -k gaussian -f {columns} x.npy"


def race(table: Confounded, target: Target) -> Case:
    """A side answers 1 if it finds independence, and 2 if it rejects that."""
    x, y, z = kernel("1"), kernel("2"), kernel(f"3-{2 + table.given}")
    truth = "dependent" if table.correlation else "independent"
    return Case(
        f"strongest: the conditional test, {table.rows} items, {truth} given {table.given}",
        table,
        Script(
            f"kindep -q <({x}) <({y}) --given <({z}) |\n"
            f"    awk '$1 == \"p_value\" {{ print 1 + ($2 + 0 < {LEVEL}) }}'"
        ),
        Python(
            RCIT,
            "rcit(table)",
            "RCIT, NumPy",
            finish=f"np.array([[1.0 + (answer < {LEVEL})]])",
            interpreter=CONDA_PYTHON,
        ),
        tolerance=0,
        referee=Script(f"echo {2 if table.correlation else 1}", "the truth"),
        target=target,
    )


def kernels(rows: int) -> Prepared:
    return Prepared(Confounded(rows, 1), f"for f in 1 2 3; do {kernel('$f')} >$f.k; done")


CASES = [
    *(race(Confounded(20_000, given, rho), Target()) for given in (1, 3) for rho in (0, 0.1)),
    *(race(Confounded(10**6, given), Target(seconds=60, megabytes=1000)) for given in (1, 3)),
    growth(
        "kindep --given, {} items", "kindep {}/1.k {}/2.k --given {}/3.k", kernels, 10**6, LINEAR
    ),
]
