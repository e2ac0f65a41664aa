#!/usr/bin/env bats
load common

setup_file() {
    export STAGE=$BATS_FILE_TMPDIR/stage
    export INSTALLED=$STAGE/opt/mercer
    MAKEFLAGS='' make -s -C "$ROOT" install BUILD="$(dirname "${MERCER_BIN:-build/bin}")" \
        DESTDIR="$STAGE" PREFIX=/opt/mercer
}

mercer_config() {
    PKG_CONFIG_PATH=$INSTALLED/lib/pkgconfig pkg-config "$@" mercer
}

# compile ARGUMENT... runs the compiler as a user of the library would. CFLAGS and LDFLAGS hold
# the sanitizers, if the library was built with them.
compile() {
    local flags
    read -ra flags <<<"${CFLAGS:-} ${LDFLAGS:-} $(mercer_config --define-prefix --cflags --libs)"
    "${CC:-cc}" -std=c11 -Wall -Wextra -Wpedantic -Werror "$@" "${flags[@]}"
}

# value_of VARIABLE [SETTING]... prints a variable of the Makefile.
value_of() {
    MAKEFLAGS='' LDFLAGS='' make -s -C "$ROOT" --eval "value: ; @echo \$($1)" value MPICC= "${@:2}"
}

# mock PREFIX FILE... makes a prefix of empty files.
mock() {
    local file
    for file in "${@:2}"; do
        install -D /dev/null "$1/$file"
    done
}

# describe PREFIX NAME gives the prefix a pkg-config file for a library.
describe() {
    printf 'Name: %s\nDescription:\nVersion: 1\nLibs: -L%s/lib -l%s\n' "$2" "$PWD/$1" "$2" |
        install -D /dev/stdin "$1/lib/pkgconfig/$2.pc"
}

# Prints the path of a compiler that finds no header.
blind_compiler() {
    printf '#!/bin/sh\ncase " $* " in *" -E "*) exit 1 ;; esac\nexec %s "$@"\n' "${CC:-cc}" |
        install /dev/stdin blind
    echo "$PWD/blind"
}

@test "every tool is installed, with its page" {
    for source in "$ROOT"/cmd/*.c; do
        tool=$(basename "$source" .c)
        [[ $("$INSTALLED/bin/$tool" -V) == *"$(mercer_config --modversion)"* ]]
        [[ -s $INSTALLED/share/man/man1/$tool.1 ]]
        [[ -s $INSTALLED/share/bash-completion/completions/$tool ]]
    done
}

@test "a module for MPI that was built is installed, even where MPICC is not found" {
    build=$(dirname "${MERCER_BIN:-build/bin}")
    (cd "$ROOT" && [[ -e $build/lib/mercer/mpi.so ]]) || skip 'there is no MPI'
    MAKEFLAGS='' make -n -C "$ROOT" install BUILD="$build" MPICC=absent | has '^install .*mpi.so'
    [[ -s $INSTALLED/lib/mercer/mpi.so ]]
}

@test "each page is in the folder of its section" {
    for page in "$ROOT"/man/*.[1-8]; do
        cmp "$page" "$INSTALLED/share/man/man${page##*.}/${page##*/}"
    done
}

@test "the installed tools run the main job on the installed data" {
    # shellcheck disable=SC2030 # each test has its own PATH
    PATH=$INSTALLED/bin:$PATH
    kgram -k gaussian <"$INSTALLED/share/mercer/iris.csv" | kcenter | kpca | wc -l | is 150
}

@test "the pkg-config file names PREFIX without DESTDIR, and OpenBLAS alone" {
    mercer_config --dont-define-prefix --variable=prefix | is /opt/mercer
    libraries=$(mercer_config --libs --static)
    [[ $libraries == *-lopenblas* && $libraries != *gslcblas* ]]
}

