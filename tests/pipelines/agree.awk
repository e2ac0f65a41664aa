# awk -v rows=N -v tolerance=T -f agree.awk EXPECTED ACTUAL
#
# Fails unless the first N lines of two CSV files have the same words, and numbers that differ by at
# most T times the largest one expected. Too few lines, or nothing but zeros, prove nothing and fail.

function abs(x) { return x < 0 ? -x : x }

function fail(why) {
    print FILENAME ": " why
    failed = 1
    exit 1
}

BEGIN { FS = ","; NUMBER = "^-?[0-9]" }

FNR > rows { next }

FILENAME == ARGV[1] {
    expected[FNR] = $0
    for (i = 1; i <= NF; i++) {
        size = $i ~ NUMBER ? abs($i + 0) : 1
        largest = size > largest ? size : largest
    }
    next
}

{
    if (split(expected[++compared], wanted) != NF)
        fail("line " FNR " is " $0 ", not " expected[FNR])
    for (i = 1; i <= NF; i++)
        if ($i != wanted[i] &&
            ($i !~ NUMBER || wanted[i] !~ NUMBER || abs($i - wanted[i]) > tolerance * largest))
            fail("line " FNR ", field " i " is " $i ", not " wanted[i])
}

END {
    if (!failed && (compared < rows || largest == 0))
        fail(compared < rows ? "only " compared + 0 " lines" : "all is 0")
}
