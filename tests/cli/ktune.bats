#!/usr/bin/env bats
# What ktune learns, and what takes its result. No test here depends on the exact values it reaches.
load common

# table ROWS COLUMNS TARGET [SEED] prints uniform columns x1, x2 and so on, and then y. The target is
# an awk expression of x[1], x[2] and so on, the row's number i, and the uniform noise u().
table() {
    awk -v rows="$1" -v columns="$2" -v state="${4:-1}000003" '
        function u() { state = state * 48271 % 2147483647; return state / 2147483647 }
        BEGIN {
            for (j = 1; j <= columns; j++) printf "x%d,", j
            print "y"
            for (i = 0; i < rows; i++) {
                for (j = 1; j <= columns; j++) printf "%.4f,", x[j] = u()
                print ('"$3"')
            }
        }'
}

WAVE='sin(6 * x[1]) + u() / 10'

# holds CONDITION is true if awk finds it so. It would take a word such as nan for 0.
holds() {
    echo "$1"
    [[ $1 != *[a-df-z]* ]] && awk "BEGIN { exit !($1) }"
}

# score [OPTION...] prints the score of kridge in 5 folds for the kernel on standard input.
score() {
    kridge -q -v 5 "$@" | awk -F, '{ print $NF }'
}

expression() {
    kinfo "$@" | sed -n 's/^kernel\t//p'
}

# value NAME prints that parameter of the kernel on standard input.
value() {
    expression | sed -E "s/.*[( ]$1=([^,)]*).*/\1/"
}

# finite ROWS fails unless standard input has so many rows of numbers.
finite() {
    awk -F, -v rows="$1" '{ for (i = 1; i <= NF; i++) if ($i !~ /^-?[0-9][-+.e0-9]*$/) wrong = 1 }
                          END { exit wrong || NR != rows }'
}

@test "on noise the folds score at chance, but only because they tune again" {
    honest=0 flattered=0
    for seed in 1 2 3; do
        table 60 25 'i % 2 ? "p" : "q"' $seed >noise
        kgram -qz -k auto -t y noise | ktune -q >tuned
        honest+=" + $(score <tuned)"
        flattered+=" + $(kcompose -b K tuned | score -y noise:y)"
    done
    holds "($honest) / 3 > 0.35 && ($honest) / 3 < 0.65"
    holds "($flattered) / 3 > ($honest) / 3 + 0.1"
    fails 1 'give -v FOLDS' kridge --loo tuned
    fails 1 'even in noise' kindep -y noise:y tuned
}

@test "the folds tune again under whatever is built on the tuned kernel" {
    table 30 3 'u()' >t
    kgram -qz -k gaussian -t y t >plain
    ktune -q plain >tuned
    # Two runs differ only in the label of item 1, so its own held-out answer must be the same.
    awk -F, -v OFS=, 'NR == 2 { $4 = 9 } 1' t | kgram -qz -k gaussian -t y | ktune -q >changed
    run -1 cmp <(kcompose -b K tuned) <(kcompose -b K changed)
    for step in 'cat' 'kcenter' 'kcompose K*(K+1)' 'ktune -q'; do
        for rank in '' '--rank 8'; do
            for kernel in tuned changed; do
                # shellcheck disable=SC2086 # the option is two words
                $step $kernel | kridge -q -v 3 $rank --held-out $kernel.answers >/dev/null
            done
            diff <(sed -n 2p tuned.answers) <(sed -n 2p changed.answers)
            run -1 cmp tuned.answers changed.answers
        done
    done
}

@test "a column that does not matter is learnt not to" {
    table 80 4 "$WAVE" >t
    rows 'x1,x2,x3,x4;0.4,0.2,0.5,0.5;0.7,0.2,0.5,0.5;0.4,0.8,0.2,0.9' >probes
    for kernel in auto gaussian; do
        kgram -qz -k $kernel -t y t >plain
        ktune -q --scales columns plain >tuned
        holds "$(score <tuned) < $(ktune -q --scales none plain | score) / 1.5"
        kridge -q -m model tuned >/dev/null
        mapfile -t answers < <(kpredict model probes)
        holds "${answers[0]} - (${answers[1]}) > 1.4 && (${answers[0]} - (${answers[2]}))^2 < 0.01"
    done
}

@test "a full metric finds a direction between the columns" {
    table 70 3 'sin(5 * (x[1] - x[2] + x[3])) + u() / 10' | kgram -qz -k gaussian -t y >plain
    holds "$(ktune -q --scales full plain | score) < $(ktune -q --scales columns plain | score) / 1.5"
    kgram -qz -t label "$DATA/iris.csv" >linear
    fails 2 'leave out --scales' ktune --scales full linear
}

