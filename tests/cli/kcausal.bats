#!/usr/bin/env bats
load common

# Two unrelated columns and their effect, under the header if one is given.
collider() {
    [[ $# -eq 0 ]] || printf '%s\n' "$1"
    awk 'BEGIN { for (i = 0; i < 400; i++) {
        a = i % 20 - 9.5; b = int(i / 20) - 9.5
        print a "," b "," a * a + b * b + i * i % 17 } }'
}

@test "edges are sorted by name, and a label is a variable" {
    collider z,a,label | kcausal | is 'a -> label;z -> label'
    collider z,a,label | kcausal --markov | is 'a -- label;a -- z;label -- z'
    collider | kcausal | is 'x1 -> x3;x2 -> x3'
    collider | kcausal -x 1 | is 'x2 -- x3'
    collider 7,8,9 | kcausal --header -f 1,3 | is '7 -- 9'
}

@test "the order of columns and the threads change nothing" {
    head -n 150 "$DATA/diabetes.csv" | cut -d, -f 1-6 >x
    kcausal -j 1 x >graph
    has ' -. ' <graph
    awk -F, -v OFS=, '{ print $4, $6, $1, $3, $5, $2 }' x | kcausal -j 3 | cmp - graph
    LC_ALL=C sort -c graph
}

@test "a lower level or a greater depth leaves fewer edges" {
    all=$(kcausal "$DATA/iris.csv" | wc -l)
    [[ $(kcausal --depth 0 "$DATA/iris.csv" | wc -l) -gt $all ]]
    [[ $(kcausal --alpha 1e-30 "$DATA/iris.csv" | wc -l) -lt $all ]]
}

@test "names stay text" {
    collider '"a ""q"" \N",b&c,c -> d' >x
    kcausal x | is '"a ""q"" \N" -> "c -> d";b&c -> "c -> d"'
    kcausal --dot x | diff - <(printf '%s\n' 'digraph {' '    "a \"q\" \\N";' '    "b&amp;c";' \
        '    "c -> d";' '    "a \"q\" \\N" -> "c -> d";' '    "b&amp;c" -> "c -> d";' '}')
    collider $'%a%,b\001,b\\x01' | kcausal --dot | sed -n 2,4p |
        diff - <(printf '    "%s";\n' '&#37;a%' 'b\\&#120;01' 'b\\x01')
    collider | kcausal --dot -x 1 | has '^    "x2" -> "x3" \[dir=none\];$'
}

@test "a constant column gets a note and no edges" {
    collider | sed 's/$/,0.1/' | kcausal 2>notes | is 'x1 -> x3;x2 -> x3'
    is "kcausal: note: 'x4' is constant, so it has no edges" <notes
}

@test "bad input and too much work are refused" {
    collider a,b,a >x
    fails 1 "both named 'a'" kcausal x
    fails 1 'from 2 to 64' kcausal -f 1 x
    fails 1 'at least 10' kcausal < <(head -n 5 x)
    fails 1 'memory budget' kcausal --memory 1M -f 1,2 x
    fails 2 'between 0 and 1' kcausal --alpha 1 x
    fails 2 'whole number' kcausal --depth -1 x
    fails 2 'leave out --depth' kcausal --markov --depth 1 x
    seq 30 | awk '{ for (j = 1; j < 65; j++) printf "%d,", $1; print $1 }' >wide
    fails 1 'from 2 to 64' kcausal wide
    fails 1 'lower --depth' kcausal -x 1 wide
}

@test "a skewed cause separates its effects, and near copies and weak tests get notes" {
    awk 'function u() { state = (state + 1) * 48271 % 2147483647; return state / 2147483647 }
         function g() { return 2 * (u() + u() + u()) - 3 }
         BEGIN { print "a,b,x,y,twin"
                 for (i = 0; i < 300; i++) { a = 1.5 * g(); b = 1.5 * g(); x = a + b + g()
                     print exp(a) "," exp(b) "," x "," a + b + g() "," x + g() / 50 } }' >table
    kcausal -q -x twin table | tr -d '>-' | awk '{ print $1 < $2 ? $1 $2 : $2 $1 }' | sort | is 'ax;ay;bx;by'
    noted "'x' and 'twin' are near copies" kcausal table >/dev/null
    head -n 41 "$DATA/diabetes.csv" | noted 'edges may be missing or false' kcausal --markov >/dev/null
}

@test "many rows give the graph, whatever the threads" {
    awk 'BEGIN { srand(1); print "a,b,c"; for (i = 0; i < 5000; i++) {
        a = 4 * rand() - 2; b = a * a + rand(); print a "," b "," sin(b) + rand() } }' >x
    kcausal --alpha 0.001 -j 1 x | cmp - <(printf 'a -- b\nb -- c\n')
    kcausal --alpha 0.001 -j 2 x | cmp - <(printf 'a -- b\nb -- c\n')
}
