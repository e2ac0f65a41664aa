# make            builds the tools in build/bin, and the libraries in build
# make install    installs under DESTDIR and PREFIX
# make uninstall  removes what that installed
# make dist       packs the last commit as build/mercer-VERSION.tar.gz
# make demo       runs the main job on bundled data
# make test       runs the tests, or those with a word in their name or their file's [ONLY=word]
# make test-slurm runs the Slurm recipes of mercer-parallel(7) on a private Slurm on this machine
# make bench      compares with the peers: [DATA=folder] [CASES=words] [TURNS=n] [PYTHON=path]
# make fuzz       fuzzes each parser for ten minutes [SECONDS=n] [PARSERS="table npy"]
# make faults     fails each allocation of many small runs in turn
# make coverage   fails unless the tests run 90% of the lines of lib/, cmd/*plot/ and cmd/matrix/
# make tidy       runs clang-tidy [FILES="..."]
# Plain make, install, uninstall, dist and tidy install no packages. The others get what they lack.

# Trying the built-in rules on every header would take most of the time of a make with nothing to do.
MAKEFLAGS += --no-builtin-rules

BUILD ?= build
PREFIX ?= /usr/local
DATA ?= data
TURNS ?= 3
PYTHON ?= /usr/bin/python3

# Backtraces and profiles need only -g1. With -g the build takes nearly half as long again.
CFLAGS ?= -O3 -g1
CXXFLAGS ?= -O2 -g1
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wcast-qual \
	-Wwrite-strings -Wno-missing-field-initializers
C_WARNINGS = $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes
INCLUDES = -Ilib -D_GNU_SOURCE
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

# The OpenMP build of OpenBLAS shares its threads with ours, but Debian prefers the pthread build.
# An old-style rpath also holds for the BLAS that LAPACKE loads.
OPENMP_BLAS := $(wildcard /usr/lib/$(shell $(CC) -print-multiarch 2>/dev/null)/openblas-openmp)
BLAS_PATH = $(foreach path,$(OPENMP_BLAS),-L$(path) -Wl,--disable-new-dtags,-rpath,$(path))
# OpenBLAS is always linked, so that it comes before GSL's own slow BLAS. Never add -lgslcblas.
OPENBLAS = -Wl,--push-state,--no-as-needed,-lopenblas,--pop-state
libraries_with = $(BLAS_PATH) -Wl,--as-needed -lgsl $1 $(OPENBLAS) -lnlopt -lsleef -lutf8proc -lm -fopenmp
LIBS = $(call libraries_with,-llapacke -lstdc++)
# These flags serve the archive too. A program finds the shared library under any prefix.
RUN_PATH = -Wl,-rpath,$${prefix}/lib
PUBLIC_LIBS = $(if $(filter /usr,$(PREFIX)),,$(RUN_PATH)) $(LIBS)
# A tool starts a third sooner with its own copy of the little that it needs of these two.
ARCHIVES := $(wildcard $(foreach name,lapacke stdc++,\
	$(shell $(CC) -print-file-name=lib$(name).a 2>/dev/null)))
TOOL_LIBS = $(if $(word 2,$(ARCHIVES)),$(call libraries_with,$(ARCHIVES)),$(LIBS))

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

