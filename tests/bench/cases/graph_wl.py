"""The Weisfeiler-Lehman kernel against plain Python."""

from case import Case, Target
from inputs import RandomGraphs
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

CASES = [
    Case(
        "speed: Weisfeiler-Lehman as npy, 200 graphs of 100 edges",
        RandomGraphs(200, 100),
        Pipeline("kgraph -b -k wl x.txt"),
        Python(PLAIN, "kernel(open('x.txt'))", "plain Python"),
        tolerance=0,
        target=Target(),
    ),
]
