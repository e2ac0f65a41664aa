"""Every tool on a tiny input against /bin/true. A time is the mean of a tight loop of runs."""

from case import Case, Target
from inputs import Files, Prepared
from sides import Pipeline

REPEAT = "repeat 50"
TINY = Prepared(
    Files(),
    r"""
    printf '%s\n' 1,2 2,1 3,5 4,3 5,7 6,4 7,9 8,8 9,6 10,11 >x.csv
    printf '%s\n' a a a a a b b b b b >y.txt
    printf '%s\n' banana bandana >strings
    printf '%s\n' '(S (A a) (B b))' '(S (A a) (B c))' >trees
    printf '%s\n' '1-2 2-3' '1-2 2-3 3-1' >graphs
    kgram -k rbf x.csv >K.csv
    kgram -z -k rbf x.csv | ksvm -y y.txt -m model
    """,
)
COMMANDS = [
    "kcausal x.csv",
    "kcca K.csv K.csv",
    "kcenter K.csv",
    "kcheck K.csv",
    "kcompose 2*K K.csv",
    "kfda -y y.txt K.csv",
    "kgram -k rbf x.csv",
    "kgraph graphs",
    "kindep -y y.txt K.csv",
    "kmatrix transpose x.csv",
    "kpca K.csv",
    "kplot x.csv",
    "kpredict model x.csv",
    "kridge -y y.txt K.csv",
    "kstring strings",
    "ksvm -y y.txt K.csv",
    "ktree trees",
]

CASES = [
    Case(
        f"start-up: {command}",
        TINY,
        Pipeline(f"{REPEAT} {command}"),
        Pipeline(f"{REPEAT} /bin/true", "/bin/true"),
        tolerance=None,
        target=Target(within=15),
    )
    for command in COMMANDS
]
