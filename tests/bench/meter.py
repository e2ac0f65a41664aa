"""Takes the answer, the time and the memory of one side of a case."""

import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sides import NOWHERE, Side, Stage, run

Matrix: TypeAlias = NDArray[np.float64]

# A quick side runs many times in its turn, until it has used these seconds.
TURN_SECONDS = 0.2
# Being weighed, or writing a small answer, adds nothing that shows to a run as slow as this.
SLOW_SECONDS = 2
SMALL_BYTES = 5e6


@dataclass(frozen=True)
class Timing:
    process: float
    work: float


@dataclass(frozen=True)
class Cost(Timing):
    megabytes: float


def time_stages(stages: list[Stage], folder: Path, output: Path = NOWHERE) -> Timing:
    """A side that does not time its own work is all work."""
    own_timing = folder / "seconds"
    own_timing.unlink(missing_ok=True)
    seconds = run(stages, folder, output)
    if not own_timing.exists():
        return Timing(seconds, seconds)
    work, *process = map(float, own_timing.read_text().split())
    # Work that was scaled up from a sample is more than the process took.
    return Timing(process[0] if process else max(seconds, work), work)


def weigh(stages: list[Stage], folder: Path, output: Path = NOWHERE) -> Cost:
    """The megabytes are the sum of the peaks of the processes.

    A child's ru_maxrss starts from the size of its parent, so the small GNU time starts each one.
    """
    weighed = [
        replace(stage, arguments=["/usr/bin/time", "-f", "%M", "-o", f"peak{i}", *stage.arguments])
        for i, stage in enumerate(stages)
    ]
    timing = time_stages(weighed, folder, output)
    peaks = [int((folder / f"peak{i}").read_text()) for i in range(len(stages))]
    return Cost(timing.process, timing.work, sum(peaks) * 1024 / 1e6)


def load(path: Path) -> Matrix:
    """An npy answer is mapped and not read, since it may be very large."""
    with open(path, "rb") as file:
        is_npy = file.read(6) == b"\x93NUMPY"
    values: Matrix = (
        np.load(path, mmap_mode="r") if is_npy else np.loadtxt(path, delimiter=",", ndmin=2)
    )
    return values.reshape(len(values), -1)


@dataclass
class Meter:
    """The runs of one side. A slow run is not repeated just to learn something else from it."""

    side: Side
    folder: Path
    weighed: Cost | None = None
    turns: list[list[Timing]] = field(default_factory=list)

    def answer(self) -> Matrix:
        path = self.folder / "answer"
        path.unlink(missing_ok=True)  # An earlier answer lives on in its mapping.
        stages = self.side.stages(answering=True)
        cost = weigh(stages, self.folder, path)
        same_job = len(stages) == len(self.side.stages(answering=False))
        if same_job and cost.process > SLOW_SECONDS and path.stat().st_size < SMALL_BYTES:
            self.weighed = cost
        return load(path)

    def best_of(self, turns: int) -> Cost:
        """Takes as many of the turns as are still to take."""
        stages = self.side.stages(answering=False)
        self.weighed = self.weighed or weigh(stages, self.folder)
        if not self.turns and self.weighed.process > SLOW_SECONDS:
            self.turns.append([self.weighed])
        while len(self.turns) < turns:
            end = time.perf_counter() + TURN_SECONDS
            self.turns.append([time_stages(stages, self.folder)])
            while time.perf_counter() < end:
                self.turns[-1].append(time_stages(stages, self.folder))
        timings = [timing for turn in self.turns for timing in turn]
        return Cost(
            min(timing.process for timing in timings),
            min(timing.work for timing in timings),
            self.weighed.megabytes,
        )
