#!/usr/bin/env bats
# The bar on a terminal. Its figures are tested in tests/unit/test_progress.c.
load common

@test "long work shows a bar with the time left" {
    seq 300000 >items # far more than can be finished
    SHELL=/bin/sh script -qfc 'echo $$ >pid; exec kgram -j 1 -b items >/dev/null' /dev/null \
        </dev/null >screen 3>&- &
    for _ in {1..600}; do
        has ' left' <screen && break
        sleep 0.1
    done
    kill "$(<pid)"
    wait $! || true
    tr '\r' '\n' <screen | has '^kgram: writing \[[# ]*\] [ 0-9][0-9]%, [0-9:]* left'
}

@test "short work shows its result alone" {
    rows '1;2' >items
    SHELL=/bin/sh script -qec 'kgram -O csv items' /dev/null </dev/null | tr -d '\r' | is '1,2;2,4'
}
