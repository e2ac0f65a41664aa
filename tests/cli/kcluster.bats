#!/usr/bin/env bats
# tests/unit/test_cluster.c compares the methods with their definitions.
load common

# cluster ROWS ARGUMENT... clusters numbers by a Gaussian kernel, in which 100 apart is no affinity.
# It fails unless the model gives the same.
cluster() {
    rows "$1" >x
    kgram -z -k gaussian -s 1 x | kcluster -m model "${@:2}" >clusters || return
    kpredict -q model x | cmp - clusters && cat clusters
}

@test "clusters are numbered as they appear, by every method" {
    for method in '' '-t kmeans' '--rank 6' '-t kmeans --rank 6'; do
        # shellcheck disable=SC2086
        cluster '9;0;9.1;4;0.2;4.1;0' -n 3 $method | is '1;2;1;3;2;3;2'
        rows '3.5;-1' | kpredict model | is '3;2'
    done
}

@test "one cluster, as many as distinct items, and more" {
    for type in spectral kmeans; do
        cluster '1;2;300' -t $type -n 1 | is '1;1;1'
        cluster '3;1;2' -t $type -n 3 | is '1;2;3'
        cluster '3;1;3;1;2' -t $type -n 3 | is '1;2;1;2;3'
        fails 1 'only 2 distinct items' cluster '3;1;3;1' -t $type -n 3
        fails 1 'ask for at most 2' cluster '3;1' -t $type -n 3
    done
    fails 1 'only 2 distinct items' cluster '3;1;3;1' -n 3 --rank 3
}

@test "components and isolated items" {
    cluster '0;100;1;101;200;201' -n 3 | is '1;2;1;2;3;3'
    cluster '0;0.1;3;3.1;100;100.1' -n 3 | is '1;1;2;2;3;3'
    fails 1 'ask for at least 3' cluster '0;100;1;101;200;201' -n 2
    fails 1 'more than 2 groups' cluster '0;100;1;101;200;201' -n 2 --rank 6
    noted 'isolated items make up 1' cluster '0;1;100;101;300' -n 3 | is '1;1;2;2;3'
    noted '1 item has no affinity' cluster '0;1;100;101;300' -n 2 | is '1;1;2;2;1'
    echo 999 | noted '1 item has no affinity' kpredict model | is 1
    cluster "$(seq -s ';' 0 0.01 0.5);$(seq -s ';' 3 0.01 3.5);300" -n 2 | uniq | is '1;2;1'
    cluster '0;0.1;3;3.1;25' -n 2 | is '1;1;2;2;2'
}

@test "a small component keeps its cluster while a large one is split" {
    for gap in 100 13; do
        for method in '-n 4' '-n 8' '-n 5 --rank 40'; do
            # shellcheck disable=SC2086
            cluster "$(seq -s ';' 0 0.02 6);$gap;$gap.1;-$gap;-$gap.1" $method | uniq -c >runs
            tail -n 2 runs | awk '{ print $1 }' | is '2;2'
            awk '$2 != NR { exit 1 }' runs
        done
    done
}

@test "a nearly diagonal kernel" {
    cluster '0;10;20;30.4;40.4;50.4' -n 2 | is '1;1;1;2;2;2'
    fails 1 'no item has any affinity' cluster '0;100;200;300' -n 2
    fails 1 'most items have no affinity' cluster '0;100;200;300' -n 2 --rank 4
    fails 1 'equally far apart' cluster '0;100;200;300' -n 2 -t kmeans
    noted 'hardly tighter' cluster '0;3;6;9;12;15' -n 2 -t kmeans >/dev/null
    noted 'far from the exact' cluster '0;3;6;9;12;15' -n 2 -t kmeans --rank 2 >/dev/null
}

