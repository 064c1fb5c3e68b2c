# make test     sets up, builds, and runs the tests; ONLY='spool limits' picks files by name
# make fuzz     runs every fuzz target for FUZZ_SECONDS; needs clang
# make limits   tries each limit on input at full size; takes minutes

.PHONY: test run-tests test-objects fuzz fuzz-targets replay-corpus limits

chosen = $(if $(ONLY),$(filter $(foreach name,$(ONLY),%/test_$(name).c %/test_$(name).py),$(1)),$(1))
# Apple's linker has no --wrap, which these tests need.
UNIT_SOURCES := $(filter-out $(if $(filter Darwin,$(SYSTEM)),%/test_failures.c %/test_wording.c), \
	$(wildcard tests/unit/test_*.c))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(call chosen,$(UNIT_SOURCES)))
CLI_TESTS := $(call chosen,$(wildcard tests/cli/test_*.py))
TESTED_OBJECTS := $(CLI_OBJECTS) $(LIBRARY_OBJECTS)

# EMULATOR goes before each program that was built, as in EMULATOR=qemu-aarch64.
TESTED := HOTSPAN='$(EMULATOR) $(abspath $(BUILD))/hotspan' PYTHONDONTWRITEBYTECODE=1

# A second make, since what was just installed changes how to build.
test:
	@scripts/setup.sh test
	@$(MAKE) --no-print-directory $(JOBS) run-tests

run-tests: all $(UNIT_TESTS)
	@$(TESTED) EMULATOR='$(EMULATOR)' SANITIZE='$(SANITIZE)' python3 tests/run.py $(UNIT_TESTS) $(CLI_TESTS)

test-objects: $(UNIT_TESTS:%=%.o)

# A test that defines __wrap_NAME gets the calls of NAME.
$(UNIT_TESTS): %: %.o $(TESTED_OBJECTS)
	@echo "  LD $@"
	@$(LINK) $^ $$(nm $< | sed -n 's/.* T __wrap_/-Wl,--wrap=/p') $(LIBS) $$($(PKG_CONFIG) --libs check) -o $@

FUZZ_SECONDS ?= 600
FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZERS := $(FUZZ_NAMES:%=$(BUILD)/tests/fuzz/fuzz_%)
REPLAYERS := $(FUZZ_NAMES:%=$(BUILD)/tests/fuzz/replay_%)
FUZZ_OBJECTS := $(BUILD)/tests/fuzz/harness.o $(TESTED_OBJECTS)

fuzz:
	@scripts/setup.sh build clang libclang-rt-dev
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang SANITIZE=address,undefined \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' fuzz-targets
	@tests/fuzz/run.sh $(BUILD)/fuzz $(FUZZ_SECONDS) $(or $(ONLY),$(FUZZ_NAMES))

fuzz-targets: $(FUZZERS)

$(FUZZERS): %: %.o $(BUILD)/tests/fuzz/mutate.o $(FUZZ_OBJECTS)
	@echo "  LD $@"
	@$(LINK) -fsanitize=fuzzer $^ $(LIBS) -o $@

# The same targets with a plain main, so that any compiler can replay the corpus.
$(REPLAYERS): $(BUILD)/tests/fuzz/replay_%: $(BUILD)/tests/fuzz/fuzz_%.o $(BUILD)/tests/fuzz/replay.o $(FUZZ_OBJECTS)
	@echo "  LD $@"
	@$(LINK) $^ $(LIBS) -o $@

replay-corpus: $(REPLAYERS)
	@for name in $(or $(ONLY),$(FUZZ_NAMES)); do \
		$(EMULATOR) $(BUILD)/tests/fuzz/replay_$$name $$(tests/fuzz/seeds.sh $$name) || exit; \
	done

limits: $(BUILD)/hotspan
	@$(TESTED) python3 tests/cli/limits.py
