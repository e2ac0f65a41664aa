"""The accuracy of the Weisfeiler-Lehman kernel on two sets of TU Dortmund."""

from dataclasses import dataclass
from pathlib import Path
from shutil import copytree

from case import Score
from sides import Script


@dataclass(frozen=True)
class Folder:
    """A folder within the data folder, under its own name."""

    name: str

    def write(self, data: Path, folder: Path) -> None:
        copytree(data / self.name, folder / self.name)


def cross_validated(name: str, cost: float, least: float) -> Score:
    return Score(
        f"kgraph: accuracy of wl on {name}, 10 folds",
        Folder(name),
        Script(
            f"kgraph -k wl -N --from tu {name} |\n"
            f"    ksvm -y {name}/{name}_graph_labels.txt -v 10 -C {cost} | tail -n 1 | cut -d, -f2"
        ),
        least,
    )


CASES = [cross_validated("MUTAG", 10, least=0.8), cross_validated("ENZYMES", 10, least=0.5)]
