#!/usr/bin/env bats
load common

# fact KEY prints the value of a key in the report on standard input.
fact() {
    awk -F '\t' -v key="$1" '$1 == key { print $2 }'
}

# product FEATURES WEIGHTS OFFSETS prints features x weights + offsets, matching features by name.
product() {
    awk -F '\t' -v offsets="$3" '
        BEGIN { scores = split(offsets, offset, ",") }
        NR == FNR { for (k = 1; FNR > 1 && k <= scores; k++) weight[$1, k] = $(NF - scores + k); next }
        FNR == 1 { split($0, name, "\t"); next }
        { for (k = 1; k <= scores; k++) {
              sum = offset[k]
              for (j = 1; j <= NF; j++) sum += $j * weight[name[j], k]
              printf "%.17g%s", sum, k < scores ? "," : "\n"
          } }' "$2" "$1"
}

# primal FEATURES NEW... checks the weights of "model" against its scores for the new items.
primal() {
    kinfo -O tsv --weights model >weights
    product "$1" weights "$(kinfo model | fact offset)" | near <(kpredict --scores model "${@:2}") 1e-8
    awk -F '\t' 'NR > 1 { size = 0; for (k = 2; k <= NF; k++) if ($k * $k > size) size = $k * $k
                          if (NR > 2 && size > last) exit 1; last = size }' weights
}

# prefixed PREFIX renames a table of features.
prefixed() {
    sed "1s/[^\t]*/$1&/g"
}

tables() {
    awk 'NR % 5 == 1' "$DATA/iris.csv" >train
    awk 'NR % 30 == 1 { print } NR % 30 == 3' "$DATA/iris.csv" >new
    rows 'abcab;bcabb;cccab;abbbc;aabca;cbacb' >words
    rows 'abcc;zcabz;b' >new_words
    rows 'x;y;z;x;y;z' >y
}

@test "facts of a lazy kernel, a model and a matrix" {
    tables
    kgram -z -k gaussian -s 2 train | silent kinfo >facts
    for line in 'type:lazy kernel' version:1 items:30 'kernel:gaussian(sigma=2, offset=0)' columns:4; do
        fact "${line%:*}" <facts | is "${line#*:}"
    done
    kgram -z -k gaussian train >K
    kgram -k gaussian -s "$(kinfo K | fact kernel | cut -d , -f 1 | tr -dc 0-9.)" train | near <(kcompose -O csv K K)
    kgram -z -r train new | kinfo | fact reference | is 30
    paste y words | kstring -z -N -p 2 -t 1 >K
    ksvm -m model K >/dev/null
    for file in K model; do
        kinfo $file | grep -E '^(version|kernel|classes|target|field)' |
            is $'version\t2;kernel\tnormalize(spectrum(length=2));classes\tx,y,z;target\t1;field\t2'
    done
    kinfo model | fact method | is ksvm
    kinfo model | fact scores | is 'x/y,x/z,y/z'
    kridge --classify -l 0.25 -m model K >/dev/null
    kinfo model | fact lambda | is 0.25
    kgram -r train new | kinfo | is $'type\tmatrix;format\ttext;items\t10;columns\t30'
    kgram -b train | kinfo -O csv | is 'type,matrix;format,npy;items,30;columns,30'
    rows '(a,b)' | sed 's/$/;/' | ktree -z | kinfo | fact format | is newick
    rows '1-2-3' | kgraph -z | kinfo | fact nodes | is 3
    head -c -9 model >short
    fails 1 truncated kinfo short
    fails 2 'no npy' kinfo -b model
    fails 1 'a model is needed' kinfo --weights K
    fails 2 'only one of' kinfo --weights --support model
}

@test "expressions, and candidates" {
    tables
    kstring -z -p 2 words >A
    kstring -z -k gapped words >B
    kcompose '(K2 + 1)^2 / 4 + 3 * center(K1 + I) * gaussian(exp(K1), 2)' A B | kinfo >facts
    fact kernel <facts | sed 's/spectrum(length=2)/K1/g; s/gapped(length=3, lambda=0.5)/K2/' |
        is '(K2 + 1)^2 / 4 + 3 * center(K1 + I) * gaussian(exp(K1), 2)'
    fact K1.kernel <facts | is 'spectrum(length=2)'
    kstring -z -k gapped -p 2,3 -l 0.1,0.5,1 words | kinfo >facts
    fact kernel <facts | is 'gapped(length={2,3}, lambda={0.1,0.5,1})'
    fact candidates <facts | is 6
}

