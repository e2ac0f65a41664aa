#!/usr/bin/env bats
# A message advises only what its tool can do. The functions fails and noted hold every message that
# any test provokes to this; here each tool also meets each kind of bad input.
load common

@test "the check tells an option that the tool lacks" {
    advice_fits <<<'kgram: a gap; give --missing or -x'
    advice_fits <<<"kpca: '--missing' is no number; run kgram --missing"
    run -1 advice_fits <<<'kcausal: a gap; --missing fills it in kgram'
    run -1 advice_fits <<<'kpca: note: a gap; run kgram, and then; give -x'
}

@test "every tool on every kind of bad input" {
    rows '1,2;3,5;4,1' | kgram -z | kpca -m rows.model >/dev/null
    rows '1,2;3,5' | kgram | kpca -n 1 -m matrix.model >/dev/null
    rows '>a;ACGT;>b;ACCA' | kstring -z --fasta | kpca -n 1 -m fasta.model >/dev/null
    rows 'ACGT;ACCA' | kstring -z | kpca -n 1 -m lines.model >/dev/null
    rows '(a b);(a c)' | ktree -z | kpca -n 1 -m trees.model >/dev/null
    rows '1-2;1-2 2-3' | kgraph -z | kpca -n 1 -m graphs.model >/dev/null
    rows 'a;b' >y
    local i=0 tool
    for input in '1,2;3,NA' '1,x;3,4' '0,1,2;1,2,3' '1 1:2;2 2:3' '>a;ACGT' $'a\tb' $'AC\xff' '1,2;2,-9' \
        'x,label;1,0;2,1' '@r;AC;+;II' '1,2,3;4,5,6' '"a b"'; do
        i=$((i + 1))
        rows "$input" >"input.$i"
    done
    rows '1;2' | kgram -z -r <(rows '1;2') >input.bound
    for tool in kgram kstring ktree kgraph kcenter 'kcompose normalize(K)' kpca 'kfda -y y' 'ksvm -y y' \
        'kridge -y y' 'kindep -y y' 'ktune -y y' kcheck kcausal knear 'knear --distance' kplot 'kmatrix det' \
        'kcluster -n 2' 'kpredict '{rows,matrix,fasta,lines,trees,graphs}.model; do
        for input in input.*; do
            $tool "$input" >/dev/null 2>>messages || true
        done
    done
    [[ $(grep -c -e ' -' messages) -gt 20 ]]
    advice_fits <messages
}

@test "advice that a tool cannot follow is left out, and the rest stays" {
    rows '1,2;3,NA' >gap
    fails 1 'missing value; --missing mean' kgram gap
    fails 1 'missing value' kcausal gap
    has 'missing value; -x leaves the column out$' <.stderr
    rows '0,1,2;1,2,3;2,2,0' | kgram -z | kpca -m model >/dev/null
    rows '0,1,2;1,2,3' | noted 'give --header' kpredict model | wc -l | is 2
    rows '0,1,2;1,2,3' | silent kpredict --header model | wc -l | is 1
}

@test "a new option makes no abbreviation ambiguous" {
    rows '7,8;1,2' >t
    kgram t --no- | is '113,23;23,5'
    kgram --hea t --no-c | is 5
    kpca --he | has '^Usage'
    fails 2 'unknown option --keep' kpca --keep t
}
