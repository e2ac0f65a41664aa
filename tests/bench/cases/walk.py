"""The walk kernel beside a dense solve on each pair's product graph."""

from case import Case, Target
from inputs import Files
from sides import Pipeline, Python

DENSE = """
ends = np.loadtxt('MUTAG/MUTAG_A.txt', delimiter=',', dtype=int) - 1
owner = np.loadtxt('MUTAG/MUTAG_graph_indicator.txt', dtype=int)
labels = np.loadtxt('MUTAG/MUTAG_node_labels.txt', dtype=int)
whole = np.zeros((len(owner), len(owner)))
whole[ends[:, 0], ends[:, 1]] = 1
graphs = [(whole[np.ix_(owner == g, owner == g)], labels[owner == g]) for g in np.unique(owner)]
def solve_each_pair():
    K = np.zeros((len(graphs), len(graphs)))
    for i, (A, a) in enumerate(graphs):
        for j, (B, b) in enumerate(graphs[: i + 1]):
            u, v = np.nonzero(a[:, None] == b)
            system = np.eye(len(u)) - 0.1 * A[u][:, u] * B[v][:, v]
            K[i, j] = K[j, i] = np.linalg.solve(system, np.ones(len(u))).sum()
    return K
"""

CASES = [
    Case(
        "speed: walk kernel, MUTAG",
        Files("MUTAG"),
        Pipeline("kgraph -k walk -l 0.1 -b --from tu MUTAG"),
        Python(DENSE, "solve_each_pair()", "NumPy"),
        tolerance=1e-10,
        target=Target(speed=20),
    )
]
