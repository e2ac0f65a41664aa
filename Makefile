BUILD ?= build

CFLAGS ?= -O3 -g
CXXFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wcast-qual \
	-Wwrite-strings -Wno-missing-field-initializers
C_WARNINGS = $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes
INCLUDES = -Ilib -D_GNU_SOURCE -DHAVE_INLINE
# No contraction into FMA: an entry must have the same bits whichever loop computes it.
C_DIALECT = -std=c11 -fopenmp -ffp-contract=off -fno-math-errno
AVX2 = -DMC_AVX2 -mavx2 -mfma

# OpenBLAS comes before GSL's own slow BLAS, which -lgslcblas would put first.
LIBS = -lgsl -Wl,--push-state,--no-as-needed -lopenblas -Wl,--pop-state -llapacke -larpack \
	-lsleef -lcsv -lutf8proc -lstdc++ -lm -fopenmp

SOURCES := $(wildcard lib/*.c lib/*/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/lib/io/charconv.o
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
OBJECTS += $(patsubst %.c,$(BUILD)/%.avx2.o,$(filter %_simd.c,$(SOURCES)))
endif
CLI_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard cmd/cli/*.c))
TOOLS := $(patsubst cmd/%.c,$(BUILD)/bin/%,$(wildcard cmd/*.c))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,tests/unit/support.c $(wildcard tests/reference/*.c))

all: $(TOOLS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(C_DIALECT) $(C_WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.avx2.o: %.c
	@mkdir -p $(@D)
	$(CC) $(C_DIALECT) $(C_WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) $(AVX2) -MMD -MP -c $< -o $@

$(BUILD)/%.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libmercer.a: $(OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/cli.a: $(CLI_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/cmd/%.o $(BUILD)/cli.a $(BUILD)/libmercer.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/tests/%.o: INCLUDES += -Itests
$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(TEST_OBJECTS) $(BUILD)/libmercer.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) $(shell pkg-config --libs check) -o $@

clean:
	rm -rf $(BUILD)

.PHONY: all clean
.SECONDARY:
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
