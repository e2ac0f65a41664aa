#!/usr/bin/env bats
# Mercer as a new user gets it: built from an archive or a clone that is then deleted.
load common
load examples

# The sources, as they are now, become the one commit of a repository.
setup_file() {
    export ORIGIN=$BATS_FILE_TMPDIR/origin GIT_CONFIG_GLOBAL=/dev/null
    unset MAKEFLAGS GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
    git init -q "$ORIGIN"
    cp -r "$ROOT"/{cmd,lib,man,tests,data,Makefile,README.md,.ci,.gitignore} "$ORIGIN"
    git -C "$ORIGIN" add .
    git -C "$ORIGIN" -c user.name=test -c user.email=test@example.org commit -qm Sources
}

# install_and_use SOURCES builds with the flags and the cache of make test, so it compiles only the
# files that differ from those tested.
install_and_use() {
    [[ -z ${MERCER_SANITIZED:-} ]] || skip 'these builds would not use the sanitizers'
    local prefix=$PWD/prefix
    make -s -j2 -C "$1" install PREFIX="$prefix" CC="ccache ${CC:-cc}" CXX="ccache ${CXX:-g++}" \
        LDFLAGS="${LDFLAGS:-} -s \$(GOLD)"
    rm -rf "$1"
    PATH=$prefix/bin:${PATH#*:}
    cp -r "$prefix/share/mercer" course
    cd course || return
    kgram -k gaussian <iris.csv | kcenter | kpca | kplot -y iris.csv:label | has virginica
    examples_of_page "$prefix/share/man/man7/mercer-lessons.7" | check_examples
    [[ -s .expected && $(command -v kgram) == "$prefix/bin/kgram" ]]
}

@test "from the archive of make dist" {
    make -s -C "$ORIGIN" dist BUILD="$PWD/packed"
    tar -xzf packed/mercer-*.tar.gz
    install_and_use "mercer-$(kgram -V | cut -d ' ' -f 3)"
}

@test "from a clone" {
    git clone -q "file://$ORIGIN" clone
    install_and_use clone
}
