#!/usr/bin/env bats
# A signal leaves the old files as they were, and no new ones.
load common

# interrupt SIGNAL FEED COMMAND... runs a command that reads the FIFO "input". The feed is more
# than a pipe holds, so the command is at work when it returns; and the FIFO stays open, so the
# command cannot finish.
interrupt() {
    local signal=$1 feed=$2 status=0 pid writer
    shift 2
    env --default-signal "$@" 3>&- &
    pid=$!
    exec {writer}<>input
    timeout 60 cat "$feed" >&"$writer"
    find -L "/proc/$pid/fd" -type f -links 0 -printf '%s\n' >drafts
    kill -s "$signal" $pid
    wait $pid || status=$?
    exec {writer}>&-
    [[ $status -eq $((128 + $(kill -l "$signal"))) ]]
}

prepare() {
    mkfifo input
    mkdir out
    echo old >out/old
    yes 1.00000000000000000000000000 | head -n 150000 >items || true
}

@test "in the midst of writing -o" {
    prepare
    rows '0;1;5' | kgram -z | kpca -n 1 -m model >/dev/null
    for signal in INT TERM HUP KILL; do
        for file in old new; do
            interrupt $signal items kpredict -o out/$file model input
            has '^[1-9]' <drafts
            grep -r '' out | is 'out/old:old'
            find out -type f | is out/old
        done
    done
}

@test "with -m and -o open" {
    prepare
    for signal in INT TERM HUP KILL; do
        interrupt $signal items kpca -m out/old -o out/new input
        [[ $(wc -l <drafts) -ge 2 ]]
        is old <out/old
        find out -type f | is out/old
    done
}