@test "users' text stays on its line" {
    printf 'a,b\tabc\nc\033\\\tabd\n' | kstring -z -t 1 >K
    kinfo K | fact classes | is "a\\x2cb,c\\x1b\\\\"
    printf 'a\tabc\nb\tabd\n' | kstring -z -t 1 | kinfo -O csv | has '^classes,"a,b"$'
}

@test "weights on tables give the scores of every linear method" {
    tables
    kgram -O tsv --features -r train new >features
    for method in 'ksvm -y train' 'ksvm -y train --rank 3' 'kpca -n 2' 'kridge -y train --classify' \
        'kridge -y train --classify --rank 3' 'kfda -y train'; do
        kgram -z train | kcompose 'center(2 * center(K) + K / 4 + 3) + I' | $method -m model >/dev/null
        primal features new
    done
    for options in '-k poly -S' '-k cosine' '-k poly -N'; do
        # shellcheck disable=SC2086
        kgram $options -O tsv --features -r train new >features
        # shellcheck disable=SC2086
        kgram -z $options train | ksvm -y train -m model >/dev/null
        primal features new
    done
}

@test "weights on strings, trees and graphs" {
    tables
    rows '(S (A a) (B b));(S (A a) (A c));(S (B b) (B b));(T (A a));(S (B b));(T (B b) (A c))' >trees
    rows '(S (A a) (B z));(T (A c))' >new_trees
    rows '1:a-2:b;1:a-2:a-3:b;1:b-2:b-3:a-1;1:a-2:b-3:b;1:b-2:b;1:a-2:a' >graphs
    rows '1:a-2:b-3:a;1:z-2:b-3:b' >new_graphs
    while read -r items producer; do
        $producer -O tsv --features -r "$items" "new_$items" >features
        $producer -z "$items" | ksvm -y y -m model >/dev/null
        primal features "new_$items"
    done <<'END'
words  kstring -p 2
words  kstring -k gapped -p 2 -N
words  kstring -k blended -l 0.5
trees  ktree -k subtree -l 0.5
trees  ktree -N
graphs kgraph -k wl -N
graphs kgraph -k shortestpath
END
}

@test "weights of sums, of two views, and under a normalisation of a sum" {
    tables
    kstring -z -p 1 words >A
    kstring -z -p 2 -N words >B
    paste <(kstring -p 1 -O tsv --features -r words new_words | prefixed K1.) \
        <(kstring -p 2 -N -O tsv --features -r words new_words | prefixed K2.) >features
    kcompose '3 * K2 + center(K1)' A B | kridge -y y --classify -m model >/dev/null
    primal features new_words
    kinfo model | has '^dual-offset'
    kcca -m model A B >/dev/null
    primal features new_words
    kstring -p 1 -O tsv --features -r words new_words |
        awk -v OFS='\t' 'NR == 1 { print $0, "(constant)"; next }
            { square = 5; for (j = 1; j <= NF; j++) square += 2 * $j * $j
              for (j = 1; j <= NF; j++) printf "%.17g\t", $j / sqrt(square); printf "%.17g\n", 1 / sqrt(square) }' >features
    kcompose 'normalize(2 * K + 5)' A | ksvm -y y -m model >/dev/null
    primal features new_words
}

@test "weights need no table of items by features" {
    seq 1000 | awk '{ for (j = 0; j < 60; j++) printf "%d ", 100 * $1 + j; print "" }' >many
    fails 1 'too large' kstring --unit word -p 1 --features many
    kstring -z --unit word -p 1 many | kridge -y <(seq 1000) -m model >/dev/null
    kinfo --weights model | wc -l | is 60001
}

@test "without a finite feature map there are no weights" {
    tables
    kgram -z -k gaussian train | kridge -y train --classify --smooth -m model >/dev/null
    fails 2 'no weights' kinfo --weights model
    kgram -z -k gaussian train | kpca -m model >/dev/null
    fails 2 'gaussian' kinfo --weights model
    kgram train | kpca -m model >/dev/null
    fails 2 'trained on a matrix' kinfo --weights model
    kgram -z -N train | kcompose 'exp(K)' | kpca -m model >/dev/null
    fails 2 'no finite feature map' kinfo --weights model
    kgram -z train | kcompose 'K * K' | kpca -m model >/dev/null
    fails 2 "'product'" kinfo --weights model
}

