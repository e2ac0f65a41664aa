#!/usr/bin/env bats
load common

# clusters 2 3 prints x,label for classes 1, 2, ... of those sizes, each within 1 of 10 x its label.
clusters() {
    echo x,label
    printf '%s\n' "$@" | awk '{ for (i = 0; i < $1; i++) print 10 * NR + i / $1 "," NR }'
}

# likeliest prints the number of each row's largest column.
likeliest() {
    awk -F, '{ best = 1; for (i = 2; i <= NF; i++) if ($i > $best) best = i; print best }'
}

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

@test "one class with a tiny nu, or a very wide kernel, holds all but the ends" {
    for rank in "" --rank=20; do
        seq 100 | kgram -z -k rbf -s 50 >k
        ksvm -t oneclass --nu 1e-6 ${rank:+"$rank"} k | sed '1d;$d' | uniq | is 1
        seq 100 | kgram -z -k rbf -s 5000 | ksvm -t oneclass --nu 0.1 ${rank:+"$rank"} | uniq -c |
            awk '{ print $1 "," $2 }' | is '5,-1;90,1;5,-1'
    done
}

@test "one class on a centred kernel gets a note, and off centre none" {
    seq 20 | awk '{ print sin($1) + 3 "," cos(3 * $1) }' >points
    kgram -S points | ksvm -t oneclass 2>&1 | has 'tolerance of the origin'
    kgram points | ksvm -t oneclass 2>notes >/dev/null
    [ ! -s notes ]
}

@test "one class near the origin is resolved beside an item far from it" {
    { seq 100 -1 1; echo 1e7; } | kgram -z | ksvm -t oneclass --nu 0.1 -m model >/dev/null
    rows '10.5;11.5' | kpredict model | is '-1;1'
}

@test "a narrow margin is resolved though that takes far more work than the first solution" {
    kgram -q -z -k rbf "$DATA/spirals.csv" >k
    ksvm -t nu --nu 0.1 -y "$DATA/spirals.csv" -v 5 --digits 1 k 2>notes | is 0.1,0.9
    [ ! -s notes ]
}

@test "each pair of many classes has the score of its own machine" {
    seq 70 | awk '{ printf "c%02d\n", $1 }' | sed p >labels
    seq 70 | sed p | kgram -z | ksvm -y labels -C 100 -m model >/dev/null
    # The widest margin between points a and b has the score (2 x - a - b) / (b - a).
    echo 100 | kpredict --scores model | about "$(awk 'BEGIN {
        for (a = 1; a < 70; a++) for (b = a + 1; b <= 70; b++)
            printf "%s%.17g", (n++ ? "," : ""), (200 - a - b) / (b - a) }')"
}

@test "targets inside the tube get a note" {
    rows '0;1;2' | kgram | ksvm -t svr -y <(rows '0;1e-6;2e-6') 2>&1 | has 'lower --epsilon'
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
    rows '1;2;3;4' | kgram | ksvm -t nu --nu 0.1 --tolerance 0.1 -y <(rows 'a;b;a;b') 2>&1 | has 'raise --nu'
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

@test "the label is the likeliest class, however few its items" {
    for sizes in '2 2 2' '1 1' '1 20 20' '20 2'; do
        read -ra counts <<<"$sizes"
        clusters "${counts[@]}" >table
        kgram -q -z -k rbf -s 5 table >k
        for option in --type=c --one-vs-rest --rank=6 '--type=nu --nu=0.05'; do
            echo "$sizes: $option"
            read -ra options <<<"$option"
            ksvm -q -y table --probability "${options[@]}" -m model k >answers
            kpredict --probability model table | likeliest | diff - <(sed '1d;s/.*,//' table)
        done
    done
    clusters 1 20 >table
    kgram -q -k rbf table | ksvm -y table --probability 2>&1 | has 'fewer than 5 items'
}

@test "a low cost does not turn the sigmoid round" {
    clusters 6 6 >table
    kgram -q -z -k rbf table | ksvm -y table -C 0.001 --probability -m model >answers
    kpredict --probability model table | likeliest | uniq | is '1;2'
}

@test "a machine that is worse than chance gives the shares of its classes" {
    seq 20 | kgram -z -k rbf -s 1 |
        ksvm -y <(seq 20 | awk '{ print $1 % 2 }') -C 100 --probability -m model 2>&1 | has 'than chance'
    rows '1;2' | kpredict --probability model | about '0.5,0.5;0.5,0.5'
}

@test "many classes need memory for their model, not for every item and pair" {
    mapfile -t counts < <(seq 100 | sed 's/.*/3/')
    clusters "${counts[@]}" >table
    kgram -q -z -k rbf -s 5 table >k
    sed '1d;s/.*,//' table >labels
    ksvm -y labels --memory 1M --probability -m model k | diff - labels
    kpredict --memory 1M model table | diff - labels
    ksvm -y labels --memory 1M -v 3 k | is 1,1
    ksvm -y labels --memory 5M --rank 110 k | diff - labels
    fails 1 'so many classes' ksvm -y labels --memory 300K k
    fails 1 'each landmark and machine' ksvm -y labels --memory 1M --rank 110 k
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

@test "a large lazy kernel gives the machine of its matrix, whatever the threads and memory" {
    awk 'BEGIN { for (i = 0; i < 1600; i++) print sin(i) "," cos(1.7 * i) "," sin(i) * cos(1.7 * i) + sin(i * i) / 9 }' >table
    cut -d , -f 1,2 table | kgram -z -k rbf -g 2 >k
    set -- -t nusvr -y table --tolerance 1e-6 --digits 17
    ksvm "$@" -j 1 k >fit
    ksvm "$@" -j 3 --memory 100K k | cmp - fit
    cut -d , -f 1,2 table | kgram -b -k rbf -g 2 | ksvm "$@" | near fit 1e-4
}
