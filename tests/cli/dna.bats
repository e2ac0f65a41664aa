#!/usr/bin/env bats
# DNA as users of gkm-SVM work with it.
load common

@test "--dna folds case, reads U as T, and skips windows with other symbols" {
    rows 'ACGT;acgu;ACNGT;NNNN;AC-GTR' | silent kstring --dna -p 2 --features |
        is 'AC,CG,GT;1,1,1;1,1,1;1,0,1;0,0,0;1,0,1'
    rows 'aNg' | kstring --dna -k blended --revcomp --features | is 'A,C,G,T;1,1,1,1'
    rows 'aaN' | kstring --dna -k mismatch -p 2 --features | is 'AA,AC,AG,AT,CA,GA,TA;1,1,1,1,1,1,1'
    rows 'ANT;anu;CNT' | kstring --dna -k wdegree -p 1 | is '2,2,1;2,2,1;1,1,2'
    rows 'ACEGT' | noted "stdin:1: 'E' is no nucleotide code" kstring --dna -p 2 --revcomp | is 8
}

@test "--dna is replayed on new strings, and refused where it means nothing" {
    rows 'x	AAAANN;y	CCCC' | kstring -z --dna -p 2 -t 1 | ksvm -m model >/dev/null
    kinfo model | has $'^dna\tyes$'
    rows 'ccnnnnnnnnnn;aa' | silent kpredict --lines model | is 'y;x'
    fails 2 'the gapped kernel has none' kstring --dna -k gapped </dev/null
    fails 2 'drop --unit' kstring --dna --unit word </dev/null
    fails 2 'drop --alphabet' kstring --dna -k mismatch --alphabet ACGT </dev/null
}
