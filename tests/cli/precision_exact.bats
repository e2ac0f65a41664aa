#!/usr/bin/env bats
# Short entries are no proof of noise: only negative eigenvalues that rounding explains are.
load common
load precision

# table ROWS COLUMNS EXPRESSION prints a CSV of an awk expression of i and j, both from 1, and of u,
# a seeded random number between 0 and 1. Its mirror image has the same v, another such number.
table() {
    awk -v rows="$1" -v columns="$2" 'BEGIN {
        for (state = 7; ++i <= rows;)
            for (j = 1; j <= columns; j++) {
                u = drawn[i, j] = (state = state * 16807 % 2147483647) / 2147483647
                v = j < i ? drawn[j, i] : u
                printf "%.17g%s", ('"$3"'), j < columns ? "," : "\n"
            }
    }'
}

@test "a short matrix of features in different units keeps its rank and its solution" {
    table 8 50 'u * 10 ^ (i / 2 - 3)' | kgram >exact
    printed %.6g <exact >six
    npy '<f4' 8 8 <exact >single
    table 8 1 'i' >y
    for form in six single; do
        verdict "$form" | is 'yes 8'
        [[ ! -s notes ]]
        components "$form" | is 7
        kridge -y y -l 0 --no-intercept "$form" | near y 1e-6
        kridge -y y -l 0 --no-intercept --loo "$form" | wc -l | is 1
    done
}

@test "small items that are indefinite are not excused by the rounding of large ones" {
    for size in 8 300; do
        table "$size" 50 '(u - 0.5) * (i <= 2 ? 0.01 : 1 + i % 7)' | kgram |
            awk -F, -v OFS=, 'NR <= 2 { $(3 - NR) = 0.001 } 1' | printed %.6g >dented
        verdict dented | has '^no '
        { kcheck --witness dented || [[ $? -eq 3 ]]; } | wc -l | is "$size"
    done
}

@test "only eigenvalues as small as the negative ones are noise" {
    table 200 12 'u * (i == 1 && j == 1 ? 3000 : 1)' | kgram | printed %.6g >outlier
    verdict outlier | is 'yes 12'
    components outlier | is 12
}

@test "exact numbers that fill a short format keep their rank" {
    table 30 3 'j == 1 ? 1989 + i : j == 2 ? (i - 1) * 7 % 9 / 2 + 1 : i % 5 == 1' >years
    cut -d, -f2 years >y
    kgram years >gram
    verdict gram | is 'yes 3'
    [[ ! -s notes ]]
    kpca -n 3 --rank 10 gram | near <(kgram -z years | kpca -n 3) 1e-4
    kridge -y y -l 0.01 --rank 10 --loo gram | near <(kridge -y y -l 0.01 --loo gram) 1e-6
    table 30 2 'j == 1 ? 4998 + 2 * i : 2 * (i % 5 == 1)' | kgram | verdict | is 'yes 2'
    table 100 100 'i < j ? i : j' | kcompose K/100000 | verdict | is 'yes 100'
}

@test "one large entry does not turn the rest into noise" {
    table 40 40 'i + j == 2 ? 1000000 : int(7 * v) - 3' >whole
    table 40 40 'i + j == 2 ? 10000 : 6 * v - 3' | printed %.4g >short
    for form in whole short; do
        verdict "$form" | is 'no 40'
        [[ ! -s notes ]]
        { kcheck --witness "$form" || [[ $? -eq 3 ]]; } | wc -l | is 40
        fails 1 'not positive semi-definite' kpca --rank 10 "$form"
    done
}

@test "a large diagonal does not make unrelated numbers symmetric" {
    table 20 20 'i == j ? 1000 : u' | printed %.4g >unrelated
    verdict unrelated | is 'no 20'
    has 'is not symmetric' <notes
    fails 1 'eigenvalues are complex' kmatrix eigen -b unrelated
}

@test "doubles that are slightly indefinite are not put down to few digits" {
    table 100 5 '4 * u - 2' | kgram -k sigmoid -g 1e-3 -c 0 | verdict | has '^no '
    [[ ! -s notes ]]
}

@test "noise that no sample can show is found in the whole spectrum, or noted" {
    table 300 140 'u - 0.5' | kgram --digits 6 >wide
    verdict wide | is 'yes 140'
    components wide | is 140
    kcenter wide | verdict | is 'yes 140'
    kpca -n all -e --rank 200 wide 2>notes >/dev/null
    has rounding <notes
}
