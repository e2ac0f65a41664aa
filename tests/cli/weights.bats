#!/usr/bin/env bats
# Weights of items and classes, and several targets.
load common

# table N writes N rows of two inputs, two quantities, a class of three and a weight from 0 to 3.
table() {
    awk -v n="$1" 'BEGIN {
        print "x,z,a,b,kind,w"
        for (i = 1; i <= n; i++) {
            x = 2 * sin(i * 1.7); z = 2 * cos(i * i); noise = sin(i * 12.9)
            kind = x + noise < -0.8 ? "p" : z + noise < 0 ? "q" : "r"
            printf "%.3f,%.3f,%.3f,%.3f,%s,%d\n", x, z, sin(x) + z + noise / 3, 100 * x * z, kind, i * 7 % 11 % 4
        }
    }'
}

# Writes rows.csv, the same with each row as often as its weight says, and new rows.
tables() {
    table "${1:-45}" >rows.csv
    awk -F, 'NR == 1; NR > 1 { for (i = 0; i < $6; i++) print }' rows.csv >repeated.csv
    rows 'x,z;0,0;1,-1;-1.5,0.5;2,2;-0.3,-1.8' >new.csv
}

# kernel TARGETS FILE [OPTIONS]: nothing in it is learnt from the rows, so repeats do not change it.
kernel() {
    kgram -q -z -k rbf -s 1.5 -f x,z -t "$@"
}

# Its rank is 6, so 6 landmarks span it, whichever they are.
quadratic() {
    kgram -q -z -k poly -p 2 -c 1 -g 0.3 -f x,z -t "$@"
}

# like_repeats KERNEL TARGETS TOLERANCE METHOD... leaves the two models that it has compared.
like_repeats() {
    local producer=$1 targets=$2 tolerance=$3
    shift 3
    echo "$*"
    $producer "$targets" rows.csv | "$@" --weights rows.csv:w -m weighted >fitted
    $producer "$targets" repeated.csv | "$@" -m plain >/dev/null
    kpredict --scores weighted new.csv | near <(kpredict --scores plain new.csv) "$tolerance"
    if [[ $targets == kind ]]; then
        kpredict plain rows.csv | diff - fitted
    elif [[ $* != *oneclass* ]]; then
        kpredict plain rows.csv | near fitted "$tolerance"
    fi
}

@test "in ridge regression a whole weight is a repeated item, and 0 is none" {
    tables
    for targets in a kind a,b; do
        like_repeats kernel $targets 1e-9 kridge -l 0.3
        like_repeats kernel $targets 1e-9 kridge -l 0.3 --no-intercept
        like_repeats kernel $targets 1e-9 kridge --smooth
        like_repeats quadratic $targets 1e-7 kridge -l 0.3 --rank 6
        like_repeats quadratic $targets 1e-7 kridge -l 0.3 --rank 6 --no-intercept
    done
}

@test "so it is when the system does not fit the budget" {
    tables 400
    like_repeats kernel a 1e-6 kridge --memory 300K
    like_repeats kernel a,b 1e-5 kridge --memory 300K --no-intercept
}

@test "so it is for the variance, from a lazy kernel or a matrix" {
    tables
    kgram -k rbf -s 1.5 -f x,z rows.csv >matrix
    kgram -k rbf -s 1.5 -f x,z -r rows.csv new.csv >new_matrix
    for intercept in '' --no-intercept; do
        like_repeats kernel a 1e-9 kridge -l 0.3 $intercept
        kpredict --variance plain new.csv >want
        kpredict --variance weighted new.csv | near want 1e-9
        kridge -q -y rows.csv:a --weights rows.csv:w -l 0.3 $intercept -m stored matrix | near fitted 1e-9
        kpredict --variance -d <(rows '1;1;1;1;1') stored new_matrix | near want 1e-9
    done
}

@test "a model with weights of 0 keeps the centring and normalising of its kernel" {
    tables
    for expression in 'center(K)' 'normalize(center(K))'; do
        for method in 'kridge --no-intercept' kridge 'kridge --rank 6' 'ksvm -t svr' 'ksvm -t svr --rank 6'; do
            quadratic a rows.csv | kcompose "$expression" | $method --weights rows.csv:w -m model >fitted
            kpredict model rows.csv | near fitted 1e-7
        done
        for method in ksvm 'ksvm --rank 6' 'ksvm --rank 6 --one-vs-rest' 'kridge --rank 6'; do
            quadratic kind rows.csv | kcompose "$expression" | $method --weights rows.csv:w -m model >fitted
            kpredict model rows.csv | diff - fitted
        done
    done
}

