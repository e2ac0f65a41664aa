#!/usr/bin/env bats
# Scripts, saved files and programs of the first release keep working. tests/compatibility/run says
# how the transcripts are made.
load common

replay() {
    bash "$ROOT/tests/compatibility/run" replay "${MERCER_BIN:-$ROOT/build/bin}" "$@"
}

@test "what all tools share" {
    replay every_tool
}

@test "producers" {
    replay kgram kstring ktree kgraph
}

@test "filters" {
    replay kcenter kcompose kcheck kmatrix
}

@test "methods" {
    replay kpca kcca kfda kridge ksvm kpredict
}

@test "tests of independence" {
    replay kindep kcausal
}

@test "pictures" {
    replay kplot
}

@test "saved models and lazy streams" {
    replay saved
}

@test "a C program, and the layout of the public structs" {
    replay library
}

@test "a replay sees a change of number, text, spelling, length or status" {
    compare() {
        awk -f "$ROOT/tests/compatibility/compare.awk" <(rows "~ $1;\$ tool;$2") <(rows "~ $1;\$ tool;$3") /dev/null
    }
    compare 1e-6 'a,0,2000' 'a,-1e-09,2000.001'
    run -1 compare 1e-6 'a,0,2000' 'a,0,2000.01'
    run -1 compare 1e-6 'a,1' 'b,1'
    run -1 compare 1e-6 'a,1' 'a,nan'
    run -1 compare 1e-6 '1' '1;1'
    run -1 compare 0 '1e+05' '100000'
    run -1 compare 1 '[status 1]' '[status 2]'
}
