"""The accuracy of the Weisfeiler-Lehman kernel on two sets of TU Dortmund."""

from case import Score
from inputs import Files
from sides import Script


def cross_validated(name: str, cost: float, least: float) -> Score:
    return Score(
        f"kgraph: accuracy of wl on {name}, 10 folds",
        Files(name),
        Script(
            f"kgraph -k wl -N --from tu {name} |\n"
            f"    ksvm -y {name}/{name}_graph_labels.txt -v 10 -C {cost} | tail -n 1 | cut -d, -f2"
        ),
        least,
    )


CASES = [cross_validated("MUTAG", 10, least=0.8), cross_validated("ENZYMES", 10, least=0.5)]
