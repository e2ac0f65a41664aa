"""Runs Mercer beside its peers: "make bench [DATA=folder] [CASES=words] [TURNS=n]".

The status is 1 if an answer is wrong or a command fails. A missed speed or memory target is only
reported, since it depends on the machine.
"""

import argparse
import importlib
import os
import pkgutil
import sys
import tempfile
import time
from pathlib import Path

import cases
from case import Case, Contest, Score
from contest import judge_contest
from judge import judge_case, judge_score
from report import Outcome, Result, print_summary
from sides import Failure, Python


def is_timed(case: Case | Contest | Score) -> bool:
    return isinstance(case, Contest) or (isinstance(case, Case) and case.target is not None)


def all_cases() -> list[Case | Contest | Score]:
    """The timed ones come last, since only they need an idle machine."""
    names = sorted(module.name for module in pkgutil.iter_modules(cases.__path__))
    found = [case for name in names for case in importlib.import_module(f"cases.{name}").CASES]
    return sorted(found, key=is_timed)


def require_peers(case: Case | Contest | Score) -> None:
    """Raises FileNotFoundError if a peer's Python is absent."""
    if not isinstance(case, Score):
        for peer in case.peers if isinstance(case, Contest) else [case.peer]:
            if isinstance(peer, Python):
                Path(peer.interpreter).stat()


def run_case(case: Case | Contest | Score, data: Path, turns: int, folder: Path) -> Result:
    try:
        require_peers(case)
        if isinstance(case, Contest):
            (data / case.folder).stat()
        else:
            case.input.write(data, folder)
    except FileNotFoundError as error:
        print(f"    skipped: there is no {error.filename}")
        return Result(Outcome.SKIPPED, remark=str(error.filename))
    if isinstance(case, Contest):
        return judge_contest(case, data, folder)
    return judge_score(case, folder) if isinstance(case, Score) else judge_case(case, turns, folder)


def try_case(case: Case | Contest | Score, data: Path, turns: int) -> Result:
    print(case.name, flush=True)
    with tempfile.TemporaryDirectory(prefix="mercer-bench-") as folder:
        try:
            return run_case(case, data, turns, Path(folder))
        except (Failure, OSError, ValueError) as error:
            print(f"    FAILED: {error}")
            return Result(Outcome.FAILED)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help="the folder of the tools")
    parser.add_argument("--data", type=Path, required=True, help="the folder of the data sets")
    parser.add_argument("--turns", type=int, default=3, help="a time is the best of so many")
    parser.add_argument("words", nargs="*", help="run the cases whose names hold all of these")
    options = parser.parse_args()
    if options.turns < 1:
        parser.error("--turns must be 1 or more")
    os.environ["PATH"] = f"{options.bin.resolve()}{os.pathsep}{os.environ['PATH']}"

    chosen = [case for case in all_cases() if all(word in case.name for word in options.words)]
    if not chosen:
        parser.error(f"no case has {' and '.join(options.words)} in its name")
    results: dict[str, Result] = {}
    seconds: dict[str, float] = {}
    for case in chosen:
        start = time.perf_counter()
        results[case.name] = try_case(case, options.data, options.turns)
        seconds[case.name] = time.perf_counter() - start
    print_summary(results, seconds)
    return 1 if any(result.outcome is Outcome.FAILED for result in results.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
