#!/usr/bin/env bats
# ktree on dependency parses.
load common

# words 'ID FORM HEAD;...' prints a line for each word. The tag is T, and the relation r.
words() {
    rows "$1" | awk -v OFS='\t' '{ print $1, $2, "_", "T", "_", "_", $3, "r", "_", "_" }'
}

# sentence ID CLASS WORDS
sentence() {
    printf '# sent_id = %s\n# class = %s\n# text = "%s"\n%s\n\n' "$1" "$2" "$1" "$(words "$3")"
}

corpus() {
    sentence s1 x '1 a 2;2 b 0'
    sentence s2 x '1 a 2;2 b 0;3 e 2'
    sentence s3 y '1 c 0;2 d 1'
}

# becomes TREE fails unless standard input gives that tree.
becomes() {
    ktree -k subtree --features | cmp - <(ktree -k subtree -l 0.4 --features <<<"$1")
}

@test "a sentence becomes its relation centred tree" {
    becomes '(root (nsubj (PRON we)) (VERB go) (obl (case (ADP a)) (det (DT el)) (SYM #)))' \
        <"$ROOT/tests/fuzz/seeds/conllu/ud"
    words '1 a 3;2 b 0;3 c 2;4 d 1' | becomes '(r (T b) (r (r (T a) (r (T d))) (T c)))'
    words '1 a 0;2 b 0' | becomes '((r (T a)) (r (T b)))'
    printf '1\t(1 000)\t_\tT\t_\t_\t0\tr\t_\t_' | ktree --from conllu --features | has '^(T \\(1\\ 000\\)),'
}

@test "the decay is 0.4 unless it is given" {
    corpus >train
    ktree train | cmp - <(ktree -l 0.4 train)
    words '1 a 0' | ktree -l 1 | is 3
    ktree -z -t class -l 1,2 train | kridge --loo | cut -d , -f 1 | is '1;2'
}

@test "the way a file was saved changes nothing" {
    corpus >train
    silent ktree train >clean
    sed 's/$/\r/' train | silent ktree | cmp - clean
    sed 's/^# sent_id/\xef\xbb\xbf&/' train | silent ktree | cmp - clean
    printf '%s' "$(<train)" | silent ktree | cmp - clean
    { printf '\n# newdoc\n\n' && sed 's/^$/\t\t\n \n/; s/_$/_\t/' train; } | silent ktree | cmp - clean
    grep -v '^#' train | silent ktree | cmp - clean
}

@test "a long chain of heads works" {
    awk -v OFS='\t' 'BEGIN { for (i = 1; i <= 30000; i++) print i, "w", "_", "T", "_", "_", i - 1, i, "_", "_" }' |
        ktree -k corooted -l 0.5 --unordered -N | is 1
}

