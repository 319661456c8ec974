# quakepipe. `make` builds the filters into build/bin; see README.md for the other targets.
VERSION := 0.1.0
BUILD ?= build
ARCH ?= -march=native
CFLAGS ?= -O3 -g
OPENMP ?= -fopenmp

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wundef -Wvla $(if $(findstring clang,$(CC)),,-Wno-format-truncation)
COMPILE := $(CC) -std=gnu17 -D_GNU_SOURCE -DQP_VERSION='"$(VERSION)"' -Ilib $(OPENMP) -pthread \
	-fno-math-errno -ffp-contract=fast $(ARCH) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
# --as-needed: a filter loads only the libraries that it calls.
LIBS := -Wl,--as-needed -lcsv -ljansson -lkissfft-float -lxgboost -lmseed -lexpat -llapacke -lopenblas -lm

LIBRARY := $(BUILD)/libquakepipe.a
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard lib/*/*.c))
FILTERS := $(patsubst filters/%.c,$(BUILD)/bin/%,$(wildcard filters/*.c))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
PACKAGES := build-essential libopenblas-dev liblapacke-dev libcsv-dev libjansson-dev \
	libkissfft-dev libxgboost-dev libmseed-dev libexpat1-dev gnuplot-nox parallel bats python3-numpy

CORES := $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += -j$(CORES) --no-print-directory
# In `make deps test`, nothing is compiled until the packages are there.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

.PHONY: all deps test demo bench fuzz lint clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: $(FILTERS)

deps:
	@scripts/install-packages $(PACKAGES)

# Changing the compiler or its flags rebuilds everything.
$(BUILD)/flags: FORCE | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo '$(COMPILE) $(LDFLAGS)' | cmp -s - $@ || echo '$(COMPILE) $(LDFLAGS)' > $@

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

$(LIBRARY): $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/filters/%.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(COMPILE) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(LIBRARY)
	@$(COMPILE) $(LDFLAGS) $^ $(LIBS) -o $@

test: all $(UNIT_TESTS)
	@QP_BUILD='$(abspath $(BUILD))' tests/run $(TESTS)

demo: all
	@$(MAKE) -C pipelines/pca-ann BIN='$(abspath $(BUILD))/bin' \
		$(if $(RECORDS),RECORDS="$$(realpath -- "$$RECORDS")")

bench: all
	@QP_BUILD='$(abspath $(BUILD))' tests/bench/run $(BENCH)

# Needs clang and its runtime. Each parser runs for FUZZ_SECONDS.
FUZZ_SECONDS ?= 600
fuzz:
	@$(MAKE) CC=clang BUILD=$(BUILD)/fuzz OPENMP=-fopenmp-simd \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all' \
		$(BUILD)/fuzz/fuzzer
	@tests/fuzz/run $(BUILD)/fuzz/fuzzer $(FUZZ_SECONDS) $(FUZZ)

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/targets.o $(LIBRARY)
	@$(COMPILE) -fsanitize=fuzzer $^ $(LIBS) -o $@

lint:
	@scripts/lint $(filter -std% -D% -I% -march%,$(COMPILE))

clean:
	rm -rf $(BUILD) pipelines/*/results

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
