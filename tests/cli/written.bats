#!/usr/bin/env bats
# What the tools write is in the form asked for, stays text, and can be read back.
load common

# Two columns, the second the square of the first, under the given header.
effect() {
    echo "$1"
    seq 30 | awk '{ print $1 "," $1 * $1 }'
}

@test "a report or a graph is in the form asked for, or refused" {
    seq 8 | kgram -z >K
    effect a,b >t
    fails 2 'no npy' kindep -o r.npy K K
    fails 2 'no npy' kcheck -b K
    fails 2 'no npy' kcheck -z K
    fails 2 'no npy' kcausal -b t
    fails 2 'no npy' kgram -b --list
    fails 2 'neither CSV' kcausal --dot -O csv t
    [[ ! -e r.npy ]]
    kcheck -O csv K | cmp - <(kcheck K | tr '\t' ,)
    kindep -o r.csv K K
    kindep K K | tr '\t' , | cmp - r.csv
    kcausal -O tsv t | is $'a\t--\tb'
}

@test "a label that a spreadsheet would run gets an apostrophe, and reads back" {
    printf '%s\n' '=1+1' '+SUM(A1)' '-cmd|x' '@a!b' +1 -a @b "'plain" >y
    seq 8 | kgram -z -k rbf -s 0.1 >K
    for form in csv tsv; do
        ksvm -O $form -y y -m model K | tee answers | is "'=1+1;'+SUM(A1);'-cmd|x;'@a!b;+1;-a;@b;'plain"
        seq 8 | silent kpredict -y answers model | is 1
        ksvm -O $form -y answers K | cmp - answers
    done
    effect '=a,b' | kcausal -O csv | is "'=a,--,b"
}

@test "no control code reaches a terminal" {
    effect $'a\e[2J,b\xc2\x9b' >t
    printf 'a\e[2J\nb\n' >y
    rows '1;2' | kgram -z >K
    kcausal t | is 'a\x1b[2J -- b\xc2\x9b'
    for command in 'kcausal t' 'kcausal --dot t' 'kgram --features -O csv t' 'ksvm -O csv -y y K' \
        'ksvm -y y K'; do
        script -qec "$command" /dev/null >screen
        has '2J' <screen
        run -1 env LC_ALL=C grep -c $'\e\[2J\\|\xc2\x9b' screen
    done
    ksvm -y y K | cmp - y
}

@test "a table reads back, whatever its names" {
    for names in 'Mazda RX4;Fiat 128;Valiant' '4401;77;5' 'Item 1;Item 2;Item 3' '"a, b";"c, d";"e, f"' \
        '"#1";"two  gaps";""' '1.5;NA;"say ""hi"""'; do
        paste -d , <(echo && rows "$names") <(rows 'x,y;1,2;3,-1;0,5') >t
        kgram -O table t >shown
        silent kcompose K -O csv shown | cmp - <(kgram t)
        kcompose K -O table shown | cmp - shown
        kgram -z t | kpca -O table | kmatrix convert -O csv | cmp - <(kgram -z t | kpca --digits 4)
    done
    rows 'sepal length,sepal width;1,2' | kgram --features -O table | kgram | is 5
}

@test "columns that are parted by single spaces stay apart" {
    rows 'a 1  2;b 3  4' | kgram | is '5,11;11,25'
    rows '    x count;   10     3;   20     4' | kgram | is '109,212;212,416'
    rows '  1.00 -12.00   3.00;  2.00   4.00   6.00' | kgram | is '154,-28;-28,56'
    rows '   x count;a 10     3' | kgram | is 109
    rows '  x  y;a 1  2' | kgram | is 5
    rows 'a b 1.5  2;c 2.5  3' | fails 1 stdin kgram
    rows '""  ""' | fails 1 stdin kgram
    rows '1 2  3;4  5' | fails 1 ragged kgram
}

@test "long names that differ are shown differently" {
    local stem=sp_Q9Y261_FOXA2_HUMAN_Hepatocyte_factor
    printf '>%s\nACGT\n' "${stem}_1" "${stem}_2" "short_of_a_clash_$stem" |
        kstring --fasta -O table | awk 'NR > 1 { print $1 }' | is "${stem}_1;${stem}_2;short_of_a_clash_sp_Q9Y261_FOXA…"
    rows "$stem.a;$stem.b" >y
    rows '1;2' | kgram | ksvm -y y -O table | cmp - y
    printf '>%0300d\nACGT\n' 1 2 | kstring --fasta -O table | cut -c 30- | sort -u | wc -l | is 3
}
