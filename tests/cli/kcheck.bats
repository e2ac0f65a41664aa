#!/usr/bin/env bats
load common

# check STATUS OPTION... runs kcheck into the file "report", and expects that status.
check() {
    local status=0
    kcheck "${@:2}" >report || status=$?
    [[ $status -eq $1 ]]
}

value() {
    awk -F'\t' -v key="$1" '$1 == key { print $2 }' report
}

@test "the report on a kernel" {
    rows '2,1;1,2' | check 0 --digits 12
    tr '\t' = <report |
        is 'size=2;symmetric=yes;psd=yes;cpd=yes;rank=2;trace=4;min_eigenvalue=1;max_eigenvalue=3'
    kgram -z "$DATA/iris.csv" | check 0
    value rank | is 4
    value min_eigenvalue | is 0
    rows 0 | check 0
    value rank | is 0
}

@test "indefinite and conditionally definite matrices get status 3" {
    rows '1,2;2,1' | check 3
    value cpd | is no
    value min_eigenvalue | about -1
    kgram -k power "$DATA/iris.csv" | check 3
    value psd | is no
    value cpd | is yes
}

@test "asymmetry is reported, and a wrong shape is an error" {
    rows '2,1;0,2' | check 3
    value symmetric | is no
    value psd | is no
    value max_eigenvalue | about 2.5
    rows '1,2,3;4,5,6' | fails 1 kgram kcheck
}

@test "the tolerance is relative" {
    rows '1e20,0;0,-1e8' | check 0
    value rank | is 1
    rows '1e20,0;0,-1e8' | check 3 --tolerance 1e-13
    fails 2 'below 1' kcheck --tolerance -1 /dev/null
}

@test "a witness is written only if there is one" {
    rows '1,2;2,1' | check 3 --witness
    about '0.7071067811865476;-0.7071067811865476' <report
    rows '2,1;1,2' | check 0 --witness
    [[ ! -s report ]]
}

@test "repairs give kernels, and leave kernels alone" {
    rows '1,2;2,1' | kcheck --repair clip | about '1.5,1.5;1.5,1.5'
    rows '1,2;2,1' | kcheck --repair shift | about '2,2;2,2'
    rows '2,1;0,2' | kcheck --repair clip | is '2,0.5;0.5,2'
    rows -1 | kcheck --repair clip | is 0
    for repair in clip shift; do
        kgram -k sigmoid -g 0.01 -z "$DATA/iris.csv" | kcheck --repair "$repair" -b | check 0
    done
    fails 2 'give one' kcheck --witness --repair clip /dev/null
}

@test "alignment is 1 for the labels' own kernel, and 0 for a constant" {
    rows 'a;a;b' >labels
    rows '1,1,0;1,1,0;0,0,1' | check 0 -y labels
    value alignment | about 1
    rows '0.1,0.1,0.1;0.1,0.1,0.1;0.1,0.1,0.1' | check 0 -y labels
    value alignment | is 0
    rows '0.5;1;4' >targets
    kgram targets | check 0 -y targets
    value alignment | about 1
}
