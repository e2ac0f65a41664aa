#!/usr/bin/env bats
# New strings, trees and graphs as kpredict meets them: through a pipe that pauses, and with faults.

load common

# train TOOL [OPTION...] makes a model of the three items on standard input, whose answers tell
# them apart: about 1, 2 and 3, which --digits 2 writes as whole numbers.
train() {
    rows '1;2;3' >values
    "$@" -z | kridge -y values -l 1e-9 -m model >/dev/null
}

strings() { rows 'aaaa;bbbb;cccc' | train kstring; }
records() { rows '>1;AAAA;>2;CCCC;>3;GGGG' | train kstring --fasta "$@"; }
penn() { rows '(A (a x));(B (b y));(C (c z))' | train ktree; }
newick() { printf '%s;\n' '(a,b)' '(c,d)' '(e,f)' | train ktree; }
graphs() { rows '1:A-2:A;1:B-2:B;1:C-2:C' | train kgraph -k wl; }

# start [OPTION...] runs kpredict between two FIFOs, for say and hear.
start() {
    mkfifo in out
    kpredict --digits 2 "$@" model <in >out 2>notes 3>&- &
    server=$!
    exec 7>in 8<out
}

say() {
    printf %b "$1" >&7
}

# hear ANSWER... The time limit only keeps a failure from hanging.
hear() {
    local wanted answer
    for wanted; do
        read -r -t 20 answer <&8
        [[ $answer == "$wanted" ]] || return
    done
}

# finish STATUS [ANSWER...] closes the input, and expects just those answers more.
finish() {
    local status=0
    exec 7>&-
    hear "${@:2}"
    [[ $(wc -l <&8) -eq 0 ]]
    wait "$server" || status=$?
    [[ $status -eq $1 ]]
}

# goes_on TEXT 'ANSWER;...' [OPTION...] expects a note for each empty answer, and the status 1.
goes_on() {
    local status=0
    printf %b "$1" | kpredict --keep-going --digits 2 "${@:3}" model >answers 2>notes || status=$?
    cat notes
    is "$2" <answers
    [[ $status -eq 1 && $(grep -c ': note: stdin:[0-9]' notes) -eq $(grep -c '^$' answers) ]]
}

@test "a coprocess gets an answer for each string" {
    strings
    coproc kpredict --digits 2 model 2>notes 3>&-
    local item answer server=$COPROC_PID input=${COPROC[1]}
    for item in bbbb:2 aaaa:1 cccc:3; do
        echo "${item%:*}" >&"$input"
        read -r -t 20 answer <&"${COPROC[0]}"
        [[ $answer == "${item#*:}" ]]
    done
    exec {input}>&-
    wait "$server"
    [[ ! -s notes ]]
}

@test "a pause is not the end, and one odd string says nothing of the rest" {
    strings
    start
    say 'AAAA\n' && hear 2
    say '\n' && hear 2
    say 'aaaa\nbb' && hear 1
    say 'bb\n' && hear 2
    finish 0
    [[ ! -s notes ]]
}

@test "notes come once, however many batches there are" {
    strings
    start
    for _ in {1..20}; do
        say 'AAAAAA \n' && hear 2
    done
    finish 0
    [[ $(grep -c 'with a space' notes) -eq 1 && $(grep -c 'letter case' notes) -eq 1 ]]
    [[ $(wc -l <notes) -eq 2 ]]
}

@test "a FASTA record is answered when the next begins" {
    records
    start
    say '>a\nCC\nCC\n>' && hear 2
    say 'b\nAAAA\n>c\nGG\n' && hear 1
    say 'GG\n\n; the end\n'
    finish 0 3
    [[ ! -s notes ]]
}

@test "a Penn tree is answered when it closes, whatever has begun after it" {
    penn
    start
    say '(B (b y))\n' && hear 2
    say '(A\n  (a x))\n\n(C\n' && hear 1
    say '  (c z)) (B (b y)) (A (a\n' && hear 3 2
    say 'x))\n' && hear 1
    finish 0
    [[ ! -s notes ]]
}

@test "so is a Newick tree, even before half a comment" {
    newick
    start
    say '(c,d);\n[a\n' && hear 2
    say 'comment] (a,\nb);\n(e\n' && hear 1
    say ',f);\n' && hear 3
    finish 0
}

@test "each graph is answered, past lines that are skipped" {
    rows 'A_;Bw;C~' | train kgraph -k wl --from graph6
    start
    say '>>graph6<<\nBw\n\n' && hear 2
    say 'C~\n' && hear 3
    finish 0
    has 'stdin:3: a blank line is skipped' <notes
}

@test "a faulty line is answered at once, and the next is unharmed" {
    graphs
    start --keep-going
    say '1:C-2:C\n' && hear 3
    say '1:Q-2:A-\n' && hear ''
    say '1:A-2:A\n' && hear 1
    finish 1
}

