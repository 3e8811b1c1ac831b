# `make bench-clients` times each way in against the same build without the shim.
# BENCH_FLAGS='--rounds 15 --only cmake' gives tighter figures, and --all adds the slow clients.

.PHONY: bench-clients

bench-clients:
	@scripts/provide $(BUILD_PACKAGES) g++ python3
	@$(MAKE) $(IN_PARALLEL) --silent all
	@python3 tests/bench/clients.py $(PROGRAM) $(BENCH_FLAGS)
