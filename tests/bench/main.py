"""Runs Mercer beside its peers. Start it with "make bench DATA=folder [CASES=word]".

The status is 1 if an answer is wrong or a command fails. A missed speed or memory target is only
reported, since it depends on the machine.
"""

import argparse
import importlib
import os
import sys
import tempfile
from collections import Counter
from enum import Enum
from pathlib import Path

from case import Case, Score
from judge import answers_agree, enough_agree, meets_target, scores_enough
from sides import Failure


class Outcome(Enum):
    MET = "met"
    MISSED = "missed"
    FAILED = "failed"
    SKIPPED = "skipped"


def all_cases() -> list[Case | Score]:
    families = sorted(Path(__file__).parent.glob("cases_*.py"))
    return [case for family in families for case in importlib.import_module(family.stem).CASES]


def run_case(case: Case | Score, data: Path, turns: int, folder: Path) -> Outcome:
    print(case.name, flush=True)
    try:
        case.input.write(data, folder)
    except FileNotFoundError as error:
        print(f"    skipped: there is no {error.filename}; name its folder with DATA=")
        return Outcome.SKIPPED
    try:
        if isinstance(case, Score):
            return Outcome.MET if scores_enough(case, folder) else Outcome.FAILED
        agree = answers_agree if case.share == 1 else enough_agree
        if case.tolerance is not None and not agree(case, case.tolerance, folder):
            return Outcome.FAILED
        if case.target and not meets_target(case, case.target, turns, folder):
            return Outcome.MISSED
    except (Failure, OSError, ValueError) as error:
        print(f"    FAILED: {error}")
        return Outcome.FAILED
    return Outcome.MET


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help="the folder of the tools")
    parser.add_argument("--data", type=Path, required=True, help="the folder of the data sets")
    parser.add_argument("--turns", type=int, default=3, help="a time is the best of so many")
    parser.add_argument("words", nargs="*", help="run the cases whose names hold all of these")
    options = parser.parse_args()
    os.environ["PATH"] = f"{options.bin.resolve()}{os.pathsep}{os.environ['PATH']}"

    cases = [case for case in all_cases() if all(word in case.name for word in options.words)]
    if not cases:
        parser.error(f"no case has {' and '.join(options.words)} in its name")
    outcomes: Counter[Outcome] = Counter()
    for case in cases:
        with tempfile.TemporaryDirectory(prefix="mercer-bench-") as folder:
            outcomes[run_case(case, options.data, options.turns, Path(folder))] += 1
    print(", ".join(f"{outcomes[outcome]} {outcome.value}" for outcome in Outcome))
    return 1 if outcomes[Outcome.FAILED] else 0


if __name__ == "__main__":
    sys.exit(main())
