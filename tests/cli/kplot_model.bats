#!/usr/bin/env bats
# Pictures of models, of their scores and of three columns.
load common
export LC_ALL=C.UTF-8

# Prints what lies inside the frame.
inside() {
    sed -n '/┌/,/└/{/[┌└]/d; s/^[^│┤]*[│┤]//; s/│\( [^ ] [^│]*\)\?$//; p}'
}

# count CHARACTER prints how often it is inside the frame.
count() {
    inside | { grep -o "$1" || true; } | wc -l
}

legend() {
    sed -n 's/.*│ [^ ] \([^ │][^│]*\)$/\1/p'
}

@test "an SVM's boundary lies half way, its margins pass through the ringed items" {
    rows 'u,v,label;0,0,a;2,4,a;6,4,b;8,8,b' >x
    kgram -z -f u -t label x | ksvm -C 100 -m line >/dev/null
    kplot --model line --width 76 x | inside >cells
    column() { sed -n "s/$1.*//p" cells | sed -n 1p | wc -m; }
    left=$(column ⊙) right=$(column ⊕)
    [[ $(column ·) -eq $left && $(sed -n '1s/·[^·]*$//p' cells | wc -m) -eq $right ]]
    [[ $(((2 * $(column │) - left - right) ** 2)) -le 1 ]]
    kgram -z -t label x | ksvm -C 100 -m plane >/dev/null
    silent kplot --model plane x >picture
    legend <picture | is 'a;b;boundary;margin;support vector'
    [[ $(count '[⊙⊕]' <picture) -eq $(kinfo --support plane | sed 1d | wc -l) ]]
    [[ $(count '[o+⊙⊕]' <picture) -eq 4 ]]
    tail -n 1 picture | has '^ *u$'
}

@test "the picture is the same however the columns reach the model" {
    awk -F, -v OFS=, '{ print $3, "z", $2, $1 }' "$DATA/rings.csv" >shuffled
    kgram -z -S -k gaussian -s 0.5 -t label "$DATA/rings.csv" | ksvm -m carried >/dev/null
    kgram -z -S -k gaussian -s 0.5 "$DATA/rings.csv" | ksvm -y "$DATA/rings.csv" -m apart >/dev/null
    kplot --model carried "$DATA/rings.csv" >picture
    kplot -q --model apart <shuffled | cmp - picture
    cut -d, -f1,2 "$DATA/rings.csv" | kplot --model carried -y "$DATA/rings.csv" | cmp - picture
    for column in 1 2; do kgram -z -S -k gaussian -s 0.5 -f $column "$DATA/rings.csv" >K$column; done
    kcompose K1*K2 K1 K2 | ksvm -y "$DATA/rings.csv" -m product >/dev/null
    kplot --model product "$DATA/rings.csv" | tr ⊙⊕ o+ | cmp - <(tr ⊙⊕ o+ <picture)
    rows '0,0;1,0;0,9;1,9' >uv
    for column in 1 2; do kgram -z -f $column uv >K$column; done
    kcompose K1+K2 K2 K1 | ksvm -y <(rows 'a;a;b;b') -m sum >/dev/null
    kplot -y <(rows 'a;a;b;b') --model sum uv | inside | sed -n 1p | has '^[^─]*│[^─]*$'
    cut -d, -f1,2 "$DATA/rings.csv" | noted "the model's answers" kplot --model carried >/dev/null
    sed '2s/inner/NA/' "$DATA/rings.csv" | noted 'left out 1 item' kplot --model carried >/dev/null
}

# On a grid of items, with no labels, each has the mark of its answer, and lies on that class's colour.
@test "a terminal's regions are those of the model's answers" {
    kgram -z -k gaussian -s 0.7 -f 1,2 -t label "$DATA/iris.csv" >K
    awk 'BEGIN { for (i = 0; i < 48; i++) print 4.5 + i % 8 * 0.45 "," 2.1 + int(i / 8) * 0.4 }' >grid
    for method in ksvm kfda kridge 'kcluster -n 3'; do
        $method -q -m model K >/dev/null
        NO_COLOR='' script -qec 'stty cols 200 rows 70; kplot -q --model model grid' /dev/null |
            grep -o $'38;5;[0-9]*;48;5;[0-9]*m[●▲■]' | sed 's/.*;//' | sort | uniq -c | sort -rn >pairs
        head -n 3 pairs | sed 's/.*m//' | sort -u | wc -l | is 3
        [[ $(head -n 3 pairs | awk '{ sum += $1 } END { print sum }') -ge 44 ]]
    done
}

