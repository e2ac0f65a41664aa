#!/usr/bin/env bats
load common

# diabetes KGRAM_OPTION... writes the lazy kernel of the ten measurements.
diabetes() {
    kgram -q -z -x target "$@" "$DATA/diabetes.csv"
}

fit() {
    kridge -y "$DATA/diabetes.csv" "$@"
}

first_three() {
    sed -n 1,3p
}

@test "scikit-learn's KernelRidge and GaussianProcessRegressor" {
    diabetes -k rbf -s 50 | fit --no-intercept -l 0.5 -m model | first_three | about '207.071119853;71.9200193561;171.690202866' 1e-9
    kpredict --variance model "$DATA/diabetes.csv" | first_three | about '0.0208482246913;0.0322406903514;0.0414277185564' 1e-9
}

@test "scikit-learn's Ridge and RidgeCV" {
    diabetes | fit -l 10 | first_three | about '203.386485801;72.3682438556;174.847720765' 1e-9
    diabetes | fit --loo -l 1,100 | cut -d, -f2 | about '54.7877538692;55.8472789885' 1e-9
}

@test "a constant is predicted everywhere, far from the data too" {
    rows '100;100;100' >y
    rows '0;1;2' | kgram -q -z -k gaussian | kridge -y y -m model | is '100;100;100'
    echo 10 | kpredict model | is 100
}

@test "a fold for each item is leave-one-out, and -m saves the best" {
    head -n 31 "$DATA/diabetes.csv" >x.csv
    kgram -q -z -x target -k power x.csv >kernel
    kridge -y x.csv -v 30 -l 1e7,10 kernel >folds
    kridge -y x.csv --loo -l 1e7,10 -m model kernel | near folds 1e-9
    best=$(sort -t, -k2g folds | sed -n '1s/,.*//p')
    kpredict model x.csv | near <(kridge -y x.csv -l "$best" kernel)
}

@test "a model of a matrix carries its factor, and one of a lazy kernel does not" {
    diabetes -k rbf -s 50 | fit -m lazy >/dev/null
    diabetes -k rbf -s 50 -b | tee matrix | fit -m stored >/dev/null
    diabetes -k rbf -s 50 -O csv --diagonal >diagonal
    kpredict --variance -d diagonal stored matrix |
        near <(kpredict --variance lazy "$DATA/diabetes.csv") 1e-9
    (($(wc -c <lazy) < 100000))
    fails 1 'the variance needs' kpredict --variance --memory 1M lazy "$DATA/diabetes.csv"
}

@test "words are classes, and numbers are when asked" {
    rows '0;1;2;7;8;9' | kgram -z >kernel
    kridge -y <(rows 'b;b;b;a;a;a') kernel | is 'b;b;b;a;a;a'
    rows '3;3;3;5;5;5' >y
    kridge -y y --classify kernel | is '3;3;3;5;5;5'
    kridge -y y kernel 2>&1 | has 'note: .*--classify'
    fails 1 "item 3 is 'oops'" kridge -y <(rows '1.5;2;oops;4;5;6') kernel
}

@test "smoothing takes weighted means, or the plain mean where there is no weight" {
    rows '3,1,0;1,1,0;0,0,0' >kernel
    rows '0;4;11' >y
    kridge -y y --smooth kernel 2>notes | about '1;2;5'
    has 'all weights are 0 for 1 item' <notes
    # The errors are 4, 4 and 9.
    kridge -y y --smooth --loo kernel | about "0,$(awk 'BEGIN { printf "%.15g", sqrt(113 / 3) }')"
    fails 1 negative kridge -y y --smooth <(rows '1,-1,0;-1,1,0;0,0,1')
}

@test "what cannot be solved is explained" {
    fails 1 'is singular' fit -l 0 <(diabetes)
    fails 1 'is indefinite' fit --no-intercept <(diabetes -k power)
    fails 1 'did not converge' fit -l 0 --memory 1M <(diabetes -k rbf -s 300)
    fails 1 'use -v' fit --loo --memory 1M <(diabetes)
}

@test "options that do not go together" {
    fails 2 'give one' fit --loo -v 3
    fails 2 'leave out -l' fit --smooth -l 1
    fails 2 'list of values' fit -l 1,2
}
