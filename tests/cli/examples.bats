#!/usr/bin/env bats
# The examples of the manual pages give the output that they show.
load common

# Prints the literal blocks of a page that begin with a command, without mdoc's escapes.
examples_of() {
    awk '/^\.Ed/ { inside = 0 }
         inside == 1 { inside = /^\$ / ? 2 : 0 }
         inside == 2 { print }
         /^\.Bd -literal/ { inside = 1 }' "$1" | sed 's/\\&//g; s/\\-/-/g; s/\\(aq/'\''/g; s/\\e/\\/g'
}

# A command begins with "$ ", and goes on in lines that begin with "> ".
check_examples() {
    cp "$DATA"/* .
    examples_of "$1" >.examples
    sed -n 's/^[$>] //p' .examples >.script
    grep -v '^[$>] ' .examples >.expected || true
    bash .script </dev/null >.actual || true
    diff .expected .actual
}

@test "the manual pages" {
    # GNU parallel keeps files in the home folder, and the user's settings may name other machines.
    export HOME=$BATS_TEST_TMPDIR PARALLEL_HOME=$BATS_TEST_TMPDIR
    unset PARALLEL "${!XDG_@}"
    for page in "$ROOT"/man/*.[1-8]; do
        echo "$page"
        mkdir "${page##*/}"
        (cd "${page##*/}" && check_examples "$page")
    done
    [[ -s kgram.1/.expected ]]
}
