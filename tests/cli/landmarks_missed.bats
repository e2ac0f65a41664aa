#!/usr/bin/env bats
# Items that the sample of --rank misses become landmarks.
load common

# items WIDTH FAR prints 30000 rows of that many columns in [0, 1), and one more that is 0 except in
# four rows, none of which the default seed samples, where it is FAR.
items() {
    awk -v width="$1" -v far="$2" 'BEGIN {
        state = 1
        for (i = 0; i < 30000; i++) {
            for (j = 0; j < width; j++) printf "%.4f,", (state = state * 16807 % 2147483647) / 2147483647
            print i % 7500 == 78 ? far : 0
        } }'
}

@test "missed items take the rank that the sample leaves, however little they differ" {
    for far in 300 0.01; do
        items 2 "$far" | kgram -z >lazy
        kpca --rank 50 -n 3 -e lazy 2>notes | cut -d, -f1 >values
        has '3 landmarks leave out 0%' <notes
        # The rare column's sum of squares about its mean is an eigenvalue, but for chance.
        awk -v far="$far" '{ gap = $1 / (4 * far * far) - 1 } gap * gap < 1e-6' values | wc -l | is 1
    done
}

@test "a few missed items that hold most of the residual replace the last landmarks" {
    items 12 300 >x
    kgram -z x >lazy
    kpca --rank 6 -n 1 -e lazy | cut -d, -f1 | about 359952 1e-4
    kpca --rank 6 -j 1 -m model lazy >fit 2>notes
    has '^kpca: note: 6 landmarks leave out [0-9][.%]' <notes
    kpca --rank 6 -j 3 lazy | near fit 1e-9
    kpredict model x | near fit 1e-9
}

@test "every method learns from the missed items" {
    items 2 300 >x
    kgram -z x >lazy
    awk -F, '{ print $3 / 100 }' x >y
    sed 's/3/far/; s/^0/near/' y >classes
    kridge --rank 5 -y y -l 1e-6 lazy | near y 1e-6
    kridge --rank 5 -y y -l 1e-6 -v 3 lazy | cut -d, -f2 | about 0 1e-6
    ksvm --rank 5 -y classes lazy | cmp - classes
    kfda --rank 5 -y classes -m model lazy >/dev/null
    kpredict model x | cmp - classes
    kgram -z y >other
    kcca --rank 5 -n 1 lazy other | awk -F, '$1 * $1 > 1000 && $2 * $2 > 1000' | wc -l | is 4
}

@test "a sample of nothing but null items does not make the kernel null" {
    items 0 300 | kgram -z | kpca --rank 5 -n 1 -e | about 359952,1,1 1e-9
    items 0 0 | kgram -z | fails 1 'is null' kpca --rank 5
}

@test "missed items join the anchors of an inner centring in the model" {
    items 2 300 >x
    kgram -z x | kcompose '2 * center(K)' | kpca --rank 5 -m model >fit 2>notes
    has '3 landmarks leave out 0%' <notes
    kpredict model x | near fit 1e-9
}
