#!/usr/bin/env bats
# DNA as users of gkm-SVM work with it.
load common

@test "--dna folds case, reads U as T, and skips windows with other symbols" {
    rows 'ACGT;acgu;ACNGT;NNNN;AC-GTR' | noted 'stdin:4: the string has no window of 2 known bases' kstring --dna -p 2 --features |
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

# Writes records of 40 random bases. Those of pos.fa hold CCAATCAG, on either strand.
write_sequences() {
    awk 'function bases(n,   s) {
             while (n-- > 0) {
                 seed = (seed * 1103 + 12345) % 1000003
                 s = s substr("ACGT", seed % 4 + 1, 1)
             }
             return s
         }
         BEGIN { for (i = 1; i <= 30; i++) {
             print ">p" i "\n" bases(i) (i % 2 ? "CCAATCAG" : "ctgattgg") bases(32 - i) >"pos.fa"
             print ">n" i "\n" bases(20) "N\n" bases(19) >"neg.fa"
         } }'
}

@test "gkm counts the gapped k-mers of any alphabet" {
    noted 'no window of 11 symbols' kstring -k gkm <<<ACGTAC | is 0
    fails 2 'length 6 cannot have 7' kstring -z -k gkm -p 6,8 --informative 4,7 <<<ACGTACGT
    rows 'MKVL;MRVL;MK' | kstring -k gkm -p 4 --informative 2 | is '6,3,0;3,6,0;0,0,0'
    rows 'ACGTACGTACG;ACGTACGTACC' | kstring -k gkm | is '330,120;120,330'
    rows 'a.' | kstring -k gkm -p 2 --informative 1 --features | is '.\x2e,a.;1,1'
    rows 'to be or' | kstring -k gkm -p 3 --informative 2 --unit word --features |
        is '. be or,to . or,to be .;1,1,1'
    fails 2 'length 5 cannot have 7 informative' kstring -z -k gkm -p 5 <<<ACGT
    fails 2 'limits are a length of 32' kstring -k gkm -p 33 --informative 30 <<<ACGT
    fails 2 '15 places' kstring -k gkm -p 23 <<<ACGT
    fails 2 'informative' kstring --informative 2 <<<ACGT
    fails 1 'line 1 has 1000001 symbols, over' kstring -k gkm < <(printf '%01000001d\n' 0)
}

@test "from two files to an AUC, scores with ids, the motif, and the effect of a variant" {
    write_sequences
    kstring -z -k gkm --dna --revcomp -N --fasta -t file pos.fa neg.fa | ksvm -v 5 --metric auc |
        awk -F, '{ auc = $NF } END { exit !(auc > 0.9) }'
    kstring -z -k gkm -p 6,8 --informative 4,5 --dna -N --fasta -t file pos.fa neg.fa |
        ksvm -v 3 --names | cut -d, -f1,2 | is 'length,informative;6,4;6,5;8,4;8,5'
    kstring -z -k gkm -p 8 --informative 6 --dna --revcomp -N --fasta -t file pos.fa neg.fa |
        ksvm -m model >/dev/null
    kpredict --names model pos.fa neg.fa | sed -n '2p;$p' | is 'p1,pos.fa;n30,neg.fa'
    kinfo --weights model | sed -n '2s/,.*//p' >best
    rows 'CCAATCAG;CTGATTGG' | has "$(<best)"
    rows 'TGCCAATCAGTA;TGCCACTCAGTA' | kpredict --lines --scores model |
        awk 'NR == 1 { reference = $1 } END { exit !($1 < reference - 0.1) }'
}

@test "the weights of gapped k-mers give a model's scores" {
    write_sequences
    kstring -z -k gkm -p 5 --informative 3 --dna --revcomp -N --fasta -t file pos.fa neg.fa |
        ksvm -m model >/dev/null
    kinfo --weights model >weights
    echo ggCCAATNCAGTTA >new
    kstring -k gkm -p 5 --informative 3 --dna --revcomp -N --features new |
        awk -F, -v score="$(kinfo model | sed -n 's/^offset\t//p')" '
            NR == FNR { weight[$1] = $2; next }
            FNR == 1 { split($0, name); next }
            { for (i = 1; i <= NF; i++) score += $i * weight[name[i]]; printf "%.17g\n", score }
        ' weights - >want
    kpredict --lines --scores model new | near want 1e-10
}

@test "the defaults of gkm get a note on proteins" {
    noted 'suit DNA' kstring -z -k gkm -f 3 "$DATA/proteins.tsv" >/dev/null
    silent kstring -z -k gkm -p 8 --informative 3 -f 3 "$DATA/proteins.tsv" >/dev/null
    silent kstring -z -k gkm -f 2 "$DATA/promoters.tsv" >/dev/null
}
