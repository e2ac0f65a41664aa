#!/usr/bin/env bats
# The examples of the README and of the manual pages give the output that they show.
load common
load examples

@test "the manual pages" {
    for page in "$ROOT"/man/*.[1-8]; do
        echo "$page"
        cp -r "$DATA" "${page##*/}"
        (cd "${page##*/}" && examples_of_page "$page" | check_examples)
    done
    for page in "$ROOT"/man/*.1 "$ROOT"/man/mercer-lessons.7; do
        [[ -s ${page##*/}/.expected ]]
    done
}

@test "the README" {
    cp -r "$DATA" data
    examples_of_markdown "$ROOT/README.md" | check_examples
    [[ -s .expected ]]
}

@test "an example fails by a wrong number, and by an error that leaves no output" {
    check_examples <<<$'$ echo 3 | kgram\n9'
    run -1 check_examples <<<$'$ echo 3 | kgram\n8'
    run -1 check_examples <<<'$ kgram missing.csv'
}
