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
