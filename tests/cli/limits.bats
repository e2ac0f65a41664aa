#!/usr/bin/env bats
# Under any OpenMP setting, ulimit or inherited signal, a tool answers rightly or says why it cannot.
# Each timeout here only turns a hang into a failure.
load common

# They reach dpotrf, Lanczos, dsyevr, and dgemm within a parallel loop.
COMMANDS=('kridge -y rows K' 'kfda -y rows K' 'kpca -n 3 K' 'kcca K L' 'kpredict pca rows')

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    awk -F, -v OFS=, 'NR > 1 { $NF = int($NF / 100) } NR <= 301' "$DATA/diabetes.csv" >rows
    kgram -q -z -k rbf rows >K
    kgram -q -z -f 1-3 -k rbf rows >L
    kpca -j 1 -n 100 -m pca K >/dev/null
    for i in "${!COMMANDS[@]}"; do
        # shellcheck disable=SC2086
        ${COMMANDS[i]} -q -j 1 >"right.$i"
    done
}

setup() {
    set -o pipefail
    cp "$BATS_FILE_TMPDIR"/{rows,K,L,pca,right.*} "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR" || return
}

# under LIMITS WORD... runs a command, which settings of variables may precede, under a ulimit.
under() {
    timeout 60 bash -c "${1:+ulimit $1 &&} exec env ${*:2}"
}

# all_right LIMITS SETTINGS [OPTIONS] expects the answers of one thread from every command.
all_right() {
    for i in "${!COMMANDS[@]}"; do
        echo "$*: ${COMMANDS[i]}"
        under "$1" "$2" "${COMMANDS[i]}" -q "${3:-}" | near "right.$i" 1e-6
    done
}

plain_build_only() {
    [[ -z ${MERCER_SANITIZED:-} ]] || skip 'AddressSanitizer needs terabytes of address space'
}

@test "OpenMP gives fewer threads than are asked for" {
    all_right '' OMP_THREAD_LIMIT=1
    all_right '' OMP_THREAD_LIMIT=2 '-j 5'
    all_right '' OMP_MAX_ACTIVE_LEVELS=0 '-j 2'
    all_right '' OMP_DYNAMIC=true '-j 64'
    all_right '' 'OMP_NESTED=true OMP_NUM_THREADS=2,3 OMP_THREAD_LIMIT=3'
}

@test "odd numbers of threads, and threads bound to one processor" {
    all_right '' OMP_NUM_THREADS=100000
    all_right '' 'OMP_NUM_THREADS=junk GOTO_NUM_THREADS=64'
    all_right '' 'OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=8' '-j 3'
    all_right '' 'OMP_PROC_BIND=master OMP_PLACES=threads GOMP_SPINCOUNT=infinite' '-j 2'
}

@test "under ulimit -d a tool uses fewer threads, or says that it cannot run" {
    plain_build_only
    fails 1 'ulimit -d' under '-d 100000' kgram -V
    under '-d 200000' kgram -V | has Mercer
    # OpenBLAS is loaded, but has no room for the buffer of its first call.
    fails 1 'ulimit -d' under '-d 200000' kridge -y rows -o result K
    [[ ! -e result ]]
    all_right '-d 330000' OMP_NUM_THREADS=8
    all_right '-d 1100000 -v 900000' '' '-j 8'
}

@test "under ulimit -v, large stacks and a narrow affinity mask count" {
    plain_build_only
    all_right '-v 900000' OMP_STACKSIZE=700M '-j 2'
    all_right '-v 400000' "taskset -c $(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)"
}

@test "an input that takes the room of OpenBLAS's buffer" {
    plain_build_only
    seq 3300 | kgram -q -z -k rbf -s 1 >wide
    fails 1 'out of memory' under '-v 360000' kcheck --memory 1G wide
}

@test "small stacks, and threads that are refused" {
    plain_build_only
    all_right '' OMP_STACKSIZE=72K '-j 2'
    all_right '-s 256' '' '-j 2'
    # How much stack BLAS takes depends on the processor.
    if under '-s 48' "-i $(command -v kfda)" -q -y rows K >answer 2>message; then
        near right.1 1e-6 <answer
    else
        has 'raise ulimit -s' <message
    fi
    run -1 under '' OMP_STACKSIZE=1000000G kpca -j 2 K
    [[ ${lines[-1]} == 'kpca: '*'try -j 1'* ]]
}

@test "ignored and blocked signals do not disturb gnuplot" {
    kplot -q -o plain.svg rows
    for inherited in --ignore-signal=CHLD --ignore-signal --block-signal; do
        env $inherited kplot -q -o picture.svg rows
        cmp plain.svg picture.svg
        rm picture.svg
        fails 1 'File size limit' under '-f 8' GCOV_PREFIX=. GCOV_ERROR_FILE=/dev/null \
            "env $inherited" kplot -o picture.svg "$DATA/iris.csv"
        [[ ! -e picture.svg ]]
    done
}

@test "a closed pipe ends a tool quietly, even if that signal was blocked" {
    local status=0 pipe
    exec {pipe}> >(true)
    wait $!
    env --block-signal=PIPE kcenter K 2>message 1>&"$pipe" || status=$?
    [[ $status -eq 141 && ! -s message ]]
}