@test "several targets go by name, and many classes may lose their items to gaps" {
    seq 20 | awk 'BEGIN { print "x,a,b" } { print $1 "," sin($1) "," $1 * $1 }' >x
    kgram -z -t a,b x | kridge -m model >/dev/null
    kplot --model model --score 2 -y x:b,a x | cmp - <(kplot --model model --score 2 x)
    fails 1 "no column 'a'" kplot --model model -y x:b x
    kgram -z -x b,a x | kridge -y x:a -m model >/dev/null
    noted "from the column 'b'" kplot --model model x >/dev/null
    cut -d, -f1 x | noted 'no targets' kplot --model model | inside | sed '$d' | { ! grep o; }
    seq 30 | awk 'BEGIN { print "u,v,label" } { print $1 % 7 "," ($1 % 2 ? sin($1) : "") ",c" $1 }' >gaps
    kgram -q -z -k auto -t label gaps | kpca -m model >/dev/null
    noted 'left out 15' kplot --model model gaps | legend | wc -l | awk '$1 > 13 { exit 1 }'
}

@test "a one-class region holds its items, and has a hole inside a ring" {
    grep -v inner "$DATA/rings.csv" >ring
    kgram -z -k gaussian -s 1.5 ring | ksvm -t oneclass --nu 0.05 -m model >/dev/null
    kplot --model model --height 41 --width 110 ring | inside >cells
    sed -n 18p cells | has '^ *[^ ].*[^ ] \{30,\}[^ ].* *$'
    has ░ <cells
    sed -n 1p cells | has '^ *$'
}

@test "every kind of model is drawn, in text and in a file" {
    awk 'NR % 3 == 1' "$DATA/iris.csv" >x
    kgram -q -z -k gaussian -f 3,4 x >two
    kgram -q -z -k gaussian -f 3 x >one
    while IFS='|' read -r -u 5 method on_two on_one; do
        for kernel in two one; do
            $method -q -m model $kernel >/dev/null
            [[ $kernel == two ]] && wanted=$on_two || wanted=$on_one
            kplot -q --model model -y x:"$([[ $method == *:1* ]] && echo 1 || echo 5)" --width 90 x |
                legend | tail -n 1 | has "$wanted"
        done
        $method -q -m model two >/dev/null
        kplot -q --model model -o picture.svg x
        has '<polygon' <picture.svg
    done 5<<'END'
ksvm -y x --rank 5|margin|margin
kfda -y x|boundary|boundary
kcluster -n 3|boundary|boundary
kpca|^0$|virginica\|tie
kridge -y x:1| to |95% interval
ksvm -t svr -y x:1|support vector|support vector
END
}

@test "a band widens beyond the data, narrows with its level, and is an SVR's tube" {
    seq 0 39 | awk '{ print $1 "," sin($1 / 4) + sin($1 * $1) / 4 }' >x
    kgram -z -k gaussian -s 5 -t 2 x >K
    kridge -l 0.1 -m model K >/dev/null
    kplot --model model --height 40 x >wide
    kplot --model model --height 40 --interval 0.5 x >narrow
    legend <narrow | is 'fit;50% interval'
    shaded() { inside | sed -n "s/^.\{$1\}░.*/./p" | wc -l; }
    [[ $(shaded 2 <wide) -gt $((2 * $(shaded 25 <wide))) && $(shaded 25 <wide) -gt $(shaded 25 <narrow) ]]
    ksvm -t svr --epsilon 0.4 -m model K >/dev/null
    kplot --model model --height 40 x >picture
    legend <picture | is 'fit;tube;support vector'
    [[ $(count ⊙ <picture) -eq $(kinfo --support model | sed 1d | wc -l) ]]
    fails 2 'interval' kplot --model model --interval 0.9 x
    ksvm -q -t svr --epsilon 0.4 --rank 30 -m model K >/dev/null
    kplot --model model x | legend | is 'fit;tube'
}

@test "dates are ticked by the calendar, and too few items give no band" {
    rows 'day,sales;2020-01-01,1.5;2021-01-01,2;2022-01-01,3.5;2023-01-01,2' >x
    kgram -q -z -k auto -t sales x | kridge -m model >/dev/null
    noted 'no band' kplot --model model x >picture
    has '2020 .* 2023' <picture
    legend <picture | is fit
    rows 'day,sales;2024-03-02,1.5;2024-03-20,2;2024-04-09,3.5;2024-05-03,2' >x
    kgram -q -z -k auto -t sales x | kridge -m model >/dev/null
    kplot -q --model model x | has '^ *2024-03  *2024-04  *2024-05$'
}

@test "a model that has no picture says what to do" {
    kgram -q -z "$DATA/iris.csv" | kpca -m wide >/dev/null
    fails 1 'reads 4 columns, and a picture has room for two; train on two' kplot --model wide "$DATA/iris.csv"
    rows '1,2;2,1;3,3' >x
    kgram x | kpca -m matrix >/dev/null
    fails 1 'kgram -z' kplot --model matrix x
    kstring -z -p 1 x | kpca -m strings >/dev/null
    fails 1 'the scores that kpca writes' kplot --model strings x
    kgram -z --categorical 2 x | kpca -m levels >/dev/null
    fails 1 'categories' kplot --model levels x
    kgram -z x | kpca -m model >/dev/null
    fails 2 'has only 2' kplot --model model --score 3 x
    fails 1 'for a classifier' kplot --model model -t roc x
    fails 2 'its own columns' kplot --model model -f 1 x
    fails 2 'a --model' kplot --score 2 x
    run -1 cmp -s <(kplot --model model x) <(kplot --model model --score 2 x)
}

