# `make test-gpu` runs the tests that need a real GPU, or says why it cannot. GPU_TESTS picks some by
# name. `make bench-smoke` measures what a saved smoke result adds to a compile.

GPU_TESTS ?=
SMOKE_COST := $(BUILD)/tests/bench/smoke_cost

.PHONY: test-gpu bench-smoke

test-gpu: $(PROGRAM)
	@python3 tests/gpu/run.py --shim $(PROGRAM) --provided "$$(scripts/provide --folder)" $(GPU_TESTS)

$(SMOKE_COST): $(SMOKE_COST).o $(BUILD)/libshim.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

bench-smoke: $(PROGRAM) $(SMOKE_COST)
	@$(PROGRAM) --smoke || test $$? = 77
	@$(SMOKE_COST)
