#!/usr/bin/env bats
# libmercer(3) agrees with the library: its program works, and it lists the public functions.
load common

setup_file() {
    export PAGE=$ROOT/man/libmercer.3
    export INSTALLED=$BATS_FILE_TMPDIR/stage/opt/mercer
    MAKEFLAGS='' make -s -C "$ROOT" install BUILD="$(dirname "${MERCER_BIN:-build/bin}")" \
        DESTDIR="$BATS_FILE_TMPDIR/stage" PREFIX=/opt/mercer
}

# block N prints the page's N-th literal block, without mdoc's escapes.
block() {
    awk -v wanted="$1" '/^\.Ed/ { inside = 0 }
                        inside { print }
                        /^\.Bd -literal/ { inside = ++count == wanted }' "$PAGE" | sed 's/\\e/\\/g'
}

# The page's command gets these two in place of the programs. CFLAGS and LDFLAGS hold the
# sanitizers, if the library was built with them.
cc() {
    local flags
    read -ra flags <<<"${CFLAGS:-} ${LDFLAGS:-}"
    command "${CC:-cc}" -std=c11 -Wall -Wextra -Wpedantic -Werror "${flags[@]}" "$@"
}

pkg-config() {
    PKG_CONFIG_PATH=$INSTALLED/lib/pkgconfig command pkg-config --define-prefix "$@"
}

build_and_run() {
    block 1 >prog.c
    eval "$(block 2)"
}

@test "the page's program prints what the page shows, and what the tools do" {
    cp "$INSTALLED/share/mercer/iris.csv" .
    build_and_run >printed
    block 3 | sed 1d | diff - printed
    kgram -k gaussian -s 1 iris.csv | kpca --digits 4 | sed -n 1,3p | diff - printed
}

@test "the page's program reports a failure of each of its steps" {
    fails 1 'prog: iris.csv' build_and_run
    rows '1,2;3' >iris.csv
    fails 1 'prog: iris.csv:2' ./prog
    rows '1,2' >iris.csv
    fails 1 components ./prog
}

@test "the page lists each public function under its header, and no other" {
    (cd "$ROOT/lib" && grep -oE '^[a-z][^(]*\bmc_\w+\(' mercer.h mercer/*.h) |
        sed -E 's/:.*\b(mc_\w+)\($/ \1/' | sort >declared
    awk '/^\.Ss / { header = $2 } /^\.It Fn / { print header, $3 }' "$PAGE" | sort | diff declared -
    has '^mercer/pca.h mc_pca_fit$' <declared
}
