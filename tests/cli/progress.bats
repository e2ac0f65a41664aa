#!/usr/bin/env bats
# The bar on a terminal. Its figures are tested in tests/unit/test_progress.c.
load common

# watch COMMAND runs work that is far more than can be finished, until it shows the time left, and
# prints each state of the screen on a line.
watch() {
    SHELL=/bin/sh script -qfc "echo \$\$ >pid; exec $1 >/dev/null" /dev/null </dev/null >screen 3>&- &
    for _ in {1..600}; do
        has ' left' <screen && break
        sleep 0.1
    done
    kill "$(<pid)"
    wait $! || true
    tr '\r' '\n' <screen
}

@test "long work shows a bar with the time left" {
    seq 300000 >items
    watch 'kgram -j 1 -b items' | has '^kgram: writing \[[# ]*\] [ 0-9][0-9]%, [0-9:]* left'
}

@test "ktune shows one bar for all its candidates" {
    kgram -qz -k rational -S -s "$(seq -s , 60)" --alpha "$(seq -s , 60)" -t 11 "$DATA/diabetes.csv" >listed
    watch 'ktune -j 1 listed' | has '^ktune: tuning \[[# ]*\] [ 0-9][0-9]%, [0-9:]* left'
}

@test "short work shows its result alone" {
    rows '1;2' >items
    SHELL=/bin/sh script -qec 'kgram -O csv items' /dev/null </dev/null | tr -d '\r' | is '1,2;2,4'
}
