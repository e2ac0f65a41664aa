#!/usr/bin/env bats
# --rank through whole pipelines.
load common

@test "a low-rank model holds only its landmarks, and gives the fit again" {
    kgram -q -z -S -k rbf "$DATA/wine.csv" >lazy
    kpca -m exact lazy >/dev/null
    kpca --rank 10 -m small lazy >fit 2>note
    has '10 landmarks leave out [0-9.]*% of the centred trace' <note
    kpredict small "$DATA/wine.csv" | near fit 1e-9
    [[ $(($(wc -c <small) * 8)) -lt $(wc -c <exact) ]]
}

@test "centring, outside or inside the kernel, takes no pass over all pairs" {
    seq 300000 >x
    kgram -q -z -k rbf x | kcenter | kpca --rank 5 -e | wc -l | is 2
    seq 1500 >x
    kgram -q -z -k rbf x | kcompose 'normalize(center(K))' | kridge -y <(seq 2 2 3000) --rank 8 -m model >fit 2>notes
    has 'mean of 1000 sampled items' <notes
    kpredict model x | near fit 1e-6
}

@test "strings, classes and cross-validation" {
    kstring -z -f 2 -p 4 -N "$DATA/promoters.tsv" >lazy
    kridge -y "$DATA/promoters.tsv:1" -v 3 -l 0.1,1 --rank 106 lazy |
        near <(kridge -y "$DATA/promoters.tsv:1" -v 3 -l 0.1,1 lazy)
    kridge -y "$DATA/promoters.tsv:1" --rank 30 -m model lazy >fit
    kpredict model "$DATA/promoters.tsv" | cmp - fit
    fails 2 'without --rank' kpredict --variance model "$DATA/promoters.tsv"
}

@test "what a rank cannot give is refused" {
    kgram -q -z -k rbf "$DATA/wine.csv" >lazy
    fails 2 'rank of at least' kpca -n 5 --rank 3 lazy
    fails 1 'raise --rank' kpca --explained 0.9999 --rank 2 lazy
    fails 1 'lower --rank' kpca --rank 100 --memory 100K lazy
}

# lifted prints the kernel 1 - |x - z| of standard input: conditionally positive, with a positive
# diagonal.
lifted() {
    kgram -q -z -k power | kcompose -z K+1
}

# rare COUNT FIRST SECOND prints 2s and 3s, and the other two values once each.
rare() {
    awk -v count="$1" -v first="$2" -v second="$3" 'BEGIN {
        for (i = 0; i < count; i++) print i == 77 ? first : i == 501 ? second : 2 + i % 2 }'
}

# one_pair COUNT prints a matrix of ones, but for a 2 between its second and its last item.
one_pair() {
    awk -v n="$1" 'BEGIN { for (i = 1; i <= n; i++) for (j = 1; j <= n; j++)
        printf "%d%s", 1 + (i == 2 && j == n || i == n && j == 2), j < n ? "," : "\n" }'
}

@test "a conditionally positive kernel is known for one though its diagonal is positive" {
    seq 4 | lifted | kpca -n 1 -e --rank 4 | cut -d, -f1 | about 3.414213562373095
    seq 6 | lifted | kpca -n 1 -e --rank 6 | cut -d, -f1 | about 7.464101615137755
    seq 4 | lifted >kernel
    rows '1;5;2;3' >y
    rows 'a;b;a;b' >classes
    kgram -z y >other
    for seed in 1 2 3 4; do
        kridge -y y --rank 4 --seed "$seed" kernel | near <(kridge -y y kernel) 1e-9
        kfda -y classes --rank 4 --seed "$seed" kernel | near <(kfda -y classes kernel) 1e-6
        kcca -n 1 --rank 4 --seed "$seed" kernel other | near <(kcca -n 1 kernel other) 1e-6
        ksvm -y classes --rank 4 --seed "$seed" kernel 2>&1 | has '3 landmarks leave out 0%'
    done
}

@test "so it is when only rare items show it, in the sample or outside" {
    for items in '1000 1 4' '20000 1 4' '20000 100 -50'; do
        # shellcheck disable=SC2086 # three words
        rare $items >x
        kgram -q -z -k power x | kpca -n 3 -e --rank 6 >unlifted
        lifted <x | kpca -n 3 -e --rank 6 | near unlifted 1e-6
    done
}

@test "a kernel that is indefinite only off the diagonal is refused" {
    for count in 6 600; do
        one_pair "$count" >kernel
        seq "$count" >y
        awk '{ print $1 % 2 ? "a" : "b" }' y >classes
        kgram -z y >other
        fails 1 'not positive semi-definite' kpca -n 1 --rank 4 kernel
        fails 1 'not positive semi-definite' kridge -y y --rank 4 kernel
        fails 1 'not positive semi-definite' ksvm -y classes --rank 4 kernel
        fails 1 'not positive semi-definite' kfda -y classes --rank 4 kernel
        fails 1 'not positive semi-definite' kcca -n 1 --rank 4 kernel other
    done
    kcompose -z K kernel | { kcheck --memory 1500K -j 1 || true; } | has '^psd.no'
    # It is centred as it stands, and its diagonal is 0.
    rows '0,1,-1,0;1,0,0,-1;-1,0,0,1;0,-1,1,0' >hollow
    seq 4 | kgram -z >other
    fails 1 indefinite kindep hollow other --given other
    fails 1 indefinite kindep other other --given hollow
}

@test "held-out items are scored rightly when the kernel is only conditionally positive" {
    awk 'BEGIN { for (i = 1; i <= 30; i++) print sin(i) "," cos(3 * i) }' >x
    awk -F, '{ print $1 + $2 * $2 }' x >y
    awk '{ print ($1 > 0.5 ? "a" : "b") }' y >classes
    kgram -z y >other
    for expression in K K+1 '0.3 * center(K) + K'; do
        kgram -z -k power x | kcompose -z "$expression" >kernel
        for learner in 'kridge -y y' 'ksvm -y classes' 'kfda -y classes' 'kcca other'; do
            $learner -v 3 --rank 30 kernel | near <($learner -v 3 kernel) 1e-6
        done
    done
}
