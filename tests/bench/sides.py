"""The things that a case can run, and how their processes are started."""

import os
import shlex
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Protocol

NOWHERE = Path("/dev/null")
# The Python from conda-forge, with CatBoost, oneDAL, pandas and a recent NumPy and scikit-learn.
CONDA_PYTHON = os.environ.get("CONDA_PYTHON", sys.executable)


class Failure(Exception):
    """A command failed, or its answer has the wrong shape."""


@dataclass(frozen=True)
class Stage:
    """One process of a pipeline, and the file that it reads in place of the pipe, if any."""

    arguments: list[str]
    stdin: str | None = None


class Side(Protocol):
    @property
    def name(self) -> str:
        """What the report calls it."""

    def stages(self, answering: bool) -> list[Stage]:
        """Its processes. When answering, the last writes npy or CSV to standard output.

        A side that times its own work leaves the seconds in the file "seconds". A second
        number there stands for the time of its whole process.
        """


@dataclass(frozen=True)
class Pipeline:
    """Commands joined by " | ", each perhaps ending in "< FILE". No shell is started."""

    command: str
    name: str = "mercer"
    digest: str | None = None  # More commands, which shrink an output too large to keep.

    def stages(self, answering: bool) -> list[Stage]:
        command = f"{self.command} | {self.digest}" if answering and self.digest else self.command
        parts = [part.partition(" < ") for part in command.split(" | ")]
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
    """Statements that prepare, then an expression: the work that is timed, and the answer.

    Work that writes its own answer to standard output has the value None.
    """

    setup: str
    work: str
    name: str = "scikit-learn"
    finish: str = "answer"  # An expression, not timed, that turns its answer into ours.
    interpreter: str = sys.executable
    scale: float = 1  # How many times larger the real job is than the work.

    def stages(self, answering: bool) -> list[Stage]:
        lines = [
            "import sys, time, numpy as np",
            self.setup,
            "start = time.perf_counter()",
            f"answer = {self.work}",
            f"seconds = {self.scale} * (time.perf_counter() - start)",
            "with open('seconds', 'w') as file: print(seconds, file=file)",
        ]
        if answering:
            lines.append(f"if answer is not None: np.save(sys.stdout.buffer, {self.finish})")
        return [Stage([self.interpreter, "-c", "\n".join(lines)])]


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


def run(stages: list[Stage], folder: Path, output: Path = NOWHERE) -> float:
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
