# awk -v seed=S -v n=N -v classes=C -f items.awk
#
# Writes N random items of each kind to train.KIND, and the same followed by four new ones to
# all.KIND. An item's class shows faintly in each kind. The files "classes" and "targets" are labels.

# A whole number below the bound, by Park and Miller's generator, since rand differs between awks.
function random(bound) {
    state = state * 48271 % 2147483647
    return state % bound
}

function one_of(symbols) { return substr(symbols, 1 + random(length(symbols)), 1) }

function put(kind, text) {
    print text > ("all." kind)
    if (item <= n)
        print text > ("train." kind)
}

function dna(size,    text) {
    while (size-- > 0)
        text = text (random(4) ? one_of("ACGT") : substr("ACG", 1 + class, 1))
    return text
}

function sentence(    text, words) {
    for (words = 3 + random(5); words > 0; words--)
        text = text " " one_of("tTsS") one_of(class ? "aeo" : "aiu")
    return substr(text, 2)
}

# Sets PENN and NEWICK to one tree.
function tree(depth,    label, children, penn, newick) {
    label = one_of(depth == 0 ? "xyz" : class ? "AB" : "AAB")
    for (children = depth == 0 ? 0 : 1 + random(2); children > 0; children--) {
        tree(depth == 3 ? 1 + random(2) : depth - 1)
        penn = penn " " PENN
        newick = newick "," NEWICK
    }
    PENN = depth == 0 ? label : "(" label penn ")"
    NEWICK = depth == 0 ? label : "(" substr(newick, 2) ")" label
}

# A random tree with one more edge.
function graph(    nodes, node, text) {
    nodes = 4 + random(4)
    text = "1:C-" nodes
    for (node = 2; node <= nodes; node++)
        text = text " " node ":" one_of(class ? "CHO" : "CCHN") "-" (1 + random(node - 1))
    return text
}

BEGIN {
    put("csv", "name,a,b,c,d")
    put("gaps", "a;b;c")
    put("tsv", "id\tdna\tsentence\ttree\tgraph")
    for (item = 1; item <= n + 4; item++) {
        class = item % classes
        # The eighth item is a copy of the second, so that no kernel has full rank.
        state = 1 + (seed + (item == 8 ? 2 : item) ^ 2 * 7919) % 2147483646
        random(1)
        a = class / 2 + random(1000) / 1000
        b = random(2000) / 1000
        c = a * b + random(1000) / 1000
        d = random(1000) / 1000
        put("csv", "item" item "," a "," b "," c "," d)
        put("gaps", a ";" (item > 2 && random(5) == 0 ? "NA" : b) ";" c)
        put("svm", class " 1:" a " " (2 + random(3)) ":" b " 5:" d)
        put("fps", sprintf("%02x%04x\titem%d", 2 ^ class, int(1000 * c) * 7919 % 65536, item))
        put("weights", 0.5 + d)
        put("fasta", ">item" item "\n" dna(9) "\n" dna(7))
        tree(3)
        put("newick", NEWICK ";")
        put("tsv", item "\t" dna(10 + random(8)) "\t" sentence() "\t" PENN "\t" graph())
        if (item <= n) {
            print substr("pqr", 1 + class, 1) > "classes"
            print a + b * d + random(1000) / 3000 > "targets"
        }
    }
}
