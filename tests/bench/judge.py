"""Runs a case: compares the answers, then time and memory. Each step prints its lines."""

from pathlib import Path

import numpy as np

from case import Case, Score, Target
from meter import Cost, Matrix, Meter
from report import Outcome, Race, Result, ratio
from sides import Failure

BAND_ROWS = 500
# A peer that takes longer than this has only one turn.
LONG_SECONDS = 60


def check(topic: str, text: str, met: bool) -> bool:
    print(f"    {topic:<13} {text}: {'met' if met else 'MISSED'}")
    return met


def difference(actual: Matrix, expected: Matrix, up_to_sign: bool) -> float:
    """The largest difference, relative to the largest entry expected. NaN if either holds one."""
    if up_to_sign:
        actual = actual * np.copysign(1, (actual * expected).sum(axis=0))
    bands = [slice(row, row + BAND_ROWS) for row in range(0, len(expected), BAND_ROWS)]
    worst = np.max([np.abs(actual[band] - expected[band]).max() for band in bands])
    return float(worst / np.max([np.abs(expected[band]).max() for band in bands]))


def all_agree(case: Case, tolerance: float, ours: Matrix, theirs: Matrix, folder: Path) -> bool:
    error = difference(ours, theirs, case.up_to_sign)
    text = f"{error:.1e} from {case.peer.name}"
    if error > tolerance and case.referee:
        direct = Meter(case.referee, folder).answer()
        error = difference(ours, direct, case.up_to_sign)
        peer_error = difference(theirs, direct, case.up_to_sign)
        text += f", which is {peer_error:.1e} from {case.referee.name}"
        text += f"; ours is {error:.1e} from {case.referee.name}"
    return check("answer", f"{text}; target {tolerance:g}", error <= tolerance)


def answers_agree(case: Case, tolerance: float, ours: Matrix, theirs: Matrix, folder: Path) -> bool:
    if ours.shape != theirs.shape:
        raise Failure(f"the answers have shapes {ours.shape} and {theirs.shape}")
    if case.share == 1:
        return all_agree(case, tolerance, ours, theirs, folder)
    share = float(np.mean(np.abs(ours - theirs) <= tolerance * np.abs(theirs).max()))
    text = f"{share:.2%} within {tolerance:g} of {case.peer.name}; target {case.share:.1%}"
    return check("answer", text, share >= case.share)


def bars(target: Target, ours: Cost, peer: Cost) -> dict[str, bool]:
    """Each part of the target in words, and whether it is met."""
    met: dict[str, bool] = {}
    if target.speed:
        met[f"{target.speed:.3g} times its work"] = peer.work >= target.speed * ours.process
    if target.process_speed:
        met[f"{target.process_speed:.3g} times its whole process"] = (
            peer.process >= target.process_speed * ours.process
        )
    if target.within:
        met[f"within {target.within:g} times its time"] = ours.process <= target.within * peer.work
    if target.seconds:
        met[f"under {target.seconds:g} s"] = ours.process < target.seconds
    if target.megabytes:
        met[f"under {target.megabytes:g} MB"] = ours.megabytes < target.megabytes
    if target.memory_share:
        met[f"under {target.memory_share:.0%} of its memory"] = (
            ours.megabytes < target.memory_share * peer.megabytes
        )
    return met


def race(ours: Meter, peer: Meter, turns: int) -> Race:
    """The sides take turns, so that a busy moment hits them alike."""
    own, other = ours.best_of(1), peer.best_of(1)
    for turn in range(2, turns + 1):
        own = ours.best_of(turn)
        other = other if other.process > LONG_SECONDS else peer.best_of(turn)
    print(f"    {ours.side.name:<13} {own.process:.4f} s, {own.megabytes:.0f} MB")
    print(
        f"    {peer.side.name:<13} {other.work:.4f} s of work, {other.process:.4f} s in all, "
        f"{other.megabytes:.0f} MB"
    )
    print(
        f"    ratio         {ratio(other.work, own.process)} against its work, "
        f"{ratio(other.process, own.process)} against its whole process"
    )
    return Race(own, other, peer.side.name)


def judge_case(case: Case, turns: int, folder: Path) -> Result:
    ours, peer = Meter(case.ours, folder), Meter(case.peer, folder)
    if case.tolerance is not None:
        if not answers_agree(case, case.tolerance, ours.answer(), peer.answer(), folder):
            return Result(Outcome.FAILED, remark="the answers differ")
        (folder / "answer").unlink()  # Or it might be written to disk during the timings.
    if not case.target:
        return Result(Outcome.MET)
    times = race(ours, peer, turns)
    verdicts = bars(case.target, times.ours, times.peer)
    if case.target.models:
        own, other = ((folder / name).stat().st_size for name in case.target.models)
        print(f"    models        {own / 1e6:.2f} MB, and {case.peer.name}'s {other / 1e6:.2f} MB")
        verdicts["a model no larger than its"] = own <= other
    missed = [bar for bar, met in verdicts.items() if not check("target", bar, met)]
    remark = ", ".join(missed) if verdicts else "no bar"
    return Result(Outcome.MISSED if missed else Outcome.MET, times, remark)


def judge_score(case: Score, folder: Path) -> Result:
    score = float(Meter(case.ours, folder).answer()[-1, -1])
    met = score >= case.least and (case.most is None or score <= case.most)
    target = f"{case.least:g}" + ("" if case.most is None else f" to {case.most:g}")
    check("score", f"{score:.4f}; target {target}", met)
    return Result(Outcome.MET if met else Outcome.MISSED if case.is_aim else Outcome.FAILED)
