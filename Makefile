# make            builds the tools in build/bin, and the libraries in build
# make install    installs under DESTDIR and PREFIX
# make uninstall  removes what that installed
# make dist       packs the last commit as build/mercer-VERSION.tar.gz
# make demo       runs the main job on bundled data
# make test       runs the tests, or those with a word in their name or their file's [ONLY=word]
# make test-slurm runs the Slurm recipes of mercer-parallel(7) on a private Slurm on this machine
# make test-conda builds and tests on conda-forge's packages, as mercer-install(7) says [ONLY=word]
# make test-musl  checks that the sources need nothing that musl lacks
# make bench      compares with the peers: [DATA=folder] [CASES=words] [TURNS=n] [PYTHON=path]
# make fuzz       fuzzes each parser for ten minutes [SECONDS=n] [PARSERS="table npy"]
# make faults     fails each allocation of many small runs in turn
# make coverage   fails unless the tests run 90% of the lines of lib/, cmd/*plot/ and cmd/matrix/
# make tidy       runs clang-tidy [FILES="..."]
# Plain make, install, uninstall, dist and tidy install no packages. The others get what they lack.
# mercer-install(7) describes the variables.

# Trying the built-in rules on every header would take most of the time of a make with nothing to do.
MAKEFLAGS += --no-builtin-rules

BUILD ?= build
# Conda's compilers may export BUILD as the name of a platform.
ifeq ($(origin BUILD) $(BUILD),environment $(CONDA_TOOLCHAIN_BUILD))
BUILD = build
endif
PREFIX ?= /usr/local
DATA ?= data
TURNS ?= 3
PYTHON ?= /usr/bin/python3

# Backtraces and profiles need only -g1. With -g the build takes nearly half as long again.
CFLAGS ?= -O3 -g1
CXXFLAGS ?= -O2 -g1
# Some loops are vectorised only at -O3. A cluster's modules export a CFLAGS with no level, and conda's
# compilers one with -O2.
ifeq ($(origin CFLAGS),environment)
ifeq ($(filter -O%,$(CFLAGS)),)
CFLAGS += -O3
else ifneq ($(and $(CONDA_PREFIX),$(filter $(CONDA_PREFIX)/include,$(CFLAGS))),)
CFLAGS := $(patsubst -O2,-O3,$(CFLAGS))
endif
endif
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wcast-qual \
	-Wwrite-strings -Wno-missing-field-initializers
C_WARNINGS = $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes
INCLUDES = -Ilib -D_GNU_SOURCE $(addprefix -isystem,$(HEADER_FOLDERS))
# No contraction into FMA: an entry must have the same bits whichever loop computes it.
C_DIALECT = -std=c11 -fopenmp -ffp-contract=off -fno-math-errno
# The archive and the shared library hold the same objects. Only MC_BEGIN_PUBLIC exports a function.
$(BUILD)/lib/%.o: SHARING = -fPIC -fvisibility=hidden -fno-semantic-interposition
# The forms of a *_simd.c file beside the portable one; see lib/base/simd.h.
AVX2 = -DMC_AVX2 -mavx2 -mfma
EMULATED = $(AVX2) -DMC_EIGHT_LANES -Wno-psabi
AVX512 = $(AVX2) -DMC_EIGHT_LANES -DMC_AVX512 -mavx512f -mavx512dq -mavx512vl -mavx512bw

MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
VERSION := $(shell sed -n 's/.*define MC_VERSION "\(.*\)"/\1/p' lib/mercer/context.h)
# Its number changes only if a program linked with an earlier release would no longer work.
SONAME = libmercer.so.0
SHARED = libmercer.so.$(VERSION)

# $(call once,NAME,VALUE) gives the value, and makes the variable keep it. So a question is put to the
# compiler or to pkg-config only once, and not at all by a make with nothing to do.
once = $(eval $1 := $$2)$2
unique = $(if $1,$(firstword $1) $(call unique,$(filter-out $(firstword $1),$1)))
quote = '$(subst ','\'',$1)'

