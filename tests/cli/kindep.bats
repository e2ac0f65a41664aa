#!/usr/bin/env bats
load common

# gaussian FIELD writes the Gaussian kernel of a column of the irises to the file kFIELD.
gaussian() {
    kgram -qz -k gaussian -f "$1" "$DATA/iris.csv" >"k$1"
}

@test "linear HSIC is the squared covariance, and linear MMD the squared gap" {
    seq 8 | kgram >k
    kindep k k --digits 6 | has $'^statistic\t27.5625$'
    kindep -y <(rows 'a;a;a;a;b;b;b;b') --digits 6 <k | has $'^statistic\t16$'
}

@test "the least p-value is one over the permutations and one" {
    gaussian 3 && gaussian 4
    kindep k3 k4 | cut -f 1 | is 'statistic;p_value'
    kindep k3 k4 | has $'^p_value\t0.001$'
    kindep k3 - --permutations 19 <k4 | has $'^p_value\t0.05$'
}

@test "the seed decides the p-value, and the threads do not" {
    seq 40 | kgram -q -k gaussian >x
    seq 40 | awk '{print $1 * 17 % 23}' | kgram -q -k gaussian >y
    kindep x y -j 1 >one
    kindep x y -j 3 | cmp - one
    [[ $(kindep x y --seed 7) != "$(cat one)" ]]
}

@test "a large kernel is streamed, and a note says so" {
    seq 1001 | kgram -qz -k gaussian >k
    kindep k k --memory 4M 2>notes | cmp - <(kindep k k --permutations 0)
    has gamma <notes
    fails 1 '--permutations 0' kindep k k --memory 4M --permutations 9
}

@test "an indefinite kernel can only be permuted" {
    gaussian 3
    kcompose -z '0 - K' k3 >negative
    kindep k3 negative | has $'^p_value\t1$'
    fails 1 indefinite kindep k3 negative --permutations 0
    fails 1 indefinite kindep k3 k3 --given negative
}

@test "a kernel that is indefinite by rounding alone can be factored" {
    gaussian 1 && gaussian 3 && gaussian 4
    kcompose K -O csv --digits 6 k1 >rounded
    kindep rounded k4 --given k3 --digits 2 | cmp - <(kindep k1 k4 --given k3 --digits 2)
}

@test "a condition may be strings, and notes say where its regression falls short" {
    awk 'BEGIN { for (i = 1; i <= 200; i++) {
        for (j = 1; j <= 5; j++) z[j] = (i * i * (j * j + 6) + i * j) % 211 % 9
        sum = z[1] + z[2] + z[3] + z[4] + z[5]
        print sum + sin(i * i) "," sum + cos(i * i * i) "," z[1] z[2] z[3] z[4] z[5] } }' >table
    kgram -qz -f 1 table >x
    kgram -qz -f 2 table >y
    cut -d, -f 3 table | kstring -z -p 1 >digits
    kindep x y | has $'^p_value\t0.001$'
    kindep x y --given digits | has $'^p_value\t0\\.[1-9]'
    cut -d, -f 3 table | sed 's/./&,/g; s/,$//' | kgram -qz -k gaussian >z
    kindep x y --given z --memory 1000K 2>&1 | has 'given kernel is cut to rank .* by --memory, so the p-value may be too small'
    kindep z z --given z 2>&1 | has 'degrees of freedom of 200'
}

@test "bad data and bad usage" {
    seq 3 | kgram >k3
    seq 4 | kgram >k4
    fails 1 '4 and 3 items' kindep k4 k3
    fails 1 '4 and 3 items' kindep k4 k4 --given k3
    fails 1 '4 or more' kindep k3 k3
    fails 1 'in 1 group;' kindep k4 -y <(rows '1;1;1;1')
    fails 1 'in 4 groups' kindep k4 -y <(seq 4)
    kcompose '1e200 * K' k4 >huge
    fails 1 overflows kindep huge huge
    fails 2 'two kernels' kindep k4
    fails 2 'two kernels' kindep k4 k4 -y k4
    fails 2 'does not go with -y' kindep k4 -y k4 --given k4
    fails 2 'does not permute' kindep k4 k4 --given k4 --permutations 9
    fails 2 'from 0 to' kindep k4 k4 --permutations 1e7
}

@test "columns of a lazy condition that do not matter are scaled away" {
    awk 'function u() { state = (state + 1) * 48271 % 2147483647; return state / 2147483647 }
         BEGIN { for (i = 0; i < 400; i++) {
             z = u()
             print sin(20 * z) + u() / 3 "," sin(20 * z) + u() / 3 "," z "," u() "," u() "," u() } }' >table
    kgram -qz -f 1 table >x
    kgram -qz -f 2 table >y
    kgram -qz -k gaussian -f 3-6 table >z
    kindep -q x y --given z | awk '$1 == "p_value" { p = $2 } END { exit !(p > 0.05) }'
    kindep -q x y --given <(kcompose -b K z) | awk '$1 == "p_value" { p = $2 } END { exit !(p < 0.001) }'
}

@test "a linear condition stays linear whatever its units" {
    for unit in 1 3000; do
        seq 200 | awk -v unit=$unit '{ z = sin($1); print z * z + sin($1 * $1) / 4 "," z * z + cos($1 ^ 3) / 4 "," z * unit "," cos(2.3 * $1) }' >table
        kindep -q <(kgram -z -f 1 table) <(kgram -z -f 2 table) --given <(kgram -z -f 3,4 table) |
            awk '$1 == "p_value" { p = $2 } END { exit !(p != "" && p < 1e-6) }'
    done
}
