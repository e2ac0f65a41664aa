#!/usr/bin/env bats
# --mpi, with real ranks on this machine.
load common
load mpi

allow_leaks

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    kgram -q -z -S -k rbf -t target "$DATA/diabetes.csv" >vectors
    kstring -q -z -p 3 -N -t 1 "$DATA/promoters.tsv" >promoters
    kcenter <vectors >centred
    rows '1,5;2,3' | kgram -q -z -k rbf -s 1 -t 2 >two
}

setup() {
    can_launch || [[ $BATS_TEST_DESCRIPTION == only* ]] || skip 'there is no MPI'
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR"/{vectors,promoters,centred,two} .
}

# launch ARGUMENT... is mpiexec, but a job that hangs has the status 124.
launch() {
    timeout -k 5 60 mpiexec "$@"
}

# agrees RANKS TOOL ARGUMENT... compares a job with one process.
agrees() {
    local ranks=$1 expected
    shift
    expected=$(mktemp -p .)
    "$@" >"$expected"
    launch -n "$ranks" "$@" --mpi </dev/null | near "$expected" 1e-6
}

# ends STATUS TEXT ARGUMENT... expects that of a job: one message of ours, and no output.
ends() {
    local wanted=$1 text=$2 status=0
    shift 2
    launch "$@" >.stdout 2>.stderr </dev/null || status=$?
    cat .stderr
    [[ $status -eq $wanted && ! -s .stdout && $(grep -c '^k[a-z]*: ' .stderr) -eq 1 ]]
    has "^k[a-z]*: .*$text" <.stderr
}

@test "kpca on 1, 2, 3 and 5 ranks is kpca on one process" {
    for ranks in 1 2 3 5; do
        for kernel in vectors promoters centred two; do
            agrees $ranks kpca -q -n 2 $kernel
        done
    done
}

# With so little memory it iterates, and the ranks cache only some of their bands.
@test "kridge on 1, 2, 3 and 5 ranks is kridge on one process" {
    for ranks in 1 2 3 5; do
        agrees $ranks kridge --memory 500K -l 0.1 vectors
        agrees $ranks kridge --memory 500K --no-intercept centred
        agrees $ranks kridge two
        launch -n $ranks kridge --mpi --memory 80K -m model promoters </dev/null >classes
        kridge -m expected promoters | diff - classes
        kpredict -q --scores model "$DATA/promoters.tsv" |
            near <(kpredict -q --scores expected "$DATA/promoters.tsv") 1e-6
    done
}

@test "weights, folds and candidates" {
    seq 442 | awk '{ print $1 % 4 }' >weights
    agrees 3 kridge --memory 300K --weights weights vectors
    kgram -q -z -S -k rbf -s 3,6 -t target "$DATA/diabetes.csv" >candidates
    agrees 2 kridge -q --memory 300K -v 3 -l 0.1,1 -m model candidates
}

@test "over TCP, from a pipe, as npy, with an ordinary model" {
    use_loopback
    kpca -n 3 -m expected vectors >scores
    # shellcheck disable=SC2002 # it must be a pipe
    cat vectors | launch -n 3 kpca --mpi -n 3 -b -m model >scores.npy
    kmatrix transpose scores.npy | kmatrix transpose -O csv | near scores 1e-6
    kpredict -q model "$DATA/diabetes.csv" | near scores 1e-6
    kinfo --digits 6 model | diff <(kinfo --digits 6 expected) -
}

@test "a note says how a large kernel was shared" {
    seq 2001 | kgram -z -k rbf -s 100 >large
    noted '3 ranks with 6 threads in all shared [0-9]* passes' launch -n 3 kpca --mpi -j 2 large >scores
}

@test "a rank that reads another file, or none, ends the job" {
    ends 1 'rank 2 on .*centred: this is not the kernel that rank 0 has read' \
        -n 2 kpca --mpi -m model vectors : -n 1 kpca --mpi centred
    ends 1 'rank 1 on .*absent: No such file' -n 1 kpca --mpi -o scores vectors : -n 2 kpca --mpi absent
    [[ ! -e model && ! -e scores ]]
}

@test "a rank that runs out of memory ends the job" {
    ends 1 'rank 1 on .*over the memory budget' -n 1 kpca --mpi vectors : -n 2 kpca --mpi --memory 5K vectors
    # Only a rank that takes part in the folds' passes could fail so.
    ends 1 'rank 1 on .*over the memory budget' -n 1 kridge --mpi --memory 300K -v 3 vectors : \
        -n 1 kridge --mpi --memory 1K vectors
}

@test "a mistake that every rank sees is told once" {
    ends 2 'unknown option -x' -n 3 kpca -x --mpi vectors
    ends 1 'needs a lazy kernel' -n 2 kpca --mpi "$DATA/iris.csv"
    ends 1 'there are 150 labels\|150.* 442' -n 2 kridge --mpi -y "$DATA/iris.csv" vectors
    fails 2 'give one' kpca --mpi --rank 5 vectors
}

# Rank 0 opens the labels once all have read the kernel, and it then waits for them. --smooth
# needs no other rank, so rank 0 has its result by the time that the stopped one is killed.
@test "a rank that is killed ends the job, and leaves earlier files as they were" {
    mkfifo labels
    echo earlier | tee fitted >model
    local status=0 command='kridge --mpi -y labels -m model -o fitted --smooth -v 3 --held-out - vectors'
    # shellcheck disable=SC2086
    launch -n 2 $command : -n 1 sh -c "echo \$\$ >victim; exec $command" </dev/null >out &
    # shellcheck disable=SC2016
    timeout 60 bash -c 'exec >labels; kill -STOP "$(<victim)" && seq 442'
    sleep 0.5
    kill -KILL "$(<victim)"
    wait $! || status=$?
    [[ $status -ne 0 && $status -ne 124 ]]
    cat fitted model | is 'earlier;earlier'
    run -1 grep -E '^(answer|[0-9.]+)$' out
    run -1 compgen -G '.mercer-*'
}

@test "processes that MPI does not join refuse to do the job each" {
    SLURM_STEP_NUM_TASKS=4 fails 2 'MPI finds this one alone' kpca --mpi vectors
}

@test "only --mpi loads MPI, and without the module it says what to install" {
    ldd "$(command -v kpca)" | tee libraries | has libgsl
    run -1 grep -E 'lib(mpi|open-|pmi)' libraries
    mkdir bin
    cp "$(command -v kpca)" bin
    bin/kpca vectors | cmp <(kpca vectors) -
    fails 1 'built without MPI, or the tool was moved; install Open MPI or MPICH' bin/kpca --mpi vectors
}
