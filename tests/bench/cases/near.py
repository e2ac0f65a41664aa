"""Nearest neighbours against scikit-learn's NearestNeighbors."""

import random
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase
from time import gmtime, strftime

from case import Case, Target
from inputs import Fashion, Input, RandomRows
from sides import Pipeline, Python

LINES, QUERIES = 100_000, 1000


class Zipf:
    """Draws from some choices, the i-th with a chance in proportion to 1 / i."""

    def __init__(self, draw: random.Random, choices: list[str]) -> None:
        self.draw, self.choices = draw, choices
        self.totals = list(accumulate(1 / i for i in range(1, len(choices) + 1)))

    def __call__(self) -> str:
        return self.draw.choices(self.choices, cum_weights=self.totals)[0]


@dataclass(frozen=True)
class Log:
    """x.txt, a made-up log of a web server, or else of a service that fills in 60 templates."""

    lines: int
    web: bool

    def write(self, data: Path, folder: Path) -> None:
        draw = random.Random(1)
        number = draw.randrange
        word = Zipf(
            draw, ["".join(draw.choices(ascii_lowercase, k=number(3, 10))) for _ in range(3000)]
        )
        host = Zipf(draw, [".".join(str(number(256)) for _ in range(4)) for _ in range(5000)])
        page = Zipf(draw, ["/".join(word() for _ in range(number(1, 4))) for _ in range(5000)])
        agent = Zipf(
            draw, [f"Mozilla/5.0 ({word()}; {word()}) {word()}/{number(130)}.0" for _ in range(40)]
        )
        status = Zipf(draw, ["200", "200", "304", "404", "302", "500"])
        slots = ["{host}", "{size}", "/{page}", "id={id}"]
        template = Zipf(
            draw,
            [
                " ".join(draw.choice(slots) if number(4) == 0 else word() for _ in range(number(5, 14)))
                for _ in range(60)
            ],
        )
        with open(folder / "x.txt", "w") as log:
            for i in range(self.lines):
                time, size = gmtime(1.7e9 + 3 * i + number(3)), int(draw.lognormvariate(8, 2))
                if self.web:
                    query = f"?{word()}={number(10000)}" if number(3) == 0 else ""
                    request = f'"GET /{page()}{query} HTTP/1.1" {status()} {size} "{agent()}"'
                    log.write(f"{host()} - - {strftime('[%d/%b/%Y:%T +0000]', time)} {request}\n")
                else:
                    text = template().format(host=host(), size=size, page=page(), id=number(10**9))
                    log.write(f"{strftime('%F %T', time)} [{number(400, 440)}] {text}\n")


def of_log(what: str, web: bool, options: str, grams: str) -> Case:
    """Brute force takes the same time for each line, so the peer searches for a few alone.

    Ties make the neighbours differ, so their values are compared.
    """
    return Case(
        f"neighbours: {LINES} lines of {what}",
        Log(LINES, web),
        Pipeline(
            f"kstring -z -N {options} x.txt | knear",
            digest=f"sed -n 1,{10 * QUERIES}p | cut -d, -f3",
        ),
        Python(
            f"""
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.neighbors import NearestNeighbors
count = CountVectorizer({grams}, lowercase=False, dtype=np.float32).fit_transform
X = count(open('x.txt').read().splitlines())
search = NearestNeighbors(n_neighbors=11, algorithm='brute', metric='cosine', n_jobs=-1).fit(X)
""",
            f"search.kneighbors(X[:{QUERIES}])",
            finish="1 - answer[0][:, 1:].reshape(-1, 1).astype(float)",
            scale=LINES / QUERIES,
        ),
        tolerance=1e-5,
        target=Target(speed=5, megabytes=500),
    )


def of_rows(what: str, rows: Input, algorithm: str) -> Case:
    return Case(
        f"neighbours: {what}, against {algorithm}",
        rows,
        Pipeline("kgram -z x.npy | knear --distance", digest="cut -d, -f3"),
        Python(
            "from sklearn.neighbors import NearestNeighbors\nX = np.load('x.npy')",
            f"NearestNeighbors(n_neighbors=10, algorithm='{algorithm}').fit(X).kneighbors()",
            finish="answer[0].reshape(-1, 1)",
        ),
        tolerance=1e-9,
        target=Target(),
    )


CASES = [
    of_log("a web server's log, 3-grams", True, "-p 3", "analyzer='char', ngram_range=(3, 3)"),
    of_log("a service's log, words", False, "--unit word -p 1", "analyzer=str.split"),
    of_rows("30,000 rows of 16 columns", RandomRows(30_000), "brute"),
    of_rows("30,000 rows of 3 columns", RandomRows(30_000, 3), "kd_tree"),
    of_rows("10,000 images of 784 pixels", Fashion(10_000), "brute"),
]
