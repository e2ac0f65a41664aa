#!/usr/bin/env bats
load common

@test "the closure rules" {
    rows '4,2;2,9' >a
    rows '1,1;1,2' >b
    kcompose 'K1 + K2' a b | is '5,3;3,11'
    kcompose '0.5*K' a | is '2,1;1,4.5'
    kcompose 'K1*K2' a b | is '4,2;2,18'
    kcompose 'outer(K)' <(rows '2;3') | is '4,6;6,9'
    kcompose '(K + 1)^2' <b | is '4,4;4,9'
    kcompose 'exp(K)' b | about '2.718281828459045,2.718281828459045;2.718281828459045,7.38905609893065'
    kcompose 'normalize(K)' a | about '1,0.3333333333333333;0.3333333333333333,1'
    kcompose 'K + 2*I' a 2>note | is '6,2;2,11'
    [[ ! -s note ]]
}

@test "a Gaussian of the linear kernel is the Gaussian kernel" {
    kgram "$DATA/iris.csv" | kcompose 'gaussian(K, 2)' | near <(kgram -k rbf -s 2 "$DATA/iris.csv")
}

@test "the Tanimoto kernel of sets is their Jaccard index" {
    rows '1,1,0,1;0,1,1,1;0,0,0,0' >sets
    for form in csv lazy; do
        kgram -O $form sets | silent kcompose -O csv 'tanimoto(K)' | is '1,0.5,0;0.5,1,0;0,0,0'
    done
    rows '1,1,1,1' | kgram -z -r sets | kcompose -O csv 'tanimoto(K)' | is '0.75,0.75,0'
    rows '1.5e308,1e308;1e308,1.5e308' | kcompose 'tanimoto(K)' | about '1,0.5;0.5,1'
    fails 1 'not square' kcompose 'tanimoto(K)' <(rows '3,3,0')
    kgram -z sets | kcompose 'tanimoto(K)' | kridge -y <(rows '1.5;2;3') -m model >/dev/null
    kinfo model | has 'tanimoto(linear'
    fails 2 'tanimoto() of a kernel has no finite' kinfo --weights model
}

@test "leaving the closure rules runs, with a note" {
    rows '4,1;1,9' >a
    kcompose -K a 2>note | is '-4,-1;-1,-9'
    grep -q 'may not be a kernel' note
    kcompose 'K^0.5' a 2>note | is '2,1;1,3'
    grep -q 'fractional' note
    kcompose '-outer(K1)' -q <(rows 2) | is -4
    fails 1 'undefined' kcompose '(-K)^0.5' a
}

@test "mistakes in an expression give their place" {
    fails 2 'expression:1:4' kcompose 'K +'
    fails 2 "')'" kcompose '(K'
    fails 2 'K2' kcompose 'K2'
    fails 2 'divisor' kcompose '1/K'
    fails 2 'exponent' kcompose '2^K'
    fails 2 'unknown name' kcompose 'log(K)'
    fails 2 'nested' kcompose "$(printf '(%.0s' {1..999})K"
    fails 1 'K2 is 1 x 1' kcompose 'K1 + K2' <(rows '1,0;0,1') <(rows 1)
    fails 1 'run kgram' kcompose K "$DATA/iris.csv"
}

@test "new-by-training matrices give what the lazy kernel gives" {
    head -n 21 "$DATA/iris.csv" >train
    tail -n 7 "$DATA/iris.csv" >new
    kgram -q -k poly train >K
    kgram -q -k poly -r train new >Knew
    kgram -q -k poly -r train --diagonal new >D
    for expression in 'K + I' 'normalize(K)' 'center(K)' 'gaussian(center(normalize(K)) + I, 2)'; do
        kcompose "$expression" -r K -d D Knew |
            near <(kgram -q -z -k poly -r train new | kcompose "$expression" -O csv)
        fails 1 'needs -r TRAIN' kcompose "$expression" Knew
    done
    kcompose 'normalize(K)' -r K -d D Knew | near <(kgram -q -k poly -N -r train new)
    kcompose 'K + I' -r K Knew | cmp - Knew
    fails 1 'with -d' kcompose 'normalize(K)' -r K Knew
    fails 1 'each of the 7 new items' kcompose 'normalize(K)' -r K -d <(rows 1) Knew
    kcompose 'outer(K)' -r <(rows '1;2') <(rows '3;4;5') | is '3,6;4,8;5,10'
}

@test "the output follows the input's form" {
    rows '1;2' >x
    kgram -O tsv x | kcompose K | cmp - <(kgram -O tsv x)
    kgram -b x | kcompose K | cmp - <(kgram -b x)
    kcompose 'K1 + K2' <(kgram x) <(kgram -z x) >sum
    head -c 7 sum | has MERCER
    kcompose K -O csv sum | is '2,4;4,8'
}

@test "centring" {
    rows '1,2;2,4' | kcenter | is '0.25,-0.25;-0.25,0.25'
    rows '1,2;2,4;3,6' | kcenter -r <(rows '1,2;2,4') | is '0.25,-0.25;-0.25,0.25;-0.75,0.75'
    rows '1;2;3' | kgram -z -r <(rows '1;2') | kcenter -O csv | is '0.25,-0.25;-0.25,0.25;-0.75,0.75'
    rows '1,2' | kcenter -r <(rows '1;2' | kgram -z) | is '0.25,-0.25'
    rows '1;2' | kgram -z >lazy
    kcenter -r lazy -O csv lazy | is '0.25,-0.25;-0.25,0.25'
}

@test "centring refuses what is no kernel matrix" {
    fails 1 '2 x 3' kcenter < <(rows '1,2,3;4,5,6')
    fails 1 'not symmetric' kcenter < <(rows '1,2;3,4')
    fails 1 'run kgram first' kcenter "$DATA/iris.csv"
    fails 1 '2 columns expected' kcenter -r <(rows '1,2;2,4') < <(rows '1,2,3')
}

@test "learnt weights go to the kernel that knows the labels, with a warning of the leak" {
    rows 'a;a;b;b' >labels
    rows '1;1;0;0' | kgram >good
    rows '1;0;1;0' | kgram >useless
    kcompose --align -y labels useless good 2>notes | near good
    has 'K2 has the weight 1,' <notes
    has 'too optimistic' <notes
    fails 1 'no kernel is aligned' kcompose --align -y labels useless
    fails 2 'needs -y' kcompose --align good
}
