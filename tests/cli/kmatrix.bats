#!/usr/bin/env bats
load common

@test "an operand is a literal, a file or standard input, in any form" {
    rows '1;2' >x
    kgram -z x | kmatrix mul - '[1; 10]' | is '21;42'
    kgram -z x | kmatrix mul '[1, 10]' | is 21,42
    kmatrix mul <(kgram -b x) x | is '5;10'
    rows '3;4;5' | kgram -z -r x | kmatrix transpose | is '3,4,5;6,8,10'
    rows 1 | kgram -z -r <(rows '3;4') | kmatrix norm | is 5
    kgram -z -c 1 x | kmatrix det | about 1
    rows 7 >'[1]'
    kmatrix det '[1]' | is 7
}

@test "a header and a label column are left out, and names stay in a table" {
    rows 'name,x,y,label;ann,3,4,1;bob,5,12,2' >people
    kmatrix norm people 2>notes | is '5;13'
    has label <notes
    kmatrix transpose -O table people | is '   ann  bob;x    3    5;y    4   12'
    kmatrix select --rows 2 --cols 2,1 -O table people | is '      y  x;bob  12  5'
}

@test "complex pairs are text" {
    kmatrix eigen --digits 3 '[1 -2; 2 1]' | is '1+2i,0.707,0-0.707i;1-2i,0.707,0+0.707i'
    kmatrix eigen -O table '[0 -1 0; 1 0 0; 0 0 3]' | has '^   3       0          0  1$'
    fails 1 complex kmatrix eigen -b '[0 -1; 1 0]'
}

@test "errors give the shapes, the place or the usage" {
    fails 1 '1 x 2 by 1 x 3' kmatrix mul '[1 2]' '[1 2 3]'
    fails 1 '1 x 2' kmatrix det '[1 2]'
    fails 1 'B:1:4' kmatrix mul '[1]' '[1 x]'
    fails 1 'row 3, but the matrix has 2 rows' kmatrix select --rows 3- < <(rows '1;2')
    rows '1;x' >list
    fails 1 'list:2' kmatrix select --rows @list '[1]'
    fails 2 'not one of' kmatrix invert
    fails 2 quotes kmatrix det '[1' '2]'
    fails 2 'select needs' kmatrix select '[1]'
    fails 2 'lazy form' kmatrix convert -z '[1]'
    fails 2 'standard input' kmatrix mul - - <<<1
}

@test "blocks cut from one kernel train and predict as kgram -r does" {
    seq 150 | awk '$1 % 3' | sort -r >train.list
    seq 3 3 150 >test.list
    for part in train test; do
        awk 'NR == FNR { line[NR - 1] = $0; next } FNR == 1 { print line[0] } { print line[$1] }' \
            "$DATA/iris.csv" $part.list >$part.csv
    done
    kgram -k rbf -s 1 train.csv | ksvm -y train.csv -m direct >/dev/null
    kgram -k rbf -s 1 -r train.csv test.csv | tee block | kpredict direct >want
    for form in csv lazy; do
        kgram -k rbf -s 1 -O $form "$DATA/iris.csv" >K
        kmatrix select --rows @train.list --cols @train.list K | ksvm -y train.csv -m M >/dev/null
        kmatrix select --rows @test.list --cols @train.list K | tee piece | kpredict M | cmp - want
        near block <piece
    done
}

@test "a lazy kernel too large to hold is cut, and refused where all of it is needed" {
    seq 200000 | kgram -z >K
    kmatrix select --rows 199999- --cols 1,10 K | is '199999,1999990;200000,2000000'
    fails 1 '320 GB' kmatrix det --memory 1G K
}

@test "convert joins shards, past the memory budget too, and writes LIBSVM's form" {
    seq 300 >x
    for i in 1 2 3; do kgram -b --shard $i/3 x; done >shards
    kgram -b x >whole
    kmatrix convert -b shards | cmp - whole
    kmatrix convert -b --memory 100K shards | cmp - whole
    kmatrix convert --memory 100K whole | kmatrix convert --memory 100K | cmp - <(kgram x)
    TMPDIR=missing fails 1 TMPDIR kmatrix convert -b --memory 100K shards
    kmatrix convert -O libsvm -y <(rows '+1;-1') '[1 2; 2 4]' | is '1 0:1 1:1 2:2;-1 0:2 1:2 2:4'
}
