#!/usr/bin/env bats
# The examples of the README and of the manual pages give the output that they show.
load common
load examples
load mpi

@test "the manual pages" {
    for page in "$ROOT"/man/*.[1-8]; do
        [[ ${page##*/} != mercer-lessons* ]] || continue
        ! grep -q '^\$ mpirun' "$page" || can_launch || continue
        echo "$page"
        cp -r "$DATA" "${page##*/}"
        (
            ! grep -q '^\$ mpirun' "$page" || allow_leaks
            cd "${page##*/}" && examples_of_page "$page" | check_examples
        )
    done
    for page in "$ROOT"/man/*.1; do
        [[ -s ${page##*/}/.expected ]]
    done
}

@test "each lesson of the course has examples and an exercise, and needs no other's files" {
    for page in "$ROOT"/man/mercer-lessons*.7; do
        grep -q '^\.Sh [0-9]' "$page"
    done
    awk '/^\.Sh/ { lesson = $2 + 0 } lesson { print >(lesson ".lesson") }' "$ROOT"/man/mercer-lessons*.7
    for lesson in *.lesson; do
        head -n 1 "$lesson"
        [[ $(grep -c -e '^\.Sh' -e '^\.Sy Exercise' -e '^\.Sy Answer' "$lesson") == 3 ]]
        cp -r "$DATA" "$lesson.files"
        (cd "$lesson.files" && examples_of_page "../$lesson" | check_examples)
        [[ -s $lesson.files/.expected ]]
    done
}

@test "the syllabus lists every lesson" {
    sed -n 's/^\.Sh \([0-9]\)/\1/p' "$ROOT"/man/mercer-lessons*.7 | sort -n >lessons
    awk '/^\.It [0-9]+\.$/ { number = $2; getline; print number, toupper($0) }' \
        "$ROOT/man/mercer-lessons.7" | diff lessons -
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
