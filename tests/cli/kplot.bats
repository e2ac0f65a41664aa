#!/usr/bin/env bats
load common

# The width of the widest line, in a terminal's columns.
widest() {
    LC_ALL=C.UTF-8 wc -L
}

@test "the main job fits 72 by 20, with a legend, no escape codes and no trailing spaces" {
    kgram -k gaussian <"$DATA/iris.csv" | kcenter | kpca -n 2 >scores
    kplot -y "$DATA/iris.csv:label" <scores >picture
    [[ $(wc -l <picture) -eq 20 && $(widest <picture) -eq 72 ]]
    grep -o '│ . [a-z]*$' picture | is '│ o setosa;│ + versicolor;│ x virginica'
    run -1 grep -e $'\033' -e ' $' picture
    LC_ALL=C kplot -y "$DATA/iris.csv:label" -o picture.txt scores
    cmp picture picture.txt
}

@test "columns: the first that -f names is x, and a line plot takes one unless told" {
    rows 'label,a,b;0,1,30;1,2,10;0,4,20' >abc
    kplot abc | tail -n 1 | has '^ *a$'
    kplot -f b,a abc | cmp - <(rows 'b,a;30,1;10,2;20,4' | kplot)
    kplot -t line abc | cmp - <(rows 'a;1;2;4' | kplot -t line)
    kplot -t line -f a,b abc | has '│ + b$'
    rows '1,1;10,2;100,3' | kplot -t line --xy --log x | tail -n 1 | has '^ *1  *10  *100$'
}

@test "a heat map is the same from every form, and may be rectangular" {
    head -n 8 "$DATA/iris.csv" >new
    kgram -r "$DATA/iris.csv" new | kplot -t heatmap >picture
    has '^7 ┤' <picture
    for form in -b -z; do
        kgram $form -r "$DATA/iris.csv" new | kplot -t heatmap | cmp - picture
    done
}

@test "a terminal gets its size, and colour unless NO_COLOR is set" {
    rows '1,2,apple;2,1,pear' >x
    NO_COLOR='' script -qec 'kplot -q -y x x' /dev/null | has $'\033.*▲'
    NO_COLOR=1 script -qec 'stty cols 101 rows 30; kplot -q -y x x' /dev/null | tr -d '\r' >picture
    run -1 grep $'\033' picture
    [[ $(wc -l <picture) -eq 28 && $(widest <picture) -eq 100 ]]
}

@test "labels cannot command a terminal, and wide ones align" {
    printf '日本語\ne\314\201\n\033[2J\n' >labels
    rows '1,0,0;0,1,0;0,0,1' | kplot -t heatmap -y labels -T $'a\033]0;b\a' >picture
    run -1 grep $'[\033\a]' picture
    grep -o '.*┤' picture | is $'  �[2J ┤;     e\314\201 ┤;日本語 ┤'
}

@test "each type goes to each kind of file" {
    rows '2,1;1,3' >x
    for type in scatter heatmap line; do
        for ending in svg png pdf; do
            kplot -t $type -o "picture.$ending" x
            head -c 200 "picture.$ending" | has "$ending\|${ending^^}"
        done
    done
}

@test "users' text stays text in a file" {
    cat >labels <<'END'
`touch ran`
'.system('touch ran').'
a"b\n\101 @m $1 x_{2}^3 50%d
END
    printf '%s\n' END '<b>&amp;]]>' >>labels
    seq 5 | kplot -y <(sed 's/^/1\t/' labels) -T "$(head -n 1 labels)!" -o "it's.svg"
    seq 5 | kgram | kplot -t heatmap -y <(sed 's/^/1\t/' labels) -o heat.svg
    for picture in "it's.svg" heat.svg; do
        head -n 4 labels | while read -r label; do grep -F ">$label<" "$picture"; done
        has '&lt;b>&amp;amp;]' <"$picture"
        run -1 grep -F ']]>' "$picture"
    done
    has 'touch ran`!' <"it's.svg"
    [[ ! -e ran ]]
}

@test "many points are binned in a file" {
    seq 50000 >x
    for type in scatter line; do
        kplot -t $type -o picture.svg x
        [[ $(wc -c <picture.svg) -lt 100000 ]]
    done
}

@test "if gnuplot is missing or fails, the file stays as it was" {
    rows '1,2' >x
    echo old >picture.png
    mkdir bin
    fails 1 'need gnuplot' env PATH="$PWD/bin" "$(command -v kplot)" -o picture.png x
    printf '#!/bin/sh\necho half; echo no cairo >&2; exit 1\n' >bin/gnuplot
    chmod +x bin/gnuplot
    PATH=$PWD/bin:$PATH fails 1 'gnuplot failed: no cairo' kplot -o picture.png x
    is old <picture.png
}

@test "mistakes" {
    rows '0,2,3;4,5,6' >x
    fails 2 'cannot draw a .jpg' kplot -o picture.jpg x
    [[ ! -e picture.jpg ]]
    fails 2 'no form' kplot -b x
    fails 2 'from 40 to 1000 columns' kplot --width 5 x
    fails 2 'takes two' kplot -f 1-3 x
    fails 1 'cannot show 0' kplot --log x x
    fails 1 'only a square one' kplot -t heatmap -y <(rows 'a;b;c') x
    fails 1 '-t heatmap' kplot <(kgram -z x)
    fails 1 'empty' kplot /dev/null
    fails 1 'empty' kplot -t heatmap /dev/null
}
