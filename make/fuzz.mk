# `make fuzz` runs each fuzzer of tests/fuzz for FUZZ_SECONDS, under ASan and UBSan, and
# `make fuzz FUZZERS=NAME` runs one. Corpora and findings stay in build/fuzz.

FUZZ_SECONDS ?= 60
FUZZERS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))

.PHONY: fuzz replay-seeds

fuzz:
	@scripts/provide $(BUILD_PACKAGES) clang libclang-rt-dev
	@$(MAKE) $(IN_PARALLEL) --silent --keep-going --output-sync=target BUILD=$(BUILD)/fuzz CC=clang \
	    CFLAGS='-O1 -g -fsanitize=fuzzer-no-link $(SANITIZERS)' $(SANITIZED) $(FUZZERS:%=run-fuzzer-%)

$(FUZZERS:%=$(BUILD)/tests/fuzz/%): %: %.o $(BUILD)/libshim.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

# The log's end holds the totals, or the finding.
run-fuzzer-%: $(BUILD)/tests/fuzz/%
	@mkdir -p $(BUILD)/corpus/$*
	@if $< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -close_fd_mask=3 -artifact_prefix=$(BUILD)/$*- \
	    $(BUILD)/corpus/$* $(wildcard tests/fuzz/seeds/$*) 2>$(BUILD)/$*.log; \
	then echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"; \
	else tail -n 80 $(BUILD)/$*.log; exit 1; fi

# `make test` runs each fuzzer once over its seeds. That needs neither clang nor libFuzzer.
replay-seeds: $(addprefix replay-seeds-,$(notdir $(wildcard tests/fuzz/seeds/*)))

replay-seeds-%: $(BUILD)/tests/fuzz/replay/%
	@$< $(abspath $(wildcard tests/fuzz/seeds/$*/*)) >$<.log 2>&1 || { echo $<; tail -n 80 $<.log; exit 1; }

$(FUZZERS:%=$(BUILD)/tests/fuzz/replay/%): $(BUILD)/tests/fuzz/replay/%: \
    $(BUILD)/tests/fuzz/%.o $(BUILD)/tests/fuzz/replay/main.o $(BUILD)/libshim.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)
