#!/usr/bin/env bats
# Shards join into the whole, and a wrong join of a Gram matrix is refused.
load common

# joins COMMAND... compares three shards with the whole. As CSV that is byte for byte, and the
# fewest digits that read back exactly stand for the bits. Each npy shard has its own header.
joins() {
    "$@" >whole
    for i in 1 2 3; do "$@" --shard $i/3; done | cmp - whole
    for i in 1 2 3; do "$@" -b --shard $i/3; done | kcompose K -O csv | cmp - whole
}

@test "kgram" {
    head -n 30 "$DATA/wine.csv" >reference
    joins kgram -S -k gaussian "$DATA/wine.csv"
    joins kgram -N -k poly -r reference "$DATA/wine.csv"
}

@test "kstring" {
    head -n 20 "$DATA/promoters.tsv" | cut -f 2 >items
    tail -n 7 "$DATA/promoters.tsv" | cut -f 2 >reference
    joins kstring -N -k gapped items
    joins kstring -N -r reference items
}

@test "ktree" {
    rows '(S (A a) (B b));(S (A a) (B c));(S (B b) (S (A a) (B b)));(A (A a))' >items
    sed -n 2,3p items >two
    joins ktree -N items
    joins ktree -N -r items two # one shard is empty
}

@test "a shard computes no row but its own" {
    rows '1;2;1e200' >items
    fails 1 overflow kgram items
    kgram --shard 1/3 items | is '1,2,1e+200'
    kgram --shard 2/3 items | is '2,4,2e+200'
    fails 1 overflow kgram --shard 3/3 items
}

# refuses FORM checks each wrong join of four shards of one height.
refuses() {
    head -n 41 "$DATA/iris.csv" >items
    for i in 1 2 3 4; do kgram -k gaussian -O "$1" --shard $i/4 -o $i items; done
    cat 1 2 3 4 | kpca >/dev/null
    head -c -100 2 >short2
    head -c -100 4 >short4
    for parts in '1 2 3' '1 3 4' '1 2 2 3 4' '1 2 2 4' '1 3 2 4' '1 short2 3 4' '1 2 3 short4'; do
        echo "$parts"
        xargs cat <<<"$parts" >joined
        fails 1 joined kpca joined
    done
}

@test "a missing, repeated, misplaced or truncated shard: CSV" {
    refuses csv
}

@test "a missing, repeated, misplaced or truncated shard: npy" {
    refuses npy
}
