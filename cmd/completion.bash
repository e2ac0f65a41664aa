# shellcheck shell=bash
# Bash completion for Mercer's tools. The options and the kernels come from the tools themselves.

# Prints the words that can follow the previous one. With none, Bash offers file names.
_mercer_words() {
    local tool=$1 current=$2 previous=$3 option value
    while IFS=$'\t' read -r option value; do
        [[ $option == "$previous" && -n $value ]] || continue
        case $option:$value in
        -k:* | --kernel:*) "$tool" --list | awk '/^[a-z]/ { print $1 }' ;;
        *'|'*) tr '|' '\n' <<<"$value" ;;
        esac
        return
    done < <("$tool" --options)
    if [[ $current == -* ]]; then
        "$tool" --options | cut -f 1
    elif [[ ${tool##*/} == kmatrix && $COMP_CWORD -eq 1 ]]; then
        printf '%s\n' mul transpose det norm eigen select convert
    fi
}

_mercer() {
    local tool=${1/#'~'/$HOME} current=$2 previous=$3
    # Bash makes three words of --option=value.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    mapfile -t COMPREPLY < <(
        compgen -W "$(_mercer_words "$tool" "$current" "$previous" 2>/dev/null)" -- "$current"
    )
}

complete -o default -o bashdefault -F _mercer kcausal kcca kcenter kcheck kcluster kcompose kfda \
    kgram kgraph kindep kinfo kmatrix knear kpca kplot kpredict kridge kstring ksvm ktree ktune
