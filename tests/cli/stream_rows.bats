#!/usr/bin/env bats
# kpredict on rows that come one at a time, and on rows that cannot be read.
load common

# The answer of the model for a row x,y is nearly x.
train() {
    rows 'x,y,target;1,9,1.000000001;9,1,9;4,4,4;2,7,2' >train
    kgram -q -z train | kridge -y train -l 1e-9 -m model >/dev/null
}

serve() {
    mkfifo in out
    kpredict --digits 4 "$@" <in >out 2>notes 3>&- &
    server=$!
    exec 7>in 8<out
    rm in out
}

# ask LINE ANSWER. The time limit is only there to end a test that would hang.
ask() {
    local answer
    printf '%s\n' "$1" >&7
    IFS= read -r -t 30 answer <&8
    echo "$1 -> $answer"
    [[ $answer == "$2" ]]
}

# finish STATUS expects no more answers.
finish() {
    local status=0
    exec 7>&-
    [[ -z $(cat <&8) ]]
    wait "$server" || status=$?
    [[ $status -eq $1 ]]
}

@test "each line is answered before the next is sent" {
    train
    for separator in ',' ';' $'\t' ' '; do
        serve model
        ask "3${separator}4" 3
        ask $'\n# a pause\n'"5${separator}1"$'\r' 5
        ask "7${separator}2"$'\n' 7
        finish 0
    done
}

@test "a header is not answered, however long it stands alone" {
    train
    serve model
    echo 'y,PM 2.5,x' >&7
    sleep 0.3
    ask 4,0,3 3
    printf '4,0,' >&7
    sleep 0.2
    ask 65 65
    finish 0
}

@test "tables, matrices, sparse rows, several inputs and the shortest line" {
    rows '1;3' | kgram -z | kpca -n 1 -m one >/dev/null
    serve one
    ask 2 0
    finish 0
    rows '1;3' | kgram | kridge -y <(rows '1;3') -l 1e-9 -m matrix >/dev/null
    serve -O table matrix
    ask 5,15 5
    ask 2,6 2
    finish 0
    rows '1.000000001 1:1;3 1:3' >sparse
    kgram -z --from libsvm sparse | kridge -y sparse -l 1e-9 -m model >/dev/null
    serve model
    ask '0 1:7' 7
    finish 0
    train
    kcompose K1+K2 <(kgram -z -f x train) <(kgram -z -f y train) | kridge -y train -l 1e-9 -m both >/dev/null
    serve both
    ask 3,4,0 3
    ask 6,4,0 6
    finish 0
    serve both <(rows '8;2') -
    ask 1 8
    ask 1 2
    finish 0
}

@test "a pipe gives the bits that a file gives" {
    kgram -z -k rbf "$DATA/wine.csv" | kpca -m model >/dev/null
    for _ in $(seq 30); do tail -n +2 "$DATA/wine.csv"; done >new
    kpredict model new >expected
    # shellcheck disable=SC2002
    cat new | kpredict model | near expected
    { head -n 3 new && sleep 0.3 && tail -n +4 new; } | kpredict model | near expected
}

@test "--keep-going leaves an empty answer and a note for each bad row" {
    train
    rows 'x,y;1,2;a,2;3;4,4;5,NA;6,1,1;7,1' >new
    run -1 --separate-stderr kpredict --digits 4 --keep-going -o answers model new
    is '1;;;4;;;7' <answers
    # shellcheck disable=SC2154
    grep -o '^kpredict: note: new:[0-9]*' <<<"$stderr" | cut -d : -f 4 | is '3;4;6;7'
    rows '1,2;3,4' | silent kpredict --digits 4 --keep-going model | is '1;3'
    fails 1 'new:3:1' kpredict model new
    rows 'y,q;1,2' | fails 1 "no column 'x'" kpredict --keep-going model
    fails 2 'does not go with' kpredict --keep-going -b model new
    fails 2 'does not go with' kpredict --keep-going -y new model new
}

