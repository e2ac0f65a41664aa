#!/usr/bin/env bats
# Intervals and probabilities from kridge. tests/unit/test_calibration.c checks their definitions.
load common

# A line with noise, and a second target that is ten times the first.
line() {
    seq "$1" | awk 'BEGIN { print "id,x,a,b" } { y = $1 / 10 + sin($1 * $1); print "n" $1 "," $1 / 10 "," y "," 10 * y }' OFMT=%.17g CONVFMT=%.17g >train
    rows 'id,x;near,2.05;far,40' >new
}

widths() {
    awk -F, '{ print $3 - $2 }' OFMT=%.17g
}

@test "intervals cover unseen houses, whatever the scale of the kernel" {
    head -n 651 "$DATA/sacramento.csv" >train
    sed 2,651d "$DATA/sacramento.csv" >unseen
    kgram -z -S --categorical text -k rbf -s 4 -t target train -o kernel
    for method in --smooth '--rank 50' ''; do
        # shellcheck disable=SC2086 # it is several words
        kridge $method -m model kernel >/dev/null
        kpredict --keep target --interval 0.9 model unseen |
            awk -F, 'NR > 1 { inside += $3 <= $1 && $1 <= $4 } END { print inside / (NR - 1) }' | about 0.9 0.04
    done
    kcompose '1000 * K' kernel | kridge -l 1000 -m scaled >/dev/null
    kpredict --interval 0.9 scaled unseen | near <(kpredict --interval 0.9 model unseen) 1e-9
}

@test "intervals widen away from the data, by a matrix only with -d" {
    line 40
    for method in '' --smooth '--rank 8'; do
        # shellcheck disable=SC2086 # it is several words
        kgram -z -k rbf -s 1 -f x train | kridge $method -y train:a -m lazy >/dev/null
        kpredict --interval 0.9 lazy new | tee expected | widths | xargs | awk '{ exit !($2 > 1.2 * $1) }'
        # shellcheck disable=SC2086
        kgram -k rbf -s 1 -f x train | kridge $method -y train:a -m stored >/dev/null
        kgram -k rbf -s 1 -f x -r train new >matrix
        kpredict --interval 0.9 -d <(rows '1;1') stored matrix | near expected 1e-8
        noted 'one width' kpredict --interval 0.9 stored matrix | widths | xargs | awk '{ print $1 / $2 }' | about 1
    done
}

@test "the columns of intervals, with names, kept cells and gaps" {
    line 40
    kgram -z -f x --id id -t a train | kridge -m one >/dev/null
    kgram -z -f x --id id -t a,b train | kridge -m two >/dev/null
    kpredict --interval 0.9 --names one new | sed -n 1p | is item,value,low,high
    kpredict --interval 0.9 --keep x two new | sed -n 1p | is x,a,a_low,a_high,b,b_low,b_high
    kpredict --interval 0.9 one new | awk -F, -v OFS=, '{ print $0, 10 * $1, 10 * $2, 10 * $3 }' OFMT=%.17g >expected
    kpredict --interval 0.9 two new | near expected 1e-9
    rows 'id,x;bad,oops;good,1' >mixed
    run -1 --separate-stderr kpredict --interval 0.9 --names --keep-going one mixed
    [[ ${lines[1]} == bad,,, && ${lines[2]} == good,*,*,* ]]
}

@test "an interval that cannot be given is refused" {
    line 19
    kgram -z -f x -t a train | kridge -m model >/dev/null
    silent kpredict --interval 0.95 model new
    fails 1 'needs the errors of 24 held-out items, but this model has 19; ask for at most 0.95' \
        kpredict --interval 0.96 model new
    fails 2 'between 0 and 1' kpredict --interval 95 model new
    fails 2 'give only one' kpredict --interval 0.9 --variance model new
    fails 2 'a regression gives no probabilities' kpredict --probability model new
    saved=$ROOT/tests/saved/1
    fails 2 'train it again' kpredict --probability "$saved/rows-ridge-rank.model" "$saved/rows.csv"
    fails 2 'gives no intervals' kpredict --interval 0.5 "$saved/rows-svm.model" "$saved/rows.csv"
    kpredict --probability "$saved/rows-ridge.model" "$saved/rows.csv" | awk -F, 'NR == 1 { print ($1 > 0.8) }' | is 1
    line 1
    kgram -z -f x -t a train | kridge -m model >/dev/null
    fails 1 'no item of this model can be held out' kpredict --interval 0.5 model new
}

@test "a ridge classifier's most probable class is its answer" {
    kgram -z -k rbf -s 1 -t 5 "$DATA/iris.csv" -o kernel
    for method in '' --smooth '--rank 20'; do
        # shellcheck disable=SC2086 # it is several words
        kridge $method -m model kernel >answers
        kpredict --names --probability model "$DATA/iris.csv" | awk -F, '
            NR == 1 { split($0, class); next }
            { print class[($2 > $3 && $2 > $4 ? 2 : $3 > $4 ? 3 : 4)] }' | diff answers -
        kpredict --report model "$DATA/iris.csv" | has $'^logloss\t0\\.[01]'
    done
    fails 2 'a classifier gives no intervals' kpredict --interval 0.9 model "$DATA/iris.csv"
    rows 'x,y;1,a;2,b;3,a;4,b' >noise
    kgram -z -t y noise | kridge -m model >/dev/null
    noted 'say nothing of their classes' kpredict --probability model noise | sed -n 1p | about 0.5,0.5 1e-2
}

@test "ridge regression is validated by the log loss of its held-out probabilities" {
    kgram -z -k rbf -s 1 -t 5 "$DATA/iris.csv" -o kernel
    for method in '-v 3' '-v 3 -l 0.1,1' '-v 3 --smooth' '-v 3 --rank 20' --loo; do
        # shellcheck disable=SC2086 # it is several words
        kridge $method --metric logloss --held-out held.csv kernel | cut -d, -f2 | sort -g | sed -n 1p >score
        awk -F, 'NR > 1 { loss -= log($(2 + int((NR - 2) / 50))) } END { print loss / 150 }' OFMT=%.17g held.csv |
            near score 1e-9
        about 0.15 0.1 <score
    done
}

@test "intervals allow for what tuning has learnt from the held-out labels" {
    head -n 101 "$DATA/diabetes.csv" | kgram -z -k auto -t target | ktune >tuned
    head -n 2 "$DATA/diabetes.csv" >new
    kridge -m model tuned >/dev/null
    noted 'has seen the labels in ktune' kcompose -b K1 tuned >K
    kridge -q -y <(head -n 101 "$DATA/diabetes.csv") -m plain K >/dev/null
    kmatrix select --rows 1 K >row
    kmatrix select --cols 1 row >own
    paste -d , <(kpredict --interval 0.9 model new) <(kpredict --interval 0.9 -d own plain row) |
        awk -F , '{ ratio = ($3 - $2) / ($6 - $5) } END { exit !(ratio > 1.01 && ratio < 1.5) }'
}

@test "the report of a large model does not wait for its calibration" {
    seq 5001 | awk '{ print $1 % 100 "," ($1 % 100 < 50 ? "a" : "b") }' >table
    kgram -z -S -t 2 table | kridge -m model >/dev/null
    head -n 100 table >new
    noted '--metric logloss gives it' kpredict --report model new >report
    [[ $(cut -f 1 report | grep -x -e accuracy -e logloss) == accuracy ]]
}
