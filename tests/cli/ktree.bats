#!/usr/bin/env bats
load common

parses() {
    printf '%s\t%s\n' one '(S (A x) (B y))' one '(S (A x) (B z))' two '(S (B y) (C (A x) w))' \
        two '(C (A x) w)'
}

@test "a verb phrase with itself" {
    echo '(VP (V brought) (NP (D a) (N cat)))' >tree
    ktree -k corooted tree | is 10
    ktree tree | is 17
    ktree -k allsubtree tree | is 17
    ktree -k subtree tree | is 5
    ktree -k partial -l 1 --mu 1 tree | is 48
}

@test "sst counts occurrences, and allsubtree does not" {
    echo '(S (A x) (A x))' >tree
    ktree -k sst tree | is 8
    ktree -k allsubtree tree | is 5
}

@test "decay below 1" {
    echo '(S (A x) (B y))' >first
    echo '(S (A x) (B z))' >second
    ktree -l 0.5 -r first second | is 1.25
    ktree -k subtree -l 0.5 -r first second | is 0.5
    ktree -l 0.5 --leaves -r first second | is 1.75
    echo '(A)' | ktree -k partial --terminal 5 | about 0.32
}

@test "Newick and Penn give one matrix, and --shape ignores labels" {
    echo '((x)A,(y:1e-3)B)S; ((x)A,(z)B)S;' | ktree | is '6,3;3,6'
    echo '(S (A x) (B y)) (T (C u) (D v))' | ktree --shape -k corooted | is '4,4;4,4'
    echo '(a,b)' | ktree --from penn --leaves | is 1
}

@test "fields, a header, and names in a table" {
    { printf 'class\ttree\n' && parses; } >headed
    ktree -f 2 --header headed | cmp - <(parses | cut -f 2 | ktree)
    echo '(A x)' | ktree -O table | has '^(A x)  *1$'
    fails 1 '-f' ktree < <(parses)
}

@test "errors give a place, or are usage errors" {
    fails 1 "stdin:2:1: this '(' is never closed" ktree <<<$'(A x)\n(B (C y)'
    fails 1 'stdin:1:4:' ktree <<<$'(A \xff)'
    fails 1 'no trees' ktree </dev/null
    fails 2 'leaves' ktree -k partial --leaves </dev/null
    fails 2 'lambda' ktree -l 0 </dev/null
}

@test "overflow names -N, and -N is then right" {
    { printf '(S' && printf ' (A%d x)' {1..1100} && echo ')'; } >wide
    fails 1 '-N' ktree wide
    ktree -N wide | is 1
}

@test "a lazy kernel composes as its matrix does" {
    parses >train
    ktree -f 2 -l 0.4 -z train >lazy
    ktree -f 2 -l 0.4 train >matrix
    kcompose K -O csv lazy | cmp - matrix
    kcompose 'normalize(K)' -O csv lazy | near <(ktree -f 2 -l 0.4 -N train)
    ktree -f 2 -l 0.4 -r train -z train | kcompose K -O csv | cmp - matrix
}

@test "a model takes new trees in the form of training" {
    parses >train
    printf '?\t%s\n' '(S (A x) (D new))' '(C (A x) w)' >new
    ktree -f 2 -N -z train | kpca -m lazy.model >scores
    kpredict lazy.model train | near scores 1e-9
    ktree -f 2 -N train | kpca -m matrix.model >/dev/null
    kpredict lazy.model new | near <(ktree -f 2 -N -r train new | kpredict matrix.model) 1e-9
}

@test "other formats are refused by name" {
    fails 1 'stdin looks like NEXUS' ktree <<<$'\n#nexus\nbegin trees;\ntree t = (a,b);\nend;'
    fails 1 'stdin looks like phyloXML' ktree <<<$'<?xml version="1.0"?>\n<phyloxml>'
    ktree --header <<<$'>name\n(A x)' 2>&1 | is 1
}

