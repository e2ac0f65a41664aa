#!/usr/bin/env bats
load common

@test "new rows score the same alone and in a batch, and null components stay 0" {
    rows '0;1;5' | kgram -z | kpca -n 2 -m model | about '-2,0;-1,0;3,0'
    rows '3;4' | kpredict model | about '1,0;2,0'
    rows '4' | kpredict model | about '2,0'
}

@test "a lazy model replays every step on its training rows" {
    kgram -q -z -S -k rbf "$DATA/wine.csv" | kcompose 'normalize(center(K^2) + 1)' | kcenter |
        kpca -n 3 -m model >fit
    kpredict model "$DATA/wine.csv" | near fit 1e-9
    cut -d, -f1-13 "$DATA/wine.csv" | kpredict model | near fit 1e-9
    tail -n +2 "$DATA/wine.csv" | kpredict model -b | kcompose K -O csv | near fit 1e-9
}

@test "columns are matched by name" {
    rows 'a,b,label;0,1,x;1,5,y;4,2,x' | kgram -z -k poly | kpca -m model >fit
    rows 'b,a;1,0;5,1;2,4' | kpredict model | near fit 1e-9
    fails 1 "'b'" kpredict model < <(rows 'a,c;1,2')
}

@test "a composed kernel takes a file for each operand in order, or one for all" {
    rows '0;1;5' >x
    rows '2;7;3' >y
    kcompose 'K2^2 + K1' <(kgram -z x) <(kgram -z y) | kpca -m model >fit
    kpredict model x y | near fit 1e-9
    fails 1 'different numbers of items' kpredict model x <(rows 1)
    fails 2 '2 inputs' kpredict model x y x
    kcompose 'K1*outer(K2) + K3' <(kgram -z x) y <(kgram y) | kpca -m model >fit
    kpredict model x y <(kgram y) | near fit 1e-9
    kcompose 'K1 + K2' <(kgram -z x) <(kgram -z -k rbf x) | kpca -m model >fit
    seq 10000 | kpredict model | cmp - <(kpredict model <(seq 10000) <(seq 10000))
}

@test "a model of a matrix takes the new-by-training matrix, centred if it came centred" {
    rows '0;1;5' >train
    rows '3;4' >new
    kgram train | kpca -n 1 -m plain
    kgram train | kcenter | kpca -n 1 -m centred
    kgram -r train new | kpredict plain | about '1;2'
    kgram -z -r train new | kpredict plain | about '1;2'
    kgram -r train new | kcenter -r <(kgram train) >block
    kpredict centred block | about '1;2'
    kpredict plain block 2>&1 | has 'look centred'
    fails 1 'kcenter -r' kpredict centred <(kgram -r train new)
    fails 1 '3 columns expected' kpredict plain <(kgram new)
}

@test "a damaged model is an error, and the output file stays as it was" {
    rows '0;1;5' >x
    kgram -z x | kpca -m model
    echo old >out
    head -c 100 model >short
    fails 1 truncated kpredict short x -o out
    { head -c 60 model; printf '\377'; tail -c +62 model; } >changed
    fails 1 checksum kpredict changed x -o out
    fails 1 'not a model' kpredict x x -o out
    fails 1 'a model is needed' kpredict <(kgram -z x) x -o out
    fails 1 'a kernel is needed' kpca model -o out
    is old <out
}