@test "each criterion learns a width, and a factor that suits kridge's default penalty" {
    table 50 1 "$WAVE" | kgram -qz -k gaussian -s 1 -t y >plain
    for criterion in '' '--criterion=loo' '--criterion=likelihood'; do
        ktune -q $criterion plain >tuned
        holds "$(value sigma <tuned) < 0.8"
        holds "$(score <tuned) < 0.06 && $(score -l 1000 <tuned) > 0.09"
    done
    fails 2 'loo|likelihood' ktune --criterion luck plain
}

@test "labels may be words, numbers as classes, several amounts, or in a file" {
    kgram -qz -k auto -t label "$DATA/iris.csv" | ktune -q -o tuned
    holds "$(score <tuned) > 0.92"
    table 45 2 'int(3 * x[1]) * 2 % 3' >t
    kgram -qz -k auto -x y t >plain
    ktune -q --classify -y t:y plain >classes
    ktune -q -y <(sed '1d; s/.*,/c/' t) plain | cmp - classes
    run -1 cmp classes <(ktune -q -y t:y plain)
    kgram -qz -k gaussian -t x2,y t >two
    ktune -q two | kridge -q | finite 45
    fails 2 'must be amounts' ktune --classify two
    fails 2 'labels are needed' ktune plain
    fails 1 'leaks into the kernel' ktune -y t:x1 plain
}

@test "the best of the candidates is chosen, and one that fails is passed over" {
    table 40 2 '(x[1] - 0.5) * (x[2] - 0.5) * (x[1] - 0.2) + u() / 1000' >t
    kgram -qz -k poly -p 1,3,2,5000 -t y t | ktune -q >tuned
    value degree <tuned | is 3
    holds "$(score <tuned) < 0.002"
    kgram -qz -k poly -p 4000,5000 -t y t >huge
    fails 1 'degree = 5000: ' ktune huge
    fails 2 'cannot be fixed' ktune --fix degree huge
}

@test "--fix leaves parameters as they are" {
    table 40 1 "$WAVE" >t
    kgram -qz -k rational -s 0.75 --alpha 2 -t y t >plain
    ktune -q --fix sigma plain >tuned
    value sigma <tuned | is 0.75
    holds "$(value alpha <tuned) != 2"
    ktune -q --fix alpha,sigma plain | expression | has ' \* rational(sigma=0.75, alpha=2)$'
    kcompose K1+K2 plain plain >sum
    ktune -q --fix K2.sigma,weight sum | expression >learnt
    has '(1 \* rational(.*) + 1 \* rational(sigma=0.75, ' <learnt
    run -1 has '(1 \* rational(sigma=0.75, ' <learnt
    fails 2 "no parameter 'nu' to fix; it has sigma, alpha" ktune --fix nu plain
}

# Prints the weight of the first term of a sum over that of the second.
ratio_of_weights() {
    expression | sed -E 's/^[^(]*\(([^ ]*) \* .* \+ ([^ ]*) \* .*/\1 \/ \2/'
}

@test "the terms of a sum get weights, and a stored matrix has only its weight to learn" {
    table 50 2 "$WAVE" >t
    kgram -qz -k gaussian -s 0.3 -f x1 t >useful
    kgram -qz -k gaussian -s 0.3 -f x2 t >useless
    holds "$(kcompose K1+K2 useful useless | ktune -q --fix sigma -y t:y | ratio_of_weights) > 10"
    kcompose -O csv K useful >matrix
    kcompose K1+K2 useless matrix | ktune -q --fix sigma -y t:y >tuned
    holds "$(ratio_of_weights <tuned) < 0.1 && $(score -y t:y <tuned) < 0.06"
    kridge -q -y t:y -m model tuned >fit
    kpredict model t matrix | near fit 1e-8
    ktune -q -y t:y matrix | expression | has '^[0-9.e+]* \* matrix$'
}

@test "a part that an expression uses twice is tuned as one" {
    table 30 2 "$WAVE" >t
    kcompose 'K1 + 2 * K2' <(kgram -qz -k gaussian -t y t) <(kgram -qz -t y t) | kcompose 'K * K' >square
    ktune -q square >tuned
    expression tuned | has '^[^ ]* \* \((.*)\) \* \1$'
    holds "$(score <tuned) < $(score <square)"
}

