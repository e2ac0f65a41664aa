#!/usr/bin/env bats
load common

iris() {
    kgram -q "$@" "$DATA/iris.csv"
}

one_of_each_species() {
    sed -n '1p;51p;101p'
}

@test "scikit-learn's KernelPCA(3, kernel='rbf', gamma=0.5): fit_transform, eigenvalues_, transform" {
    iris -k rbf -g 0.5 -z | kcenter | kpca -n 3 -m model | one_of_each_species |
        about '0.806112254382,-0.008527889929,-0.118737536471;-0.376132303891,0.115710441917,-0.20656673174;-0.239124166952,0.564380300577,0.209010984714' 1e-9
    iris -k rbf -g 0.5 | kpca -n 3 -e | cut -d, -f1 | about '42.016004942752;20.427258421534;10.343044017512' 1e-10
    rows 6,3,4,1 | kpredict model | about -0.347391678358,-0.562430728403,0.114226272032 1e-9
}

@test "the form, centring beforehand and the budget change nothing" {
    iris -k rbf | kpca -n 4 >want
    iris -k rbf -b | kcenter | kpca -n 4 | near want 1e-9
    iris -k rbf -z | kpca -n 4 --memory 64K | near want 1e-9
    iris -k rbf -z | kpca -n 40 | cut -d, -f1-4 | near want 1e-9
    iris -k rbf | kpca -n 4 | cmp - want
}

@test "a null component is zeros, for new items too" {
    rows '0;1;5' | kgram -z | kpca -n 2 -m model 2>notes | about '-2,0;-1,0;3,0'
    grep -q 'component 2 is null' notes
    rows '0;1;5' | kgram | kpca -e | about '14,1,1;0,0,1'
    rows '3;4' | kpredict model | about '1,0;2,0'
    rows 4 | kpredict model | about 2,0
    iris | kpca -n 8 | cut -d, -f5- | sort -u | is 0,0,0,0
    rows 7 | kpca | is 0
    rows '0,0;0,0' | kpca -e | is '0,0,0;0,0,0'
}

@test "signs do not depend on the order of the items" {
    rows '5;0;1' | kgram | kpca -n 1 | about '3;-2;-1'
    rows '1;5;0' | kgram | kpca -n 1 | about '-1;3;-2'
    rows '-1;1' | kgram | kpca -n 1 | about '1;-1'
}

@test "all and --explained choose the count" {
    iris | kpca -n all -e | wc -l | is 4
    iris | kpca --explained 0.95 -e | wc -l | is 2
    iris | kpca --explained 1 -e | cut -d, -f3 | sed -n '4,$p' | about 1
}

@test "--whiten gives unit variance, and the model follows it" {
    iris -k rbf -z | kpca --whiten -m model >scores
    awk -F, '{ a += $1 * $1; b += $2 * $2 } END { printf "%.12f,%.12f\n", a / NR, b / NR }' scores | about 1,1 1e-10
    kpredict model "$DATA/iris.csv" | near scores 1e-8
}

@test "a table has headings" {
    iris | kpca -O table | grep 'PC1 .*PC2'
    iris | kpca -e -O table | grep 'eigenvalue .*share .*cumulative'
}

@test "a clearly negative eigenvalue is an error only if it is asked for" {
    echo old | tee scores >model
    rows '1,2;2,1' | fails 1 'eigenvalue -1,' kpca -n 2 -o scores -m model
    cat scores model | is 'old;old'
    rows '1,2;2,1' | kpca -n 1 | is '0;0'
    rows '1,2;2,1' | fails 1 'trace -1' kpca --explained 0.5
}

@test "what cannot be done is refused" {
    rows '1,0;0,1' >unit
    fails 1 'at most 2' kpca -n 3 unit
    fails 2 'or all' kpca -n 0 unit
    fails 2 'at most 1' kpca --explained 95 unit
    fails 2 'give one' kpca -n 1 --explained 0.5 unit
    fails 1 kgram kpca "$DATA/iris.csv"
    rows '1,2;3,4' | fails 1 symmetric kpca
    rows '1e308,0;0,1e308' | fails 1 overflow kpca
    iris -z >lazy
    fails 1 'memory budget' kpca -n all --memory 100K lazy
}