# Conda's pkg-config would look for its packages under our PREFIX.
PKG_CONFIG ?= pkg-config
ask = $(shell for package in $2; do env -u PREFIX $(if $(PKG_CONFIG_PATH),PKG_CONFIG_PATH=$(call \
	quote,$(PKG_CONFIG_PATH))) $(PKG_CONFIG) $1 $$package 2>/dev/null; done)
PACKAGE_FLAGS = $(call once,PACKAGE_FLAGS,$(call ask,--cflags --libs,gsl nlopt sleef libutf8proc libxxhash check))
folders_in = $(realpath $(patsubst -L%,%,$(filter -L%,$1)))
outside_system = $(filter-out /lib /lib64 /lib/% /usr/lib /usr/lib64 /usr/lib/%,$1)
# The folders in which libraries are sought, in order.
SEARCHED = $(call once,SEARCHED,$(call folders_in,$(LDFLAGS) $(PACKAGE_FLAGS)) $(realpath \
	$(shell LC_ALL=C $(CC) -print-search-dirs 2>/dev/null | sed -n '/^libraries: =/ { s///; s/:/ /gp; }')))
# $(call locate,FILES,FOLDERS) is the first of the files in the first folder that has any.
locate = $(firstword $(foreach folder,$2,$(wildcard $(addprefix $(folder)/,$1))))
folder_of = $(realpath $(dir $(call locate,$1,$2)))
# Those of the libraries' folders that are not the system's, such as a conda prefix's. GSL's is first.
OWN_FOLDERS = $(call once,OWN_FOLDERS,$(call unique,$(call outside_system,\
	$(foreach name,gsl nlopt sleef utf8proc,$(call folder_of,lib$(name).so,$(SEARCHED))))))

# A prefix's libraries load the OpenBLAS beside them, so that one is ours too: a process must not have
# two. The OpenMP build is best, as it shares its threads with ours. Debian keeps it in a folder of its
# own, and Fedora calls it libopenblaso.
FOUND_BLAS = $(call once,FOUND_BLAS,$(call locate,\
	openblas-openmp/libopenblas.so libopenblaso.so libopenblas.so libopenblas.so.0,$(OWN_FOLDERS) \
	$(call outside_system,$(call folders_in,$(LDFLAGS) $(call ask,--libs,openblas)) $(SEARCHED)) $(SEARCHED)))
OPENBLAS = $(foreach file,$(FOUND_BLAS),-L$(realpath $(dir $(file))) \
	-l$(patsubst :lib%.so,%,:$(notdir $(file))))
BLAS_FOLDERS = $(call folders_in,$(OPENBLAS))
# LAPACKE is part of OpenBLAS, but Debian packages it apart. Fedora has its header in include/openblas.
NEAR_BLAS = $(or $(call outside_system,$(BLAS_FOLDERS)),$(SEARCHED))
LAPACKE = $(if $(call locate,liblapacke.so,$(NEAR_BLAS)),-llapacke)
HEADER_FOLDERS = $(call once,HEADER_FOLDERS,$(filter-out /usr/include,$(call unique,\
	$(realpath $(patsubst -I%,%,$(filter -I%,$(PACKAGE_FLAGS)))) \
	$(call folder_of,../include/openblas/lapacke.h ../include/lapacke.h,$(NEAR_BLAS)))))

# A run path leads to each folder that the loader would not search. An old-style one also holds for what
# the libraries load in turn, such as LAPACKE's BLAS, and LD_LIBRARY_PATH cannot override it.
run_path = -L$1 -Wl,--disable-new-dtags,-rpath,$1
LIBRARY_PATHS = $(foreach folder,$(call unique,$(filter-out /lib /lib64 /usr/lib /usr/lib64 /lib/%-gnu \
	/usr/lib/%-gnu,$(BLAS_FOLDERS)) $(OWN_FOLDERS)),$(call run_path,$(folder)))
