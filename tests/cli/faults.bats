#!/usr/bin/env bats
# Whatever goes wrong around a tool, it fails, and leaves the old files as they were and no new ones.
load common

# A run of each tool: what it takes, its input, and the command, in which @ stands for that input.
# A "method" and a "square" take a square kernel, and a method takes -m too.
table() {
    cat <<'END'
items  rows    kgram -k gaussian @
items  rows    kcausal --dot @
items  words   kstring @
items  trees   ktree @
items  graphs  kgraph @
matrix K.csv   kcompose 2*K @
matrix K.csv   kinfo @
matrix K.csv   kmatrix transpose @
matrix K.csv   knear @
matrix K.csv   kplot -t heatmap @
matrix K.csv   kpredict model @
square K.csv   kcenter @
square K.csv   kcheck @
square K.csv   kindep -y rows @
square K.csv   ktune -y rows @
method K.csv   kcca K.npy @
method K.csv   kcluster -n 2 @
method K.csv   kfda -y rows @
method K.csv   kpca @
method K.csv   kridge -y rows @
method K.csv   ksvm -y rows @
END
}

setup_file() {
    mkdir "$BATS_FILE_TMPDIR/inputs"
    cd "$BATS_FILE_TMPDIR/inputs" || return
    awk 'NR % 10 == 1' "$DATA/iris.csv" >rows
    rows 'banana;bandana' >words
    rows '(S (A x) (B y));(S (A x) (B z))' >trees
    rows '1-2 2-3;1-2' >graphs
    for form in csv npy lazy; do kgram -q -k gaussian -O $form rows >K.$form; done
    kpca -m model K.csv >/dev/null
    mkdir out
    echo old | tee out/result >out/model
}

