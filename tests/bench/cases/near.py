"""Nearest neighbours against scikit-learn's brute force."""

import random
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase
from time import gmtime, strftime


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
