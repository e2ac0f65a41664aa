# make_inputs DATA writes the small inputs of the runs into the current folder.
make_inputs() {
    local data=$1
    awk 'NR % 5 == 1' "$data/iris.csv" >iris.csv
    awk 'NR % 25 == 1' "$data/iris.csv" >new.csv
    head -n 31 "$data/diabetes.csv" >diabetes.csv
    cp "$data/iris.csv" iris150.csv
    head -n 151 "$data/diabetes.csv" >diabetes150.csv
    awk 'BEGIN { print "x,z,class,target"
                 for (i = 0; i < 2100; i++) print sin(i) "," cos(3 * i) ",c" i % 6 "," sin(2 * i) }' >long.csv
    head -n 61 long.csv >six.csv
    head -n 601 long.csv >six600.csv
    printf '%s\n' 'A title' '"name";"a; b";"c";kind' '"x ""1""";1,5;2;é' '"y";NA;3,25;b' 'z;4;1;b' >quoted.csv
    printf '%s\n' id,day,kind,x,y 1,2024-01-05,p,1.5,1 2,,q,0,2.5 3,2024-03-01,p,,3 4,2024-04-05,,4,7 >mixed.csv
    printf '%s\n' '=sum,b' 1,2 >formula.csv
    printf '%s\n' '+1 1:0.5 3:2' '-1 2:1' '+1 1:1 2:1 3:1' >sparse.txt
    awk 'BEGIN { print "#FPS1\n#num_bits=20\n#type=Made/1"
                 for (i = 0; i < 70; i++) printf "%04x0%x\tm %d\tc%d\n", i * 911, i % 16, i, i % 2 }' >bits.fps
    printf '%s\n' 2,1,0,0 1,2,0,0 0,0,1,0 0,0,0,1 >form.csv
    printf '%s\n' 1,2,0 2,1,0 0,0,1 >indefinite.csv
    printf '%s\n' 3 1 2 >places.txt
    awk 'NR % 9 == 1 { print $1 "\t" substr($2, 1, 16) }' "$data/promoters.tsv" >dna.tsv
    printf '%s\n' $'+\tacgtnacgtxacgtac' $'-\tttgacattgacaggca' >new.tsv
    printf '%s\n' '>one' ACGTAC GTTA '>two' TTGACA >dna.fasta
    printf '%s\n' @one ACGTNC GTTA + @IIIII IIII @two ttgaca + IIIIII >dna.fastq
    printf '%s\n' 'Café au lait' $'cafe\xcc\x81 Noir' 'thé au lait' >words.txt
    printf '%s\n' '(S (A x) (B é))' '(S (A x) (B z))' '(S (B y) (A x) (A (C x) (C w)))' >trees.txt
    printf '%s\n' "((a:1,'b c':2)x,é)r;" '(a,(c,d)[note]x)r;' >newick.txt
    printf '# sent_id = %s\n# class = %s\n1\ta\t_\tN\t_\t_\t2\tdep\t_\t_\n2\tb\t_\tV\t_\t_\t0\troot\t_\t_\n\n' \
        s1 x s2 y >parses.conllu
    printf '%s\n' '1:H-2:O 2-3:H' '1:H-2:O 2-3:H 2-4:É' '1:C-2:O 2-3:H 1-3 4:N' >graphs.txt
    printf '%s\n' '1:C-:a-2:O 2-3:H-:b-4-1' '1:C-:a-2:C' >bonds.txt
    cat "$data"/../tests/fuzz/seeds/sdf/v[23]000 >molecules.sdf
    printf '%s\n' Bw Ch 'D?{' >graphs.g6
    printf '%s\n' 'a b' 'b c 2' 'c é' >edges.txt
    awk 'BEGIN { for (i = 0; i < 900; i++) print i % 401 * 7919, i % 401 * 104729 }' >log.txt
    awk 'BEGIN { for (i = 0; i < 120000; i++) printf "%09d%s", i * 7919, i % 500 ? "" : "\n" }' >large.txt
    awk 'BEGIN { for (i = 0; i < 1100; i++) twigs = twigs " (A x)"
                 print "(S" twigs ")\n(T (S" twigs "))" }' >bushy.txt
    printf '%s\n' '# name,x,label' 'a  b,1,=p' '#2,2,q' '' 'c d,3,=p' 'e,5,q' >commented.csv
    printf '%s\n' 'name,x,label' 'e,5,q' '#2,2,q' 'c d,3,=p' 'a  b,1,=p' >turned.csv
    printf 'n%040d,%d\n' 1 1 2 2 >long-names.csv
    mkdir TU
    printf '%s\n' '1, 2' '2, 1' '3, 4' '4, 3' '4, 5' '5, 4' >TU/TU_A.txt
    printf '%s\n' 1 1 2 2 2 >TU/TU_graph_indicator.txt
    printf '%s\n' 0 1 0 1 1 >TU/TU_node_labels.txt
    printf '%s\n' 0 0 1 1 0 0 >TU/TU_edge_labels.txt
}
