#!/usr/bin/env bats
load common

@test "the widest margin between points on a line" {
    rows '0;1;3;5' | kgram -z | ksvm -y <(rows 'no;no;yes;yes') -C 100 -m model | is 'no;no;yes;yes'
    rows '0;2;4' | kpredict --scores model | about '-2;0;2'
    fails 2 'ksvm --probability' kpredict --probability model <<<1
}

@test "regression, with and without support vectors" {
    rows '0;1;2' | kgram >k
    ksvm -t svr -C 100 --epsilon 0.5 -y <(rows '0;2;4') k | about '0.5;2;3.5'
    ksvm -t svr --epsilon 9 -y <(rows '0;2;4') -m model k | about '2;2;2'
    echo 0,7,14 | kpredict model | about 2
}

@test "one class" {
    rows '0;0.1;0.2;0.3;0.4' | kgram -z -k rbf -g 1 | ksvm -t oneclass -m model >/dev/null
    rows '0.2;9' | kpredict model | is '1;-1'
}

@test "huge and tiny kernels" {
    for size in 1e40 1e-40; do
        rows "$size,0;0,$size" | ksvm -y <(rows 'a;b') | is 'a;b'
    done
    fails 1 overflow ksvm -y <(rows 'a;b') <(rows '1e308,0;0,1e308')
}

@test "equal items with opposite labels" {
    rows '1,1;1,1' | ksvm -y <(rows 'b;a') -C 1e30 | is 'b;b'
    rows '1,1;1,1' | ksvm -t nu -y <(rows 'b;a') 2>&1 | has 'raise --nu'
}

@test "an indefinite kernel gets a note" {
    kgram -q -S -k sigmoid "$DATA/iris.csv" | ksvm -y "$DATA/iris.csv" 2>&1 | has 'is indefinite'
}

@test "cross-validation, and a model with probabilities" {
    kgram -q -z -k rbf -g 0.5 "$DATA/iris.csv" |
        ksvm -y "$DATA/iris.csv" -v 5 -C 1,10 --probability -m model | about '1,0.96;10,0.96' 0.03
    echo 5,3.4,1.5,0.2 | kpredict --probability model | about '1,0,0' 0.06
    echo 5,3.4,1.5,0.2 | kpredict model | is setosa
}

@test "problems without a solution" {
    rows '1;2;3;4' | kgram >k
    fails 1 'use --nu 0.5 or less' ksvm -t nu --nu 0.6 -y <(rows 'a;b;b;b') k
    fails 1 'one class' ksvm -y <(rows 'a;a;a;a') k
    fails 1 'needs numbers' ksvm -t svr -y <(rows 'a;b;a;b') k
    fails 1 'does not converge' ksvm -C 1e15 -y <(rows 'a;b;a;b') k
}

@test "options that do not suit the type" {
    fails 2 'takes no --nu' ksvm --nu 0.1
    fails 2 'takes no -C' ksvm -t nu -C 1
    fails 2 'takes no -y' ksvm -t oneclass -y labels
    fails 2 'takes no --probability' ksvm -t svr --probability
    fails 2 'C must be above 0' ksvm -C 0
    fails 2 'needs -v' ksvm -C 1,2
}
