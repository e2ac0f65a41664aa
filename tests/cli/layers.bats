#!/usr/bin/env bats
# The structure that mercer-internals(7) describes: dependencies point one way.
load common

# A folder may use itself, its subfolders and the folders before it.
FOLDERS='
lib/base lib/linalg lib/ranks
lib/io/stream lib/io/text lib/io/npy lib/io/saved lib/io/csv lib/io/arff lib/io/mtx lib/io/fps
lib/io/table lib/io/labels lib/io/write
lib/kernel/core lib/kernel/stored lib/kernel/nodes lib/kernel/expression
lib/items/counts lib/items/common lib/items/vector lib/items/string lib/items/tree lib/items/graph
lib/gram lib/lowrank lib/model lib/metrics lib/tune lib/validate
lib/method/pca lib/method/ridge lib/method/svm lib/method/fisher lib/method/cca
lib/method/independence lib/method/causal lib/method/align lib/method/check
lib/method/near lib/method/cluster
lib/catalog cmd/ranks cmd/cli cmd/info cmd/matrix cmd/plot cmd/predict cmd/model_plot'

# Prints "USER USED" for each pair of sources where one needs a symbol of the other. Those in the
# tables of lib/catalog.c are reached from below, which is its purpose.
uses_by_symbol() {
    local objects
    mapfile -t objects < <(cd "$ROOT" && find lib cmd/*/ -name '*.c' -o -name '*.cpp' |
        sed -E '/^cmd.mpi/d; s/\.c(pp)?$/.o/')
    (cd "${MERCER_BIN:-$ROOT/build/bin}/.." && nm -APg "${objects[@]}") |
        awk '$2 == "mmap" { next } # the tools interpose it
             { sub(/\.o:$/, "", $1) }
             $3 == "U" { needed[$1, $2] }
             $3 != "U" && $1 != "lib/catalog" { home[$2] = $1 }
             END { for (need in needed) {
                       split(need, pair, SUBSEP)
                       if (pair[2] in home) print pair[1], home[pair[2]]
                   } }' | sort -u
}

# The same for each internal header that a file of lib includes.
uses_by_include() {
    (cd "$ROOT" && grep -r '^#include "' lib) | sed -E '/"mercer[.\/]/d; s/:#include "(.*)".*/ lib\/\1/'
}

@test "no circles among files" {
    uses_by_symbol >uses
    has '^lib/base/parallel lib/base/error$' <uses
    tsort uses >/dev/null
    uses_by_include | tsort >/dev/null
}

@test "folders depend only downwards" {
    { uses_by_symbol && uses_by_include; } | awk -v list="${FOLDERS//$'\n'/ }" '
        function layer(file,   i) {
            for (i = 1; i <= count; i++)
                if (file ~ "^" folders[i] "([./]|$)") return i
            print file " is in no known folder"
            failed = 1
        }
        BEGIN { count = split(list, folders) }
        layer($1) < layer($2) { print $1 " uses " $2; failed = 1 }
        END { exit failed }'
}

@test "the mains of the methods include nothing of lib/method" {
    cd "$ROOT/cmd"
    run -1 grep -n '#include "method/' {kpca,kridge,ksvm,kfda,kcca,kindep,kcausal,kcheck,ktune}.c
}