@test "the tools load the OpenMP build of OpenBLAS, where Debian has several" {
    folder=/usr/lib/$("${CC:-cc}" -print-multiarch)/openblas-openmp
    [[ -d $folder ]] || skip "there is no $folder"
    ldd "$INSTALLED/bin/kpca" >loaded
    grep -qE 'libgsl\.so.* => (/usr)?/lib/' loaded || skip "the libraries are not Debian's"
    grep -F "libopenblas.so.0 => $folder/" loaded
    awk -v folder="$folder/" '/lib(blas|lapack)\./ && index($3, folder) != 1 { exit 1 }' loaded
}

@test "each installed header stands alone" {
    for header in "$INSTALLED"/include/mercer.h "$INSTALLED"/include/mercer/*.h; do
        echo "#include <${header#"$INSTALLED/include/"}>" >header.c
        compile -fsyntax-only header.c
    done
}

@test "each installed header stands alone in C++" {
    "${CXX:-g++}" -std=c++11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I "$INSTALLED/include" \
        -x c++ "$INSTALLED"/include/mercer.h "$INSTALLED"/include/mercer/*.h
}

@test "the shared library has a soname and its links, and finds all that it needs" {
    cd "$INSTALLED/lib"
    readelf -d libmercer.so | has 'SONAME.*\[libmercer.so.0\]'
    readlink libmercer.so libmercer.so.0 | is "libmercer.so.0;libmercer.so.$(mercer_config --modversion)"
    [[ -z ${MERCER_SANITIZED:-} ]] || skip "the sanitizers' functions are the program's"
    run -0 ldd -r ./libmercer.so
    [[ $output != *'not found'* && $output != *undefined* ]]
}

@test "every global symbol of the archive's C code begins with mc_" {
    nm -g --defined-only "$INSTALLED/lib/libmercer.a" |
        awk '$2 ~ /[TDRB]/ && $3 !~ /^(__odr_asan.)?mc_/ { print; exit 1 }'
}

@test "a program builds through pkg-config, and centres a kernel" {
    cat >center.c <<'END'
#include <mercer.h>

int main(void)
{
    mc_context context;
    mc_context_init(&context);
    mc_source *source = mc_source_open(NULL, &context);
    mc_kernel *kernel = mc_kernel_read(source, NULL, &context);
    mc_kernel *centered = mc_kernel_center(kernel, &context);
    mc_sink *sink = mc_sink_open(NULL, &context);
    mc_kernel_write(sink, centered, &(mc_style){.form = MC_CSV}, &context);
    mc_sink_commit(sink, &context);
    mc_sink_close(sink);
    mc_kernel_release(centered);
    mc_kernel_release(kernel);
    mc_source_close(source);
    return context.status != MC_OK;
}
END
    compile center.c -o center
    rows '1,2;2,4' | ./center | is '0.25,-0.25;-0.25,0.25'
    readelf -d center >dynamic
    grep -q 'NEEDED.*libopenblas' dynamic
    grep -q 'NEEDED.*libmercer.so.0' dynamic
    compile center.c "$INSTALLED/lib/libmercer.a" -o alone
    nm --defined-only alone | has ' mc_kernel_center$'
    rows '1,2;2,4' | ./alone | is '0.25,-0.25;-0.25,0.25'
}

@test "plain make names a missing package, and builds nothing" {
    MAKEFLAGS='' run -2 make -s -C "$ROOT" BUILD="$PWD/build" CC="$(blind_compiler)"
    [[ $output == *libgsl-dev*libsleef-dev* && ! -e build ]]
}

@test "make test on a prefix's libraries names what is missing, and leaves apt alone" {
    mock prefix lib/lib{gsl,openblas}.so
    mkdir bin
    for program in apt-get sudo; do
        printf '#!/bin/sh\ntouch "%s/called"\nexit 1\n' "$PWD" | install /dev/stdin "bin/$program"
    done
    # shellcheck disable=SC2031 # each test has its own PATH
    PATH=$PWD/bin:$PATH MAKEFLAGS='' run -2 make -s -C "$ROOT" test BUILD="$PWD/build" \
        CC="$(blind_compiler)" LDFLAGS="-L$PWD/prefix/lib"
    [[ $output == *libgsl-dev* && $output != *openblas* && ! -e called ]]
}

@test "a prefix's GSL comes with that prefix's OpenBLAS, and a run path" {
    mock prefix lib/lib{gsl,openblas}.so include/lapacke.h
    mock other lib/libopenblas.so
    describe prefix gsl
    describe other openblas
    PKG_CONFIG_PATH=$PWD/other/lib/pkgconfig:$PWD/prefix/lib/pkgconfig value_of LIBS >flags
    has "^-L$PWD/prefix/lib -Wl,[^ ]*rpath,$PWD/prefix/lib .*,-lopenblas," <flags
    run -1 grep -E "openblas-openmp|$PWD/other|-llapacke|gslcblas" flags
    value_of INCLUDES PKG_CONFIG_PATH="$PWD/prefix/lib/pkgconfig" | has "isystem$PWD/prefix/include"
}

@test "in Fedora's layout, the OpenMP build of OpenBLAS is linked, and its header found" {
    mock usr lib64/lib{gsl,openblas,openblaso,openblasp}.so include/openblas/lapacke.h
    value_of LIBS LDFLAGS="-L$PWD/usr/lib64" | grep -o -e '-lopenblas[a-z]*' | is -lopenblaso
    value_of INCLUDES LDFLAGS="-L$PWD/usr/lib64" | has "isystem$PWD/usr/include/openblas"
}

@test "OPENBLAS names the library by hand, and LDLIBS adds others" {
    mock own lib/libmine.so
    value_of TOOL_LIBS OPENBLAS="-L$PWD/own/lib -lmine" LDLIBS=-lextra >flags
    has "^-L$PWD/own/lib -Wl,[^ ]*rpath,$PWD/own/lib .*no-as-needed,-lmine,.* -lextra " <flags
    run -1 grep -e -lopenblas flags
}

@test "what conda and modules export changes neither the optimisation nor the build's folder" {
    CONDA_PREFIX=/c CFLAGS='-O2 -isystem /c/include' value_of CFLAGS | is '-O3 -isystem /c/include'
    CFLAGS=-I/module value_of CFLAGS | is '-I/module -O3'
    CONDA_PREFIX=/c CFLAGS=-O2 value_of CFLAGS | is -O2
    value_of CFLAGS CFLAGS=-g | is -g
    BUILD=x86_64-conda CONDA_TOOLCHAIN_BUILD=x86_64-conda value_of BUILD | is build
}

@test "PREFIX may hold spaces and the characters of sed, the shell and pkg-config" {
    local prefix="$PWD/a b&c|d'e\"f#g\\h" flags
    MAKEFLAGS='' make -s -C "$ROOT" install BUILD="$(dirname "${MERCER_BIN:-build/bin}")" PREFIX="$prefix"
    printf '#include <mercer.h>\nint main(void) { mc_context c; mc_context_init(&c); }\n' >program.c
    eval "flags=(${CFLAGS:-} ${LDFLAGS:-} $(INSTALLED=$prefix mercer_config --dont-define-prefix --cflags --libs))"
    "${CC:-cc}" program.c "${flags[@]}" -o program
    ./program
    ldd program | grep -F "libmercer.so.0 => $prefix/lib/"
    MAKEFLAGS='' make -s -C "$ROOT" uninstall PREFIX="$prefix" >/dev/null
    [[ -d $prefix && -z $(find "$prefix" ! -type d) ]]
}

@test "uninstall removes all that was installed, and nothing else" {
    cp -r "$STAGE" 'a stage'
    touch 'a stage/opt/mercer/bin/other' 'a stage/opt/mercer/share/mercer/mine.csv'
    MAKEFLAGS='' make -s -C "$ROOT" uninstall DESTDIR="$PWD/a stage" PREFIX=/opt/mercer >/dev/null
    cd 'a stage/opt/mercer'
    find . ! -type d | sort | is './bin/other;./share/mercer/mine.csv'
    [[ ! -e include/mercer ]]
}
