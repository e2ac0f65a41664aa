#!/usr/bin/env bats
# FASTQ records, in kstring and kpredict.
load common

reads() {
    printf %b "$1" | kstring --fastq -p 2 "${@:2}"
}

@test "FASTQ as it is saved gives the kernel of its sequences" {
    rows 'ACGTAC;GGAC' | kstring -p 2 >want
    local text
    for text in '@a\nACGTAC\n+\nIIIIII\n@b\nGGAC\n+\nIIII\n' \
        '@a 1:N:0\nACGTAC\n+a 1:N:0\n@IIIII\n@b\nGGAC\n+b\n+II>' \
        '@a\nACG\nTAC\n+\nII\n@I\n+I\n@b\nGGAC\n+\n@\n@\n+\n@\n' \
        '\xef\xbb\xbf\r\n@a\r\nACGTAC \r\n+\r\nIIIIII\t\r\n\r\n@b\r\nGGAC\r\n+\r\nIIII\r\n\r\n'; do
        silent reads "$text" | diff want -
    done
    reads '@a\nAA\n+\nII\n\xef\xbb\xbf@b\nA\n+\nI\n' --diagonal --names | is 'item,diagonal;a,1;b,0'
    reads '@a\n\n+\n\n@b\nAA\n+\nII\n@c\n+\n@d\n\n+\n' --diagonal --names | is 'item,diagonal;a,0;b,1;c,0;d,0'
}

@test "a bad FASTQ record is refused at its line and column" {
    fails 1 'stdin:4:3: the record that begins on line 1 has 4 bases but 2 qualities; the input may' reads '@a\nACGT\n+\nII'
    fails 1 'stdin:4:3: the record that begins on line 1 has 4 bases but 2' reads '@a\nACGT\n+\nII\n@b x\nAC\n+\nII\n'
    fails 1 'stdin:4:2: the record that begins on line 1 has 4 bases but 1' reads '@a\nACGT\n+\nI\n@b\nAC\n+\nII\n'
    fails 1 'has 14 bases but 3 qualities' reads '@a\nACGTACGTACGTAC\n+\nIII\n@b\nACGT\n+\nIIII\n@c\nA\n+\nI\n'
    fails 1 'has 11 bases but 0 qualities' reads '@a\nACGTACGTACG\n+\n@b\nACGT\n+\nIIII\n'
    fails 1 'must share one format' reads '@a\nAC\n+\nII\n' -r <(rows '>a;AC')
    fails 1 'stdin:4:5: the record that begins on line 1 has 4 bases but 5' reads '@a\nACGT\n+\nIIIII\n'
    fails 1 "stdin:7:1: the input ends before the '+' line" reads '@a\nA\n+\nI\n@b\nAC'
    fails 1 "stdin:3:1: the record that begins on line 1 has no '+'" reads '@a\nAC\n@b\nAC\n+\nII\n'
    fails 1 "stdin:5:1: a record should begin here with '@'" reads '@a\nA\n+\nI\nI\n'
    fails 1 'stdin:2:3: a space' reads '@a\nAC GT\n+\nIIII\n'
    fails 1 'stdin:4:3: a space' reads '@a\nACGT\n+\n40 40 40 40\n'
    fails 1 "stdin:2:2: 'E' has no complement" reads '@a\nAE\n+\nII\n' --revcomp
    fails 1 'looks like FASTA' reads '>a\nACGT\n'
    fails 1 'pass it through zcat' kstring --fastq < <(rows '@a;A;+;I' | gzip)
    fails 2 'only one of --fasta and --fastq' reads '' --fasta
    fails 2 '--fastq does not use -f' reads '' -f 2
    fails 2 'has no words' reads '' --unit word
}

@test "FASTQ has ids and labels, and a model takes any layout" {
    rows '@a x;AAAA;+;@III;@skipped NA;GG;+;@I;@b y;CCCC;+;IIII' >train.fq
    kstring -qz --fastq -t header train.fq | ksvm -m model --names | is 'item,answer;a,x;b,y'
    kinfo model | has $'^format\tfastq$'
    rows '@c;CCC;+;III' | tee c.fq | kpredict --names model | is 'item,answer;c,y'
    rows '@a;AAA;+;III' >a.fq
    kstring -z --fastq -t file a.fq c.fq | ksvm | is 'a.fq;c.fq'
    rows '>d;AAA' | kpredict --fasta model | is x
    kpredict --lines model <<<CCC | is y
    rows '>a x;AAAA;>b y;CCCC' | kstring -z --fasta -t header | ksvm -m model >/dev/null
    kpredict --fastq --keep id model a.fq c.fq | is 'id,answer;a,x;c,y'
    fails 2 '--fastq does not go with' kpredict --fastq --fasta model c.fq
    fails 1 'as does kpredict --fastq' kpredict model c.fq
}

@test "kpredict goes on after bad FASTQ records, and answers a whole one at once" {
    rows '@a x;AAAA;+;IIII;@b y;CCCC;+;IIII' | kstring -z --fastq --revcomp -t header | ksvm -m model >/dev/null
    rows '@1;AAAAAAAAA;+;@I;@2;CCC;+;III;@3;AAA;+;IIII;@4;AEA;+;@II;@5;AAA;+;III;@6;CC' >new
    run -1 --separate-stderr kpredict --keep-going model new
    [[ $output == $'\ny\n\n\nx' ]]
    mkfifo in out
    kpredict model <in >out 3>&- &
    local answer to from
    exec {to}>in {from}<out
    printf '@1\nCCC\n+\nIII\n@2\nAAA\n' >&"$to"
    read -r -t 20 answer <&"$from"
    [[ $answer == y ]]
    printf '+\nIII\n' >&"$to"
    read -r -t 20 answer <&"$from"
    exec {to}>&-
    [[ $answer == x ]]
}