@test "the areas under ROC and precision-recall curves are kpredict's" {
    kgram -q -z -k gaussian -f 1 -t label "$DATA/iris.csv" | ksvm -m model >/dev/null
    kpredict --class-scores --names model "$DATA/iris.csv" >scores
    for pair in roc:auc pr:auprc; do
        kplot -t "${pair%:*}" --model model --width 100 "$DATA/iris.csv" >picture
        kplot -t "${pair%:*}" -y "$DATA/iris.csv" --width 100 scores | cmp - picture
        for class in setosa virginica; do
            area=$(kpredict --metric "${pair#*:}" --positive $class model "$DATA/iris.csv")
            has "$(printf '%.3f' "$area"): $class" <picture
        done
    done
    sed 2,51d "$DATA/iris.csv" | kgram -q -z -k gaussian -f 1,2 -t label | ksvm -m two >/dev/null
    area=$(kpredict -q --metric auc --positive versicolor two "$DATA/iris.csv")
    kplot -t roc --model two --positive versicolor "$DATA/iris.csv" | has "AUC $(printf %.3f "$area")"
    fails 1 'no scores for' kplot -t roc --model two --positive setosa "$DATA/iris.csv"
    kgram -z -S -t label "$DATA/wine.csv" | ksvm -v 3 --held-out held >/dev/null
    kplot -t roc -y "$DATA/wine.csv" held | legend | cut -d' ' -f3 | is '0;1;2;chance'
    fails 1 'class-scores' kplot -t roc -y "$DATA/iris.csv" <(kpredict --names --scores model "$DATA/iris.csv")
}

@test "of two classes a score speaks for the second, and each column is a curve" {
    rows 'a;a;b;b' >y
    rows 'good,tied;1,1;3,2;2,2;4,2' >scores
    kplot -t roc -y y scores | legend | is 'AUC 0.750: good;AUC 0.750: tied;chance'
    kplot -t pr -y y -f good --positive a scores | legend | is 'AP 0.833;chance'
    rows '0.9,0.1;0.6,0.4;0.7,0.3;0.2,0.8' | kplot -t roc -y y | legend | is 'AUC 0.750: b;chance'
    rows '4;3;2;1' | noted 'below chance' kplot -t roc -y y | legend | is 'AUC 0.000;chance'
    rows 's,y;1,0;3,0;2,1;4,1' >both
    kplot -t roc -y both both | legend | is 'AUC 0.750;chance'
    fails 2 'give -y' kplot -t roc scores
    fails 1 'one label' kplot -t roc -y <(rows 'a;a;a;a') scores
}

@test "three columns are seen from where the view says" {
    rows 'p,q,r;0,0,0;0,9,0;9,0,9' >x
    kplot -t scatter3 x | count o | is 3
    kplot -t scatter3 --azimuth 0 --elevation 0 x | count o | is 2
    kplot -t scatter3 --zlabel height -o box.svg x
    for label in p q height; do has ">$label<" <box.svg; done
    fails 1 'three columns, not 2' kplot -t scatter3 -f 1,2 x
    fails 2 'elevation' kplot -t scatter3 --elevation 90 x
}

@test "equal axes, labels and the size of the font" {
    rows '0,0;4,0;0,2' | kplot --equal | inside | grep -n o >marks
    rows=$(($(sed -n '2s/:.*//p' marks) - $(sed -n '1s/:.*//p' marks)))
    [[ $(sed -n '2s/[^o]*o\( *o\).*/\1/p' marks | tr -d '\n' | wc -m) -eq $((4 * rows)) ]]
    rows 'a,b;1,2;2,1' >x
    kplot --xlabel across --ylabel up x | cmp - <(rows 'across,up;1,2;2,1' | kplot)
    kplot --font-size 22 -o large.svg x
    has 'font-size="28.00"' <large.svg
    fails 2 'from 4 to 40 points' kplot --font-size 99 -o large.svg x
    fails 2 'only one of' kplot --equal --log x x
    rows '1,2,3;2,1,4' | noted '-f 1-3' kplot -t line --xy | cmp - <(rows '1,2;2,1' | kplot -t line --xy)
}

@test "users' text stays text in the new pictures" {
    # shellcheck disable=SC2016
    text='`touch ran`"$1_{2}%d'
    printf 'x\t%s\tlabel\n0\t0\t%s\n1\t2\tb\n' "$text" "$text" >x
    kgram -z -t label x | ksvm -m model >/dev/null
    kplot --model model -o model.svg x
    kplot -t roc -y x -f 2 --positive "$text" -o roc.svg x
    kplot -t scatter3 --xlabel "$text" -o box.svg <(rows '1,2,3;3,1,2')
    kgram -z -f 1 -t 2 x | kridge -m model >/dev/null
    kplot -q --model model --xlabel "$text" -o curve.svg x
    for picture in model roc box curve; do grep -F "$text<" $picture.svg; done
    [[ ! -e ran ]]
}
