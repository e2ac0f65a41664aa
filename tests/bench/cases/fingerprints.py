"""The nearest molecules by Tanimoto similarity, beside RDKit, on the same fingerprints."""

import csv
from dataclasses import dataclass
from pathlib import Path

from case import Case, Target
from sides import Pipeline, Python

RDKIT_DATA = Path("/usr/share/RDKit/Data")
BITS = 2048


@dataclass(frozen=True)
class Molecules:
    """RDKit's fingerprints of the NCI and WEHI molecules of Debian's rdkit-data, as x.fps.

    Their ids are numbers from 1. The first is also query.fps. Morgan fingerprints of radius 2 have
    about 2% of their bits set, and those of paths about a third.
    """

    paths: bool = False
    count: int | None = None

    def write(self, data: Path, folder: Path) -> None:
        lines = (RDKIT_DATA / "NCI/first_5K.smi").read_text().splitlines()
        with open(RDKIT_DATA / "Pains/test_data/wehi_mols.csv", newline="") as file:
            smiles = [row[0] for row in csv.reader(file)] + [line.split()[0] for line in lines]

        from rdkit import Chem, DataStructs, RDLogger
        from rdkit.Chem import rdFingerprintGenerator as generators

        RDLogger.DisableLog("rdApp.*")
        generator = (
            generators.GetRDKitFPGenerator(fpSize=BITS)
            if self.paths
            else generators.GetMorganGenerator(radius=2, fpSize=BITS)
        )
        molecules = [m for m in map(Chem.MolFromSmiles, smiles[: self.count]) if m is not None]
        digits = (DataStructs.BitVectToFPSText(generator.GetFingerprint(m)) for m in molecules)
        records = [f"{text}\t{number}\n" for number, text in enumerate(digits, 1)]
        for name, chosen in ("x.fps", records), ("query.fps", records[:1]):
            (folder / name).write_text(f"#FPS1\n#num_bits={BITS}\n" + "".join(chosen))


# The fingerprints are in memory before the clock starts. Selection takes linear time, and breaks
# ties as knear does.
RDKIT = """
from rdkit import DataStructs
with open('x.fps') as file:
    fps = [DataStructs.CreateFromFPSText(line.split()[0]) for line in file if line[0] != '#']

def nearest(item, skips_itself):
    values = np.fromiter(DataStructs.BulkTanimotoSimilarity(fps[item], fps), float, len(fps))
    if skips_itself:
        values[item] = -1
    best = np.flatnonzero(values >= np.partition(values, -10)[-10])
    best = best[np.argsort(-values[best], kind='stable')[:10]]
    return best, values[best]

def table(found):
    return np.array([(i + 1, j + 1, v) for i, row in enumerate(found) for j, v in zip(*row)])
"""


def all_neighbours(name: str, molecules: Molecules) -> Case:
    return Case(
        f"speed: knear, Tanimoto neighbours of {name}",
        molecules,
        Pipeline("kgram -z --from fps -k tanimoto x.fps | knear -n 10"),
        Python(RDKIT, "[nearest(i, True) for i in range(len(fps))]", "RDKit", "table(answer)"),
        tolerance=0,
        target=Target(speed=3),
    )


CASES = [
    all_neighbours("5000 Morgan fingerprints", Molecules(count=5000)),
    all_neighbours("5000 path fingerprints", Molecules(paths=True, count=5000)),
    # We start two processes and read the whole file, which the peer has done beforehand.
    Case(
        "speed: knear, Tanimoto neighbours of one query among 15000",
        Molecules(),
        Pipeline("kgram -z --from fps -k tanimoto -r x.fps query.fps | knear -n 10"),
        Python(RDKIT, "[nearest(0, False)]", "RDKit", "table(answer)"),
        tolerance=0,
        target=Target(),
    ),
]