# OpenBLAS is always linked, so that it comes before GSL's own slow BLAS. That is why the names of the
# libraries do not come from pkg-config, which would add -lgslcblas.
always = -Wl,--push-state,--no-as-needed,$1,--pop-state
libraries_with = $(LIBRARY_PATHS) -Wl,--as-needed -lgsl \
	$(patsubst -l%,$(call always,-l%),$(filter-out -L%,$(OPENBLAS))) $1 \
	-lnlopt -lsleef -lutf8proc $(LDLIBS) -ldl -lm -fopenmp
LIBS = $(call libraries_with,$(LAPACKE) -lstdc++)
# A tool starts a third sooner with its own copy of the little that it needs of these two.
TOOL_LIBS = $(call once,TOOL_LIBS,$(call libraries_with,\
	$(if $(LAPACKE),$(or $(call locate,liblapacke.a,$(NEAR_BLAS)),$(LAPACKE))) \
	$(or $(call locate,libstdc++.a,$(SEARCHED)),-lstdc++)))
# Conda's OpenMP build of OpenBLAS turns libgomp.so.1 into a link to LLVM's OpenMP. That spins for a fifth
# of a second, aborts where GNU's reports, and leaves a file in /dev/shm whenever a pipe is cut short.
# GNU's stays beside it under its full name. So a tool that GCC builds asks for that name first, by way
# of an empty library, and the loader then takes it for libgomp.so.1 as well.
GNU_OPENMP = libgomp.so.1.0.0
OPENMP_FIRST = $(call once,OPENMP_FIRST,$(if $(call locate,$(GNU_OPENMP),$(OWN_FOLDERS) $(BLAS_FOLDERS)),$(if \
	$(filter __clang__,$(shell $(CC) -dM -E -x c /dev/null)),,$(call always,$(BUILD)/gnu-openmp.so))))
# musl gives a thread a stack of only 128 KiB, unless the program or a library asks for more.
THREAD_STACK = -Wl,-z,stack-size=8388608
# Gold links the tests in a third of the time. It is used if it lies beside the compiler's own linker.
GOLD = $(call once,GOLD,$(shell test -x "$$(command -v "$$($(CC) -print-prog-name=ld)").gold" && echo -fuse-ld=gold))

# Looks for packages as the build will.
PACKAGES = CC=$(call quote,$(CC)) CXX=$(call quote,$(CXX)) MPICC=$(call quote,$(MPICC)) \
	CPPFLAGS=$(call quote,$(CPPFLAGS) $(addprefix -isystem,$(HEADER_FOLDERS))) \
	PKG_CONFIG=$(call quote,$(PKG_CONFIG)) OPENBLAS=$(call quote,$(OPENBLAS)) OPENBLAS_ORIGIN='$(origin OPENBLAS)' \
	OWN_FOLDERS=$(call quote,$(strip $(OWN_FOLDERS) $(call outside_system,$(BLAS_FOLDERS)))) bash .ci/packages

