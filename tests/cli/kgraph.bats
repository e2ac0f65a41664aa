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

@test "edge labels from a TU folder are those from lines" {
    folder
    fails 1 'ends in _edge_labels.txt' kgraph --edge-labels --from tu W
    rows 'a;a;b;b;a;a;b' >W/W_edge_labels.txt
    rows '1:O-:a-2:H 1-:b-3:H;1:O-:a-2:H 1-:a-3:H 1-:b-4:H' >graphs
    for kernel in walk shortestpath wl wloa; do
        kgraph -k $kernel --edge-labels graphs >expected
        silent kgraph -k $kernel --edge-labels --from tu W | near expected
        noted 'edge labels are ignored' kgraph -k $kernel graphs | near <(kgraph -k $kernel --from tu W)
    done
    paste -d: W/W_A.txt W/W_edge_labels.txt | tac >edges
    cut -d: -f1 edges >W/W_A.txt
    cut -d: -f2 edges >W/W_edge_labels.txt
    kgraph -k wloa --edge-labels --from tu W | near expected
    sed -i '$s/a/b/' W/W_edge_labels.txt
    fails 1 'the edge of nodes 2 and 1 has another label' kgraph --edge-labels --from tu W
    sed -i '$d' W/W_edge_labels.txt
    fails 1 'W_edge_labels.txt:7: there are fewer labels than edges' kgraph --edge-labels --from tu W
}

@test "a model keeps --edge-labels" {
    rows $'one\t1-:a-2-:a-3;two\t1-:b-2-:b-3;one\t1-:a-2;two\t1-:b-2' >train.tsv
    for kernel in walk shortestpath wl wloa; do
        kgraph -z -k $kernel -N --edge-labels -t 1 train.tsv | kridge -l 1e-6 -m model >/dev/null
        rows 'x-:b-y-:b-z;x-:a-y' | kpredict --lines model | is 'two;one'
    done
    kinfo model | has '^edge-labels'
    noted 'no edge has a label' kpredict --lines model <<<1-2 >/dev/null
}

@test "edge labels that are absent or disagree are refused" {
    fails 1 'no edge has a label' kgraph --edge-labels <<<1-2
    fails 1 'stdin:1:11: this edge has another label' kgraph --edge-labels <<<'1-:a-2 2-:b-1'
    fails 2 'graph6 has no edge labels' kgraph --edge-labels --from graph6 <<<Bw
    fails 2 'drop --edge-labels' kgraph --edge-labels --nodes <<<'a b'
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
    for kernel in walk shortestpath wl wloa; do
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

@test "other formats are named, in a note or in an error" {
    local name
    local -A samples=(
        [SMILES]='CCO\nc1ccccc1\n'
        [sparse6]=':Fa@x^\n'
        [digraph6]='&DI?AO?\n'
        [PHYLIP]=' 2 8\nalpha     ACGTACGT\nbeta      ACGTACGA\n'
        [a PHYLIP distance]='3\na 0 1 2\nb 1 0 3\nc 2 3 0\n'
        [GraphML]='<?xml version="1.0"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        [GML]='graph [\n  node [\n    id 0\n  ]\n]\n'
        [DOT]='graph G {\n  a -- b;\n}\n'
        [SDF]='water\n\n\n  1  0  0  0  0  0  0  0  0  0999 V2000\n    0.0   -0.1    0.0 O\n')
    for name in "${!samples[@]}"; do
        printf %b "${samples[$name]}" >sample
        run kgraph -k wl sample
        [[ $(grep -c '^kgraph: ' <<<"$output") -eq 1 && $output == *"looks like $name"* ]]
        fails 1 "looks like $name" kgraph --from graph6 sample
        run kgraph --nodes sample
        [[ $output == *"looks like $name"* ]]
    done
    rows $'y\tCC(=O)[O-];n\tCCO' | kgraph -f 2 2>&1 | has 'stdin:1: this looks like SMILES'
    rows 'CO-NO NO-CN;C1-C2 O1;a-b' | kgraph -k wl -p 0 --diagonal 2>&1 | is '9;9;4'
}

@test "a comment among graphs is a graph, and a blank line of graph6 is none: both get a note" {
    rows '1-2;# more;1-2' | kgraph -k wl -p 0 --diagonal 2>notes | is '4;4;4'
    has 'stdin:2: a line that begins with # is a graph' <notes
    rows '#a-#b' | kgraph -k wl -p 0 --no-comments 2>&1 | is 4
    rows 'A_;;Bw' | kgraph --from graph6 -k wl -p 0 --diagonal 2>notes | is '4;9'
    has 'stdin:2: a blank line is skipped.*--keep-empty' <notes
    rows 'A_;;Bw' | kgraph --from graph6 -k wl -p 0 --diagonal --keep-empty 2>&1 | is '4;0;9'
}

@test "a comment in an edge list gets a note if it could be an edge" {
    rows 'a b;#c b' | kgraph --nodes --diagonal 2>notes | wc -l | is 2
    has 'stdin:2: .*--no-comments' <notes
    rows '#c b;a b' | kgraph --nodes 2>&1 | has 'stdin:1: .*--no-comments'
    rows 'a b;#c b' | kgraph --nodes --no-comments 2>&1 | near <(rows 'a b;c b' | kgraph --nodes)
    rows '# a path;#from to;a b;# and on;b c' | kgraph --nodes 2>&1 | wc -l | is 3
}

@test "a stray carriage return gets a note" {
    printf '1-2\r3\n1-2\n' | kgraph -k wl -p 0 --diagonal 2>notes | is '4;1;4'
    has 'stdin:1: .*--keep-cr' <notes
    printf '1-2\r3\n1-2\n' | kgraph -k wl -p 0 --diagonal --keep-cr 2>&1 | is '4;4'
}
