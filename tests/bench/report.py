"""What came of each case, and the table that ends a run."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum

from meter import Cost

HEADINGS = ("case", "seconds", "MB", "peer", "vs work", "vs process", "target")
NUMBER_COLUMNS = (1, 2, 4, 5)
LONGEST_SHOWN = 5


class Outcome(Enum):
    MET = "met"
    MISSED = "MISSED"
    FAILED = "FAILED"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Race:
    ours: Cost
    peer: Cost
    peer_name: str


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    race: Race | None = None
    remark: str = ""  # The bars that were missed, or the file that is absent.


def ratio(theirs: float, ours: float) -> str:
    """How many times as fast we are: 1/4.00 is four times as slow."""
    return f"{theirs / ours:.2f}" if theirs >= ours else f"1/{ours / theirs:.2f}"


def row(name: str, result: Result) -> tuple[str, ...]:
    verdict = result.outcome.value + (f" ({result.remark})" if result.remark else "")
    if not result.race:
        return (name, "", "", "", "", "", verdict)
    ours, peer = result.race.ours, result.race.peer
    return (
        name,
        f"{ours.process:.4f}",
        f"{ours.megabytes:.0f}",
        result.race.peer_name,
        ratio(peer.work, ours.process),
        ratio(peer.process, ours.process),
        verdict,
    )


def print_table(rows: list[tuple[str, ...]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    for cells in rows:
        padded = (
            cell.rjust(width) if i in NUMBER_COLUMNS else cell.ljust(width)
            for i, (cell, width) in enumerate(zip(cells, widths))
        )
        print("  ".join(padded).rstrip())


def print_summary(results: dict[str, Result], seconds: dict[str, float]) -> None:
    """The table has the cases that were timed, and any other that failed."""
    print(f"\nThe run took {sum(seconds.values()):.0f} s. The longest cases:")
    for name in sorted(seconds, key=lambda name: -seconds[name])[:LONGEST_SHOWN]:
        print(f"{seconds[name]:6.0f} s  {name}")
    absent = Counter(r.remark for r in results.values() if r.outcome is Outcome.SKIPPED)
    if absent:
        print("\nCases skipped for want of a file, whose folder DATA= can name:")
        for file, count in sorted(absent.items()):
            print(f"{count:6}  {file}")
    rows = [row(name, r) for name, r in results.items() if r.race or r.outcome is Outcome.FAILED]
    print()
    if rows:
        print_table([HEADINGS, *rows])
    outcomes = Counter(result.outcome for result in results.values())
    print(", ".join(f"{outcomes[outcome]} {outcome.value.lower()}" for outcome in Outcome))
