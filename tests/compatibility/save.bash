#!/usr/bin/env bash
# How the release wrote the files in saved, which add to those in tests/saved/1. To add one, run this
# with the release's tools first on PATH, and apply the file in transcripts/saved.txt.
set -euo pipefail
cd "$(dirname "$0")/inputs"

model() {
    "${@:2}" -q -m "../saved/$1.model" >/dev/null
}

stream() {
    "${@:2}" -q -z -o "../saved/$1.lazy"
}

# Each method on each producer.
stream rows kgram -k rbf -S -f 1-3 flowers.csv
stream strings kstring -k gapped -p 2 -N -f 2 --header strings.tsv
stream trees ktree -l 0.4 -N -f 2 --header trees.tsv
stream graphs kgraph -k wl -p 1 -f 2 --header graphs.tsv
for items in strings trees graphs; do
    kernel=../saved/$items.lazy
    model "$items-pca" kpca "$kernel"
    model "$items-svm" ksvm -C 10 -y "$items.tsv:class" "$kernel"
    model "$items-ridge" kridge -y "$items.tsv:amount" "$kernel"
    model "$items-fda" kfda -y "$items.tsv:class" "$kernel"
    model "$items-cca" kcca "$kernel" <(kgram -z -f amount <(cut -f 3 "$items.tsv"))
done

# Each method on a matrix.
matrix() {
    kgram -q -k rbf -s 2 "$@" flowers.csv
}
matrix | kcenter | model matrix-centred-pca kpca --whiten
matrix | model matrix-svm ksvm -y flowers.csv
matrix -f 1-3 | model matrix-ridge kridge -y flowers.csv:petal_width
matrix | model matrix-fda kfda -y flowers.csv
matrix -f 1,2 | model matrix-cca kcca - <(matrix -f 3,4)

# The other types of machine, and the other methods under --rank.
rows=../saved/rows.lazy
model rows-nu ksvm -t nu -y flowers.csv "$rows"
model rows-svr ksvm -t svr -y flowers.csv:petal_width "$rows"
model rows-nusvr ksvm -t nusvr -y flowers.csv:petal_width "$rows"
model rows-ridge-classes kridge --no-intercept -y flowers.csv "$rows"
model rows-fda-rank kfda --rank 5 -y flowers.csv "$rows"
model rows-cca-rank kcca --rank 5 "$rows" <(kgram -qz -f 4 flowers.csv)
kcompose 'center(K) + 1' "$rows" | model rows-centred-rank kridge --rank 5 -y flowers.csv:petal_width
kcompose 'K1 * K2' ../saved/{strings,trees}.lazy | model two-inputs kpca

# What a producer has learnt, and how it reads new items.
kgram -qz --missing mean -S gaps.csv | model gaps kpca
kgram -qz --from libsvm -k poly sparse.svm | model sparse kpca
kgram -qz -k bilinear -B <(printf '2,1\n1,3\n') points.csv | model bilinear kpca
kgram -qz -k adaptive --neighbors 3 flowers.csv | model adaptive kpca --rank 5
kstring -qz --fasta --revcomp -k mismatch dna.fasta | model fasta kpca
printf 'The cat sat\nthe cat ran off\na dog sat\n' | kstring -qz --unit word -i -p 1 | model words kpca
ktree -qz --shape clades.nwk | model newick kpca -n 1
printf 'Bw\nBg\nC~\n' | kgraph -qz --from graph6 -k shortestpath | model graph6 kpca
kgraph -qz --from tu -k wl TOY | model tu kpca -n 1
stream named kgram points.csv
stream nodes kgraph --nodes edges.txt
stream new-rows kgram -k rbf -r points.csv point.csv
stream new-trees ktree -f 2 --header -r trees.tsv new-trees.tsv
stream new-graphs kgraph -f 2 --header -r graphs.tsv new-graphs.tsv
