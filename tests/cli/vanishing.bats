#!/usr/bin/env bats
# Users join answers to their input by position. So an input line is an item, or they are told that
# it is not, and items that are paired by position have no names that disagree.
load common

# A model whose answer for a row x,y is nearly x.
train_on_x() {
    rows 'x,y,target;1,9,1.000000001;9,1,9;4,4,4;2,7,2' >train
    kgram -q -z "$@" train | kridge -y train -l 1e-9 -m model >/dev/null
}

@test "a row that begins with a hash gets a note, and --no-comments makes it an item" {
    rows 'id,x,y;n1,1,2;#2,3,4;n3,1,1' >t
    noted "t:3: .*--no-comments" kgram t | is '5,3;3,2'
    kgram --no-comments --diagonal t | is '5;25;2'
    train_on_x
    noted "t:3: .*--no-comments" kpredict model t | about '1;1' 1e-6
    kpredict --no-comments model t | about '1;3;1' 1e-6
    rows '#1,1,2;n2,3,4' | noted 'stdin:1: .*--no-comments' kgram | is 25
    rows '1 1:1;#2 1:2' | noted 'stdin:2: .*--no-comments' kgram --from libsvm | is 1
    rows '1 1:1;#2 1:2' | kgram --from libsvm --no-comments | is '1,2;2,4'
}

@test "prose in comments, and blank lines at either end, get no note" {
    rows '# Trial 4, by site;;x,y;1,2;# the second day, at 9;3,4;;' | silent kgram | is '5,11;11,25'
    rows '# made by hand;;1;3;' | silent kgram | is '1,3;3,9'
}

@test "a model remembers how lines were read, and the labels follow" {
    rows 'id,x,label;#1,1,lo;n2,2,lo;#3,8,hi;n4,9,hi' >t
    kgram -z -N -k poly --no-comments t | kcenter | ksvm -C 1000 -y t -m model | is 'lo;lo;hi;hi'
    silent kpredict model t | is 'lo;lo;hi;hi'
    noted "t:2: lines that begin with '#' are read as rows" kpredict -y t model t | is 1
    silent kpredict --no-comments -y t model t | is 1
    rows '# made by Bob, 2020;a,lo;b,hi;c,lo' | fails 1 '3 rows of labels' kpredict -y - model t
}

@test "a row without values gets a note, and --keep-empty makes it an item" {
    train_on_x --missing mean
    for empty in ',' '' '"",""'; do
        rows "x,y;1,9;$empty;9,1" >new
        noted 'new:3: .*--keep-empty' kpredict model new | about '1;9' 1e-6
        kpredict --keep-empty model new | about '1;4;9' 1e-6
    done
    rows 'x,y;1,9;,' | noted 'stdin:3: ' kpredict model | about 1 1e-6
    rows 'x;;1;2' | noted 'stdin:2: ' kgram | is '1,2;2,4'
    rows 'x;1;;2' | fails 1 'stdin:3:1: an empty cell' kgram --keep-empty
    rows '1:1;;1:2' | noted 'stdin:2: ' kgram --from libsvm --diagonal | is '1;4'
    rows '1:1;;1:2' | kgram --from libsvm --diagonal --keep-empty | is '1;0;4'
}

@test "lines inside a quoted cell are neither blank nor comments" {
    printf 'x,label\n1,"a\n\n#2,b\n"\n3,c\n' | silent kgram --diagonal | is '1;9'
}

@test "a stray carriage return in one column gets a note" {
    printf '1\r2\n3\n' | noted 'stdin:1: .*--keep-cr' kgram --diagonal | is '1;4;9'
    printf '1\r2\n3\n' | fails 1 'stdin:1' kgram --keep-cr --no-header
    printf '1\r2\r3\r' | silent kgram --diagonal | is '1;4;9'
}

@test "row numbers are not the data of a table of words" {
    for table in '"","v";"1","a";"2",NA;"3","b"' ',v;0,a;1,;2,b'; do
        rows "$table" | fails 1 'no column of numbers' kgram --missing mean
    done
    rows ',v;7,a;3,b' | noted 'has no number.*--header' kgram --missing zero --diagonal | is '0;49;9'
}

