"""One problem on two ranks of this machine, each with one thread."""

import shlex
from pathlib import Path

from case import Case, Score, Target
from inputs import Prepared, Table
from sides import Script

SETTINGS = f"source {shlex.quote(str(Path(__file__).parents[2] / 'cli' / 'mpi.bash'))}\n"
LOOPBACK = SETTINGS + "use_loopback\n"

SHUTTLE = Prepared(
    Table("shuttle.csv"),
    "kgram -z -k rbf x.csv >wide.lazy; kgram -z -S -k rbf -g 1 -t 1 x.csv >narrow.lazy",
)
KPCA = "kpca -b -j 1 -n 10 --memory 2G wide.lazy"
KRIDGE = "kridge -j 1 -l 0.1 --memory 2G narrow.lazy"

# Linux's own count of the bytes that have crossed, over the passes that the note gives.
MEGABYTES_A_PASS = f"""{LOOPBACK}
crossed() {{ awk '$1 == "lo:" {{ print $2 }}' /proc/net/dev; }}
before=$(crossed)
mpiexec -n 2 {KPCA} --mpi -o scores.npy 2>note
passes=$(sed -n 's/.* shared \\([0-9]*\\) passes.*/\\1/p' note)
echo $(($(crossed) - before)) "$passes" | awk '{{ print $1 / $2 / 1e6 }}'
"""


def two_ranks(name: str, settings: str, command: str, target: Target) -> Case:
    return Case(
        f"mpi: {name}, shuttle.csv",
        SHUTTLE,
        Script(f"{settings}mpiexec -n 2 {command} --mpi"),
        Script(command, "one process"),
        tolerance=1e-6,
        target=target,
    )


CASES: list[Case | Score] = [
    two_ranks("exact kpca on two ranks", SETTINGS, KPCA, Target(speed=1.8)),
    two_ranks("the same over TCP", LOOPBACK, KPCA, Target()),
    two_ranks("exact kridge on two ranks", SETTINGS, KRIDGE, Target()),
    # A block of 8 vectors goes out and comes back: 7.4 MB.
    Score("mpi: MB that cross in a pass of kpca, shuttle.csv", SHUTTLE, Script(MEGABYTES_A_PASS), 1, 8),
]
