# Runs the examples of a document. A command begins with "$ ", and goes on in lines that begin with
# "> ". The other lines are its output.

# Prints the literal blocks of a manual page that begin with a command, without mdoc's escapes.
examples_of_page() {
    awk '/^\.Ed/ { inside = 0 }
         inside == 1 { inside = /^\$ / ? 2 : 0 }
         inside == 2 { print }
         /^\.Bd -literal/ { inside = 1 }' "$1" | sed 's/\\&//g; s/\\-/-/g; s/\\(aq/'\''/g; s/\\e/\\/g'
}

examples_of_markdown() {
    awk '/^```/ { inside = /^```console/; next } inside' "$1"
}

# Runs the examples on standard input in this folder. It fails if the output differs, or if
# standard error has anything but the notes of our tools.
check_examples() {
    # GNU parallel keeps files in the home folder, and the user's settings may name other machines.
    local -x HOME=$BATS_TEST_TMPDIR PARALLEL_HOME=$BATS_TEST_TMPDIR
    unset PARALLEL "${!XDG_@}"
    cat >.examples
    sed -n 's/^[$>] //p' .examples >.script
    grep -v '^[$>] ' .examples >.expected || true
    bash .script </dev/null >.actual 2>.errors || true
    diff .expected .actual && ! grep -v '^k[a-z]*: note: ' .errors
}
