#!/usr/bin/env bats
load common

# offers WORD... prints what Bash would offer for the last word.
offers() {
    # shellcheck source=cmd/completion.bash
    source "$ROOT/cmd/completion.bash"
    COMP_WORDS=("$@")
    COMP_CWORD=$(($# - 1))
    _mercer "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

@test "every tool has completion" {
    # shellcheck source=cmd/completion.bash
    source "$ROOT/cmd/completion.bash"
    for main in "$ROOT"/cmd/*.c; do
        complete -p "$(basename "$main" .c)" | has _mercer
    done
}

@test "options, those that the help leaves out too" {
    offers kgram --ne | is --neighbors
    offers kpca --me | is --memory
}

@test "kernels, and the words that an option takes" {
    offers kstring -k s | is 'spectrum subseq'
    offers kgram --kernel = lapl | is 'laplacian laplacian1'
    offers ksvm -t nu | is 'nu nusvr'
    offers kplot -t '' | is 'scatter heatmap line scatter3 roc pr'
}

@test "each operation of kmatrix is offered" {
    read -ra operations < <(offers kmatrix '')
    [[ ${#operations[@]} -eq 7 ]]
    for operation in "${operations[@]}"; do
        kmatrix -h | has "\b$operation\b"
    done
}

@test "file names are left to Bash" {
    offers kgram -r '' | is ''
    offers kgram -N ir | is ''
}
