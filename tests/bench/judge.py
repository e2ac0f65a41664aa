"""Runs a case: compares the answers, then time and memory. Each step prints its lines."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from case import Case, Score, Target
from sides import Failure, Matrix, Side, Timing, answer, time_once, weigh

BAND_ROWS = 500
# A quick side runs many times in its turn, until it has used these seconds.
TURN_SECONDS = 0.2
SLOW_SECONDS = 3


@dataclass(frozen=True)
class Cost:
    process: float
    work: float
    megabytes: float


def difference(actual: Matrix, expected: Matrix, up_to_sign: bool) -> float:
    """The largest difference, relative to the largest entry expected. NaN if either holds one."""
    if actual.shape != expected.shape:
        raise Failure(f"the answers have shapes {actual.shape} and {expected.shape}")
    if up_to_sign:
        actual = actual * np.copysign(1, (actual * expected).sum(axis=0))
    bands = [slice(row, row + BAND_ROWS) for row in range(0, len(expected), BAND_ROWS)]
    worst = np.max([np.abs(actual[band] - expected[band]).max() for band in bands])
    return float(worst / np.max([np.abs(expected[band]).max() for band in bands]))


def answers_agree(case: Case, tolerance: float, folder: Path) -> bool:
    ours, theirs = answer(case.ours, folder), answer(case.peer, folder)
    error = difference(ours, theirs, case.up_to_sign)
    text = f"{error:.1e} from {case.peer.name}"
    if error > tolerance and case.referee:
        direct = answer(case.referee, folder)
        error = difference(ours, direct, case.up_to_sign)
        peer_error = difference(theirs, direct, case.up_to_sign)
        text += f", which is {peer_error:.1e} from {case.referee.name}"
        text += f"; ours is {error:.1e} from {case.referee.name}"
    agree = error <= tolerance
    print(f"    answer        {text}; target {tolerance:g}: {'met' if agree else 'MISSED'}")
    return agree


def enough_agree(case: Case, tolerance: float, folder: Path) -> bool:
    ours, theirs = answer(case.ours, folder), answer(case.peer, folder)
    if ours.shape != theirs.shape:
        raise Failure(f"the answers have shapes {ours.shape} and {theirs.shape}")
    share = float(np.mean(np.abs(ours - theirs) <= tolerance * np.abs(theirs).max()))
    agree = share >= case.share
    print(
        f"    answer        {share:.2%} within {tolerance:g} of {case.peer.name}; "
        f"target {case.share:.1%}: {'met' if agree else 'MISSED'}"
    )
    return agree


def scores_enough(case: Score, folder: Path) -> bool:
    score = float(answer(case.ours, folder)[-1, -1])
    met = score >= case.least and (case.most is None or score <= case.most)
    target = f"{case.least:g}" + ("" if case.most is None else f" to {case.most:g}")
    print(f"    score         {score:.4f}; target {target}: {'met' if met else 'MISSED'}")
    return met


def take_turn(side: Side, folder: Path) -> list[Timing]:
    timings = [time_once(side, folder)]
    while sum(timing.process for timing in timings) < TURN_SECONDS:
        timings.append(time_once(side, folder))
    return timings


def measure(sides: list[Side], turns: int, folder: Path) -> list[Cost]:
    """The best times of each side. They take turns, so that a busy moment hits them alike."""
    weighed = [weigh(side, folder) for side in sides]
    # Weighing costs a slow side nothing that shows, so there it counts as the first turn.
    timings = [[timing] if timing.process > SLOW_SECONDS else [] for timing, _ in weighed]
    for turn in range(turns):
        for side, own in zip(sides, timings):
            if turn > 0 or not own:
                own += take_turn(side, folder)
    return [
        Cost(min(t.process for t in own), min(t.work for t in own), megabytes)
        for own, (_, megabytes) in zip(timings, weighed)
    ]


def bars(target: Target, ours: Cost, peer: Cost) -> dict[str, bool]:
    """Each part of the target in words, and whether it is met."""
    met: dict[str, bool] = {}
    if target.speed:
        met[f"{target.speed:.3g} times its work"] = peer.work >= target.speed * ours.process
    if target.process_speed:
        met[f"{target.process_speed:.3g} times its whole process"] = (
            peer.process >= target.process_speed * ours.process
        )
    if target.megabytes:
        met[f"under {target.megabytes:g} MB"] = ours.megabytes < target.megabytes
    if target.memory_share:
        met[f"under {target.memory_share:.0%} of its memory"] = (
            ours.megabytes < target.memory_share * peer.megabytes
        )
    return met


def meets_target(case: Case, target: Target, turns: int, folder: Path) -> bool:
    ours, peer = measure([case.ours, case.peer], turns, folder)
    print(f"    {case.ours.name:<13} {ours.process:.4f} s, {ours.megabytes:.0f} MB")
    print(
        f"    {case.peer.name:<13} {peer.work:.4f} s of work, {peer.process:.4f} s in all, "
        f"{peer.megabytes:.0f} MB"
    )
    print(
        f"    ratio         {peer.work / ours.process:.2f} against its work, "
        f"{peer.process / ours.process:.2f} against its whole process"
    )
    results = bars(target, ours, peer)
    for bar, met in results.items():
        print(f"    target        {bar}: {'met' if met else 'MISSED'}")
    return all(results.values())
