#!/usr/bin/env bats
load common

WATER='1:O-2:H 1-3:H'
HYDRONIUM='1:O-2:H 1-3:H 1-4:H'

molecules() {
    rows "$WATER;$HYDRONIUM;1:C-2:O 1-3:O;1:H-2:C-3:N;1:H-2:O-3:O-4:H"
}

# Water and hydronium, in the folder W.
folder() {
    mkdir W
    rows '1;1;1;2;2;2;2' >W/W_graph_indicator.txt
    rows '1, 2;2, 1;1, 3;3, 1;4, 5;4, 6;7, 4' >W/W_A.txt
    rows 'O;H;H;O;H;H;H' >W/W_node_labels.txt
}

@test "shortest paths of water and hydronium" {
    rows "$WATER;$HYDRONIUM" | kgraph -k shortestpath | is '12,24;24,54'
    rows "$WATER;$HYDRONIUM" | kgraph -k shortestpath -N | about '1,0.94280904;0.94280904,1' 1e-8
}

@test "-p and -l reach the kernel" {
    echo 1-2 | kgraph -p 1 -l 0.5 | is 6
    echo 1-2 | kgraph -k wl -p 1 | is 8
    fails 2 lambda kgraph -k wl -l 1 <<<1-2
}

@test "graph6, fields and a header" {
    rows '1-2-3;1-2-3-1' | kgraph -k wl >expected
    printf 'y\tgraph\na\tBg\nb\tBw\n' | kgraph -k wl --from graph6 -f 2 --header | diff expected -
}

@test "a TU folder, whose edge labels get a note" {
    folder
    touch W/W_edge_labels.txt
    kgraph -k shortestpath --from tu W/ 2>notes | is '12,24;24,54'
    has 'note: W/W_edge_labels.txt: edge labels are ignored' <notes
    fails 1 'give --from tu' kgraph W
    kgraph -k shortestpath --from tu -r W W | is '12,24;24,54'
}

@test "a model of a TU folder takes a folder" {
    folder
    kgraph -k wl -z --from tu W | kpca -n 1 -m model >fit
    kpredict model W | near fit 1e-9
    fails 1 "need a folder's name" kpredict model W/W_A.txt
}

@test "-r, with a label that the reference lacks" {
    rows "$WATER;$HYDRONIUM" >reference
    rows "$HYDRONIUM;1:S-2:H-3:O;" | kgraph -k shortestpath -r reference | is '24,54;4,6;0,0'
}

@test "lazy kernels and models agree with the matrix" {
    molecules >graphs
    for kernel in walk shortestpath wl; do
        kgraph -k $kernel -N graphs | kpca -n 2 >expected
        kgraph -k $kernel -N -z graphs | kpca -n 2 -m model | near expected 1e-9
        kpredict model graphs | near expected 1e-9
    done
}

@test "a classifier labels new graphs" {
    paste <(rows 'wet;wet;dry;dry;wet') <(molecules) >train.tsv
    kgraph -k wl -N -z -f 2 train.tsv | ksvm -y train.tsv:1 -C 10 -m model >fit
    printf '?\t%s\n' 'a:H-b:O-c:H' 'a:O-b:C-c:O d:Xe' | kpredict model | is 'wet;dry'
}

@test "bad input names its place" {
    rows '1-2;1:C-2 1:O' >graphs
    fails 1 'graphs:2:9: this node has another label' kgraph graphs
    fails 1 'stdin:1:3: an edge lacks a node' kgraph <<<'1- 2'
    folder
    echo '3, 4' >>W/W_A.txt
    fails 1 'W/W_A.txt:8:1: the edge joins graph 1 to graph 2' kgraph --from tu W
}

@test "--nodes has kernels and options of its own" {
    kgraph --list | has shortestpath
    kgraph --nodes --list | has diffusion
    echo 'a b' >edges
    kgraph --nodes -k pstep edges | about '2,2;2,2'
    fails 2 'drop -r' kgraph --nodes -r edges edges
    fails 2 'drop --from' kgraph --nodes --from lines edges
    fails 2 'drop --from' kgraph --nodes -f 1 edges
}
