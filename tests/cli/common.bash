# Loaded by every test file. A test runs in an empty folder, with the built tools first on PATH.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
export DATA=$ROOT/data
export PATH=${MERCER_BIN:-$ROOT/build/bin}:$PATH

setup() {
    begin_test
}

begin_test() {
    set -o pipefail
    [[ $(declare -f "$BATS_TEST_NAME") =~ -j\ ?[0-9$]|THREADS ]] || share_a_core
    cd "$BATS_TEST_TMPDIR" || return
}

# Keeps the test on the core where it is, with two threads. On small inputs, to wake a thread on
# another core costs more than its work. A test that sets a number of threads keeps all the cores.
share_a_core() {
    local stat
    read -ra stat </proc/self/stat
    taskset -pc "${stat[38]}" $$ >/dev/null
    export OMP_NUM_THREADS=2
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
    local wanted=$1 text=$2 status=0 said line errors=0
    shift 2
    "$@" >.stdout 2>.stderr || status=$?
    mapfile -t said <.stderr
    for line in "${said[@]}"; do
        printf '%s\n' "$line"
        [[ $line == *': note: '* ]] || errors=$((errors + 1))
    done
    [[ $status -eq $wanted && $errors -eq 1 && ${said[-1]} == *"$text"* ]] &&
        { [[ $status -eq 2 ]] || advice_fits <.stderr; }
}

# noted PATTERN COMMAND... expects success and a note that matches, and passes the output on.
noted() {
    local pattern=$1 notes
    shift
    notes=$(mktemp -p .)
    "$@" 2>"$notes" || { cat "$notes" >&2 && return 1; }
    cat "$notes" >&2
    has ": note: .*$pattern" <"$notes" && advice_fits <"$notes"
}

# silent COMMAND... expects success and nothing on standard error, and passes the output on.
silent() {
    local notes
    notes=$(mktemp -p .)
    "$@" 2>"$notes" || echo failed >>"$notes"
    cat "$notes" >&2
    [[ ! -s $notes ]]
}

# advice_fits fails if a message on standard input names an option that its tool lacks. After the name
# of another tool, up to the next semicolon, an option may be that tool's. Quotations do not count.
advice_fits() {
    LC_ALL=C awk '
        function has(tool, option,   line, command) {
            if (!(tool in asked)) {
                asked[tool]
                command = tool " --options"
                while ((command | getline line) > 0) known[tool, substr(line, 1, index(line, "\t") - 1)]
                close(command)
            }
            return (tool, option) in known
        }
        BEGIN { tools = "^k(causal|cca|center|check|cluster|compose|fda|gram|graph|indep|info|matrix|near|pca|plot|predict|ridge|string|svm|tree|tune)$" }
        {
            own = other = substr($1, 1, length($1) - 1)
            if (own !~ tools) next
            text = $0
            gsub(/ \047[^\047]*\047/, "", text)
            gsub(/;/, " ; ", text)
            count = split(text, words, /[ ,:()]+/)
            for (i = 2; i <= count; i++) {
                word = words[i]
                if (word == ";") other = own
                else if (word ~ tools || word == "iconv" || word == "ulimit") other = word
                else if (word ~ /^(-[a-zA-Z]|--[a-z][-a-z]*)$/ && other ~ tools && !has(own, word) && !has(other, word)) {
                    print own " lacks " word ": " $0 >"/dev/stderr"
                    failed = 1
                }
            }
        }
        END { exit failed }'
}

# has PATTERN fails unless a line of standard input matches. Unlike grep -q it reads to the end, so
# the writer never meets a closed pipe.
has() {
    grep -e "$1" >/dev/null
}
