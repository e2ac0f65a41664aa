#!/usr/bin/env bats
# ksvm on the weight vector. A kernel times 1 does not lend its rows, so SMO solves that.
load common

# noisy N SCALE prints N rows of three columns, the last of that scale, and a class.
noisy() {
    awk -v n="$1" -v scale="$2" 'BEGIN {
        print "a,b,c,label"
        for (i = 0; i < n; i++) {
            a = sin(i) + 1; b = cos(2.3 * i); c = sin(0.7 * i)
            print a "," b "," scale * c "," (a + b + c + sin(5.1 * i) > 1)
        }
    }'
}

# alike OPTION... fails unless both solvers give the same scores.
alike() {
    ksvm -q --tolerance 1e-7 "$@" -m linear k >/dev/null
    kcompose -z '1*K' k | ksvm -q --tolerance 1e-7 "$@" -m smo >/dev/null
    head x.csv | kpredict --scores smo >expected
    head x.csv | kpredict --scores linear | near expected 1e-4
}

@test "each type has the solution of SMO" {
    noisy 1000 1 >x.csv
    kgram -qz x.csv >k
    alike -y x.csv -C 0.1 --balanced --probability
    alike -y x.csv -t nu --nu 0.6
    alike -y x.csv -t svr -C 0.01
    alike -y x.csv -t nusvr -C 0.01
    alike -t oneclass
    alike -y x.csv -C 0.1 --rank 3
    alike -y x.csv -v 5 -C 0.001,0.1
}

@test "unscaled columns do not stop a small or a large problem" {
    for n in 200 1000; do
        noisy $n 1 >x.csv
        kgram -qz x.csv | ksvm -y x.csv -C 1000 >expected
        noisy $n 10000 >x.csv
        kgram -qz x.csv | silent ksvm -y x.csv -C 1000 | cmp - expected
    done
}

@test "a small or a large problem keeps its scores far from the origin" {
    for n in 200 1000; do
        noisy $n 1 >x.csv
        awk -F, 'NR > 1 { printf "%.8f,%.8f,%.8f\n", $1 + 3e6, $2 + 3e6, $3 + 3e6 }' x.csv >far.csv
        kgram -qz x.csv | ksvm -y x.csv -m plain >/dev/null
        kgram -qz far.csv | ksvm -y x.csv -m far >/dev/null
        kpredict --scores plain x.csv >expected
        kpredict --scores far far.csv | near expected 0.01
    done
}

@test "sums that are lost in rounding are still an error" {
    noisy 1000 1e9 >x.csv
    kgram -qz x.csv >k
    fails 1 'lost in rounding' ksvm -y x.csv -C 1000 k
}

@test "the sums of equal items are not lost in rounding, however large" {
    for n in 50 1000; do
        noisy $n 1 >x.csv
        seq $n | sed 's/.*/1073741824/' | kgram -qz >k
        silent ksvm -y x.csv k >answers
        [ "$(sort -u answers | wc -l)" -eq 1 ]
    done
}

@test "a column of prices beside a large C is solved, or refused for its rounding" {
    awk 'BEGIN { srand(2); for (i = 0; i < 4000; i++) { a = rand(); b = rand()
                 printf "%.2f,%.2f,%d,%d\n", a, b, -4000 * log(1 - rand()), (a + 2 * rand() > 1.9) } }' >x.csv
    kgram -q -z -t 4 x.csv >x.lazy
    ksvm -q -C 100 --tolerance 0.01 -m loose x.lazy >/dev/null
    ksvm -q -C 100 -m tight x.lazy >/dev/null
    kpredict -q --scores tight x.csv | near <(kpredict -q --scores loose x.csv) 0.1
    fails 1 'rounding keeps the solver from its tolerance' ksvm -C 1e6 x.lazy
}
