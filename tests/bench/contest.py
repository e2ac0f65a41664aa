"""Runs a contest: each side learns from the first rows of each table, and is scored on the rest."""

import math
import statistics
from dataclasses import dataclass
from pathlib import Path

from case import Contest
from inputs import SPLIT, Prepared, Table
from judge import check
from meter import load, time_stages
from report import Outcome, Result
from sides import Side


@dataclass(frozen=True)
class Entry:
    error: float
    seconds: float


def enter(side: Side, folder: Path) -> Entry:
    timing = time_stages(side.stages(answering=True), folder, folder / "answer")
    entry = Entry(float(load(folder / "answer")[-1, -1]), timing.work)
    (folder / "answer").unlink()
    return entry


def judge_contest(case: Contest, data: Path, folder: Path) -> Result:
    sides = [case.ours, *case.peers]
    print(f"    {'':<20}" + "".join(f"{side.name:>20}" for side in sides) + "   ratio")
    rows: list[list[Entry]] = []
    for path in sorted((data / case.folder).glob("*.csv")):
        Prepared(Table(f"{case.folder}/{path.name}"), SPLIT).write(data, folder)
        rows.append([enter(side, folder) for side in sides])
        cells = "".join(f"{entry.error:11.4g} {entry.seconds:6.1f} s" for entry in rows[-1])
        ratio = rows[-1][0].error / rows[-1][1].error if rows[-1][1].error > 0 else math.nan
        print(f"    {path.stem:<20}{cells}{ratio:8.3f}", flush=True)
    met: dict[str, bool] = {}
    for index, peer in enumerate(case.peers, start=1):
        # A side with no error gives no ratio that could be averaged.
        scored = [row for row in rows if row[0].error > 0 and row[index].error > 0]
        ratios = [row[0].error / row[index].error for row in scored]
        mean, median = statistics.geometric_mean(ratios), statistics.median(ratios)
        # A tie is no win, though the two sides round the same share differently.
        wins = sum(row[0].error < (1 - 1e-9) * row[index].error for row in rows)
        time = sum(row[0].seconds for row in rows) / sum(row[index].seconds for row in rows)
        print(
            f"    against {peer.name}: geometric mean {mean:.3f}, median {median:.3f}, "
            f"lower on {wins} of {len(rows)}, in {time:.2f} of its time"
        )
        met = met or {
            f"a geometric mean of {case.mean:g}": mean <= case.mean,
            f"a median of {case.median:g}": median <= case.median,
            f"lower on {case.wins:.0%}": wins >= case.wins * len(rows),
            "no more time": time <= 1,
        }
    missed = [bar for bar, is_met in met.items() if not check("target", bar, is_met)]
    return Result(Outcome.MISSED if missed else Outcome.MET, remark=", ".join(missed))