@test "--keep-going keeps the fields of a row, in every kind of input" {
    train
    kgram -z train | kpca -m pca >/dev/null
    { rows '1,2;x,1' | kpredict --keep-going pca || true; } | sed 's/[^,]//g' | is ',;,'
    kcompose K1+K2 <(kgram -z -f x train) <(kgram -z -f y train) | kridge -y train -l 1e-9 -m both >/dev/null
    { rows 'x,y;1,2;x,1;3,y;z,z;5,5' | kpredict --digits 4 --keep-going both || true; } | is '1;;;;5'
    rows '1.000000001 1:1;3 1:3' >sparse
    kgram -z --from libsvm sparse | kridge -y sparse -l 1e-9 -m model >/dev/null
    { rows '0 1:2 9:x;0 1:4' | kpredict --digits 4 --keep-going model || true; } | is ';4'
    rows '1;3' | kgram -z -k chi2 | kridge -y <(rows '1.000000001;3') -l 1e-9 -m model >/dev/null
    { rows '1;-2;3' | kmatrix convert -b | kpredict --digits 4 --keep-going model || true; } | is '1;;3'
}

@test "--keep-going answers a bad line at once, the first included" {
    train
    serve --keep-going model
    ask 1,2,3,4,5 ''
    ask 3,4 3
    ask 'oops' ''
    ask '"open,4' ''
    ask 5,4 5
    finish 1
    [[ $(wc -l <notes) -eq 3 ]]
}

@test "a bad first line is neither a title nor a header" {
    train
    for first in oops 1 'bad,row' '1,x' 'a;b;c' 'Trial 4'; do
        { printf '%s\n' "$first" 1.5,2 3,4 | kpredict --digits 4 --keep-going model || true; } | is ';1.5;3'
    done
    { rows 'Trial;;y,x;2,1' | kpredict --digits 4 --keep-going model || true; } | is ';1'
    { rows '1,2,3,4,5;' | kpredict --keep-going model || true; } | is ''
    rows '1;3' | kgram -z | kpca -n 1 -m one >/dev/null
    { rows 'oops;2' | kpredict --keep-going one || true; } | is ';0'
    rows '1,0;3,0' | kgram -z | kpca -n 1 -m two >/dev/null
    rows 'x,y;2,0' | noted 'read as a header' kpredict --keep-going two | is 0
}

@test "the few rows before a pause are read as in a file" {
    rows 'id,a,b,label;p,0,0,a;q,0,1,a;r,9,9,b;s,9,8,b' >t
    kgram -z t | ksvm -y t -m model >/dev/null
    for first in 'p,0,0,a' 'p,0,0,'; do
        serve model
        ask "$first" a
        ask q,9,9,b b
        finish 0
    done
    rows '1;3' | kgram -z --missing mean | kpca -n 1 -m one >/dev/null
    serve one
    ask $'v\nNA' 0
    ask 2 0
    finish 0
}

@test "a word in the first row does not move the columns of later rows unseen" {
    train
    kgram -z -f x train | kridge -y train -l 1e-9 -m model >/dev/null
    serve --keep-going model
    ask q,1 1
    ask 9,2 ''
    finish 1
}

@test "several inputs keep in step, and answer at a pause while they keep going" {
    train
    kcompose K1+K2 <(kgram -z -f x train) <(kgram -z -f y train) | kridge -y train -l 1e-9 -m both >/dev/null
    serve --keep-going both
    ask 3,4 3
    ask 3,x ''
    ask 6,4 6
    finish 1
    printf 'aa\t(S (A a))\nbb\t(S (B b))\n' >mix
    kcompose K1+K2 <(kstring -z -f 1 -p 1 mix) <(ktree -z -f 2 mix) | ksvm -y <(rows 'a;b') -m mixed >/dev/null
    { { head -n 1 mix && echo && tac mix; } | kpredict --keep-going mixed || true; } | is 'a;;b;a'
    kcompose K1+K2 <(kstring -z -f 1 -p 1 mix) <(kstring -z -f 2 mix) | kpca -m strings >/dev/null
    { echo && cat mix; } | fails 1 'line 1 but input 2 at line 2' kpredict --keep-going strings
}

@test "a short first row of a matrix leaves a gap" {
    rows '1;3' | kgram | kridge -y <(rows '1;3') -l 1e-9 -m matrix >/dev/null
    { rows '1;5,15;2,6' | kpredict --digits 4 --keep-going matrix || true; } | is ';5;2'
}
