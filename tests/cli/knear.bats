#!/usr/bin/env bats
load common

# best K reads a square matrix, and sorts out the K largest of each row but for the diagonal.
best() {
    awk -F, '{ for (j = 1; j <= NF; j++) if (j != NR) print NR "," j "," $j }' |
        LC_ALL=C sort -t, -k1,1n -k3,3gr -k2,2n | awk -F, -v most="$1" 'seen[$1]++ < most'
}

@test "the best come first, the earlier on a tie, and never the item itself" {
    rows '9,1,3,3;1,9,2,-1;3,2,9,5;3,-1,5,9' >K
    silent knear -n 2 K | is '1,3,3;1,4,3;2,3,2;2,1,1;3,4,5;3,1,3;4,3,5;4,1,3'
    knear K | wc -l | is 12
    knear -n 1 -b K | kmatrix convert -O csv | is '1,3,3;2,3,2;3,4,5;4,3,5'
}

@test "every kind of item and form of kernel gives the best of its matrix" {
    rows '1-2 2-3;1-2;1-2 2-3 3-1;1-2 1-3 1-4;1-2 2-3 3-4;1-2 2-3' >graphs
    rows '(a (b c));(a (b d));(a (b c) (b c));(e f)' >trees
    while read -r -u 5 producer; do
        $producer | best 3 >expected
        for form in csv npy lazy; do $producer -O $form | knear -q -n 3 | diff expected -; done
    done 5<<END
kgram -q -k gaussian -S $DATA/rings.csv
kstring -N $DATA/urls.txt
kgraph -k wl -N graphs
ktree trees
END
}

@test "a search through the index gives what the whole matrix gives" {
    awk 'BEGIN { for (i = 0; i < 1500; i++) print "user", i * i % 611 * 7919, "read", i % 611 * 104729 + i % 2 }' >log
    kstring -z -p 5 log >counts
    for expression in K 'normalize(K)' 'tanimoto(K)'; do
        kcompose "$expression" counts | knear -n 2 --above 0.8 |
            diff <(kcompose -b "$expression" counts | knear -n 2 --above 0.8) -
    done
    knear --distance --below 3 -n 2 counts | tee close | diff <(kcompose -b K counts | knear --distance --below 3 -n 2) -
    [[ $(wc -l <close) -gt 1000 ]]
}

@test "limits are strict, and a list that the default cuts short is noted" {
    rows '0;3;4;10' | kgram -z >K
    silent knear --above 30 K | is '3,4,40;4,3,40'
    silent knear --distance --below 3 K | is '2,3,1;3,2,1'
    silent knear --above 1000 K | wc -c | is 0
    knear --above 1000 --names K | is item,neighbor,value
    yes same | sed 12q >twins || true
    kstring -z -N twins >K
    noted '12 of the items may have more' knear --above 0.9 K | wc -l | is 120
    silent knear --above 0.9 -n 11 K | wc -l | is 132
    rows 'abc;xyz' | kstring -z | noted 'nothing in common' knear | is '1,2,0;2,1,0'
}

@test "distances are those of the feature space, wherever its origin lies" {
    rows '0,0;3,4;0,1' >points
    wanted='1,3,1;2,3,4.242640687119285;3,1,1'
    kgram points | knear -n 1 --distance | about "$wanted"
    kgram -z points | kcenter | knear -n 1 --distance | about "$wanted"
    kgram -k power -p 2 points | kcompose -q K/2 | knear -n 1 --distance | about "$wanted"
    rows '1e15;1000000000000001;1000000000000003' | kgram -z | silent knear -n 1 --distance | is '1,2,1;2,1,1;3,2,2'
    rows '1e7;10000001;10000003' | kgram | noted 'too small beside' knear -n 1 --distance >/dev/null
    rows '1700000000;1700000009;1700000001;3' | kgram | noted 'too small beside' knear -n 1 --distance >/dev/null
    rows '0.1;7;0.1' | kgram | silent knear -n 1 --distance | sed -n 1p | is 1,3,0
    rows '0;25;10' | kgram -z -k gaussian -s 1 | knear -n 1 --distance | cut -d, -f2 | is '3;3;1'
    fails 1 'indefinite' knear --distance <(rows '1,2;2,1')
}

@test "items go by name, and a reference gives the neighbours" {
    rows 'id,x;a,1;"b,c",5;=d,6' >old
    rows 'id,x;new,4' >new
    kgram -z --id id old | knear -n 1 --distance --names | is "item,neighbor,distance;a,\"b,c\",4;\"b,c\",'=d,1;'=d,\"b,c\",1"
    kgram -z --id id -r old new | knear -n 1 --distance | is 'new,"b,c",1'
    kgram --id id --names -r old new | noted '1 x 3' knear -n 3 | cut -d, -f2 | is "'=d;\"b;a"
    kgram -z --id id -r old old | knear -n 1 --distance | sed -n 1p | is a,a,0
    fails 1 'make it lazy' knear --distance <(kgram --id id -r old new)
}

@test "mistakes" {
    rows '1,0;0,1' >K
    fails 1 'one item alone' knear <(rows 1)
    fails 2 'give --below' knear --distance --above 1 K
    fails 2 'give --distance too' knear --below 1 K
    fails 2 '-n' knear -n 0 K
    fails 1 'lower -n' knear --memory 1M -n 999 <(seq 1000 | kgram -z)
    fails 1 'ktune' knear <(kgram -z -k gaussian -s 1,2 K)
}
