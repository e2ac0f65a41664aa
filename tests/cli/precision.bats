#!/usr/bin/env bats
# Matrices that were saved short are judged at their own precision, and exact ones as they stand.
load common
load precision

# points COUNT prints seeded rows of three numbers between -2 and 2.
points() {
    awk -v count="$1" 'BEGIN {
        for (state = 7; count-- > 0;)
            for (j = 1; j <= 3; j++)
                printf "%.17g%s", (state = state * 16807 % 2147483647) / 536870912 - 2, j < 3 ? "," : "\n"
    }'
}

setup() {
    begin_test
    points 40 >x
    kgram x >exact
    npy '<f4' 40 40 <exact >single
}

@test "a product of rank 3 has that rank in every short form, and a note says why" {
    npy '<f2' 40 40 <exact >half
    npy '>f4' 40 40 True <exact >reordered
    { head -n 15 exact | npy '<f4' 15 40 && tail -n 25 exact | npy '<f4' 25 40; } >shards
    kgram --digits 6 x >six
    printed %.8g <exact >eight
    printed %f <exact >fixed
    kcompose -O csv K single | printed %.9g >text-of-single
    kcompose -z K single >lazy
    for form in single half reordered shards six eight fixed text-of-single lazy; do
        echo "$form"
        verdict "$form" | is 'yes 3'
        has 'has only the precision of .* count as 0' <notes
        components "$form" | is 3
        has 'has only the precision of .* are null' <notes
        components --rank 20 "$form" | is 3
        kcheck --witness "$form" | wc -l | is 0
    done
}

@test "the precision is followed through centring and expressions" {
    kcenter single | verdict | is 'yes 3'
    kcenter single | components | is 3
    for form in npy lazy; do
        kcompose -O "$form" '0.3 * K + 1' single | verdict | is 'yes 4'
        kcompose -O "$form" 'normalize(center(K))' single | verdict | is 'yes 3'
        kcompose -O "$form" 'K1 * K2' single exact | verdict | is 'yes 6'
    done
}

@test "beyond memory the verdict is the same" {
    points 400 | kgram --digits 6 | kcompose -z K >lazy
    verdict --memory 1200K -j 1 lazy | is 'yes 3'
    has 'count as 0' <notes
    kcompose -z '1 - K' lazy | verdict --memory 1200K -j 1 | is 'no 4'
}

@test "mirror images may differ in the last digit" {
    awk -F, -v OFS=, -v CONVFMT=%.17g '{ for (i = 1; i < NR; i++) $i *= 1 + 3e-7 } 1' exact |
        printed %g >skewed
    verdict skewed | is 'yes 3'
    has 'symmetric only to the precision of its decimal digits' <notes
    components skewed | is 3
    awk -F, -v OFS=, 'NR == 2 { $1 += 0.001 } 1' skewed | fails 1 'not symmetric' kpca
}

@test "the learners take a short matrix for singular, not for indefinite" {
    cut -d, -f1 x | printed %.1f >y
    awk '{ print ($1 > 0 ? "a" : "b") }' y >classes
    npy '<f2' 40 40 <exact >half
    fails 1 'is singular' kridge -l 0 -y y single
    kridge -l 0 --rank 20 -y y half | near <(kridge -l 0 --rank 20 -y y exact) 5e-3
    kfda -y classes half | near <(kfda -y classes exact) 1e-2
    kgram -z y >other
    kcca -n 1 half other | near <(kcca -n 1 exact other) 1e-2
    kindep half other --given half >/dev/null
    head -n 6 x | kgram | npy '<f4' 6 6 | kmatrix det 2>&1 | has 'cannot be told from 0'
}

@test "the matrix of a bilinear kernel may be short" {
    head -n 8 x | kgram >B
    npy '<f4' 8 8 <B >short
    head -n 5 exact | cut -d, -f1-8 >items
    kgram -k bilinear -B short items | near <(kgram -k bilinear -B B items) 1e-4
}

@test "an item at the centre may be normalised" {
    awk -F, '{ print; a += $1; b += $2; c += $3 }
        END { printf "%.17g,%.17g,%.17g\n", a / NR, b / NR, c / NR }' x >with-mean
    for digits in 5 6 7 8; do
        kgram --digits "$digits" with-mean | kcompose 'normalize(center(K))' 2>>notes | wc -l | is 41
    done
    has 'k(x,x) = 0' <notes
}

@test "a tolerance that is given rules, and a repair is strict" {
    verdict --tolerance 1e-10 single | has '^no '
    [[ ! -s notes ]]
    kcheck --repair clip single | verdict --tolerance 1e-10 | has '^yes '
}

@test "exact and truly indefinite matrices are judged as they stand" {
    rows '1,0.9;0.9,0.8' | verdict | is 'no 2'
    [[ ! -s notes ]]
    rows '1,1.000001;1.000001,1' | verdict | is 'no 2'
    # Counts that fit a float32, but for which 1 is no rounding error.
    awk -F, -v OFS=, '{ print int(900 * $1), int(900 * $2), int(900 * $3) }' x | kgram >counts
    awk -F, -v OFS=, 'NR == 1 { $1 = sprintf("%d", $1 - 1) } 1' counts | verdict | is 'no 4'
    kcompose 'K + I' counts | verdict | is 'yes 40'
    [[ ! -s notes ]]
    kgram -k sigmoid x | npy '<f4' 40 40 | verdict | has '^no '
    kgram -z x | kcompose -O csv 'K - 1e-8' | verdict | is 'no 4'
    kpca single 2>notes | near <(kpca exact) 1e-6
    [[ ! -s notes ]]
}

@test "few decimals may be exact, so the verdict stands, with a note" {
    printed %.2f <exact >short
    verdict short | is 'no 40'
    has 'rounding could explain the negative eigenvalues' <notes
    fails 1 'not positive semi-definite' kpca -n all short
    has 'rounding could explain the components from number 4 on' <.stderr
    cut -d, -f1 x | printed %.1f >y
    fails 1 indefinite kridge -l 1e-4 -y y short
    has 'rounding could explain' <.stderr
}

@test "doubles made from a short matrix keep their verdict, with a note" {
    npy '<f2' 40 40 <exact >half
    printed %.4g <exact >four
    for form in half four; do
        echo "$form"
        kcenter "$form" | verdict | has '^no '
        has 'rounding could explain the negative eigenvalues' <notes
        kcompose '0.3 * K + 1' "$form" | verdict | has '^no '
        has 'rounding could explain the negative eigenvalues' <notes
    done
}