setup() {
    set -o pipefail
    shopt -s dotglob
    cp -r "$BATS_FILE_TMPDIR"/inputs/* "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR" || return
}

untouched() {
    local files=(out/*)
    [[ ${files[*]} == 'out/model out/result' && $(<out/model) == old && $(<out/result) == old ]]
}

# for_each KINDS CHECK calls the check for each run of those kinds, with $input and $command set,
# and with $outputs aimed at the old files. Under the sanitizers a tool of each kind must do.
for_each() {
    local kind input words command outputs tried=
    while read -r -u 5 kind input words; do
        [[ $kind =~ $1 && (-z ${MERCER_SANITIZED:-} || $kind != "$tried") ]] || continue
        tried=$kind
        read -ra command <<<"$words"
        outputs=(-o out/result)
        [[ $kind != method ]] || outputs+=(-m out/model)
        echo "$2: $words"
        "$2"
        untouched
    done 5< <(table)
    [[ -n $tried ]]
}

# tool OPTION... runs the command on standard input.
tool() {
    "${command[@]/#@/-}" "$@"
}

# capped KILOBYTES COMMAND... limits the files that the command writes, but not its messages. The
# counts of make coverage would be cut short too, so they are set aside.
capped() {
    (ulimit -f "$1" && GCOV_PREFIX=$PWD GCOV_ERROR_FILE=/dev/null "${@:2}") 2>&1 | cat >&2
}

@test "the table has every tool" {
    table | awk '{ print $3 ".c" }' | sort | diff - <(cd "$ROOT/cmd" && printf '%s\n' *.c | sort)
}

full_disk() {
    fails 1 '/dev/full: No space left' tool "${outputs[@]}" -o /dev/full <"$input"
    fails 1 'File too large' capped 0 tool "${outputs[@]}" <"$input"
}

full_disk_for_model() {
    fails 1 '/dev/full: No space left' tool "${outputs[@]}" -m /dev/full <"$input"
}

@test "a full disk" {
    for_each . full_disk
    for_each method full_disk_for_model
    fails 1 'stdout: No space left' bash -c 'kpca -m out/model K.csv >/dev/full'
    fails 1 'File too large' capped 1 kcenter -o out/result K.csv
    untouched
}

@test "a picture is whole or absent" {
    for ending in svg png pdf; do
        fails 1 'File size limit' capped 4 kplot -o out/picture.$ending rows
    done
    ln -s /dev/full full.svg
    fails 1 'No space left' kplot -o full.svg rows
    untouched
}

closed_pipe() {
    local status=0 model=()
    [[ $kind != method ]] || model=(-m saved)
    tool -q "${model[@]}" <"$input" 1>&"$unread" 2>message || status=$?
    [[ $status -eq 141 && ! -s message ]]
    [[ $kind != method ]] || rm saved
}

@test "a closed pipe ends a tool quietly, and does not cost the model" {
    mkfifo pipe
    exec {reader}<>pipe
    exec {unread}>pipe {reader}<&-
    for_each . closed_pipe
}

without_stdin() { tool "$@" <&-; }
without_stdout() { tool "$@" >&-; }

closed_streams() {
    fails 1 'stdin: Bad file descriptor' without_stdin "${outputs[@]}"
    fails 1 'stdout: Bad file descriptor' without_stdout <"$input"
    tool -o quiet <"$input" 2>&-
    [[ -s quiet && $(grep -c note: quiet) -eq 0 ]]
}

@test "closed standard streams" {
    for_each . closed_streams
}

# interrupt SIGNAL FEED COMMAND... runs a command that reads the FIFO "fifo", and kills it when the
# feed is written. The FIFO is still open then, so the command cannot have finished. The sizes of
# its drafts at that time are left in the file "drafts".
interrupt() {
    local signal=$1 feed=$2 status=0
    shift 2
    env --default-signal "$@" 3>&- &
    # shellcheck disable=SC2016
    timeout 60 sh -c 'exec >fifo; cat "$1"
        find -L "/proc/$2/fd" -type f -links 0 -printf "%s\n" >drafts
        kill -s "$3" "$2"' sh "$feed" $! "$signal"
    wait $! || status=$?
    [[ $status -eq $((128 + $(kill -l "$signal"))) ]]
}

killed() {
    for signal in TERM KILL; do
        interrupt $signal /dev/null "${command[@]/#@/fifo}" "${outputs[@]}"
        [[ $(wc -l <drafts) -ge $((${#outputs[@]} / 2)) ]]
    done
}

@test "a kill with the outputs open" {
    mkfifo fifo
    for_each . killed
}

@test "a kill in the midst of writing" {
    mkfifo fifo
    # This is more than a pipe holds, so the tool is at work when it has all been written.
    yes 1.00000000000000000000000000 | head -n 150000 >items || true
    rows '0;1;5' | kgram -z | kpca -n 1 -m model >/dev/null
    for case in INT:result TERM:new HUP:result KILL:result KILL:new; do
        interrupt ${case%:*} items kpredict -o out/${case#*:} model fifo
        has '^[1-9]' <drafts
        untouched
    done
}

nothing_came() {
    fails 1 stdin tool "${outputs[@]}" < <(:)
}

cut_within_a_row() {
    fails 1 'ragged row' tool "${outputs[@]}" < <(head -n 7 K.csv && sed -n 8p K.csv | head -c 30)
    fails 1 truncated tool "${outputs[@]}" < <(head -c -3 K.npy)
    fails 1 truncated tool "${outputs[@]}" < <(head -c -100 K.lazy)
}

cut_between_binary_rows() {
    fails 1 truncated tool "${outputs[@]}" < <(head -c -$((15 * 8)) K.npy)
}

cut_between_text_rows() {
    fails 1 '14 x 15' tool "${outputs[@]}" < <(head -n 14 K.csv)
}

@test "the tool before dies at once, or half way" {
    for_each . nothing_came
    for_each 'matrix|square|method' cut_within_a_row
    for_each 'matrix|square|method' cut_between_binary_rows
    for_each 'square|method' cut_between_text_rows
    fails 1 'ragged row' kgram < <(rows '1,2;3,4' && printf 5)
    fails 1 stdin ktree < <(head -c -3 trees)
}

cut_in_the_last_number() {
    head -c -5 small.csv | tool 2>&1 >/dev/null | has 'note: .*no newline at the end'
}

@test "a matrix that is cut in its very last number gets a note" {
    awk -F, -v OFS=, '{ $NR = "1.00001"; print }' K.csv >small.csv
    for_each 'matrix|square|method' cut_in_the_last_number
    head -c -5 small.csv | kcenter -r small.csv 2>&1 >/dev/null | has 'no newline at the end'
    kpca small.csv 2>message >/dev/null
    head -c -1 small.csv >unended.csv
    kpca unended.csv 2>>message >/dev/null
    [[ ! -s message ]]
}

# make faults does all the runs.
@test "a failed allocation, at each site of a few runs" {
    [[ -z ${MERCER_SANITIZED:-} ]] || skip 'AddressSanitizer has an allocator of its own'
    bash "$ROOT/tests/faults/run" "$(dirname "$(command -v kgram)")/.." \
        '^kpca -m new/model K|^ksvm -y iris.csv:label|^kpredict --prob|words.txt|^kplot -t heatmap K'
}