ROOT = $(DESTDIR)$(PREFIX)
PAGES = $(foreach page,$(wildcard man/*.[1-8]),share/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page)))
COMPLETIONS = $(TOOLS:$(BUILD)/bin/%=share/bash-completion/completions/%)
INSTALLED = $(TOOLS:$(BUILD)/%=%) lib/pkgconfig/mercer.pc $(MPI_MODULE) $(PAGES) $(COMPLETIONS) \
	$(addprefix lib/,libmercer.a libmercer.so $(SONAME) $(SHARED)) \
	$(patsubst lib/%,include/%,lib/mercer.h $(wildcard lib/mercer/*.h)) \
	$(patsubst data/%,share/mercer/%,$(wildcard data/*))

all: $(TOOLS) $(BUILD)/$(SHARED) $(MODULES:%=$(BUILD)/%)

test-programs: $(if $(BATS_FILES),all) $(UNIT_TESTS)

$(BUILD)/packages-found:
	@bash .ci/packages check build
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
		$(OBJECTS) $(LIBS) -o $@
	ln -sf $(SHARED) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $(BUILD)/libmercer.so

$(BUILD)/cli.a: $(CLI_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/cmd/%.o $(BUILD)/cli.a $(BUILD)/libmercer.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(TOOL_LIBS) -o $@

# It needs no symbol of the tool that loads it, and so none of a sanitizer's.
$(BUILD)/$(MPI_MODULE): $(wildcard cmd/mpi/*) lib/ranks/transport.h Makefile | $(BUILD)/packages-found
	@mkdir -p $(@D)
	$(MPICC) -std=c11 $(C_WARNINGS) $(INCLUDES) -Icmd $(CPPFLAGS) $(filter-out -fsanitize%,$(CFLAGS)) \
		-fPIC -pthread $(LDFLAGS) -shared $(filter %.c,$^) -o $@

$(BUILD)/cmd/%.o: INCLUDES += -Icmd
$(BUILD)/tests/%.o: INCLUDES += -Icmd -Itests
# Check's macros take longer to optimise than to run. Gold links in a third of the time.
$(BUILD)/tests/unit/test_%.o: override CFLAGS += -O0
link_test = $(CC) -fuse-ld=gold $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(LIBS) \
	$(shell pkg-config --libs check) -o $@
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

install: all
	install -D -t "$(ROOT)/bin" $(TOOLS)
	install -D -m 644 -t "$(ROOT)/lib" $(BUILD)/libmercer.a $(BUILD)/$(SHARED)
	ln -sf $(SHARED) "$(ROOT)/lib/$(SONAME)"
	ln -sf $(SONAME) "$(ROOT)/lib/libmercer.so"
	$(if $(MODULES),install -D -m 644 $(BUILD)/$(MPI_MODULE) "$(ROOT)/$(MPI_MODULE)")
	install -D -m 644 -t "$(ROOT)/include" lib/mercer.h
	install -D -m 644 -t "$(ROOT)/include/mercer" lib/mercer/*.h
	install -D -m 644 -t "$(ROOT)/share/mercer" data/*
	for page in $(PAGES); do \
		install -D -m 644 man/$${page##*/} "$(ROOT)/$$page" || exit; \
	done
	for completion in $(COMPLETIONS); do \
		install -D -m 644 cmd/completion.bash "$(ROOT)/$$completion" || exit; \
	done
	sed -e 's|@PREFIX@|$(PREFIX)|; s|@VERSION@|$(VERSION)|; s|@LIBS@|$(PUBLIC_LIBS)|' lib/mercer.pc.in | \
		install -D -m 644 /dev/stdin "$(ROOT)/lib/pkgconfig/mercer.pc"

# A folder of ours stays if somebody has put a file of their own in it.
uninstall:
	@for file in $(INSTALLED); do rm -fv "$(ROOT)/$$file" || exit; done
	@for folder in "$(ROOT)/lib/mercer" "$(ROOT)/include/mercer" "$(ROOT)/share/mercer"; do \
		[ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder" || exit; \
	done

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=mercer-$(VERSION)/ -o $(BUILD)/mercer-$(VERSION).tar.gz HEAD

demo:
	@bash .ci/packages install build
	@echo 'Building in $(BUILD)'
	@+$(MAKE_ON_ALL_CORES) all
	@echo '$$ $(DEMO)'
	@PATH="$(abspath $(BUILD))/bin:$$PATH" bash -o pipefail -c '$(DEMO)'

test:
	$(if $(SUITES),,$(error no test has "$(ONLY)" in its name))
	@bash .ci/packages install build test mpi
	@echo 'Building in $(BUILD)'
	@+$(CACHE) $(MAKE_ON_ALL_CORES) CC='ccache $(CC)' CXX='ccache $(CXX)' test-programs
	@$(CACHE) ONLY='$(ONLY)' bash tests/run $(BUILD) $(BATS_FILES) $(UNIT_TESTS)

test-slurm:
	@bash .ci/packages install build mpi slurm
	@+$(MAKE_ON_ALL_CORES) all
	@bash tests/slurm/run $(BUILD)

# Debian has neither CatBoost nor oneDAL. Without micromamba, the cases that need them are skipped.
CONDA_PYTHON ?= $(abspath $(BUILD))/conda/bin/python
$(abspath $(BUILD))/conda/bin/python:
	-micromamba create -q -y -p $(abspath $(BUILD))/conda -c conda-forge \
		catboost pandas scikit-learn scikit-learn-intelex

bench: $(CONDA_PYTHON)
	@bash .ci/packages install build mpi bench $(if $(filter file,$(origin PYTHON)),sklearn)
	@+$(MAKE_ON_ALL_CORES) all $(BASELINES)
	@PATH="$(abspath $(BUILD))/bench:$$PATH" CONDA_PYTHON="$(CONDA_PYTHON)" \
		$(PYTHON) -B tests/bench/main.py --bin $(BUILD)/bin --data "$(DATA)" --turns $(TURNS) $(CASES)

FUZZ_FLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -Wno-pass-failed
fuzz:
	@bash .ci/packages install build fuzz
	@+$(MAKE_ON_ALL_CORES) BUILD=$(BUILD)/fuzzing CC=clang CXX=clang++ CFLAGS='$(FUZZ_FLAGS)' \
		CXXFLAGS='$(FUZZ_FLAGS)' $(BUILD)/fuzzing/fuzz
	@bash tests/fuzz/run $(BUILD)/fuzzing $(or $(SECONDS),600) $(PARSERS)

faults:
	@bash .ci/packages install build
	@+$(MAKE_ON_ALL_CORES) all
	@bash tests/faults/run $(BUILD)

# As under the sanitizers, the tests that need a plain build are left out.
coverage:
	@bash .ci/packages install coverage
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

.PHONY: all test-programs install uninstall dist demo test test-slurm bench fuzz faults coverage tidy clean
.SECONDARY:
-include $(shell find $(BUILD) -name conda -prune -o -name '*.d' -print 2>/dev/null)
