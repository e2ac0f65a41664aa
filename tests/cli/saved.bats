#!/usr/bin/env bats
# Files of each format version, in tests/saved/VERSION, still give what they gave when they were
# saved. They are never made anew. A model ITEMS-NAME.model is applied to the file ITEMS.*.
# tests/unit/test_saved.c sees to it that no method, type of kernel or formula lacks a file.
load common

@test "saved models" {
    for model in "$ROOT"/tests/saved/*/*.model; do
        echo "$model"
        name=${model##*/}
        kpredict --scores "$model" "${model%/*}/${name%%-*}".* | near "${model%.model}.expected" 1e-8
    done
}

@test "the probabilities and variances of saved models" {
    for expected in "$ROOT"/tests/saved/*/*.{probability,variance}; do
        echo "$expected"
        name=${expected##*/}
        kpredict "--${name##*.}" "${expected%.*}.model" "${expected%/*}/${name%%-*}".* | near "$expected" 1e-8
    done
}

@test "the intervals of saved models" {
    for expected in "$ROOT"/tests/saved/*/*.interval; do
        echo "$expected"
        name=${expected##*/}
        kpredict --interval 0.7 "${expected%.*}.model" "${expected%/*}/${name%%-*}".* | near "$expected" 1e-8
    done
}

@test "saved lazy kernels" {
    for kernel in "$ROOT"/tests/saved/*/*.lazy; do
        echo "$kernel"
        kcompose K -O csv "$kernel" | near "${kernel%.lazy}.expected" 1e-8
    done
}

@test "the names and labels that saved lazy kernels carry" {
    for expected in "$ROOT"/tests/saved/*/*.items; do
        echo "$expected"
        kridge --names -l 1e-9 --digits 6 "${expected%.items}.lazy" | diff "$expected" -
    done
}

@test "saved tuned kernels hold all that the folds need to tune them again" {
    saved=$ROOT/tests/saved/2
    for kernel in "$saved"/tuned-{auto,metric}.lazy; do
        kridge -v 2 "$kernel" | has '^1,[0-9.]*$'
    done
    kridge -v 2 -y "$saved/table.csv:a" "$saved/tuned-sum.lazy" | has '^1,[0-9.]*$'
}

@test "saved files remember where labels and ids stood" {
    saved=$ROOT/tests/saved/2
    kridge -y "$saved/table.csv:a" -l 1e-9 --digits 6 "$saved/labelled.lazy" | is '1.1;-0.7;0.6;-1.3;1.9;-0.2;0.3'
    kpredict --names "$saved/table-labelled.model" "$saved/table.csv" | sed -n 2p | is n1,p
    kpredict --names "$saved/table-targets.model" "$saved/table.csv" | sed -n 1p | is item,a,b
    for items in strings trees graphs; do
        kpredict --names "$saved/$items-ridge.model" "$saved/$items.tsv" | sed -n 2p | is "${items:0:1}1,x"
        kpredict --report "$saved/$items-ridge.model" "$saved/$items.tsv" | has $'^items\t4$'
    done
}

@test "a file has the lowest version that can hold it" {
    saved=$ROOT/tests/saved/2
    version() { kinfo "$@" | sed -n 's/^version\t//p'; }
    kgram -z -k rbf -s 1 -f x,z "$saved/table.csv" -o bare
    version bare | is 1
    kstring -z -f 3 "$saved/trees.tsv" | version | is 1
    rows '1 1:1 9:2;2 3:1' | kgram -z --from libsvm | version | is 1
    kgram -z --from libsvm "$saved/sparse.svm" | version | is 2
    kgram -z -k auto -f x,z "$saved/table.csv" | version | is 2
    ktune -y "$saved/table.csv:a" --scales none bare | version | is 2
    kgram -z -f x,z --id name "$saved/table.csv" | version | is 2
    cp "$saved/table.csv" .
    while read -r wanted method; do
        $method -y "$saved/table.csv:a" -m model bare >/dev/null
        version model | is "$wanted"
    done <<END
1 kridge
1 kridge --smooth
1 kridge --rank 2 --weights table.csv:w
1 ksvm -t svr --weights table.csv:w
2 kridge --weights table.csv:w
2 kridge --smooth --weights table.csv:w
END
}