@test "leave-one-out takes out an item with all its weight" {
    tables 12
    for method in 'kridge -l 0.3' 'kridge -l 0.3 --no-intercept' 'kridge --smooth' 'kridge -l 0.3 --rank 6'; do
        quadratic a rows.csv -o all
        $method --weights rows.csv:w --loo --held-out held.csv all >score
        for line in $(seq 2 13); do
            awk -F, -v line="$line" 'NR > 1 { print NR == line ? 0 : $6 }' rows.csv >without
            $method --weights without all | sed -n "$((line - 1))p"
        done >want
        sed 1d held.csv | near want 1e-7
        sed 1d rows.csv | paste -d, want - | awk -F, '{ s += ($1 - $4) ^ 2 } END { printf "%.12g\n", sqrt(s / NR) }' |
            near <(cut -d, -f2 score) 1e-7
    done
}

@test "in the SVM a whole weight is a repeated item, and 0 is none" {
    tables
    svm=(ksvm --tolerance 1e-9)
    for options in '-C 2' '-t nu --nu 0.4' --one-vs-rest '--one-vs-rest -t nu --nu 0.3' --balanced '--balanced --one-vs-rest'; do
        read -ra more <<<"$options"
        like_repeats kernel kind 1e-5 "${svm[@]}" "${more[@]}"
    done
    for type in svr nusvr oneclass; do
        like_repeats kernel a 1e-5 "${svm[@]}" -t $type
    done
    like_repeats quadratic kind 1e-5 "${svm[@]}" --rank 6
    like_repeats quadratic a 1e-5 "${svm[@]}" --rank 6 -t svr
}

# Items that the kernel cannot tell apart, of which 20 are of class a and 20 of class b.
@test "probabilities follow the weights of items, and not those of classes" {
    seq 40 | awk '{ print 1 "," ($1 % 2 ? "a" : "b") "," ($1 % 2 ? 3 : 1) }' >alike.csv
    kgram -z -f 1 -t 2 alike.csv -o alike
    ksvm --probability --weights alike.csv:3 -m model alike >/dev/null
    echo 1 | kpredict --probability model | about 0.75,0.25 0.03
    ksvm --probability --class-weight a=3 -m model alike >/dev/null
    echo 1 | kpredict --probability model | about 0.5,0.5 0.03
}

@test "probabilities leave out items of weight 0, and a common weight is a cost" {
    tables
    awk -F, 'NR == 1 || $6 > 0' rows.csv >kept.csv
    awk -F, 'NR > 1 { print ($6 > 0) * 4 }' rows.csv >fours
    for options in '' --one-vs-rest; do
        kernel kind rows.csv | ksvm --probability --tolerance 1e-9 $options --weights fours -m weighted >/dev/null
        kernel kind kept.csv | ksvm --probability --tolerance 1e-9 $options -C 4 -m plain >/dev/null
        kpredict --probability weighted new.csv | near <(kpredict --probability plain new.csv) 1e-5
    done
}

@test "a class's weight multiplies those of its items" {
    tables
    awk -F, 'NR > 1 { print $6 * ($5 == "p" ? 2.5 : $5 == "r" ? 0.5 : 1) }' rows.csv >products
    kernel kind rows.csv -o all
    for method in kridge 'kridge --smooth' 'kridge --rank 9' ksvm 'ksvm --one-vs-rest' 'ksvm -t nu --nu 0.2'; do
        $method --weights rows.csv:w --class-weight p=2.5 --class-weight r=0.5 -m classes all >/dev/null
        $method --weights products -m items all >/dev/null
        kpredict --scores classes new.csv | near <(kpredict --scores items new.csv)
        $method -v 3 --weights rows.csv:w --class-weight r=0.5,p=2.5 all | diff - <($method -v 3 --weights products all)
    done
}

@test "a class is named by its value, or by text with commas and signs" {
    rows '0;1;2;3' | kgram -z -o line
    rows '1;1;2;2' >numbers
    rows '"a,b=c";"a,b=c";d;d' >words
    kridge --classify -y numbers --class-weight 1.0=1000 -l 1e4 line | is '1;1;1;1'
    kridge --classify -y numbers line | is '1;1;2;2'
    kridge -y words --class-weight 'a,b=c=1,d=1000' -l 1e4 line | is 'd;d;d;d'
}

@test "each fold is fitted with its own items' weights" {
    tables
    awk 'NR > 1 { print NR % 2 }' rows.csv >halves
    awk -F, 'NR > 1 { print NR % 2 ? $6 : 0 }' rows.csv >odd
    for method in kridge 'kridge --smooth' 'kridge --rank 6' 'ksvm -t svr --tolerance 1e-9'; do
        quadratic a rows.csv -o all
        $method -v 2 --groups halves --weights rows.csv:w --held-out held.csv -m best all >/dev/null
        sed -n '2~2p' held.csv | near <($method --weights odd all | sed -n '1~2p') 1e-6
        kpredict best rows.csv | near <($method --weights rows.csv:w all) 1e-6
    done
}