@test "a faulty sentence gets its place and cause" {
    fails 1 'stdin:3:13: the heads form a cycle' ktree < <(words '1 a 0;2 b 3;3 c 3')
    fails 1 'the heads form a cycle' ktree < <(words '1 a 2;2 b 1')
    fails 1 'stdin:2:13: the HEAD is 3, but the sentence ends after word 2' ktree < <(words '1 a 0;2 b 3')
    fails 1 "stdin:1:13: the HEAD is '-1'" ktree < <(words '1 a -1')
    fails 1 'stdin:1:13: the word has no HEAD' ktree < <(words '1 é _')
    fails 1 'stdin:2:1: the ID is 3 where 2 is due' ktree < <(words '1 a 0;3 b 1')
    fails 1 'end each sentence with a blank line' ktree < <(words '1 a 0;1 b 0')
    fails 1 "stdin:2:1: the ID is '2-'" ktree < <(words '1 a 0;2- b 1')
    fails 1 "stdin:4:1: the ID is 'x'" ktree < <(sentence s x 'x a 0')
    fails 1 'stdin:1:16: the line has 8 columns' ktree < <(words '1 a 0' | cut -f 1-8)
    fails 1 'stdin:1:21: the line has more than' ktree < <(words '1 a 0' | sed 's/$/\tx/')
    fails 1 'stdin:4:2: the line has spaces' ktree < <(corpus | tr '\t' ' ')
    fails 1 'stdin:1:1: the sentence has no words' ktree < <(sentence s x '1 a 0' | sed G)
    fails 1 'stdin:1:3: byte 0xe9' ktree < <(words '1 a 0' | LC_ALL=C sed 's/a/\xe9/')
    fails 1 'stdin:1:2: the line has 1 column' ktree --from conllu < <(yes 2>/dev/null)
    fails 1 "a tree" ktree <<<'1 (S (NP (DT the) (NN cat)) (VP sat))'
    fails 1 'looks like Newick' ktree -r <(corpus) <<<'((a, b), c);'
    fails 1 'declares other columns' ktree < <(echo '# global.columns = ID LEMMA FORM UPOS XPOS FEATS HEAD DEPREL DEPS MISC' && corpus)
    ktree < <(echo '# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC' && corpus) | cmp - <(corpus | ktree)
    fails 1 'stdin looks like NEXUS' ktree --from conllu <<<$'#NEXUS\nbegin trees;'
    fails 1 'stdin looks like CoNLL-U' ktree --from penn < <(corpus)
    fails 2 'no use for -f or --header' ktree --from conllu -f 2 </dev/null
    fails 2 'no use for -f or --header' ktree --from conllu --header </dev/null
}

@test "trees in fields are not taken for CoNLL-U" {
    printf '#tag\t(A x)\n1\t(A x)\n' | ktree -t 1 | is '1,1;1,1'
    printf '1\t(S (A x) (B y) (C z))\n' | ktree -t 1 | is 11
}

@test "comments give names and labels" {
    corpus >train
    { words '1 a 0' && echo && corpus; } >mixed
    names() { ktree --diagonal --names "$@" | sed 1d | cut -d , -f 1; }
    names train mixed | is 's1;s2;s3;4;s1;s2;s3'
    names --id class train | is 'x;x;y'
    noted 'mixed:1: left out 1 item' names -t class mixed | is 's1;s2;s3'
    ktree -z -t class train | ksvm -C 100 --names | is 'item,answer;s1,x;s2,x;s3,y'
    sentence s4 z '1 f 0' >other
    ktree -z -t file /dev/null train other | ksvm -C 100 | is 'train;train;train;other'
    fails 1 'no item has a label' ktree -t genre train
    fails 1 "'title' names no field" ktree --id title train
}

@test "a model takes new sentences, with or without their comments" {
    corpus >train
    ktree -z -t class train | ksvm -C 100 -m model >/dev/null
    kinfo model | has $'^format\tconllu$'
    kpredict --report model train | has $'^accuracy\t1$'
    kpredict --names --keep text model train | sed -n 2p | is 's1,"""s1""",x'
    grep -v '^#' train >bare
    kpredict --names model bare | is 'item,answer;1,x;2,x;3,y'
    fails 2 'drop --lines' kpredict --lines model bare
    fails 1 'the true labels are missing' kpredict --report model bare
    ktree -r train bare | cmp - <(ktree train)
}

@test "--keep-going leaves a gap for each faulty sentence" {
    corpus | ktree -z -t class --id sent_id | ksvm -C 100 -m model >/dev/null
    { printf 'stray\nlines\n\n' && sentence bad x '1 a 1' && corpus; } >new
    run -1 --separate-stderr kpredict --keep-going --names model new
    is 'item,answer;"",;bad,;s1,x;s2,x;s3,y' <<<"$output"
}

@test "a sentence is answered at its blank line, and a pause within the next loses nothing" {
    corpus | ktree -z -t class | ksvm -C 100 -m model >/dev/null
    mkfifo questions answers
    kpredict model <questions >answers 3>&- &
    exec 7>questions 8<answers
    { sentence s x '1 a 2;2 b 0' && words '1 c 0'; } >&7
    read -r -t 20 first <&8
    { words '2 d 1' && echo; } >&7
    read -r -t 20 second <&8
    exec 7>&- 8<&-
    wait $!
    is 'x y' <<<"$first $second"
}
