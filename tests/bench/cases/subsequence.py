"""The gapped subsequence kernel on proteins."""

from case import Case, Target
from inputs import Proteins
from sides import Pipeline, R

OURS = Pipeline("kstring -k gapped -p 4 -l 0.5 -b < x.txt")
KERNLAB = "kernelMatrix(stringdot('sequence', length=4, lambda=0.5, normalized=FALSE), as.list(x))"
# Its time is proportional to the product of two lengths, so a few strings tell the time of all.
SUBSET = (
    "every <- readLines('x.txt'); x <- every[order(nchar(every))[c(100, 200, 300, 400)]]; "
    "cells <- function(s) sum(nchar(s))^2 + sum(nchar(s)^2)"
)

CASES = [
    Case(
        "speed: gapped, 500 proteins, against a plain recurrence",
        Proteins(500),
        OURS,
        Pipeline("plain_gapped 4 0.5 < x.txt", "plain C"),
        tolerance=1e-12,
        target=Target(speed=8),
    ),
    Case(
        "speed: gapped, 500 proteins, against kernlab scaled up from 4",
        Proteins(500),
        OURS,
        R(SUBSET, KERNLAB, scale="cells(every) / cells(x)"),
        tolerance=None,
        target=Target(speed=500),
    ),
    Case(
        "agreement: gapped, 4 proteins",
        Proteins(4),
        OURS,
        R("x <- readLines('x.txt')", KERNLAB),
        tolerance=1e-10,
    ),
]
