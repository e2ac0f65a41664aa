"""The Weisfeiler-Lehman kernel against plain Python, and its growth with the edges."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from case import Case, Target
from sides import Pipeline, Python

PLAIN = """
from collections import Counter

def colors_of(line, numbers):
    colors, neighbors = {}, {}
    for edge in line.split():
        (a, first), (b, second) = (end.split(':') for end in edge.split('-'))
        colors[a], colors[b] = first, second
        neighbors.setdefault(a, set()).add(b)
        neighbors.setdefault(b, set()).add(a)
    counts = Counter(colors.values())
    for _ in range(3):
        keys = {a: (colors[a], *sorted(colors[b] for b in neighbors[a])) for a in colors}
        colors = {a: numbers.setdefault(key, len(numbers)) for a, key in keys.items()}
        counts.update(colors.values())
    return counts

def kernel(lines):
    numbers = {}
    counts = [colors_of(line, numbers) for line in lines]
    return np.array(
        [[sum(x[c] * z[c] for c in x.keys() & z.keys()) for z in counts] for x in counts], float
    )
"""


@dataclass(frozen=True)
class RandomGraphs:
    """Graphs of mean degree 3 with four labels in "graphs", and ten times as large in "larger"."""

    count: int
    edges: int

    def write(self, data: Path, folder: Path) -> None:
        generator = np.random.default_rng(1)
        for name, edges in (("graphs", self.edges), ("larger", 10 * self.edges)):
            size = 2 * edges // 3
            with open(folder / name, "w") as file:
                for _ in range(self.count):
                    labels = generator.integers(4, size=size).tolist()
                    nodes = [f"{node}:{'CHNO'[label]}" for node, label in enumerate(labels)]
                    firsts = generator.integers(size, size=edges)
                    seconds = (firsts + generator.integers(1, size, size=edges)) % size
                    pairs = np.unique(np.sort(np.column_stack([firsts, seconds])), axis=0).tolist()
                    print(*(f"{nodes[a]}-{nodes[b]}" for a, b in pairs), file=file)


def growth(count: int, edges: int) -> Case:
    """The bar of one twelfth is ten times the time, with a fifth more for noise and caches."""
    return Case(
        f"speed: Weisfeiler-Lehman at ten times the edges, {count} graphs of {edges}",
        RandomGraphs(count, edges),
        Pipeline("kgraph -b -k wl larger"),
        Pipeline("kgraph -b -k wl graphs", "mercer on a tenth"),
        tolerance=None,
        target=Target(speed=1 / 12),
    )


CASES = [
    Case(
        "speed: Weisfeiler-Lehman as npy, 200 graphs of 100 edges",
        RandomGraphs(200, 100),
        Pipeline("kgraph -b -k wl graphs"),
        Python(PLAIN, "kernel(open('graphs'))", "plain Python"),
        tolerance=0,
        target=Target(),
    ),
    growth(200, 1000),
]