@test "a blank line gets a note among trees of one line, and none among longer ones" {
    rows '(A x);;(A y);;(A z)' | ktree --diagonal 2>notes | is '1;1;1'
    [[ $(<notes) == *'stdin:2: a blank line is skipped'* && $(wc -l <notes) -eq 1 ]]
    rows $'a\t(A x);;b\t(A y)' | ktree -f 2 2>&1 | has 'stdin:2: a blank line is skipped'
    fails 1 'stdin:2: the line holds no tree' ktree --keep-empty < <(rows '(A x);;(A y)')
    rows '(A x);;(A y);;(A; z)' | ktree --diagonal 2>&1 | is '1;1;1'
    rows ';(A x);(A y);' | ktree --diagonal 2>&1 | is '1;1'
}

@test "a stray carriage return is white space in a tree" {
    printf '(A\rx)\n(A x)\n' | ktree 2>notes | is '1,1;1,1'
    has 'stdin:1: .*--keep-cr' <notes
    printf 'a\t(A\rx)\nb\t(A x)\n' | ktree -f 2 --keep-cr 2>&1 | is '1,1;1,1'
}

@test "a mirrored phylogeny is the same tree under --unordered" {
    echo '((a,b),((c,(d,e)),(f,g)),(h,i,j)); ((j,h,i),((g,f),((e,d),c)),(b,a));' >trees
    for kernel in sst corooted subtree partial; do
        silent ktree --unordered -N -k "$kernel" -l 0.37 trees | is '1,1;1,1'
    done
    noted 'and another kernel' ktree -k allsubtree trees >/dev/null
    noted "label '95/100' looks like a support" ktree --unordered <<<'((1,2)95/100,c);' >/dev/null
    silent ktree --unordered --shape <<<'((a,b)95,c);' >/dev/null
    silent ktree --unordered <<<'((1,2)x,3);' >/dev/null
    noted 'give --unordered' ktree -N trees | has '^1,0\.'
    for form in -N -z --features; do
        fails 2 'allsubtree has no form for unordered' ktree --unordered -k allsubtree "$form" trees
    done
}

@test "like children are paired in every way, two at most" {
    ktree --unordered -k corooted <<<'(S (A (B x)) (A (B y))) (S (A (B z)) (A (B y)))' | is '12,9;9,12'
    ktree --unordered -k corooted <<<'(S (A x) (A x) (A x))' | is 28
    ktree --unordered --features --digits 3 <<<'(S (A x) (A x))' |
        is '(A x),(S (A x) (A x)),(S (A x) A),(S A A);2,1.41,2,1'
}

@test "wide and deep unordered trees are quick or refused" {
    { printf '(S' && printf ' (A x)%.0s' {1..1000} && echo ')'; } >fan
    ktree --unordered -k corooted fan | is $((1 + 1000 * 1000 + 999000 * 999000 / 2))
    { printf '(S' && printf ' (A x)%.0s' {1..20001} && echo ')'; } >fan
    fails 1 'too much work' ktree --unordered fan
    awk 'BEGIN { for (i = 0; i < 50000; i++) printf "(S x "; for (; i > 0; i--) printf ")" }' >deep
    ktree --unordered -k subtree deep | is 50000
}

@test "unordered kernels are positive semi-definite" {
    awk 'function tree(depth,   text, n) {
            if (depth == 0 || rand() < 0.2) return rand() < 0.5 ? "a" : "b"
            for (n = 1 + int(4 * rand()); n > 0; n--) text = text "," tree(depth - 1)
            return "(" substr(text, 2) ")"
        }
        BEGIN { srand(1); for (i = 0; i < 80; i++) print "(" tree(2) "," tree(2) ");" }' >trees
    for kernel in sst corooted partial 'sst --shape'; do
        # shellcheck disable=SC2086
        ktree --unordered -N -k $kernel trees | kcheck >/dev/null
    done
}

@test "a model sorts its new trees, whatever labels they bring" {
    parses | ktree -z --unordered -t 1 -o lazy
    kinfo lazy | has $'^unordered\tyes$'
    kridge -m model lazy >/dev/null
    kpredict --scores model <<<$'?\t(S (B (q r) (p r)) (A x))\n?\t(S (A x) (B (p r) (q r)))' | uniq >scores
    kpredict --scores model <<<$'?\t(S (B z) (A x))' | cmp - <(kpredict --scores model <<<$'?\t(S (A x) (B z))')
    wc -l <scores | is 1
    ktree -z --unordered <<<'(A x)' | kinfo | has $'^version\t2$'
}
