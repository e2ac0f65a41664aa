"""The gapped k-mer kernel on FastSK's tasks, whose FASTA headings are the labels."""

from case import Case, Score, Target
from inputs import Files, Prepared
from sides import Script

EP300 = Files("fastsk/EP300.train.fasta", "fastsk/EP300.test.fasta")
PROTEINS = Files("fastsk/1.1.train.fasta", "fastsk/1.1.test.fasta")


def train(task: str, options: str) -> str:
    return (
        f"kstring -z -k gkm {options} -N --fasta -t header {task}.train.fasta |\n"
        "    ksvm -m model -o fit\n"
    )


def auc(task: str, options: str) -> Script:
    return Script(
        train(task, options)
        + f"kpredict --report model {task}.test.fasta | sed -n 's/^auc\\t//p'"
    )


CASES = [
    Case(
        "speed: gkm, train and test on EP300, against popcount on packed windows",
        Prepared(EP300, "sed -n 's/^>//p' EP300.train.fasta >labels"),
        Script(train("EP300", "--dna --revcomp") + "kpredict --scores model EP300.test.fasta"),
        Script(
            "plain_gkm 11 7 EP300.train.fasta | ksvm -y labels -m plain -o fit\n"
            "kinfo --support plain >support\n"
            "plain_gkm 11 7 EP300.train.fasta EP300.test.fasta support | kpredict --scores plain",
            "plain C",
        ),
        tolerance=1e-6,
        target=Target(speed=30, seconds=3, megabytes=200),
    ),
    # The bars are the AUC of LS-GKM, and the one that FastSK reports.
    Score("gkm: AUC on EP300", EP300, auc("EP300", "--dna --revcomp"), least=0.9894),
    Score("gkm: AUC on protein task 1.1", PROTEINS, auc("1.1", "-i"), least=0.853, is_aim=True),
]
