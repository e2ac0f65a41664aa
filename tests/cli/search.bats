#!/usr/bin/env bats
# Lists of candidates, and what -v and --loo do with them: metrics, groups and held-out answers.
load common

IRIS=$DATA/iris.csv

# table ROWS COLUMNS prints seeded numbers, and a class that depends on the first three of them.
table() {
    awk -v rows="$1" -v columns="$2" 'BEGIN {
        seed = 7
        for (i = 0; i < rows; i++) {
            sum = 0
            for (j = 0; j < columns; j++) {
                seed = seed * 16807 % 2147483647
                printf "%.3f,", seed / 2147483647 * (j < 3 ? 4 : 1)
                if (j < 3) sum += seed / 2147483647
            }
            print (sum > 1.5 ? "yes" : "no")
        }
    }'
}

# as_alone VALUES PRODUCER METHOD expects the lines of a list to be those of its values one by one.
as_alone() {
    local value
    for value in ${1//,/ }; do
        eval "${2//@/$value}" | $3 | sed "s/^/$value,/"
    done >alone
    eval "${2//@/$1}" | $3 | diff alone -
}

@test "each candidate scores as it does alone, under every method" {
    for method in 'ksvm -v 3 -C 1,10 --metric auc' 'kridge -v 3 -l 0.1,1 --metric auc' \
        'kridge --loo --metric auc' 'kfda -v 3 --metric logloss' 'kfda -v 3 --rank 9 --metric auc' \
        'ksvm -v 3 --rank 9 --metric auc'; do
        as_alone 0.5,2 "kgram -z -k rbf -s @ '$IRIS' | kcenter" "$method -y $IRIS"
    done
}

@test "a learnt width and the parameters of strings, trees and graphs take part" {
    as_alone 0.5,2.5 "kgram -z -k matern --nu @ -N '$IRIS'" "kridge --loo --metric auc -y $IRIS"
    rows '1;2;4;3;7;5' >y
    rows 'abab;abba;baab;bbab;aaab;abbb' >words
    rows '(a b c);(a (b c));(a b b);(b (b c) c);(a c);(b b c)' >trees
    rows 'Bw;Bg;Cl;C~;Ch;Dhc' >graphs
    as_alone 1,3 'kstring -z -N -p @ words' 'kridge -v 2 -y y'
    as_alone 0.25,1 'ktree -z -l @ trees' 'kridge -v 2 -y y'
    as_alone 1,2 'kgraph -z --from graph6 -k wl -p @ graphs' 'kridge -v 2 -y y'
}

@test "candidates that share distances and other terms score as they do alone" {
    table 40 150 >wide.csv
    kgram -z -k laplacian wide.csv -o fixed
    for memory in 1G 100K; do
        as_alone 3,6,9 "kgram -z -k rbf -s @ wide.csv | kcompose 'center(K1) + normalize(K2)/2' - fixed" \
            "ksvm -v 3 --metric logloss --memory $memory -y wide.csv"
    done
}

@test "several lists give their product, headed by name" {
    kgram -z -k rbf -s 1,2 "$IRIS" -o first
    kgram -z -k laplacian -s 3,4 "$IRIS" -o second
    kcompose 'K1 + K2' first second | kridge -y "$IRIS" --loo -l 5,6 --names >lines
    head -n 1 lines | is 'K1.sigma,K2.sigma,lambda,score'
    sed 1d lines | cut -d , -f 1-3 | is '1,3,5;1,3,6;1,4,5;1,4,6;2,3,5;2,3,6;2,4,5;2,4,6'
    kgram -z -k matern --nu 0.5,1.5 "$IRIS" | ksvm -y "$IRIS" -t nu -v 2 -O table | has '^kernel.nu  *nu  *score$'
}

@test "the saved model is that of the winner" {
    kgram -z -k rbf -s 50,1,0.01 "$IRIS" |
        noted 'best values, sigma = 1, lambda = 0.5$' kridge -y "$IRIS" -v 3 -l 0.5 -m best
    kgram -z -k rbf -s 1 "$IRIS" | kridge -y "$IRIS" -l 0.5 -m alone >/dev/null
    cmp best alone
}

@test "lists are checked before any data is read" {
    fails 2 'needs -z, and then' kgram -k rbf -s 1,2 missing
    fails 2 'needs -z without -r' kgram -z -k rbf -s 1,2 -r missing missing
    fails 2 'must be above 0, not -2' kgram -z -k rbf -s 1,-2 missing
    fails 2 'must be at most 100, not 500' kgram -z -k matern --nu 1,500 missing
    fails 2 'must be a whole number' kstring -z -p 2,2.5 missing
    fails 2 'does not use --sigma' kgram -z -s 1,2 missing
    fails 2 'is not a list' kgram -z -k rbf -s 1,,2 missing
    fails 2 'up to 256' kgram -z -k rbf -s "$(seq -s , 257)" missing
    fails 2 'limit of 10000' kgram -z -k rbf -s "$(seq -s , 101)" -c "$(seq -s , 100)" missing
    rows 'a b' | fails 2 'takes no list' kgraph -z --nodes -l 1,2
}

@test "whatever needs entries refuses a list" {
    kgram -z -k rbf -s 1,2 "$IRIS" -o listed
    for tool in kpca kcheck 'kcenter -O csv' 'kmatrix convert' "ksvm -y $IRIS" "kridge --rank 5 -y $IRIS" \
        "kfda -y $IRIS" "kindep -y $IRIS" "kcompose --align -y $IRIS listed" 'kcca -v 3 listed'; do
        # shellcheck disable=SC2086
        fails 1 'list of candidates for sigma' $tool listed
        has '-v.* ktune' <.stderr
    done
    kgram -z -k rbf -s "$(seq -s , 101)" "$IRIS" |
        fails 2 'limit of 10000' kridge -y "$IRIS" --loo -l "$(seq -s , 100)"
}

@test "a candidate that cannot be fitted names itself" {
    kgram -z -k adaptive --neighbors 5,150 "$IRIS" -o neighbors
    run -1 ksvm -y "$IRIS" -v 3 neighbors
    has '^ksvm: with neighbors = 150: ' <<<"$output"
    kgram -z -k poly -p 1,900 "$IRIS" -o powers
    fails 1 'with degree = 900: ' kridge -y "$IRIS" -v 3 powers
    fails 1 'with degree = 900: ' kfda -y "$IRIS" -v 3 powers
}

@test "a saved list of candidates still opens" {
    kridge -y "$ROOT/tests/saved/2/candidates.labels" --loo -l 0.1 "$ROOT/tests/saved/2/candidates.list" |
        near "$ROOT/tests/saved/2/candidates.expected" 1e-8
}

@test "the held-out file gives the best score by hand" {
    table 60 5 >rows.csv
    cut -d , -f 6 rows.csv >truth
    kgram -z -k rbf -s 0.2,3,40 rows.csv -o kernel
    for method in 'ksvm -v 3' 'kfda -v 3' 'kridge --loo'; do
        $method -y truth --metric auc --held-out held.csv kernel | cut -d , -f 3 | sort -g | tail -n 1 >best
        head -n 1 held.csv | is 'answer,score'
        sed 1d held.csv | paste -d , - truth | awk -F, '
            $3 == "yes" { yes[++p] = $2 } $3 == "no" { no[++n] = $2 }
            END { for (i in yes) for (j in no) sum += (yes[i] > no[j]) + (yes[i] == no[j]) / 2
                  printf "%.17g\n", sum / p / n }' | near best
    done
    ksvm -v 3 -y truth --metric logloss --held-out held.tsv --names kernel | sed 1d | cut -d , -f 3 | sort -g | sed -n 1p >best
    head -n 1 held.tsv | tr '\t' , | is 'item,answer,no,yes'
    sed 1d held.tsv | paste - truth | awk '{ sum -= log($5 == "no" ? $3 : $4) } END { printf "%.17g\n", sum / NR }' | near best
}

@test "the positive class is the one that f1 looks for" {
    kgram -z -f 1 "$IRIS" | ksvm -y "$IRIS" -v 3 --metric f1 --positive virginica --held-out held.csv | cut -d , -f 2 >score
    head -n 1 held.csv | is 'answer,setosa,versicolor,virginica'
    paste -d , held.csv "$IRIS" | awk -F, '{ said = $1 == "virginica"; is = $NF == "virginica"; both += said && is; all += said + is }
        END { printf "%.17g\n", 2 * both / all }' | near score
}

@test "several targets score the mean of their own scores" {
    kgram -z -k rbf -f 1,2 "$IRIS" -o kernel
    for column in 3 4; do
        kridge -y "$IRIS:$column" -v 3 --metric mae kernel
    done | awk -F, '{ sum += $2 } END { printf "1,%.17g\n", sum / 2 }' >mean
    kridge -y "$IRIS:3,4" -v 3 --metric mae --held-out held.csv kernel | near mean
    head -n 1 held.csv | is "$(head -n 1 "$IRIS" | cut -d , -f 3,4)"
}

@test "the held-out file is whole or absent, and has a place of its own" {
    kgram -z "$IRIS" -o kernel
    echo old >held.csv
    fails 1 'fewer than the 99 folds' ksvm -y "$IRIS" -v 99 --held-out held.csv kernel
    fails 1 'No space' ksvm -y "$IRIS" -v 2 --held-out held.csv -o /dev/full kernel
    is old <held.csv
    fails 2 'place' ksvm -y "$IRIS" -v 2 --held-out held.csv -o held.csv kernel
    fails 2 'place' ksvm -y "$IRIS" -v 2 --held-out ./held.csv -o held.csv kernel
    fails 2 'place' ksvm -y "$IRIS" -v 2 --held-out held.csv -m held.csv kernel
    fails 2 'place' ksvm -y "$IRIS" -v 2 --held-out - kernel
    fails 2 'CSV or TSV' ksvm -y "$IRIS" -v 2 --held-out held.npy kernel
}

@test "groups keep copies of an item from scoring each other" {
    table 30 8 | awk -F, -v OFS=, '{ $9 = NR % 2 ? "odd" : "even"; for (i = 0; i < 4; i++) print $0, "g" NR }' >copies.csv
    kgram -z -k rbf -s 0.3 -f 4-8 --no-header copies.csv -o kernel
    ksvm -y copies.csv:9 -v 5 -C 10 kernel | awk -F, '{ exit !($2 > 0.95) }'
    ksvm -y copies.csv:9 -v 5 -C 10 --groups copies.csv:10 kernel | awk -F, '{ exit !($2 < 0.7) }'
}

@test "groups that leave a fold without a class are refused by name" {
    seq 6 | kgram -z -o kernel
    rows 'a,1,1;a,2,1;a,3,1;b,4,2;b,4,2;b,4,2' >labels
    fails 1 "class 'b' are in the group '4', so the fold that holds it out would train on one class" \
        kfda -y labels:1 -v 2 --groups labels:2 kernel
    fails 1 '2 groups, fewer than the 3 folds' kridge -y labels:2 -v 3 --groups labels:3 kernel
    rows 'a;a;a;b;b;c' >lone
    noted "class 'c' has only 1 item" kridge -y lone --loo kernel
}

@test "options of validation are refused where they would do nothing" {
    fails 2 '--groups needs -v' ksvm --groups x missing
    fails 2 '--loo leaves out single items' kridge --loo --groups x missing
    fails 2 '--metric is for validation' kfda --metric auc missing
    fails 2 '--held-out is for validation' kridge --held-out x missing
    fails 2 '--positive needs --metric' ksvm -v 2 --positive a missing
    fails 2 'is not one of accuracy' ksvm -v 2 --metric best missing
    kgram -z -f 1,2 "$IRIS" -o kernel
    fails 2 'give --classify' kridge -v 2 --metric auc -y "$IRIS:3" kernel
    fails 2 'no metric for this learner' ksvm -v 2 --metric r2 -y "$IRIS" kernel
    fails 2 "no class 'rose'" ksvm -v 2 --metric f1 --positive rose -y "$IRIS" kernel
}