SOURCES := $(wildcard lib/*.c lib/*/*.c lib/*/*/*.c lib/*/*/*/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/lib/io/text/charconv.o
ifneq ($(filter x86_64-%,$(MACHINE)),)
SIMD := $(patsubst %.c,$(BUILD)/%,$(filter %_simd.c,$(SOURCES)))
OBJECTS += $(SIMD:=.avx2.o) $(SIMD:=.avx512.o)
endif
CLI_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out cmd/mpi/%,$(wildcard cmd/*/*.c)))
# The module that --mpi loads is built if MPICC compiles for MPI. MPICC= leaves it out.
MPICC ?= mpicc
MPI_MODULE = lib/mercer/mpi.so
MODULES := $(if $(and $(MPICC),$(shell $(MPICC) -E -include mpi.h -x c /dev/null >/dev/null 2>&1 && echo found)),$(MPI_MODULE))
TOOLS := $(patsubst cmd/%.c,$(BUILD)/bin/%,$(wildcard cmd/*.c))
BASELINES := $(patsubst tests/bench/%.c,$(BUILD)/bench/%,$(wildcard tests/bench/*.c))
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,tests/unit/support.c $(wildcard tests/reference/*.c))

# A suite is chosen by the name of its file, or by that of a test in it.
SUITES := $(wildcard tests/cli/*.bats tests/unit/test_*.c)
ifdef ONLY
opening := START_TEST(
SUITES := $(sort $(foreach suite,$(SUITES),$(if $(findstring $(ONLY),$(notdir $(suite:.c=))),$(suite))) \
	$(shell grep -l -e '^@test .*$(ONLY)' -e '^$(opening)\w*$(ONLY)' $(SUITES)))
endif
BATS_FILES = $(filter %.bats,$(SUITES))
# A suite of vector code says so, and then runs on AVX2 and on emulated eight lanes as well.
SIMD_SUITES = $(if $(SIMD),$(shell grep -l 'Runs on every SIMD path' $(filter %.c,$(SUITES)) /dev/null))
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(filter %.c,$(SUITES))) $(SIMD_SUITES:%.c=$(BUILD)/%.emulated)

FILES = $(SOURCES) $(wildcard cmd/*.c cmd/*/*.c tests/*/*.c)

CORES = $(shell nproc)
MAKE_ON_ALL_CORES = $(MAKE) -s $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CORES))
# The tests of the release build Mercer twice more, and find the objects in this cache.
CACHE = CCACHE_DIR='$(abspath $(BUILD))/ccache' CCACHE_DEPEND=1 CCACHE_NOHASHDIR=1
DEMO = kgram -k gaussian < data/iris.csv | kcenter | kpca | kplot -y data/iris.csv:label

ROOT = $(call quote,$(DESTDIR)$(PREFIX))
# A program finds the shared library under any prefix.
ifneq ($(PREFIX),/usr)
RUN_PATH = -Wl,-rpath,$${prefix}/lib
endif
PAGES = $(foreach page,$(wildcard man/*.[1-8]),share/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page)))
COMPLETIONS = $(TOOLS:$(BUILD)/bin/%=share/bash-completion/completions/%)
INSTALLED = $(TOOLS:$(BUILD)/%=%) lib/pkgconfig/mercer.pc $(MPI_MODULE) $(PAGES) $(COMPLETIONS) \
	$(addprefix lib/,libmercer.a libmercer.so $(SONAME) $(SHARED)) \
	$(patsubst lib/%,include/%,lib/mercer.h $(wildcard lib/mercer/*.h)) \
	$(patsubst data/%,share/mercer/%,$(wildcard data/*))

all: $(TOOLS) $(BUILD)/$(SHARED) $(BUILD)/mercer.pc.in $(MODULES:%=$(BUILD)/%)

test-programs: $(if $(BATS_FILES),all) $(UNIT_TESTS)

$(BUILD)/packages-found:
	@$(PACKAGES) check build
	@mkdir -p $(@D) && touch $@

compile = $(CC) $(C_DIALECT) $(C_WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) $(SHARING) $1 -MMD -MP -c $< -o $@

$(BUILD)/%.o: %.c Makefile | $(BUILD)/packages-found
	@mkdir -p $(@D)
	$(compile)

$(BUILD)/%.avx2.o: %.c Makefile | $(BUILD)/packages-found
	@mkdir -p $(@D)
	$(call compile,$(AVX2))

$(BUILD)/%.avx512.o: %.c Makefile | $(BUILD)/packages-found
	@mkdir -p $(@D)
	$(call compile,$(AVX512))

$(BUILD)/%.emulated.o: %.c Makefile | $(BUILD)/packages-found
	@mkdir -p $(@D)
	$(call compile,$(EMULATED) -O1)

$(BUILD)/%.o: %.cpp Makefile | $(BUILD)/packages-found
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CXXFLAGS) $(SHARING) -MMD -MP -c $< -o $@

$(BUILD)/libmercer.a: $(OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

# A sanitizer's functions are left for the program to define.
$(BUILD)/$(SHARED): $(OBJECTS) lib/mercer.map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),--version-script,lib/mercer.map \
		-Wl,-Bsymbolic-functions $(if $(findstring -fsanitize,$(CFLAGS)),,-z defs) \
		$(THREAD_STACK) $(OBJECTS) $(LIBS) -o $@
	ln -sf $(SHARED) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $(BUILD)/libmercer.so

# It names the libraries of the build, even if make install runs in another environment, as under sudo.
# The flags serve the archive too.
$(BUILD)/mercer.pc.in: lib/mercer.pc.in $(BUILD)/$(SHARED)
	sed -e 's|@VERSION@|$(VERSION)|; s|@CFLAGS@|$(addprefix -I,$(HEADER_FOLDERS))|; s|@LIBS@|$(LIBS)|' $< >$@

$(BUILD)/cli.a: $(CLI_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/gnu-openmp.so: | $(BUILD)/packages-found
	$(CC) -shared -nostdlib -Wl,-soname,$(GNU_OPENMP) -x c /dev/null -o $@

$(BUILD)/bin/%: $(BUILD)/cmd/%.o $(BUILD)/cli.a $(BUILD)/libmercer.a | $(BUILD)/gnu-openmp.so
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(THREAD_STACK) $^ $(OPENMP_FIRST) $(TOOL_LIBS) -o $@

# It needs no symbol of the tool that loads it, and so none of a sanitizer's.
$(BUILD)/$(MPI_MODULE): $(wildcard cmd/mpi/*) lib/ranks/transport.h Makefile | $(BUILD)/packages-found
	@mkdir -p $(@D)
	$(MPICC) -std=c11 $(C_WARNINGS) $(INCLUDES) -Icmd $(CPPFLAGS) $(filter-out -fsanitize%,$(CFLAGS)) \
		-fPIC -pthread $(LDFLAGS) -shared $(filter %.c,$^) -o $@

$(BUILD)/cmd/%.o: INCLUDES += -Icmd
$(BUILD)/tests/%.o: INCLUDES += -Icmd -Itests
# Check's macros take longer to optimise than to run.
$(BUILD)/tests/unit/test_%.o: override CFLAGS += -O0
CHECK_LIBS = $(call once,CHECK_LIBS,$(call ask,--libs,check))
link_test = $(CC) $(GOLD) $(CFLAGS) $(LDFLAGS) $(THREAD_STACK) $(filter %.o,$^) $(filter %.a,$^) $(LIBS) \
	$(CHECK_LIBS) $(foreach folder,$(call folders_in,$(CHECK_LIBS)),$(call run_path,$(folder))) -o $@
$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(TEST_OBJECTS) $(BUILD)/libmercer.a
	$(link_test)
# These objects come before the archive, and so take the place of its AVX-512 code.
$(BUILD)/tests/unit/test_%.emulated: $(BUILD)/tests/unit/test_%.o $(TEST_OBJECTS) \
	$(SIMD:=.emulated.o) $(BUILD)/lib/base/simd.emulated.o $(BUILD)/libmercer.a
	$(link_test)
FUZZ_TARGETS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out %/main.c,$(wildcard tests/fuzz/*.c)))
$(BUILD)/tests/unit/test_fuzz: $(FUZZ_TARGETS)
$(BUILD)/tests/unit/test_progress: $(BUILD)/cmd/cli/progress.o
$(BUILD)/tests/unit/test_plot: $(filter $(BUILD)/cmd/plot/%,$(CLI_OBJECTS))
$(BUILD)/tests/unit/test_matrix $(BUILD)/tests/unit/test_numerics: \
	$(filter $(BUILD)/cmd/matrix/%,$(CLI_OBJECTS))

$(BUILD)/fuzz: $(BUILD)/tests/fuzz/main.o $(FUZZ_TARGETS) $(BUILD)/libmercer.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $^ $(LIBS) -o $@

# A baseline or a trial is a plain program in one file, built as most programs are.
$(BUILD)/bench/%: tests/bench/%.c $(BUILD)/libmercer.a
	@mkdir -p $(@D)
	$(CC) -std=c11 $(INCLUDES) -Itests $(C_WARNINGS) -O2 $(LDFLAGS) $^ $(LIBS) -o $@

# A module that was built is installed even where MPICC is not found, as under sudo.
install: all
	install -D -t $(ROOT)/bin $(TOOLS)
	install -D -m 644 -t $(ROOT)/lib $(BUILD)/libmercer.a $(BUILD)/$(SHARED)
	ln -sf $(SHARED) $(ROOT)/lib/$(SONAME)
	ln -sf $(SONAME) $(ROOT)/lib/libmercer.so
	$(if $(wildcard $(BUILD)/$(MPI_MODULE))$(MODULES),install -D -m 644 $(BUILD)/$(MPI_MODULE) $(ROOT)/$(MPI_MODULE))
	install -D -m 644 -t $(ROOT)/include lib/mercer.h
	install -D -m 644 -t $(ROOT)/include/mercer lib/mercer/*.h
	install -D -m 644 -t $(ROOT)/share/mercer data/*
	for page in $(PAGES); do \
		install -D -m 644 man/$${page##*/} $(ROOT)/"$$page" || exit; \
	done
	for completion in $(COMPLETIONS); do \
		install -D -m 644 cmd/completion.bash $(ROOT)/"$$completion" || exit; \
	done
	{ printf 'prefix=%s\n' $(call quote,$(PREFIX)) | sed 's/[[:blank:]"'\''\#]/\\&/g'; \
		sed 's|@RUN_PATH@|$(RUN_PATH)|' $(BUILD)/mercer.pc.in; } | \
		install -D -m 644 /dev/stdin $(ROOT)/lib/pkgconfig/mercer.pc

# A folder of ours stays if somebody has put a file of their own in it.
uninstall:
	@for file in $(INSTALLED); do rm -fv $(ROOT)/"$$file" || exit; done
	@for folder in $(ROOT)/lib/mercer $(ROOT)/include/mercer $(ROOT)/share/mercer; do \
		[ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder" || exit; \
	done

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=mercer-$(VERSION)/ -o $(BUILD)/mercer-$(VERSION).tar.gz HEAD

demo:
	@$(PACKAGES) install build
	@echo 'Building in $(BUILD)'
	@+$(MAKE_ON_ALL_CORES) all
	@echo '$$ $(DEMO)'
	@PATH="$(abspath $(BUILD))/bin:$$PATH" bash -o pipefail -c '$(DEMO)'

test:
	$(if $(SUITES),,$(error no test has "$(ONLY)" in its name))
	@$(PACKAGES) install build test
	@$(PACKAGES) install mpi || echo 'Going on without the tests of --mpi.' >&2
	@echo 'Building in $(BUILD)'
	@+$(CACHE) $(MAKE_ON_ALL_CORES) CC='ccache $(CC)' CXX='ccache $(CXX)' test-programs
	@$(CACHE) ONLY='$(ONLY)' bash tests/run $(BUILD) $(BATS_FILES) $(UNIT_TESTS)

test-slurm:
	@$(PACKAGES) install build mpi slurm
	@+$(MAKE_ON_ALL_CORES) all
	@bash tests/slurm/run $(BUILD)

test-conda:
	@ONLY='$(ONLY)' bash tests/conda/run $(BUILD)/on-conda

test-musl:
	@$(PACKAGES) install build mpi musl
	@bash tests/musl/run $(C_DIALECT) $(INCLUDES) -Icmd $(MPI_HEADERS)

# Debian has neither CatBoost nor oneDAL. Without micromamba, the cases that need them are skipped.
CONDA_PYTHON ?= $(abspath $(BUILD))/conda/bin/python
$(abspath $(BUILD))/conda/bin/python:
	-micromamba create -q -y -p $(abspath $(BUILD))/conda -c conda-forge \
		catboost pandas scikit-learn scikit-learn-intelex

bench: $(CONDA_PYTHON)
	@$(PACKAGES) install build mpi bench $(if $(filter file,$(origin PYTHON)),sklearn)
	@+$(MAKE_ON_ALL_CORES) all $(BASELINES)
	@PATH="$(abspath $(BUILD))/bench:$$PATH" CONDA_PYTHON="$(CONDA_PYTHON)" \
		$(PYTHON) -B tests/bench/main.py --bin $(BUILD)/bin --data "$(DATA)" --turns $(TURNS) $(CASES)

FUZZ_FLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -Wno-pass-failed
fuzz:
	@$(PACKAGES) install build fuzz
	@+$(MAKE_ON_ALL_CORES) BUILD=$(BUILD)/fuzzing CC=clang CXX=clang++ CFLAGS='$(FUZZ_FLAGS)' \
		CXXFLAGS='$(FUZZ_FLAGS)' $(BUILD)/fuzzing/fuzz
	@bash tests/fuzz/run $(BUILD)/fuzzing $(or $(SECONDS),600) $(PARSERS)

faults:
	@$(PACKAGES) install build
	@+$(MAKE_ON_ALL_CORES) all
	@bash tests/faults/run $(BUILD)

# As under the sanitizers, the tests that need a plain build are left out.
coverage:
	@$(PACKAGES) install coverage
	@[ ! -d $(BUILD)/coverage ] || find $(BUILD)/coverage -name '*.gcda' -delete
	@+MERCER_SANITIZED=1 $(MAKE) -s test BUILD=$(BUILD)/coverage CFLAGS='-O1 --coverage -fprofile-update=atomic'
	@gcovr --filter lib/ --filter cmd/plot/ --filter cmd/model_plot/ --filter cmd/matrix/ --sort-percentage \
		--fail-under-line 90 $(BUILD)/coverage

MPI_HEADERS = $(patsubst -I%,-isystem%,$(filter -I%,$(shell $(MPICC) -show)))
# $(call tidy_with,FILES_A_RUN,OPTIONS,FLAGS) checks the files that are named on standard input.
tidy_with = xargs -r -P $(CORES) -n $1 sh -c 'clang-tidy --quiet $2 "$$@" -- $(C_DIALECT) $(INCLUDES) \
	-Icmd -Itests $(MPI_HEADERS) -Wreserved-identifier -fno-caret-diagnostics $3' clang-tidy
# Batches are quicker, but version 14 follows a va_list only in the first file of a run.
# A *_simd.c file is checked in its portable form and with eight lanes. Those are emulated, as the
# header of the intrinsics is slow to check, so the headers that use AVX-512 are checked on their own.
TIDY_SIMD = $(if $(filter x86_64-%,$(MACHINE)),$(filter %_simd.c,$(FILES)))
tidy:
	@echo $(filter %.c,$(FILES)) | xargs -r grep -L va_list | \
		$(call tidy_with,16,--checks="-clang-analyzer-valist.*")
	@echo $(filter %.c,$(FILES)) | xargs -r grep -l va_list | $(call tidy_with,1)
	@echo $(TIDY_SIMD) | $(call tidy_with,1,,$(EMULATED))
	@$(if $(TIDY_SIMD),grep -l 'defined MC_AVX512' lib/base/*.h | $(call tidy_with,1,,-x c $(AVX512)))

clean:
	rm -rf $(BUILD)

.PHONY: all test-programs install uninstall dist demo test test-slurm test-conda test-musl bench fuzz faults coverage tidy clean
.SECONDARY:
-include $(shell find $(BUILD) -name conda -prune -o -name '*.d' -print 2>/dev/null)
