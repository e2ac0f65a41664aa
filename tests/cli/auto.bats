#!/usr/bin/env bats
# How kgram -k auto and its models read tables. tests/unit/test_scales.c has the formula.
load common

houses() {
    rows 'id,sold,town,area,floors,price;11,2024-01-05,Ash,150.5,1,10;12,2024-02-05,Elm,,1,25'
    rows '13,,Ash,20,1,30;14,2024-04-05,,400,1,40;15,2024-05-01,Oak,330,1,35;16,2024-06-01,Elm,200,1,70'
}

train() {
    houses >t
    kgram -qz -k auto -t price t | ktune -q | kridge -q -m model >fit
}

@test "it says what it did, and gives what the table would give if tidied by hand" {
    houses >t
    kgram -k auto -x price t 2>notes >K
    for note in "'town' as categories" "'sold' as dates" "'id' (ids" "'floors' (constant" 'filled 2 gaps in 2 columns'; do
        has "note: .*$note" <notes
    done
    rows 'a,b,c;4,1,150.5;35,2,NA;NA,1,20;95,3,400;121,4,330;152,2,200' | kgram -q -k auto --categorical b | near K
}

@test "several files are one table" {
    houses >t
    sed -n 1,4p t >first
    sed 2,4d t >second
    kgram -q -k auto first second | cmp - <(kgram -q -k auto t)
    # A column is judged by all its rows, so one that is constant in the first file stays.
    rows 'a,b;1,0.5;1,2.5' >first
    rows 'a,b;3,0.5;1,4' >second
    silent kgram -k auto first second | cmp - <(kgram -k auto -f a,b first second)
}

@test "npy, LIBSVM and text give one kernel, and serve as new rows" {
    rows '0.5,0,2;1.5,3,0;0,1,7;2.5,0,1' >t
    rows '1 1:0.5 3:2;1 1:1.5 2:3;1 2:1 3:7;1 1:2.5 3:1' >t.svm
    kmatrix convert -o t.npy t
    kgram -k auto t >K
    kgram -k auto t.npy | cmp - K
    kgram -k auto --from libsvm t.svm | cmp - K
    kgram -k auto -r t t.npy | cmp - K
    # A column that training lacks was constant there.
    rows '1 1:0.5 3:2 900:4' | kgram -q -k auto --from libsvm -r t.svm | cmp - <(sed -n 1p K)
}

@test "new rows may have the columns that were left out, in any order, or lack them" {
    train
    kpredict model t | near fit 1e-8
    sed 1d t | kpredict model | near fit 1e-8
    sed 1d t | cut -d, -f 2-4 | kpredict model | near fit 1e-8
    awk -F, -v OFS=, '{ print $4, $3, $2 }' t | kpredict model | near fit 1e-8
    awk -F, -v OFS=, 'NR > 1 { $1 += 500; $5 = 9 } 1' t | kpredict model | near fit 1e-8
}

@test "dates in new rows are read as in training" {
    train
    rows '2024-03-01,Ash,90;2024-03-01T02:00+02:00,Ash,90;2024-03,Ash,90;2024-03-02,Ash,90' |
        kpredict model | uniq -c | awk '{ print $1 }' | is '3;1'
    rows 'sold,town,area;soon,Ash,90' >new
    fails 1 "'soon' in column 'sold' is not an ISO 8601 date" kpredict model new
}

@test "levels that training lacks are alike, and unlike all that it has" {
    train
    rows 'sold,town,area' >new
    printf '2024-03-01,%s,90\n' Yew Fir Ash Elm Oak '' >>new
    noted "'Yew', which was not seen" kpredict model new | uniq -c | awk '{ print $1 }' | is '2;1;1;1;1'
}

@test "a gap is the median, and counts for itself only where training had gaps" {
    rows 'a,b;1.5,NA;2,5;9,6.5;4,20;3,1' >t
    rows 'a,b;NA,5;3,5' | kgram -q -k auto -r t | uniq | wc -l | is 1
    rows 'a,b;2,NA;2,6.5' | kgram -q -k auto -r t | uniq | wc -l | is 2
}

@test "a value far outside the training rows is like none of them" {
    rows 'a,b;1.5e-9,1;2e-9,5;9e-9,6.5' >t
    rows 'a,b;1e308,1;-1e308,-1e308' | kgram -k auto -r t | about '0,0,0;0,0,0'
}

@test "kpredict answers each row on a pipe before the next is sent" {
    train
    mkfifo in out
    kpredict -q model <in >out 3>&- &
    exec 7>in 8<out
    while read -r row; do
        echo "$row" >&7
        read -r -t 30 answer <&8 # The limit only ends a test that would hang.
        echo "$answer"
    done < <(sed 1d t) >answers
    exec 7>&-
    wait $!
    near fit 1e-8 <answers
}

@test "what it decides for itself cannot be given" {
    houses >t
    fails 2 'fills gaps by itself' kgram -k auto --missing mean t
    fails 2 'does not use --sigma' kgram -k auto -s 1 t
    fails 2 'no finite feature map' kgram -k auto --features t
    fails 1 'no column is left' kgram -k auto -x sold,town,area,price t
}