@test "a header of years gets a note" {
    rows 'land,2020,2021;a,1,2;b,3,4' | noted 'years.*--header' kgram >/dev/null
}

@test "a heading that stands in for a missing label gets a note" {
    seq 8 | kgram -z >K
    rows 'diagnosis;lo;hi;lo;hi;lo;hi;lo' >short
    noted "'diagnosis' is read as the first label" ksvm -y short K >/dev/null
    rows 'diagnosis;lo;hi;lo;hi;lo;hi;lo;hi' >whole
    silent ksvm -y whole K >/dev/null
    rows 'ant;bee;cat;cat;cat;cat;dog;dog;dog' >long
    noted "'ant' is read as a header" ksvm -y long K >/dev/null
}

@test "kernels, labels and new items in another order get a note" {
    rows 'name,x,label;ann,1,a;bob,2,b;cy,4,a;dee,8,b' >t
    rows 'name,x,label;cy,4,a;bob,2,b;ann,1,a;dee,8,b' >turned
    kgram -z t >K1
    kgram -z turned >K2
    local order="item 1 is 'ann' in .* but 'cy' in"
    noted "$order" kcompose K1+K2 K1 K2 >/dev/null
    noted "$order" kcompose --align -y t K1 K2 >/dev/null
    noted "$order" kcca -n 1 K1 K2 >/dev/null
    noted "$order" kindep K1 K2 >/dev/null
    noted "$order" ksvm -y turned K1 >/dev/null
    silent kcompose K1+K2 K1 K1 | silent kpca -n 1 -m model >/dev/null
    noted "$order" kpredict model t turned >/dev/null
    kgram -O table t | kpca -n 1 -m model >/dev/null
    kgram -O table -r turned t | noted "$order" kpredict model >/dev/null
    kgram -O table -r t turned | silent kpredict model >/dev/null
}

@test "an id where training had its first column gets a note" {
    rows 'x,y,label;1,9,lo;9,1,hi;2,7,lo' >words
    sed 's/lo/0/; s/hi/1/' words >numbers
    kgram -z words | kpca -m words.model >/dev/null
    kgram -z numbers | ksvm -y numbers -m numbers.model >/dev/null
    rows '17,1,9' | noted 'by position' kpredict words.model >/dev/null
    rows '17,1,9' | noted 'by position' kgram -r words >/dev/null
    rows '17,1,9;18,9,1;19,2,2' | noted 'looks like an id' kpredict numbers.model >/dev/null
    tail -n +2 words | silent kpredict words.model >/dev/null
    tail -n +2 numbers | silent kpredict numbers.model | is '0;1;0'
}

@test "the last of several columns or options is taken with a note" {
    rows '1,5;2,6' | kmatrix convert -o two.npy
    rows '1;2' | kgram -z >K
    noted 'last of 2 columns' kgram -O libsvm -y two.npy <(rows '1;2') | cut -c 1 | is '5;6'
    silent kgram -O libsvm -y two.npy:1 <(rows '1;2') | cut -c 1 | is '1;2'
    noted '--labels is given more than once' ksvm -y none -y <(rows 'a;b') K | is 'a;b'
    rows '1,2,3' | noted '--exclude is given more than once' kgram -x 1 -x 2 | is 10
}

@test "repeated headings pair up in order" {
    rows 'a,a,b;1,2,0' >train
    rows 'b,a,a;0,5,7' | kgram -r train -f 2 | is 14
    rows 'b,a;0,7' | kgram -r train -f 2 | is 14
}

@test "a hundred thousand columns are found in another order" {
    { seq -f 'c%g' -s , 100000 && seq -s , 100000; } >train
    { seq -f 'c%g' -s , 100000 -1 1 && seq -s , 100000 -1 1; } | kgram -r train | is 333338333350000
}

@test "a clean run prints no note" {
    silent kgram -z -k rbf -s 2 "$DATA/iris.csv" | silent ksvm -y "$DATA/iris.csv" -v 5 -m model >/dev/null
    silent kpredict -y "$DATA/iris.csv:label" model "$DATA/iris.csv" >/dev/null
    kgram -S "$DATA/diabetes.csv" | silent kridge -y "$DATA/diabetes.csv" --loo >/dev/null
    rows ',x;0,1;1,2' | silent kgram | is '1,2;2,4'
}
