#!/usr/bin/env bats
# Values that a student can work out by hand.
load common

# along '1,2' prints the unit vector in that direction.
along() {
    awk -F, '{
        for (i = 1; i <= NF; i++) sum += $i * $i
        for (i = 1; i <= NF; i++) printf "%.17g%s", $i / sqrt(sum), i < NF ? "," : "\n"
    }' <<<"$1"
}

@test "a dot product and two norms" {
    kmatrix transpose '[3 1 2 9]' | kmatrix mul '[5 4 7 1]' | is 42
    kmatrix norm '[5 4 7 1; 3 1 2 9]' | awk '{ printf "%.17g\n", $1 * $1 }' | about '91;95'
}

@test "a product of matrices" {
    kmatrix mul '[1 1 0; 2 1 5; 3 2 2]' '[3 1 1; -2 0 8; -1 -3 0]' | is '1,1,9;-1,-13,10;3,-3,19'
}

@test "a singular matrix, and a vector that it sends to 0" {
    kmatrix det '[6 3; -2 -1]' | is 0
    kmatrix mul '[6 3; -2 -1]' '[1; -2]' | is '0;0'
}

@test "two eigenvalues and their directions" {
    kmatrix eigen '[2 -4; -1 -1]' | about "3,$(along 4,-1);-2,$(along 1,1)"
}

@test "a repeated eigenvalue has a plane of vectors" {
    kmatrix eigen '[1 -3 3; 3 -5 3; 6 -6 4]' >pairs
    cut -d, -f1 pairs | is '4;-2;-2'
    sed -n 1p pairs | about "4,$(along 1,1,2)"
    kmatrix select --rows 2- --cols 2- pairs | tee plane | kmatrix mul - '[1; -1; 1]' | about '0;0'
    kgram plane | kmatrix det | about 1
}

@test "the features of the squared dot product" {
    rows '1,2;3,-4' >x
    kgram -k poly -p 2 -c 0 --features x >features
    sed 1d features | tr , '\n' | sort -g | about '-16.970562748477143;1;2.8284271247461903;4;9;16'
    kgram features | about '25,25;25,625'
    kgram -k poly -p 2 -c 0 x | is '25,25;25,625'
}

@test "centring" {
    kmatrix convert '[1 2; 2 4]' | kcenter | is '0.25,-0.25;-0.25,0.25'
}

@test "the 2-spectrum of four words" {
    rows 'bar;bat;car;cat' >words
    kstring -p 2 words | is '2,1,1,0;1,2,0,1;1,0,2,1;0,1,1,2'
    kstring -p 2 --features words | is 'ar,at,ba,ca;1,0,1,0;0,1,1,0;1,0,0,1;0,1,0,1'
}

@test "class and blast" {
    rows class | kstring -r <(rows blast) | is 1
    rows class | kstring -p 2 -r <(rows blast) | is 2
}

@test "all subsequences, the empty one among them" {
    rows 'bar;baa;car;cat' >words
    kstring -k allsubseq words | is '8,6,4,2;6,12,3,3;4,3,8,4;2,3,4,8'
    kstring -k allsubseq --features words | awk -F, 'NR == 1 { print NF }' | is 18
}

@test "the gapped feature gon, at a decay of a half" {
    rows 'gone;going;galleon' | kstring -k gapped --features |
        awk -F, 'NR == 1 { while ($(++at) != "gon" && at <= NF); next } { print $at }' |
        about '0.125;0.0625;0.0078125'
}

# like_kernlab EIGENVALUES SCORES KGRAM_OPTION... The values are eig(p) and rotated(p), with our
# signs, of p <- kpca(as.matrix(iris[, 1:4]), kernel = KERNEL, features = 2) on data/iris.csv.
like_kernlab() {
    kgram -q "${@:3}" "$DATA/iris.csv" >K
    kpca --scale kernlab -e K | cut -d, -f1 | about "$1" 1e-9
    kpca --scale kernlab K | sed -n '1p; 51p; 101p' | about "$2" 1e-8
}

@test "kernlab's kpca with rbfdot(sigma = 0.02), vanilladot(), polydot() and laplacedot()" {
    like_kernlab '0.12941413657;0.0128543166264' \
        '5.88661845706,0.846274259849;-2.98224589353,0.67753290045;-5.24686900792,1.02578135764' \
        -k gaussian -g 0.02
    kgram -q -k gaussian -s 5 "$DATA/iris.csv" | near K
    local values='4.20005342799;0.241052942942'
    local scores='-32.8736909458,3.91180139692;15.7358367306,8.39146772285;31.0006531188,-0.120626463464'
    like_kernlab "$values" "$scores" -k linear
    like_kernlab "$values" "$scores" -k poly -p 1 -c 1
    like_kernlab '0.184422387068;0.0849382584391' \
        '8.52585066974,-0.245672181804;-3.67805248813,-0.870638183122;-2.9004454101,-5.02756243444' \
        -k laplacian -g 1
}
