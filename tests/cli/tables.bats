#!/usr/bin/env bats
# Tables and labels as people save them.
load common

@test "a header is not read as a row" {
    rows 'a,b;1,2;3,4' | kgram | is '5,11;11,25'
}

@test "a spreadsheet's export gives the kernel of the clean file" {
    { printf '\xef\xbb\xbfIris;;;;\r\n;;;;\r\n' && sed 's/,/;/g; s/\./,/g; s/$/\r/' "$DATA/iris.csv"; } >export.csv
    kgram export.csv | cmp - <(kgram "$DATA/iris.csv")
}

@test "a numeric label column is left out with a note, unless -f names it" {
    cut -d, -f1-13 "$DATA/wine.csv" | kgram >expected
    kgram "$DATA/wine.csv" 2>notes | cmp - expected
    grep -q "left out column 'label'" notes
    rows 'x,label;1,2;3,4' | kgram -f x,label | is '5,11;11,25'
}

@test "--header and --no-header overrule the guess" {
    rows '2023,2024;1,2;3,4' | kgram --header | is '5,11;11,25'
    rows 'a,b;1,2' | fails 1 "stdin:1:1: 'a' is not a number" kgram --no-header
}

@test "a bad cell or row is reported with its place" {
    rows 'a,b;1,2;3,x' | fails 1 "stdin:3:2: 'x' in column 'b'" kgram
    rows '1,2;3' | fails 1 'stdin:2:2: ragged' kgram
    rows '1,2;#N/A,4' | fails 1 '--missing' kgram
    fails 1 empty kgram </dev/null
}

@test "npy bands join, and a truncated array is refused" {
    rows '1,0;0,2' | kgram -b >band.npy
    cat band.npy band.npy | kgram -f 2 | is '0,0,0,0;0,16,0,16;0,0,0,0;0,16,0,16'
    head -c -1 band.npy >short.npy
    fails 1 truncated kgram short.npy
}

@test "sparse rows serve as data and as labels" {
    rows '7 1:1 2:2;9 2:4' >sparse
    kgram --from libsvm -O libsvm -y sparse:1 sparse | is '7 0:1 1:5 2:8;9 0:2 1:8 2:16'
}

@test "a header does not stand in for a missing label" {
    rows 'y;1;2' >labels
    rows '1;2;3' | fails 1 '2 rows of labels below the header, but there are 3 items' \
        kgram -O libsvm -y labels
}
