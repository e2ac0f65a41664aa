#!/usr/bin/env bats
# Features that pass alone can fail together. For a long run, set MERCER_SEED and MERCER_PIPELINES.
load common

@test "in random pipelines all forms agree, and each model gives back its fit" {
    bash "$ROOT/tests/pipelines/run" "${MERCER_BIN:-$ROOT/build/bin}"
}

@test "a pipeline that is refused or answered wrongly fails, and its commands show it" {
    mkdir bin
    for action in 'exit 1' 'true' 'yes 1,2,3 | head -n 2000'; do
        printf '#!/bin/sh\n%s\n' "$action" >bin/kpredict
        chmod +x bin/kpredict
        run -1 bash "$ROOT/tests/pipelines/run" bin 23 1
        [[ ${lines[0]} == '# Seed 23 fails'* && ${lines[-1]} == '0 of 1 '* ]]
    done
    sed '$d' <<<"$output" >pasted
    TMPDIR=$PWD run -1 bash pasted
    [[ ${lines[-1]} == 'lazy.results: line 1, field 1 is 1, not '* ]]
}
