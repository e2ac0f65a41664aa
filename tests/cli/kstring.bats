#!/usr/bin/env bats
load common

repeat() {
    head -c "$2" /dev/zero | tr '\0' "$1"
    echo
}

@test "published values of the gapped kernel" {
    rows 'car;cat' | kstring -k gapped -p 2 | about '0.140625,0.0625;0.0625,0.140625'
    rows 'science is organized knowledge' >science
    for p in 2 3 4 5; do
        rows 'wisdom is organized life' | kstring -k gapped -p $p -N -r science
    done | about '0.580;0.478;0.439;0.406' 0.001
    for p in 1 2 3; do
        rows cata | kstring -k gapped -p $p -r <(rows gatta)
    done | about '1.5;0.1953125;0.015625'
}

@test "a string too short to normalise gets zeros and a note" {
    rows 'ab;abcd' | kstring -N 2>notes | is '0,0;0,1'
    has 'line 1 ' <notes
}

@test "long strings" {
    repeat A 3000 | kstring | is 8988004
    repeat A 10000002 | kstring | is 100000000000000
    repeat A 600 >long
    fails 1 -N kstring -k allsubseq long
    kstring -k allsubseq -N long | is 1
}

@test "features are named by their text" {
    rows 'ACG' | kstring -k wdegree -p 2 --features | sed -n 1p | is '1:A,1:AC,2:C,2:CG,3:G'
    rows 'To be  to BE' | kstring --unit word -i -p 2 --features | is 'be to,to be;1,2'
    printf 'aaaaaaaa\0\\é\n' >odd
    kstring -p 1 --features odd | is '\\,\x00,a,é;1,1,8,1'
    kstring -p 1 --unit byte --features odd | is '\\,\x00,\xa9,\xc3,a;1,1,1,1,8'
    rows 'AAC' | kstring -p 2 --revcomp --features | is 'AA,AC,GT,TT;1,1,1,1'
}

@test "lines, fields and FASTA agree, and a wrong reading gets a note" {
    printf 'class\tdna\n+\tACGTA\n-\tCGTT\n' >table
    printf '>one x\nACG\nTA\n>two\nCGTT\n' >records
    kstring -f 2 --header table | is '3,1;1,2'
    kstring --fasta -O table records | is '     one  two;one    3    1;two    1    2'
    kstring records 2>&1 | has 'note: .*--fasta'
    kstring table 2>&1 | has 'note: table:1: .*-f N'
    fails 1 'table:1: there is no field 3' kstring -f 3 table
    fails 2 lambda kstring -l 0.5 table
}

@test "new strings go through a composed model as training strings did" {
    head -n 20 "$DATA/promoters.tsv" >train
    kstring -f 2 -N -z train >spectrum
    kstring -f 2 -k wdegree -z train >places
    kcompose K -O csv places | cmp - <(kstring -f 2 -k wdegree -r train train)
    kcompose 'K1 + 0.1*K2' spectrum places | kpca -m model >scores
    kpredict model train 2>notes | near scores 1e-9
    [[ ! -s notes ]]
    tr acgt ACGT <train | kpredict model 2>&1 | has 'share no feature with training.* -i'
    fails 1 'stdin:1: the string has length 3' kpredict model <<<$'+\tacg'
    kstring -f 2 -i -z train | kpca -m folded >scores
    tr acgt ACGT <train | kpredict folded | near scores 1e-9
}

@test "empty lines between fields are skipped, by the labels too" {
    printf '1\t"ab\n\n2\t#b\n\n' >table
    kstring -p 1 -f 2 -O libsvm -y table:1 table | is '1 0:1 1:3 2:1;2 0:2 1:1 2:2'
}

# notes TEXT [OPTION...] prints the notes on that input.
notes() {
    { printf %b "$1" | kstring "${@:2}" >/dev/null; } 2>&1
}

