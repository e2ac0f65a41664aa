"""Each producer on two threads against one. The two must write the same bytes."""

from case import Case, Target
from inputs import Files, Input, Proteins, RandomDna, RandomGraphs, RandomRows
from sides import Pipeline

CHECKSUM = "cksum | cut -d ' ' -f 1"


def threads(job: str, items: Input, command: str) -> Case:
    return Case(
        f"threads: {job}",
        items,
        Pipeline(f"{command} -b -j 2", digest=CHECKSUM),
        Pipeline(f"{command} -b -j 1", "one thread", digest=CHECKSUM),
        tolerance=0,
        target=Target(speed=1.7),
    )


CASES = [
    threads("kgram, Gaussian, 16000 rows", RandomRows(16000), "kgram -k rbf -g 0.03 x.npy"),
    threads("kstring, 5-spectrum, 6000 by 1000 bases", RandomDna(6000, 1000), "kstring -p 5 x.txt"),
    threads("kstring, gapped, 400 proteins", Proteins(400), "kstring -k gapped -p 4 x.txt"),
    threads("ktree, sst, gum.trees.tsv", Files("gum.trees.tsv"), "ktree -f 2 -l 0.4 gum.trees.tsv"),
    threads("kgraph, wl, 6000 graphs of 100 edges", RandomGraphs(6000, 100), "kgraph -k wl x.txt"),
    threads("kgraph, walk, 400 graphs of 40 edges", RandomGraphs(400, 40), "kgraph -l 0.02 x.txt"),
]
