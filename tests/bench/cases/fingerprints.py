"""The nearest molecules by Tanimoto similarity, beside RDKit, on the same fingerprints."""

import csv
from dataclasses import dataclass
from pathlib import Path

from case import Case, Target
from sides import Pipeline, Python, run

RDKIT_DATA = Path("/usr/share/RDKit/Data")
# Debian's RDKit belongs to its Python, whichever one runs the benchmarks.
RDKIT_PYTHON = "/usr/bin/python3"
BITS = 2048

WRITE_FINGERPRINTS = f"""
from rdkit import Chem, DataStructs, RDLogger
from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator, GetRDKitFPGenerator
RDLogger.DisableLog('rdApp.*')

def write(generator):
    molecules = [m for m in map(Chem.MolFromSmiles, open('x.smi').read().split()) if m is not None]
    digits = (DataStructs.BitVectToFPSText(generator.GetFingerprint(m)) for m in molecules)
    records = [f'{{text}}\\t{{number}}\\n' for number, text in enumerate(digits, 1)]
    for name, chosen in ('x.fps', records), ('query.fps', records[:1]):
        with open(name, 'w') as file:
            file.write('#FPS1\\n#num_bits={BITS}\\n' + ''.join(chosen))
"""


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
        (folder / "x.smi").write_text("\n".join(smiles[: self.count]))
        generator = "GetRDKitFPGenerator(" if self.paths else "GetMorganGenerator(radius=2, "
        work = f"write({generator}fpSize={BITS}))"
        run(Python(WRITE_FINGERPRINTS, work, interpreter=RDKIT_PYTHON).stages(False), folder)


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


def rdkit(work: str) -> Python:
    return Python(RDKIT, work, "RDKit", "table(answer)", RDKIT_PYTHON)


def all_neighbours(name: str, molecules: Molecules) -> Case:
    return Case(
        f"speed: knear, Tanimoto neighbours of {name}",
        molecules,
        Pipeline("kgram -z --from fps -k tanimoto x.fps | knear -n 10"),
        rdkit("[nearest(i, True) for i in range(len(fps))]"),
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
        rdkit("[nearest(0, False)]"),
        tolerance=0,
        target=Target(),
    ),
]
