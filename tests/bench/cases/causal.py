"""kcausal: how often it finds the truth, and its time beside tests on whole matrices."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from case import Case, Score, Target
from inputs import Files
from sides import Pipeline


@dataclass(frozen=True)
class Network:
    """Rows drawn from 8 variables with 9 nonlinear links, which the case sees as x.csv."""

    rows: int

    def write(self, data: Path, folder: Path) -> None:
        a, b, c, d, e, f, g, h = np.random.default_rng(1).normal(size=(8, self.rows))
        c = a**2 + 2 * np.sin(b) + c / 2
        d = 2 * np.tanh(c) + d / 2
        e = np.abs(b) + e / 2
        f = np.sin(d) + e + f / 2
        g = 2 * np.tanh(f - 1) + g / 2
        h = np.cos(g) + np.tanh(a) + h / 2
        np.savetxt(folder / "x.csv", np.column_stack([a, b, c, d, e, f, g, h]), delimiter=",")


def recovery(structure: str) -> Score:
    return Score(
        f"calibration: kcausal finds the class of a nonlinear {structure}, 500 trials of 500 rows",
        Files(),
        Pipeline(f"causal_rate {structure}"),
        least=0.85,
    )


CASES: list[Case | Score] = [
    *map(recovery, ["chain", "fork", "collider"]),
    Score(
        "calibration: kcausal finds the skeleton of a sum with two near copies, "
        "500 trials of 800 rows",
        Files(),
        Pipeline("causal_rate copies"),
        least=0.8,
    ),
    Case(
        "speed: kcausal, 8 variables by 1000 rows (the plain time is scaled up from 4 tests)",
        Network(1000),
        Pipeline("kcausal x.csv"),
        Pipeline("plain_causal < x.csv", name="full tests"),
        tolerance=None,
        target=Target(speed=10),
    ),
]
