#!/usr/bin/env bats
# --rank and --memory in kfda, kcca and ksvm.
load common

iris() {
    kgram -q -k rbf -z "$@" "$DATA/iris.csv"
}

# Fails unless the file low is under half the size of the file exact.
is_small() {
    [ $((2 * $(wc -c <low))) -lt "$(wc -c <exact)" ]
}

@test "a small model of discriminants repeats the fit" {
    iris -o kernel
    kfda -q -y "$DATA/iris.csv" -m exact kernel >/dev/null
    kfda -y "$DATA/iris.csv" --rank 15 -m low kernel >expected 2>notes
    has 'of the .*trace' <notes
    kpredict -q --scores low "$DATA/iris.csv" | near expected 1e-8
    is_small
    kfda -q -y "$DATA/iris.csv" --rank 15 -v 3 -l 0.1 kernel | has '^0.1,0\.9'
}

@test "a small model of variates repeats the fit" {
    iris -f 1,2 -g 2 -o sepals
    iris -f 3,4 -g 2 -o petals
    kcca -q -m exact sepals petals >/dev/null
    kcca -q --rank 10 -m low sepals petals >expected
    kpredict -q low "$DATA/iris.csv" | near expected 1e-8
    is_small
}

@test "a small model of machines repeats the fit, even on a centred kernel" {
    iris -o kernel
    ksvm -q -y "$DATA/iris.csv" -C 0.1 --probability -m exact kernel >/dev/null
    ksvm -y "$DATA/iris.csv" -C 0.1 --probability --rank 10 -m low kernel >expected 2>notes
    has 'of the .*trace' <notes
    kpredict -q low "$DATA/iris.csv" | diff expected -
    is_small
    kcenter -q -z kernel -o centred
    ksvm -q -y "$DATA/iris.csv" --rank 20 -v 3 -C 1,10 -m low centred | has '^10,0\.9'
    kpredict -q low "$DATA/iris.csv" -y "$DATA/iris.csv" | has '0\.9[0-9]*$'
}

@test "what would not fit the budget is refused, and fits on landmarks" {
    seq 1000 | kgram -q -k rbf -g 1 -z -o kernel
    seq 1000 | cut -c1 >labels
    fails 1 'with --rank' kfda -y labels --memory 12M kernel
    fails 1 'with --rank' kcca --memory 12M kernel kernel
    fails 1 'coordinates needs' ksvm -y labels --memory 1M --rank 500 kernel
    [ "$(kfda -q -y labels --memory 12M --rank 20 kernel | wc -l)" -eq 1000 ]
}
