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

@test "saved lazy kernels" {
    for kernel in "$ROOT"/tests/saved/*/*.lazy; do
        echo "$kernel"
        kcompose K -O csv "$kernel" | near "${kernel%.lazy}.expected" 1e-8
    done
}
