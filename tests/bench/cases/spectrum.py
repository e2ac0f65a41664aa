"""The spectrum kernel against CountVectorizer and a product."""

from case import Case, Target
from inputs import Files, RandomDna
from sides import Pipeline, Python

VECTORIZER = """
from sklearn.feature_extraction.text import CountVectorizer
count = CountVectorizer(
    analyzer='char', ngram_range=(5, 5), lowercase=False, dtype=np.float64
).fit_transform
"""


def sparse(name: str, options: str, strings: str) -> Case:
    return Case(
        f"speed: 5-spectrum as npy, {name}",
        Files(name),
        Pipeline(f"kstring -b -p 5 {options} {name}"),
        Python(
            f"{VECTORIZER}text = open('{name}').read()\nstrings = {strings}",
            "((X := count(strings)) @ X.T).toarray()",
        ),
        tolerance=0,
        target=Target(speed=5),
    )


def dense(what: str, setup: str, work: str) -> Case:
    return Case(
        f"speed: 5-spectrum as npy, 2000 DNA strings of 1000 bases, against {what}",
        RandomDna(2000, 1000),
        Pipeline("kstring -b -p 5 x.txt"),
        Python(f"{VECTORIZER}strings = open('x.txt').read().split()\n{setup}", work),
        tolerance=0,
        target=Target(speed=3),
    )


CASES = [
    sparse("splice.tsv", "-f 2", "[line.split('\\t')[1] for line in text.splitlines()]"),
    sparse(
        "proteins.fasta",
        "--fasta",
        "[''.join(record.splitlines()[1:]) for record in text[1:].split('\\n>')]",
    ),
    dense("counting and a dense product", "", "(X := count(strings).toarray()) @ X.T"),
    dense("the dense product alone", "X = count(strings).toarray()", "X @ X.T"),
]