@test "faulty weights get a message that names the cause" {
    rows '0;1;2;3' | kgram -z -o line
    rows 'a;a;b;b' >classes
    for tool in kridge ksvm; do
        while IFS='|' read -r weights message; do
            rows "$weights" >w
            fails 1 "$message" $tool -y classes --weights w line
        done <<'END'
1;-2;1;1|the weight of item 2, -2, is negative
1;1e200;1;1|the weight of item 2, 1e+200, is too large
1;NaN;1;1|w:2:1: the weight 'NaN' is a missing value
1;NA;1;1|w:2:1: the weight 'NA' is a missing value
1,1;2,;3,1;4,1|w:2:2: the weight is empty
1;inf;1;1|the weight 'inf' is infinite
1;heavy;1;1|w: the weight 'heavy' is not a number
0;0;0;0|every weight is 0
1;1;0;0|every item of class 'b' has the weight 0
1;1;1|3 rows of weights, but there are 4 items
1;1;1;1;1;1|6 rows of weights
END
        fails 2 "there is no class 'c'; the classes are a, b" $tool -y classes --class-weight c=2 line
        fails 1 "the weight of class 'a', -1, is negative" $tool -y classes --class-weight a=-1 line
        fails 1 "every item of class 'a' has the weight 0" $tool -y classes --class-weight a=0 line
        fails 2 "the class 'a' is given twice" $tool -y classes --class-weight a=1,a=2 line
        fails 2 'a list such as a=2,b=1' $tool -y classes --class-weight a line
    done
    rows '1;2;3;5' >amounts
    fails 2 '--class-weight is for classes' kridge -y amounts --class-weight 1=2 line
    fails 2 'a fit without labels' ksvm -t oneclass --class-weight 1=2 line
    fails 1 'only items of weight 0' kridge -y amounts --loo --weights <(rows '1;0;0;0') line
    fails 1 "class 'a' has only 2 of the 20 in weight" ksvm -t nu -y classes --weights <(rows '1;1;9;9') line
    noted 'the weights equal the labels' kridge -y amounts --weights amounts line
}

@test "a fold that takes all the weight of a class is refused by name" {
    rows '0;1;2;3;4;5' | kgram -z -o line
    rows 'a;a;a;b;b;b' >classes
    rows '1;1;1;1;0;0' >w
    for tool in kridge ksvm; do
        fails 1 "class 'b' outside one of the folds has the weight 0" $tool -v 3 -y classes --weights w line
    done
}

@test "several targets equal their separate fits" {
    tables
    for method in kridge 'kridge --no-intercept' 'kridge --rank 9' 'kridge --smooth' 'kridge --weights rows.csv:w'; do
        for targets in a b a,b; do
            kernel $targets rows.csv -o kernel
            $method -m $targets.model kernel >$targets.fitted
            kpredict $targets.model new.csv >$targets.new
            $method --loo --held-out held.csv kernel >/dev/null
            sed 1d held.csv >$targets.loo
            $method -v 3 --held-out held.csv kernel >/dev/null
            sed 1d held.csv >$targets.folds
        done
        for result in fitted new loo folds; do
            paste -d, a.$result b.$result | near a,b.$result 1e-9
        done
    done
    kpredict --variance a,b.model new.csv | near <(kpredict --variance a.model new.csv)
}

@test "several targets keep their order and headings" {
    tables
    kernel b,a rows.csv | kridge --names -m model >carried
    head -n 1 carried | is item,b,a
    kgram -z -k rbf -s 1.5 -f x,z rows.csv -o bare
    kridge --names -y rows.csv:b,a bare | diff - carried
    for range in 3-4 a-b 3-3,b; do kridge --names -y rows.csv:$range bare | cmp - <(kridge --names -y rows.csv:a,b bare); done
    kridge --names -y rows.csv:4,3 bare | diff - carried
    kpredict --names model new.csv | sed -n 1p | is item,b,a
    kernel a rows.csv | kridge -m single >/dev/null
    kpredict --report model rows.csv | grep $'^a\t' | cut -f2 >own
    kpredict --report single rows.csv | grep '^rmse' | cut -f2 | near own 1e-9
    fails 2 'only kridge takes several' ksvm -t svr -y rows.csv:a,b bare
    fails 2 'several targets are fitted as quantities' kridge --classify -y rows.csv:a,w bare
    fails 1 "target 'kind'" kridge -y rows.csv:a,kind bare
    fails 1 "target 'x'" kridge -y rows.csv:a,x bare
}

@test "a bad weight goes by its item's number in the file, whatever -t left out" {
    rows 'x,y;1,1;2,NA;3,2;4,5' >rows.csv
    rows '1;1;1;-1' >weights
    kgram -qz -t y rows.csv | fails 1 'item 4, -1, is negative' kridge --weights weights
    kgram -qz -t y rows.csv | fails 2 'this is a regression' kridge --class-weight p=2
}

@test "a gap among classes or groups that are words gets a note" {
    rows 'x,label,group;1,a,u;2,NA,NA;3,b,v;4,a,v;5,b,u;6,a,NA' >rows.csv
    kgram -qz -f x rows.csv | noted "'NA' looks like a missing value" ksvm -y rows.csv:label | has a
    kgram -qz -f x -t label rows.csv | noted "'NA' looks like" ksvm -v 2 --groups rows.csv:group | has 1,
}
