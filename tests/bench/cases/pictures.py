"""A model's picture, beside a plain scatter plot of the same items."""

from case import Case, Target
from inputs import Prepared, RandomRows
from sides import Pipeline

ROWS = 3000
# A noisy wave over the first column, and whether the second lies above it.
TABLE = """kmatrix convert -O csv x.npy | awk -F, '{ wave = sin(2 * $1) + $3 / 3
    print $1 "," $2 "," wave "," ($2 > wave ? "above" : "below") }' >x.csv
"""


def picture(what: str, training: str) -> Case:
    return Case(
        f"picture: {what}, {ROWS} items, as PNG",
        Prepared(RandomRows(ROWS, 3), f"{TABLE}{training} -m model -o fit"),
        Pipeline("kplot --model model -o model.png x.csv"),
        Pipeline("kplot -o scatter.png x.csv", "a scatter plot"),
        tolerance=None,
        target=Target(seconds=1),
    )


CASES = [
    picture("an SVM's regions", "kgram -z -k gaussian -f 1,2 -t 4 x.csv | ksvm"),
    picture("a tuned surface", "kgram -z -k auto -f 1,2 -t 3 x.csv | ktune | kridge"),
    picture("a curve and its band", "kgram -z -k gaussian -f 1 -t 3 x.csv | kridge"),
]
