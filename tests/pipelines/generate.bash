# Makes the commands of a random pipeline from the tables in choices.bash.
#
# The same kernel is built twice: as a lazy stream, and from operands in random forms. The method
# runs on each, with its own threads and budget. The two kernels, the two fits and the two models'
# results for new items must agree, and each model must give back its fit.

# shellcheck source=tests/pipelines/choices.bash
source "$HERE/choices.bash"

# Park and Miller's generator, since RANDOM differs between versions of bash.
advance() {
    state=$((state * 48271 % 2147483647))
}

has_tag() {
    [[ $tags == *" $1 "* ]]
}

# take ROW sets the array "fields" and adds the row's tags, unless they clash with those so far.
take() {
    local tag field row=$1
    for tag in ${row%%|*}; do
        case $tag in
        !*) ! has_tag "${tag#!}" ;;
        +*) has_tag "${tag#+}" ;;
        *) ! has_tag "!$tag" ;;
        esac || return 1
    done
    tags+="${row%%|*} "
    fields=()
    while [[ $row == *'|'* ]]; do
        row=${row#*|}
        field=${row%%|*}
        field=${field# }
        fields+=("${field% }")
    done
}

# draw ROW... takes one at random.
draw() {
    local rows=("$@") try
    for ((try = 0; try < 1000; try++)); do
        advance
        ! take "${rows[state % $#]}" || return 0
    done
    echo "No row like '$1' suits the tags$tags" >&2
    exit 2
}

emit() {
    commands+=("$*")
}

# produce COMMAND FORM FILE writes a kernel, perhaps in shards.
produce() {
    draw "${THREADS[@]}"
    local command="$1 ${fields[0]} -O $2"
    draw "${SHARDS[@]}"
    if [[ $2 == lazy || ${fields[0]} -eq 1 ]]; then
        emit "$command >$3"
    else
        emit "for i in {1..${fields[0]}}; do $command --shard \$i/${fields[0]}; done >$3"
    fi
}

# combine EXPRESSION CENTRING NAME OPERANDS writes the kernel NAME, and NAME.plain before centring.
combine() {
    local command="cat $4"
    [[ -z $1 ]] || command="kcompose $1 $4"
    emit "$command${2:+ | tee $3.plain | $2} >$3"
}

# Writes the kernels V.lazy and V.other. It adds to lazy_inputs and other_inputs the files that their
# models take for all the items, old and new.
build_view() {
    local view=$1 count expression centring i producer items form operand
    local lazy='' other='' new='' options='' raw='' mixed='' is_matrix=true
    draw "${EXPRESSIONS[@]}"
    count=${fields[0]} expression=${fields[1]}
    draw "${LAST_STEPS[@]}"
    centring=${fields[0]}
    for ((i = 1; i <= count; i++)); do
        draw "${PRODUCERS[@]}"
        producer=${fields[0]} items=${fields[1]} operand=$view$i
        draw "${FORMS[@]}"
        form=${fields[0]}
        emit "$producer train.$items -z >$operand.z"
        lazy+=" $operand.z" raw+=" all.$items"
        if [[ $form == lazy ]]; then
            other+=" $operand.z" mixed+=" all.$items" is_matrix=false
            continue
        fi
        produce "$producer train.$items" "$form" "$operand"
        draw "${FORMS[@]}"
        producer+=" -r train.$items all.$items"
        produce "$producer" "${fields[0]}" "$operand.new"
        other+=" $operand" new+=" $operand.new" options+=" -r $operand"
        if has_tag diagonal; then
            # For a matrix inside a lazy kernel, only a lazy stream brings k(x,x) to kpredict.
            mixed+=" <($producer -z)" options+=" -d <($producer --diagonal)"
        else
            mixed+=" $operand.new"
        fi
    done
    if [[ $expression == *'outer('* ]]; then
        lazy+=' train.weights' other+=' train.weights' options+=' -r train.weights'
        raw+=' all.weights' mixed+=' all.weights' new+=' all.weights'
        ! has_tag diagonal || options+=' -d all.weights'
    fi
    combine "$expression" "$centring" "$view.lazy" "${lazy# }"
    combine "$expression" "$centring" "$view.other" "${other# }"
    [[ $lazy == "$other" ]] ||
        emit "agree $size 1e-11 <(kmatrix convert $view.lazy) <(kmatrix convert $view.other)"
    lazy_inputs+=$raw
    if $is_matrix; then
        combine "${expression:+$expression$options}" "${centring:+$centring -r $view.other.plain}" \
            "$view.new" "${new# }"
        mixed=" $view.new"
    fi
    other_inputs+=$mixed
}

# fit ROUTE COMMAND INPUTS fits on that route's kernels, and applies the model to all the items. After
# cross-validation that is the model which it saved.
fit() {
    local route=$1 kernels="A.$1" predict
    ! has_tag two_views || kernels+=" B.$1"
    draw "${THREADS[@]}"
    if has_tag no_model; then
        emit "$2 ${fields[0]} $kernels | cut -f 2 >$route.results"
        return
    fi
    predict="kpredict ${fields[0]} $route.model$3"
    emit "$2 ${fields[0]} -m $route.model $kernels >$route.fit"
    [[ -z $folds ]] || emit "$2 ${fields[0]} $folds -m $route.model $kernels >$route.folds"
    emit "$predict $result >$route.results"
    if has_tag identity; then
        return
    elif has_tag outliers; then
        # An item on the boundary may fall to either side.
        emit "paste $route.results $route.fit | awk '\$1 * \$2 < -1e-6 { print; exit 1 }'"
    elif has_tag coordinates; then
        emit "$predict --scores >$route.answers && agree $size 1e-6 $route.fit $route.answers"
    elif has_tag classifier; then
        emit "$predict >$route.answers && agree $size 0 $route.fit $route.answers"
    else
        emit "agree $size 1e-6 $route.fit $route.results"
    fi
}

# generate SEED sets the array "commands". Seeds in a row go through the methods in turn.
generate() {
    local state=$((1 + $1 % 2147483646)) tags=' ' fields method result rank folds size budget
    local lazy_inputs='' other_inputs=''
    advance && advance
    commands=()
    take "${METHODS[$1 % ${#METHODS[@]}]}"
    method=${fields[0]} result=${fields[1]}
    draw "${RANKS[@]}"
    rank=${fields[0]}
    draw "${VALIDATIONS[@]}"
    folds=${fields[0]}
    draw "${SIZES[@]}"
    size=${fields[0]}
    emit "awk -v seed=$state -v n=$size -v classes=${fields[1]} -f $(printf %q "$HERE")/items.awk"
    emit "agree() { awk -v rows=\$1 -v tolerance=\$2 -f $(printf %q "$HERE")/agree.awk \$3 \$4; }"
    draw "${BUDGETS[@]}"
    budget=${fields[0]}
    build_view A
    ! has_tag two_views || build_view B

    fit lazy "$method${rank:+ $rank}${budget:+ $budget}" "$lazy_inputs"
    # As many landmarks as items must give the exact answer.
    ! has_tag full_rank || rank=''
    fit other "$method${rank:+ $rank}" "$other_inputs"
    # Landmarks of a lazy kernel are chosen before its last centring, and those of a matrix after.
    if has_tag low_rank && has_tag centred && has_tag matrix; then
        return
    fi
    if has_tag no_model; then
        emit 'agree 2 1e-7 lazy.results other.results'
        return
    fi
    has_tag outliers || emit "agree $size 1e-5 lazy.fit other.fit"
    [[ -z $folds ]] || emit "agree 1 1e-5 lazy.folds other.folds"
    emit "agree $((size + 4)) 1e-5 lazy.results other.results"
}
