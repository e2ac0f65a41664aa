# Loaded by every test file. A test runs in an empty folder, with the built tools first on PATH.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
export DATA=$ROOT/data
export PATH=${MERCER_BIN:-$ROOT/build/bin}:$PATH

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
}

# rows '1,2;3,4' prints the rows on a line each.
rows() {
    printf '%s\n' "$1" | tr ';' '\n'
}

# is '1,2;3,4' fails unless standard input is exactly those rows.
is() {
    diff <(rows "$1") -
}

# near FILE [TOLERANCE] fails unless the CSV on standard input has the shape of the file, and each
# number is within the tolerance (1e-12) of its own there, relative to it above 1.
near() {
    awk -F, -v file="$1" -v tolerance="${2:-1e-12}" '
        function abs(x) { return x < 0 ? -x : x }
        function differ(why) { print "line " NR ": " why; failed = 1; exit 1 }
        {
            if ((getline line < file) <= 0) differ("one too many")
            if (split(line, want, ",") != NF) differ(NF " fields")
            for (i = 1; i <= NF; i++)
                if ($i !~ /^-?[0-9.]/ ||
                    abs($i - want[i]) > tolerance * (abs(want[i]) > 1 ? abs(want[i]) : 1))
                    differ($i " is not " want[i])
        }
        END { if (!failed && (NR == 0 || (getline line < file) > 0)) differ("too few lines") }'
}

# about '1,2;3,4' [TOLERANCE] is near, against those rows.
about() {
    near <(rows "$1") "${2:-}"
}

# fails STATUS TEXT COMMAND... expects that status, and an error that holds the text as the last
# line on standard error. Only notes may come before it.
fails() {
    local wanted=$1 text=$2 status=0
    shift 2
    "$@" >.stdout 2>.stderr || status=$?
    cat .stderr
    [[ $status -eq $wanted && $(grep -cv ': note: ' .stderr) -eq 1 && $(tail -n 1 .stderr) == *"$text"* ]]
}

# has PATTERN fails unless a line of standard input matches. Unlike grep -q it reads to the end, so
# the writer never meets a closed pipe.
has() {
    grep -e "$1" >/dev/null
}
