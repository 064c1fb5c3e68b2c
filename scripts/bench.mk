# make bench    runs hotspan beside its peers; ONLY='simdjson batches' picks groups, TRACE=file the input

.PHONY: bench run-bench

# A second make, since what was just installed changes how to build.
bench:
	@scripts/setup.sh bench
	@$(MAKE) --no-print-directory $(JOBS) run-bench

TIMED_EXAMPLES := $(BUILD)/ten_questions $(BUILD)/own_aggregator

run-bench: $(BUILD)/hotspan $(BUILD)/simdjson-peer | $(TIMED_EXAMPLES)
	@PYTHONDONTWRITEBYTECODE=1 python3 scripts/bench/bench.py $^ $(ONLY) $(if $(TRACE),--trace '$(TRACE)')

$(BUILD)/simdjson-peer: scripts/bench/simdjson-peer.cpp
	@mkdir -p $(@D)
	@echo "  CXX $<"
	@$(CXX) -std=c++17 -O3 -DNDEBUG -march=native $< -lsimdjson -o $@

$(TIMED_EXAMPLES): $(BUILD)/%: docs/examples/%.c $(BUILD)/libhotspan.a
	@echo "  LD $@"
	@$(LINK) -Iinclude $^ $(LIBS) -o $@