@test "strings, trees and graphs" {
    awk -v seed=5 -v n=30 -v classes=2 -f "$ROOT/tests/pipelines/items.awk"
    for producer in 'kstring -f 2 -k gapped -p 2,3' 'ktree -f 4 -k partial' 'kgraph -f 5 -p 2'; do
        $producer --header -l 0.5 -z train.tsv | ktune -q -y classes >tuned
        holds "$(value lambda <tuned) != 0.5"
        kridge -q -y classes -m model tuned >fit
        kpredict model all.tsv | sed -n 1,30p | diff fit -
        score -y classes <tuned | finite 1
    done
    # The count of a pair of letters is a feature of the spectrum of length 2 alone.
    awk -F'\t' 'NR > 1 { print gsub(/GA/, "", $2) + NR / 1000 }' train.tsv >counts
    kstring --header -f 2 -p 1,2,6 -z train.tsv | ktune -q -y counts | value length | is 2
}

@test "the tuned kernel feeds every method, and the models give back their fits" {
    awk 'NR % 4 == 1' "$DATA/iris.csv" >t
    kgram -qz -k auto -t label t | ktune -q >tuned
    kcompose -b K tuned >matrix
    for method in kridge 'ksvm --tolerance 1e-9' kfda kpca 'kridge --rank 9' 'ksvm --rank 9' 'kpca --rank 9'; do
        labels=(-y t:label)
        [[ $method != kpca* ]] || labels=()
        $method -q -m model tuned >fit
        $method -q "${labels[@]}" matrix >expected
        if [[ $method == kridge* || $method == ksvm* ]]; then
            diff fit expected
            kpredict model t | diff fit -
        else
            near expected 1e-6 <fit
            kpredict --scores model t | near fit 1e-6
        fi
        [[ $method == kpca* ]] || holds "$($method -q -v 3 tuned | sed 's/.*,//') > 0.8"
    done
    kgram -qz -f 1,2 t >other
    kcca -q -m model tuned other | tee fit | near <(kcca -q matrix other) 1e-6
    kpredict model t t | near fit 1e-6
    kcca -q -v 3 tuned other | finite 1
    noted 'ktune learnt' kindep tuned other | has $'^p_value\t0.001$'
    kcheck tuned | has $'^psd\tyes$'
    kcenter -O csv tuned | near <(kcenter -O csv matrix)
    kcompose -O csv 'normalize(K1) * K2' tuned other | near <(kcompose -O csv 'normalize(K1) * K2' matrix other)
}

@test "labels that are all the same, and too few items, are refused" {
    table 20 2 2.5 | kgram -qz -k auto -t y >plain
    fails 1 'nothing to learn' ktune plain
    table 20 2 '"p"' | kgram -qz -k auto -t y >plain
    fails 1 'two classes are needed' ktune plain
    table 3 2 'u()' | kgram -qz -k gaussian -t y >plain
    fails 1 'at least 4 items' ktune plain
}

