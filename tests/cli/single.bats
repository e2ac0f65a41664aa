#!/usr/bin/env bats
# Large matrices of wide rows, and kgram --single.
load common

# wide_rows ROWS writes rows that are costly enough for the writer to use their symmetry.
wide_rows() {
    awk -v rows="$1" 'BEGIN { srand(1); for (i = 0; i < rows * 700; i++) printf "%.3f%s", rand(), i % 700 < 699 ? "," : "\n" }'
}

@test "--single is within single precision, and its text has the values of its float32 npy" {
    for kernel in 'gaussian' 'poly -N' 'chi2' 'linear --categorical label'; do
        # shellcheck disable=SC2086
        {
            kgram -q -k $kernel "$DATA/iris.csv" >double.csv
            kgram -q -k $kernel --single "$DATA/iris.csv" >single.csv
            kgram -q -k $kernel --single -b "$DATA/iris.csv" >single.npy
        }
        near double.csv 1e-6 <single.csv
        run -1 cmp -s double.csv single.csv
        head -c 128 single.npy | grep -aq "'<f4'"
        [[ $(wc -c <single.npy) -eq $((128 + 150 * 150 * 4)) ]]
        kmatrix convert --digits 9 single.npy | cmp - single.csv
    done
}

@test "a matrix from --single counts as positive semi-definite, with the rank of its kernel" {
    kgram -q --single -b "$DATA/iris.csv" | kpca -q -n all | awk -F, '{ print NF }' | sort -u | is 4
    kgram -q -k gaussian --single -b "$DATA/iris.csv" | kcheck -q >/dev/null
}

@test "--single falls back on double where floats cannot tell the rows apart" {
    rows '0;1;1000000000;1000000001' >x.csv
    kgram -k gaussian -s 1 x.csv >double.csv
    noted 'computed in double' kgram -k gaussian -s 1 --single x.csv | near double.csv 1e-7
}

@test "--single refuses entries beyond a float, and output that has no entries" {
    rows '1e11;2e11' >x.csv
    fails 1 'beyond the range of single precision' kgram -q -k poly -p 2 --single x.csv
    for option in -z --diagonal --features; do
        fails 2 "which $option does not write" kgram --single "$option" x.csv
    done
}

@test "a matrix too large to hold has the same bytes for any memory, threads and shards" {
    wide_rows 500 >x.csv
    kmatrix convert -b x.csv >x.npy
    for single in '' --single; do
        kgram -k gaussian $single -b x.npy >whole.npy
        for options in '-j 1' '-j 2' '-j 5'; do
            # shellcheck disable=SC2086
            kgram -k gaussian $single --memory 3M $options -b x.npy | cmp - whole.npy
        done
        for shard in 1 2 3; do
            kgram -k gaussian $single --shard $shard/3 -b x.npy | tail -c +129
        done | cmp - <(tail -c +129 whole.npy)
    done
    kgram -k gaussian --memory 3M x.npy | cmp - <(kgram -k gaussian x.npy)
}
