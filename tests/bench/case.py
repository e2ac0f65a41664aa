"""What a case is. The cases themselves are in the folder cases."""

from dataclasses import dataclass

from inputs import Input
from sides import Side


@dataclass(frozen=True)
class Target:
    """Each speed is the least ratio of the peer's time to that of our whole pipeline."""

    speed: float | None = None  # against the peer's work alone
    process_speed: float | None = None  # against its whole process
    within: float | None = None  # the most that our time may be, in multiples of its work
    seconds: float | None = None
    megabytes: float | None = None
    memory_share: float | None = None  # of the peer's, which ours must stay under
    # Our model's file and the peer's, which the sides leave behind. Ours may be no larger.
    models: tuple[str, str] | None = None


@dataclass(frozen=True)
class Case:
    name: str
    input: Input
    ours: Side
    peer: Side
    # The largest difference allowed, relative to the largest entry; None if the jobs differ.
    tolerance: float | None
    # Whether each column of the answer may have either sign.
    up_to_sign: bool = False
    # A direct computation, which decides when the answers differ: peers lose digits too.
    referee: Side | None = None
    # Only a case with a target is timed. Target() sets no bar.
    target: Target | None = None
    # The least share of the answers, such as classes, that must be within the tolerance.
    share: float = 1


@dataclass(frozen=True)
class Score:
    """A task without a peer, whose answer is one number, such as an accuracy."""

    name: str
    input: Input
    ours: Side
    least: float
    most: float | None = None
    # A target that is known to be out of reach: to miss it is reported, but is no failure.
    is_aim: bool = False


@dataclass(frozen=True)
class Contest:
    """Every table of a folder, split into train.csv and test.csv. A side's answer is its error."""

    name: str
    folder: str
    ours: Side
    peers: tuple[Side, ...]
    # Bars against the first peer: the most for the geometric mean and the median of our errors
    # over its own, and the least share of tables on which ours is lower.
    mean: float
    median: float
    wins: float