@test "awkward tables give usable kernels" {
    table 10 2 "$WAVE" >ten
    table 4 1 "$WAVE" >four
    table 8 30 "$WAVE" >wide
    table 20 2 '2 * x[1] + x[2]' >exact
    table 20 2 'x[1] * 1e300' >huge
    table 20 2 'i == 0' >one_apart
    { cat ten && sed 1d ten && sed 1d ten; } >repeated
    { cat ten && sed '1d; s/[^,]*$/0/' ten; } >contradictory
    for file in ten four wide exact huge one_apart repeated contradictory; do
        for case in auto: gaussian:--criterion=loo power:--criterion=likelihood; do
            echo "$file $case"
            criterion=${case#*:}
            kgram -qz -k "${case%:*}" -t y $file | ktune -q ${criterion:+"$criterion"} | kridge -q -m model >fit
            finite $(($(wc -l <$file) - 1)) <fit
        done
    done
    # A fold trains on as few as two items.
    rows 'x,y;1.5,1;2,1;4,1;8,2.5;9,3' | kgram -qz -k auto -t y | ktune -q | kridge -q -v 2 | finite 1
}

@test "a kernel that says nothing gives the mean, and one that cannot be fitted an error" {
    table 20 2 'i % 4' >t
    kgram -qz -k gaussian -t y t >plain
    for expression in '0 * K' '0 * K + 1'; do
        kcompose "$expression" plain | ktune -q | kridge -q | sort -u | sed -n 1p | about 1.5 1e-6
    done
    kcompose -- '-1 * K' plain >negative
    fails 1 'indefinite' ktune -o tuned negative
    kgram -qz -k poly -p 5000 -t y t >overflowing
    fails 1 'overflows' ktune -o tuned overflowing
    [[ ! -e tuned ]]
}

@test "a small --memory splits the items into blocks, whatever the threads" {
    table 400 2 "$WAVE" >t
    kgram -qz -k gaussian -t y t >plain
    ktune -q --memory 300K -j 1 plain >tuned
    ktune -q --memory 300K -j 2 plain | kcompose -O csv 'normalize(K)' | near <(kcompose -O csv 'normalize(K)' tuned) 1e-4
    holds "$(score --memory 300K --rank 20 <tuned) < 0.06"
    fails 1 'raise --memory' ktune --memory 1K plain
}

@test "a width that starts far too wide is narrowed, and a line gets its intercept" {
    table 150 1 'sin(40 * x[1]) + u() / 10' >wiggles
    for criterion in loo likelihood; do
        for width in '-s 0.5' '-g 2'; do
            # shellcheck disable=SC2086
            holds "$(kgram -z -k gaussian $width -t y wiggles | ktune --criterion $criterion | score) < 0.1"
        done
    done
    table 50 2 '2 * x[1] + x[2] + u() / 100' >plane
    holds "$(kgram -z -t y plane | ktune --criterion likelihood | score) < 0.005"
}

@test "amounts that were read as words are refused" {
    table 30 2 'u() " kg"' | kgram -qz -k auto -t y >words
    fails 1 'write them as plain numbers' ktune words
}

# coverage MODEL TABLE prints the share of the rows that lie in their 95% intervals.
coverage() {
    kpredict -q --keep y --interval 0.95 "$@" |
        awk -F, 'NR > 1 { inside += $3 <= $1 && $1 <= $4 } END { print inside / (NR - 1) }'
}

@test "with more columns than rows, noise does not narrow intervals or sharpen probabilities" {
    table 200 150 'u() + u() + u()' 9 >amounts
    table 200 150 'u() < 0.5 ? "p" : "q"' 9 >classes
    covered=0 lost=0
    for seed in 1 2 3 4; do
        table 50 150 'u() + u() + u()' $seed | kgram -qz -k auto -t y | ktune | kridge -m model >/dev/null
        covered+=" + $(coverage model amounts)"
        table 50 150 'u() < 0.5 ? "p" : "q"' $seed | kgram -qz -k auto -t y | ktune --scales columns |
            kridge -m model >/dev/null
        lost+=" + $(kpredict -q --metric logloss model classes)"
    done
    holds "($covered) / 4 > 0.88"
    holds "($lost) / 4 < 0.9"
    table 50 150 '9 * x[1] + u()' | kgram -qz -k auto -t y >plain
    kinfo plain | grep -x $'scales\tnone'
    ktune plain | kinfo | grep -x $'scales\tcolumns'
}

@test "copies of rows change nothing that is learnt, but repeated observations count" {
    table 60 2 'sin(4 * x[1]) + u()' >once
    (cat once && sed 1d once) | kgram -z -k gaussian -s 1 -t y >twice
    noted '60 of the 120 items repeat' ktune --scales none twice >tuned
    value sigma <tuned | near <(kgram -z -k gaussian -s 1 -t y once | ktune --scales none | value sigma) 1e-6
    table 90 1 'int(3 * u()) / 4' | awk -F, -v OFS=, 'NR > 1 { $1 = NR % 3 } 1' |
        kgram -z -k gaussian -s 1 -t y >few
    silent ktune few | kinfo | grep -x $'tuned-items\t90'
}

@test "a wild label gets a note, and scales beyond the budget an error" {
    table 40 2 'i == 7 ? 9999 : u()' | kgram -qz -k auto -t y >wild
    noted 'one label, 9999,' ktune wild >/dev/null
    table 30 100 'u()' | kgram -qz -k gaussian -t y >wide
    fails 1 'so many scales' ktune --scales full --memory 2M wide
}

@test "items that only one candidate confuses are no copies, and a fold may have equal labels" {
    rows 'a abcd;a abdc;a acbd;a badc;a dcba;a cdab;b xyz;b xxy;b yyz' | tr ' ' '\t' >words
    for lengths in 1,3 3,1; do
        kstring -z -p $lengths -t 1 words | silent ktune | kinfo | grep -x $'tuned-items\t9'
    done
    rows '1.5,0;2.5,0;3.1,0;4.7,0;5.2,0;6.6,7' | kgram -qz -k auto -t 2 | ktune -q | kridge -q -v 3 | finite 1
}