@test "negative entries and indefinite kernels" {
    rows '1;2;8;9' | kgram -z | kcenter >centred
    fails 1 'use -t kmeans' kcluster -n 2 centred
    fails 1 'use -t kmeans' kcluster -n 2 --rank 2 centred
    kcluster -n 2 -t kmeans centred | is '1;1;2;2'
    kcompose 'gaussian(K, 3)' centred | kcluster -n 2 | is '1;1;2;2'
    rows '0,1,1,0,0,0;1,0,1,0,0,0;1,1,0,1,0,0;0,0,1,0,1,1;0,0,0,1,0,1;0,0,0,1,1,0' >triangles
    kcluster -n 2 -m model triangles | is '1;1;1;2;2;2'
    kpredict model triangles | is '1;1;1;2;2;2'
    fails 1 'not positive semi-definite' kcluster -n 2 -t kmeans triangles
    fails 1 'positive semi-definite' kcluster -n 2 --rank 4 <(rows '0,1,0,0;1,0,0,0;0,0,0,1;0,0,1,0')
    rows '0,1,0,1;1,0,1,0;0,1,0,1;1,0,1,0' | kcompose 'K + 2*I' >square
    noted 'eigenvalues 2 and 3 are equal' kcluster -n 2 square >/dev/null
}

@test "spectral clustering says when a kernel sees only directions" {
    rows '1,2;2,1;1,3;3,1;21,22;22,21;21,23;23,21' >table
    kgram table | noted 'by direction alone' kcluster -n 2 >/dev/null
    kgram -z table | noted 'by direction alone' kcluster -n 2 --rank 2 >/dev/null
    kgram table | silent kcluster -n 2 -t kmeans | uniq | is '1;2'
    kgram -q -k gaussian table | silent kcluster -n 2 | uniq | is '1;2'
}

@test "strings, trees and graphs" {
    rows 'banana;cherry;bananas;cherries;a' | kstring -q -z -N | kcluster -n 3 | is '1;2;1;2;3'
    rows '(S (A x) (B y));(T (C u) (D v));(S (A x) (B z));(T (C u) (D w))' | ktree -z -N |
        kcluster -n 2 --rank 4 | is '1;2;1;2'
    rows '1-2 2-3 3-4;1-2 2-3 3-1;1-2 2-3 3-4 4-5;1-2 2-3 3-4 4-1' | kgraph -N |
        kcluster -n 2 -t kmeans | is '1;2;1;2'
}

@test "labels give the adjusted Rand index" {
    rows 'id,x,kind;a,0,p;b,1,p;c,8,p;d,9,q;e,10,q' >table
    kgram -z -k gaussian -s 2 --id id -t kind table >K
    kcluster -n 2 -y table:kind K | about 0.16666666666666667
    noted 'Rand index .* 0.1667' kcluster -n 2 --names -m model K | is 'item,cluster;a,1;b,1;c,2;d,2;e,2'
    kpredict -y table:kind model table | about 0.16666666666666667
    kpredict --report --digits 3 model table | is $'items\t5;ari\t0.167'
    kinfo model | grep -E '^(method|clustering|classes)' | is $'method\tkcluster;clustering\tspectral;classes\t1,2'
    ktune -q K | noted 'ktune learnt this kernel' kcluster -n 2 >/dev/null
    noted 'equal column 2' kcluster -n 2 -y table:x K >/dev/null
    fails 2 'not with -y' kcluster -n 2 --names -y table:kind K
    fails 2 'give -n K' kcluster K
    fails 2 'a rank of at least' kcluster -n 3 --rank 2 K
}

@test "threads, memory and the kernel's form change nothing" {
    kgram -q -z -S -k gaussian "$DATA/diabetes.csv" >K
    for type in spectral kmeans; do
        kcluster -n 5 -t $type -j 1 K >one
        kcluster -n 5 -t $type -j 3 --memory 1M K | cmp - one
        kcompose K -O npy K | kcluster -n 5 -t $type | cmp - one
    done
}

@test "at low rank, a rare group is found among more items than k-means samples" {
    { seq 0 0.0001 2; seq 20 0.0001 22; rows '900;900.5;901'; } >x
    kgram -z -k gaussian -s 3 x | kcluster -n 3 --rank 8 | uniq -c | tr -s ' ' | is ' 20001 1; 20001 2; 3 3'
    kgram -z x | kcluster -n 3 -t kmeans --rank 8 | uniq -c | tr -s ' ' | is ' 20001 1; 20001 2; 3 3'
}