@test "other formats of sequences are named: in a note as lines, in an error as FASTA" {
    local name
    local -A samples=(
        [FASTQ]='@r1\nACGT\n+\n>III\n'
        [GenBank]='LOCUS       X1   4 bp\nORIGIN\n        1 acgt\n//\n'
        [EMBL]='ID   X1; SV 1; linear\nSQ   Sequence 4 BP;\n     acgt\n//\n'
        [Clustal]='CLUSTAL W (1.83) multiple sequence alignment\n\na  ACGT\n'
        [Stockholm]='# STOCKHOLM 1.0\na ACGT\n//\n'
        [SAM]='@HD\tVN:1.6\nr1\t0\tchr1\t7\t30\t4M\t*\t0\t0\tACGT\tIIII\n'
        [PHYLIP]=' 2 8\nalpha     ACGTACGT\nbeta      ACGTACGA\n'
        [NEXUS]='#NEXUS\nbegin data;\n')
    for name in "${!samples[@]}"; do
        notes "${samples[$name]}" | has "stdin looks like $name"
        fails 1 "stdin looks like $name" kstring --fasta < <(printf %b "${samples[$name]}")
    done
    rows '@r1;ACGT;+;IIII' | kstring --diagonal | is '1;2;0;4'
    notes '>a\nACGT\n' --header | has 'looks like FASTA'
    [[ -z $(notes '@ann hello\n@bob hi\n+ 1\n')$(notes 'CC(=O)O\nc1ccccc1\n')$(notes '1 20\n3 40\n') ]]
    [[ -z $(notes 'r1\t0\tchr1\t7\t30\t4M\t*\t0\t0\tACGT\tIIII\n' -f 10) ]]
}

@test "sequences that differ in letter case, or in T and U, get one note" {
    rows '>a;ACGTACGTAA;>b;acgtacgtaa' | kstring -N --fasta 2>said | is '1,0;0,1'
    has 'stdin:3: the letter case.*kstring -i' <said
    [[ $(notes 'ACGTACGTAA\nacgtacgtaa\nACGTacgtAA\n' | grep -c 'letter case') -eq 1 ]]
    notes '>a\nMKVLaagiw\n' --fasta | has 'letter case'
    notes 'ACGTACGTAA\nACGUACGUAA\n' | has 'stdin:2: .*both T and U'
    [[ -z $(notes '>a\nACGTACGTAA\n>b\nacgtacgtaa\n' --fasta -i)$(notes 'Banana\ncabana\n') ]]
}

@test "sequences that share a run of N, X or gaps get a note" {
    notes '>a\nACACNNNNNNNN\n>b\nGTGTNNNNNNNN\n' --fasta | has 'stdin:3: .*a run of N'
    notes 'ACAC----AC\nGTGT----GT\n' | has 'stdin:2: .*a run of gaps'
    notes '>a\nMKVLXXXXXX\n>b\nWYFEXXXXXX\n' --fasta | has 'a run of X'
    rows 'ACACNNNNNNNN;GTGTGTGTGTGT' >old
    notes 'CTCTNNNNNNNN\n' -r old | has 'stdin:1: .*a run of N'
    [[ -z $(notes '>a\nMKVLNNNNNN\n>b\nWYFENNNNNN\n' --fasta)$(notes 'ACANCAGT\nGTNGTACA\n') ]]
    [[ -z $(kstring -f 2 -z "$DATA/promoters.tsv" 2>&1 >/dev/null) ]]
    [[ -z $(kstring -f 2 -z "$DATA/proteins.tsv" 2>&1 >/dev/null) ]]
}

@test "a line that is skipped, and could be an item, gets a note" {
    notes 'x\tabc\n\nx\tabc\n\nx\tabc\n' -f 2 >said
    [[ $(<said) == *'stdin:2: a blank line is skipped'*--keep-empty && $(wc -l <said) -eq 1 ]]
    printf 'x\tabc\n\t\nx\tabc\n' | kstring -f 2 --keep-empty --diagonal 2>&1 | is '1;0;1'
    notes 'x\tabc\n\t\n' -f 2 | has 'stdin:2: a blank line'
    notes '>a\nACGT\n;second\nTTGA\n' --fasta | has "stdin:3: a line that begins with ';'"
    notes '>a\n;ACGT\n' --fasta | has "stdin:2: a line that begins with ';'"
    notes '>a\nACGT\n# B\n' --fasta | has 'stdin:3: this line is read as part'
    [[ -z $(notes 'x\tabc\n\n' -f 2)$(notes '; made by hand\n>a\n; a gene\nACGT\n\n>b\nAC\n' --fasta) ]]
}

@test "a stray carriage return gets a note, and bad UTF-8 is offered bytes" {
    notes 'a\rb\nc\n' | has 'stdin:1: .*--keep-cr'
    printf 'a\rb\nc\n' | kstring -p 1 --keep-cr --diagonal 2>&1 | is '3;1'
    fails 1 'iconv, or take it as bytes with kstring --unit byte' kstring <<<$'caf\xe9'
}
