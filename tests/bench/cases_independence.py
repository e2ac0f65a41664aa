"""The calibration of kindep: rates of rejection at the 0.05 level, from rejection_rate.c."""

from case import Score
from inputs import Files
from sides import Pipeline

TESTS = {
    "hsic": ("HSIC by permutations", "y = x^2 + noise"),
    "gamma": ("HSIC by the gamma approximation", "y = x^2 + noise"),
    "mmd": ("MMD by permutations", "a doubled deviation"),
    "conditional": ("the conditional test", "y = x^2 + f(z) + noise"),
}


def rate(test: str, truth: str, claim: str, least: float, most: float | None = None) -> Score:
    name = f"calibration: {claim}, 500 trials of 200 items"
    return Score(name, Files(), Pipeline(f"rejection_rate {test} {truth} 200 500"), least, most)


CASES = [
    case
    for test, (title, effect) in TESTS.items()
    for case in (
        rate(test, "null", f"{title} rejects a true null", 0.03, 0.08),
        rate(test, "effect", f"{title} finds {effect}", 0.95),
    )
]