@test "a bracket that is never closed does not hold up the trees after it" {
    penn
    start --keep-going
    say '(A (a x)\n(B (b y))\n' && hear '' 2
    say 'stray\n' && hear ''
    say '(C (c z)))\n' && hear ''
    say '(C\n (c z))\n' && hear 3
    finish 1
}

@test "strings that cannot be read leave gaps" {
    rows $'x\taaaa;x\tbbbb;x\tcccc' | train kstring -f 2 -k wdegree
    goes_on 'x\tcccc\nno tab\nx\tqq\xffq\nx\taaaaa\nx\taaaa\n' '3;;;;1'
    run -1 kpredict --keep-going --digits 2 -O table model <<<$'x\tq\nx\tbbbb'
    has '^bbbb  *2$' <<<"$output"
}

@test "a faulty record leaves one gap, and no trace in the next" {
    records --revcomp -k wdegree
    kpredict --digits 2 model <<<$'>a\nAAAA' | is 1
    goes_on 'AAAA\nCCCC\n>a\nAA\nA!\nAA\n>b\nAAAA\n>c\nAAA\n>d\nAA>e\nAA\n>f\nAAAA\n' ';;1;;;1'
}

@test "Penn trees are taken up again after a fault" {
    penn
    goes_on '(A (a x)\n(B (b y))\n(C (c\n(C (c z))\n' ';2;;3'
    goes_on '(A\n  (a ())\n  (b y)\n)\n(B\n  (b y))\n' ';2'
    goes_on '(A\n  (a x)\n(B\n  (b y))\n' ';2'
    goes_on '(A\n  (a \xff)\n  (b y))\n(C (c z))\n' ';3'
    goes_on '(A (a x)) (B ()) (C (c z))\none\ntwo\n(A (a x)))\n(B (b y))' '1;;3;;;;2'
    goes_on '(A\n(a x)\n)\n\n(B (b y))\n' '1;;2' --keep-empty
}

@test "Newick trees are taken up again after a fault" {
    newick
    goes_on '((a,b);\n(c,d);\n(a,b)\n(e,f);\n' ';2;;3'
    goes_on '((a,\n(c,d);\n((a,b\n((a,b\n(e,f);\n' ';2;;;3'
    goes_on "(a,'b);\n(c,d);\n[(a,b);\n(e,f);\n" ';2;;3'
    goes_on '(\n(a b,\nc),\n(d,e)\n);\n(a:x,b); (c,d);\n' ';;2'
}

@test "gaps keep their places over many batches and threads" {
    local tool
    for tool in 'strings bbbb b\xff' 'penn (B(b\040y)) (B(b' 'graphs 1:B-2:B 1:B-'; do
        read -r tool good bad <<<"$tool"
        "$tool"
        awk -v good="$good" -v bad="$bad" \
            'BEGIN { for (i = 1; i <= 9000; i++) print i % 1024 < 2 ? bad : good }' >new
        run -1 --separate-stderr kpredict --keep-going --digits 2 -j 2 -o answers model new
        awk '$0 != (NR % 1024 < 2 ? "" : 2) { exit 1 } END { exit NR != 9000 }' answers
    done
    rows $'x\t1:A-2:A;x\t1:B-2:B;x\t1:C-2:C' | train kgraph -k wl -f 2
    goes_on 'x\t1-\nno tab\nx\t1:C-2:C\n' ';;3'
    has 'stdin:2: there is no field 2' <notes
}

@test "a model names the format that it was not trained on, and advises nothing it cannot do" {
    strings
    rows '>a;aaaa' | kpredict model 2>&1 | has 'looks like FASTA.*kstring --fasta'
    rows '@a;aaaa;+;IIII' | kpredict model 2>&1 | has 'looks like FASTQ'
    records
    fails 1 'kstring --fasta, and a model made with it, take only FASTA' kpredict model <<<AAAA
    fails 1 'looks like FASTQ' kpredict model < <(rows '@a;AAAA;+;IIII')
    rows '>a;AAAA;>b;cccc' | kpredict model 2>&1 | has 'stdin:3: the letter case.*kstring -i'
    penn
    fails 1 'looks like NEXUS' kpredict model <<<'#NEXUS'
    graphs
    rows '1:A-2:A;CC(=O)O' | kpredict model 2>&1 | has 'stdin:2: this looks like SMILES'
    rows 'graph;1:A-2:A' | kpredict model 2>&1 | has 'stdin:1: .* give --header'
    [[ $(kpredict model <<<1:A 2>&1 | wc -l) -eq 1 ]]
}

@test "a tree that a stray bracket closes early leaves one gap" {
    rows '(S (A a));(S (B b))' | ktree -z | ksvm -y <(rows 'a;b') -m model >/dev/null
    { rows '(S (A a));(S (A :)) (B b));(S (B b))' | kpredict --keep-going model || true; } | is 'a;;b'
}
