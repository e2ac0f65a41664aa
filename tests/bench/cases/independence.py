"""The calibration of kindep: rates of rejection at the 0.05 level, from the programs *_rate.c."""

from case import Score
from inputs import Files
from sides import Pipeline

TESTS = {
    "hsic": ("HSIC by permutations", "y = x^2 + noise"),
    "gamma": ("HSIC by the gamma approximation", "y = x^2 + noise"),
    "mmd": ("MMD by permutations", "a doubled deviation"),
    "conditional": ("the conditional test", "y = x^2 + f(z) + noise"),
}
MODELS = ["squares", "linear", "sigmoids", "products", "spread", "unrelated", "lone", "sines"]


def rate(test: str, truth: str, claim: str, least: float, most: float | None = None) -> Score:
    name = f"calibration: {claim}, 500 trials of 200 items"
    return Score(name, Files(), Pipeline(f"rejection_rate {test} {truth} 200 500"), least, most)


def conditional(model: str, given: int, items: int, trials: int) -> Score:
    name = (
        f"calibration: the conditional test rejects a true null, {model} of {given} given, "
        f"{trials} trials of {items} items"
    )
    command = f"conditional_rate {model} {given} {items} {trials}"
    return Score(name, Files(), Pipeline(command), 0, 0.08, is_aim=model == "sines" and given == 5)


def conditional_power(model: str, given: int) -> Score:
    name = (
        f"calibration: the conditional test finds noise of correlation 0.3, {model} of {given} "
        "given, 200 trials of 200 items"
    )
    return Score(name, Files(), Pipeline(f"conditional_rate {model} {given} 200 200 0.3"), 0.8)


CASES = [
    case
    for test, (title, effect) in TESTS.items()
    for case in (
        rate(test, "null", f"{title} rejects a true null", 0.03, 0.08),
        rate(test, "effect", f"{title} finds {effect}", 0.95),
    )
]
CASES += [conditional("squares", given, 1000, n) for given, n in ((1, 200), (3, 800), (5, 200))]
CASES += [conditional(model, given, 1000, 200) for model in MODELS[-2:] for given in (3, 5)]
CASES += [conditional(model, given, 200, 500) for model in MODELS for given in (1, 3, 5)]
CASES += [conditional(model, 1, 20_000, 500) for model in ("squares", "spread", "ripple")]
CASES += [conditional("ripple", 1, 200_000, 200), conditional("sigmoids", 3, 20_000, 800)]
CASES += [conditional_power(model, given) for model in ("squares", "linear") for given in (1, 3)]