@test "the support's coefficients give the scores" {
    tables
    { seq -s $'\t' 30 && kgram -k gaussian -O tsv -r train new; } >entries
    for method in 'ksvm -y train' 'kridge -y train --classify' 'kpca --rank 5'; do
        kgram -z -k gaussian train | $method -m model >/dev/null
        silent kinfo --support -O tsv model >support
        product entries support "$(kinfo model | fact offset)" | near <(kpredict --scores model new) 1e-9
    done
    paste <(rows 'p;q;r;s;t;u') y words >named
    kstring -z --id 1 -t 2 named | ksvm -m model >/dev/null
    kinfo --support model | cut -d, -f1,2 | is 'item,class;p,x;s,x;q,y;t,y;r,z;u,z'
    kstring -z words | ksvm -y y -m model >/dev/null
    kinfo --support model | cut -d, -f1 | is 'item;1;4;2;5;3;6'
}

@test "every saved file can be described" {
    local file noted=0
    for file in "$ROOT"/tests/saved/*/*.{lazy,model}; do
        kinfo -q "$file" | has '^items'
        [[ $file == *.model ]] || continue
        kinfo --support "$file" 2>notes | has '^item,'
        ! has 'does not record which items' <notes || noted=$((noted + 1))
    done
    [[ $noted -gt 0 ]]
}

@test "items that are kept only for centring are no part of the support" {
    tables
    kgram -qz -k gaussian -t label train | kcompose 'center(K) / 2 + K' - | kridge -q --rank 5 -m model >/dev/null
    kinfo model | fact support | is 5
    kinfo --support model | sed 1d | cut -d , -f 1 | sort -u | wc -l | is 5
    kinfo model | fact numeric | diff - <(head -n 1 train | cut -d , -f 1-4 | tr , '\n')
}

@test "relevance is each column's share in the variance of the scores" {
    # The terms' variances are as 9, 4, 1 and 0. The first is linear, so its scale is the longest.
    awk 'function u() { state = (state + 1) * 48271 % 2147483647; return state / 2147483647 }
         BEGIN { print "none,wave,kind,line,y"
                 for (i = 0; i < 200; i++) {
                     wave = u(); kind = u() < 0.5; line = u()
                     y = 3 * sqrt(12) * line + 2 * sqrt(2) * sin(4 * 3.1416 * wave) + 2 * kind
                     print u() "," wave "," (kind ? "a" : "b") "," line "," y } }' >table
    kgram -qz -k auto -t y table | ktune >tuned
    kridge -m model tuned >/dev/null
    kcenter tuned >centred
    for file in tuned centred model; do
        silent kinfo --relevance $file >shares
        cut -d , -f 1 shares | is 'column;line;wave;kind;none'
        awk -F , 'BEGIN { split("9 4 1 0", variance, " ") }
                  NR > 1 { sum += $2; if (($2 - variance[NR - 1] / 14) ^ 2 > 0.06 ^ 2) wrong = 1 }
                  END { exit wrong || (sum - 1) ^ 2 > 1e-20 }' shares
    done
    gram() { kgram -qz -k gaussian -t y "$@" table; }
    kcompose 'K1 + K2' <(gram -f wave) <(gram -f line) | ktune | kinfo --relevance |
        cut -d , -f 1 | is 'column;K2.line;K1.wave'
    gram | ksvm -t svr -C 100 -m model >/dev/null
    kinfo --relevance model | cut -d , -f 1 | head -n 2 | is 'column;line'
    gram >plain
    kcenter plain | kridge -q --no-intercept -m model >/dev/null
    fails 2 'has no intercept' kinfo --relevance model
    fails 2 'a model, or a kernel from ktune' kinfo --relevance plain
    kcompose 'K1 + K2' plain <(kcompose -b K plain) | ktune >mixed
    fails 2 'cannot pass through a matrix' kinfo --relevance mixed
    kstring -z -t 1 "$DATA/promoters.tsv" | ksvm -m model >/dev/null
    fails 2 'a dense table' kinfo --relevance model
}

@test "the likelihood of a tuned kernel is that of the labels in their own units" {
    seq 30 | awk '{ print $1 "," sin($1 / 3) + $1 % 4 / 9 "," 1000 * (sin($1 / 3) + $1 % 4 / 9) }' >table
    for column in 2 3; do
        kgram -z -k gaussian -s 3 -f 1 -t $column table | ktune --criterion likelihood | kinfo >facts$column
    done
    fact criterion <facts2 | is likelihood
    fact tuned-items <facts2 | is 30
    fact log-likelihood <facts3 | awk '{ print $1 + 30 * log(1000) }' | near <(fact log-likelihood <facts2) 1e-3
}
