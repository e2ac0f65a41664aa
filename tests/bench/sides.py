"""The things that a case can run, and how their time, memory and answers are taken."""

import shlex
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float64]


class Failure(Exception):
    """A command failed, or its answer has the wrong shape."""


@dataclass(frozen=True)
class Stage:
    """One process of a pipeline, and the file that it reads in place of the pipe, if any."""

    arguments: list[str]
    stdin: str | None = None


@dataclass(frozen=True)
class Timing:
    process: float
    work: float


class Side(Protocol):
    @property
    def name(self) -> str:
        """What the report calls it."""

    def stages(self, answering: bool) -> list[Stage]:
        """Its processes. When answering, the last writes npy or CSV to standard output.

        A side that times its own work leaves the seconds in the file "seconds".
        """


@dataclass(frozen=True)
class Pipeline:
    """Commands joined by " | ", each perhaps ending in "< FILE". No shell is started."""

    command: str
    name: str = "mercer"

    def stages(self, answering: bool) -> list[Stage]:
        parts = [part.partition(" < ") for part in self.command.split(" | ")]
        return [Stage(shlex.split(words), stdin or None) for words, _, stdin in parts]


@dataclass(frozen=True)
class Script:
    """Lines of bash, which stop at the first failure. Its memory is that of its largest process."""

    lines: str
    name: str = "mercer"

    def stages(self, answering: bool) -> list[Stage]:
        return [Stage(["bash", "-e", "-o", "pipefail", "-c", self.lines])]


@dataclass(frozen=True)
class Python:
    """Statements that prepare, then an expression: the work that is timed, and the answer."""

    setup: str
    work: str
    name: str = "scikit-learn"

    def stages(self, answering: bool) -> list[Stage]:
        lines = [
            "import sys, time, numpy as np",
            self.setup,
            "start = time.perf_counter()",
            f"answer = {self.work}",
            "seconds = time.perf_counter() - start",
            "with open('seconds', 'w') as file: print(seconds, file=file)",
            "np.save(sys.stdout.buffer, answer)" if answering else "",
        ]
        return [Stage([sys.executable, "-c", "\n".join(lines)])]


@dataclass(frozen=True)
class R:
    """The same as Python, in R with kernlab loaded."""

    setup: str
    work: str
    name: str = "kernlab"
    scale: str = "1"  # An expression: how many times larger the real job is than the work.

    def stages(self, answering: bool) -> list[Stage]:
        lines = [
            "suppressMessages(library(kernlab))",
            self.setup,
            "start <- Sys.time()",
            f"answer <- {self.work}",
            f"cat(difftime(Sys.time(), start, units='secs') * {self.scale}, file='seconds')",
        ]
        if answering:
            lines.append("text <- matrix(sprintf('%.17g', answer), NROW(answer))")
            lines.append("writeLines(apply(text, 1, paste, collapse=','))")
        return [Stage(["Rscript", "-e", "; ".join(lines)])]


def run(stages: list[Stage], folder: Path, output: Path = Path("/dev/null")) -> float:
    """Runs a pipeline in the folder, and gives the seconds that it took."""
    with ExitStack() as files:
        errors = files.enter_context(open(folder / "errors", "wb"))
        sink = files.enter_context(open(output, "wb"))
        processes: list[subprocess.Popen[bytes]] = []
        pipe: IO[bytes] | None = None
        start = time.perf_counter()
        for stage in stages:
            source = open(folder / stage.stdin, "rb") if stage.stdin else pipe
            process = subprocess.Popen(
                stage.arguments,
                cwd=folder,
                stdin=source or subprocess.DEVNULL,
                stdout=sink if stage is stages[-1] else subprocess.PIPE,
                stderr=errors,
            )
            processes.append(files.enter_context(process))
            if source:
                source.close()
            pipe = process.stdout
        statuses = [process.wait() for process in processes]
        seconds = time.perf_counter() - start
    if any(statuses):
        raise Failure(f"status {statuses}: {(folder / 'errors').read_text().strip()}")
    return seconds


def time_stages(stages: list[Stage], folder: Path) -> Timing:
    """Output goes to /dev/null. A side that does not time its own work is all work."""
    own_timing = folder / "seconds"
    own_timing.unlink(missing_ok=True)
    seconds = run(stages, folder)
    return Timing(seconds, float(own_timing.read_text()) if own_timing.exists() else seconds)


def time_once(side: Side, folder: Path) -> Timing:
    return time_stages(side.stages(answering=False), folder)


def weigh(side: Side, folder: Path) -> tuple[Timing, float]:
    """One run's timing, and the sum of the peaks of its processes in megabytes.

    A child's ru_maxrss starts from the size of its parent, so the small GNU time starts each one.
    """
    stages = [
        Stage(["/usr/bin/time", "-f", "%M", "-o", f"peak{i}", *stage.arguments], stage.stdin)
        for i, stage in enumerate(side.stages(answering=False))
    ]
    timing = time_stages(stages, folder)
    peaks = [int((folder / f"peak{i}").read_text()) for i in range(len(stages))]
    return timing, sum(peaks) * 1024 / 1e6


def answer(side: Side, folder: Path) -> Matrix:
    """An npy answer is mapped and not read, since it may be very large."""
    path = folder / "answer"
    path.unlink(missing_ok=True)  # An earlier answer lives on in its mapping.
    run(side.stages(answering=True), folder, path)
    with open(path, "rb") as file:
        is_npy = file.read(6) == b"\x93NUMPY"
    values: Matrix = (
        np.load(path, mmap_mode="r") if is_npy else np.loadtxt(path, delimiter=",", ndmin=2)
    )
    return values.reshape(len(values), -1)
