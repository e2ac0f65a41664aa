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
    printf '%s\n' a a b b >classes
    rows '1,2,0,0;0,1,0,4;0,0,1,0;2,0,2,1' | check 3 -y classes
    value alignment | about 0.2773500981126146 # 1 / sqrt(13), that of (K + K') / 2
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

# points COUNT prints that many rows of three numbers.
points() {
    awk -v n="$1" 'BEGIN { for (i = 1; i <= n; i++) print sin(i) "," sin(i * i) "," cos(7.3 * i) }'
}

@test "a lazy or mapped kernel beyond the budget gives the same report" {
    points 700 >x.csv
    awk '{ print ($1 + 0 > 0 ? "a" : "b") }' x.csv >labels
    kgram -z x.csv >k.lazy
    kgram -o k.npy x.csv
    kcheck -y labels --digits 7 -j 1 k.lazy >dense
    kcheck -y labels --digits 7 -j 1 --memory 2M k.lazy | diff dense -
    kcheck -y labels --digits 7 -j 1 --memory 2M k.npy | diff dense -
    kcheck -y labels --digits 7 -j 1 --memory 2M <k.npy | diff dense -
    fails 1 'needs 11.8 MB' kcheck --repair clip --memory 2M k.lazy
    fails 1 'checking the kernel needs' kcheck --memory 100k k.lazy
}

@test "notes say what a small budget leaves open" {
    points 700 | kgram -k gaussian -g 2 -z | check 0 -j 1 --memory 2M 2>notes
    value rank | is unknown
    has 'rank is unknown.*3.92 MB' <notes
    has 'no negative one was found' <notes
}

@test "a mapped file is checked, and may not shrink" {
    points 300 | kgram -o k.npy
    kcompose --memory 100k K1 k.npy | cmp - <(kcompose K1 k.npy)
    head -c -8 k.npy >short.npy
    fails 1 truncated kcompose --memory 100k K1 short.npy
    { cat short.npy && printf '\0\0\0\0\0\0\370\177'; } >nan.npy
    fails 1 'nan.npy:300:300:' kcompose --memory 100k K1 nan.npy
    { head -c -16 k.npy && head -c 16 /dev/zero; } >odd.npy
    fails 1 'not symmetric' kpca --memory 100k odd.npy
    # More than a pipe holds is taken from the second operand only once the first is mapped.
    cp k.npy copy.npy
    mkfifo second
    { head -c 500000 copy.npy && : >k.npy && tail -c +500001 copy.npy; } >second &
    fails 1 'cut short' kcompose --memory 720100 -o out.csv K1+K2 k.npy second
    [[ -z $(find . -name '*out.csv*') ]]
}
