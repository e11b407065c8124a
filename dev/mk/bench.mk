# docs/performance.md has the method. `make bench PEERS="a.wasm b.wasm"` compares further modules.

BENCH = $(CARGO) bench --locked --package benches --bench

.PHONY: bench bench-module bench-cluster bench-command bench-check bench-baseline

bench:
	$(MAKE) -j1 bench-module bench-command bench-cluster

bench-module: policy.wasm
	$(BENCH) module -- "$(CURDIR)/policy.wasm" $(abspath $(PEERS))

bench-command:
	$(CARGO) build --locked --release --package service-annotations
	$(BENCH) command -- "$(TARGET_DIR)/release/service-annotations"

bench-cluster: annotated-policy.wasm
	$(if $(KYVERNO_CRDS),KYVERNO_CRDS="$(abspath $(KYVERNO_CRDS))") $(BENCH) cluster

bench-check bench-baseline: policy.wasm
	$(CARGO) build --locked --workspace --bin regressions
	"$(TARGET_DIR)/debug/regressions" $(if $(filter bench-baseline,$@),--write)
