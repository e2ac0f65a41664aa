#!/usr/bin/env bats
load common

@test "dot products and norms" {
    rows '5,4,7,1;3,1,2,9' | kgram | is '91,42;42,95'
    rows '5,4,7,1;3,1,2,9' | kgram --diagonal | is '91;95'
}

@test "a header is not read as zeros" {
    rows 'a,b;1,2;3,4' | kgram | is '5,11;11,25'
}

@test "the features of the quadratic kernel" {
    rows '1,2;3,4' | kgram -k poly -p 2 -c 0 --features >map
    head -n 1 map | is 'x1*x1,x1*x2,x2*x2'
    tail -n 2 map | about '1,2.8284271247461903,4;9,16.970562748477143,16'
    kgram map | about '25,121;121,625'
}

@test "distances keep their digits far from the origin" {
    rows '0;100000000;100000001' | kgram -k gaussian -s 1 | tail -n 1 | is '0,0.6065306597126334,1'
}

@test "the default width is the median distance, and a note gives it" {
    rows '0;0;1;5' | kgram -k rbf 2>note | near <(rows '0;0;1;5' | kgram -k rbf -s 4)
    grep -q 'sigma = 4,' note
    rows '0;3' | kgram -k exponential | about '1,0.36787944117144233;0.36787944117144233,1'
    rows '0,0;3,4' | kgram -k laplacian1 2>&1 | has 'sigma = 7,'
}

@test "new rows against reference rows, which alone are learnt from" {
    rows '1;2' >train
    rows '1;2;3' | kgram -r train | is '1,2;2,4;3,6'
    rows '1;2;3' | kgram -S -r train | is '1,-1;-1,1;-3,3'
    rows '100' | kgram -k rbf -r train 2>&1 | has 'sigma = 1,'
    rows 'NA;4' | kgram --missing mean --no-header -r train | is '1.5,3;4,8'
    rows '3' | kgram -r train --diagonal | is 9
}

@test "standardising makes a constant column 0" {
    rows '0.1,1;0.1,2;0.1,3' | kgram -S | about '1.5,0,-1.5;0,0,0;-1.5,0,1.5'
}

@test "standardising copes with a value whose distance from the mean overflows" {
    rows '1.7e308;-1.7e308;-1.7e308' >train
    kgram -S train | about '2,-1,-1;-1,0.5,0.5;-1,0.5,0.5'
    rows '1.7e308' | kgram -S -r train | about '2,-1,-1'
}

@test "a numeric label column stays out of the kernel" {
    kgram "$DATA/wine.csv" 2>note | cmp - <(cut -d, -f1-13 "$DATA/wine.csv" | kgram)
    grep -q label note
}

@test "normalising gives exact ones, and zeros with a note for a null item" {
    rows '0,0;3,4;0.1,0' | kgram -N 2>note | about '0,0,0;0,1,0.6;0,0.6,1'
    grep -q 'item 1 has k(x,x) = 0' note
    kgram -N -k poly "$DATA/iris.csv" | awk -F, '$NR != "1" { exit 1 }'
}

@test "the bilinear kernel checks its matrix" {
    rows '1,2;3,4' >x
    kgram -k bilinear -B <(rows '2,1;1,2') x | is '14,32;32,74'
    fails 1 'eigenvalue -1' kgram -k bilinear -B <(rows '1,2;2,1') x
    fails 1 'not symmetric' kgram -k bilinear -B <(rows '1,2;0,1') x
    fails 1 '1 x 1' kgram -k bilinear -B <(rows '1') x
    fails 2 'give -B' kgram -k bilinear x
}

@test "sparse new rows may have features that training lacks" {
    rows '1 1:1;2 2:1' >train
    rows '1 3:2' | kgram --from libsvm -k power -p 2 -r train | is '-5,-5'
}

@test "entries have the same bits for any threads and shards" {
    kgram -k rbf -j 1 "$DATA/wine.csv" >whole
    kgram -k rbf -j 3 "$DATA/wine.csv" | cmp - whole
    for i in 1 2 3 4 5; do kgram -k rbf --shard $i/5 "$DATA/wine.csv"; done | cmp - whole
    for i in 1 2 3; do kgram -k rbf -b --shard $i/3 "$DATA/wine.csv"; done | kcompose K -O csv | cmp - whole
}

@test "a parameter that is unused or out of range is a usage error" {
    fails 2 'does not use --sigma' kgram -s 1
    fails 2 'above 0' kgram -k rbf -s 0
    fails 2 'at most 2' kgram -k power -p 3
    fails 2 'whole number' kgram -k poly -p 1.5
    fails 2 'give one of them' kgram -k rbf -s 1 -g 1
    fails 2 'unknown kernel' kgram -k gauss
    fails 2 'drop --shard' kgram -z --shard 1/2
    fails 2 'no finite feature map' kgram -k rbf --features "$DATA/iris.csv"
}

@test "values that a kernel cannot take are errors" {
    fails 1 'stdin:2:1' kgram -k chi2 < <(rows '1,2;-1,2')
    fails 1 'overflows' kgram -k poly -p 200 < <(rows '100;200')
    fails 1 'too small to square' kgram -k rbf < <(rows '1e-200;2e-200')
    fails 1 'lower it' kgram -k adaptive < <(rows '1;2')
    fails 1 'too large' kgram -k poly -p 30 --features "$DATA/wine.csv"
}

@test "the list names every kernel with its defaults" {
    kgram --list | grep -A 1 '^poly' | has '--degree 2'
    [[ $(kgram --list | grep -c '^[a-z]') -eq 22 ]]
}
