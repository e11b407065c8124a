# `make compare OTHER=old.wasm` runs random histories through that module and ours, and shows where
# they differ. `OPTIONS=--help` lists what else it takes.

.PHONY: compare

compare: policy.wasm
	@test -n "$(OTHER)" || { echo "usage: make compare OTHER=path/to/module.wasm" >&2; exit 2; }
	@$(CARGO) build --locked --workspace --example compare
	@"$(TARGET_DIR)/debug/examples/compare" "$(OTHER)" policy.wasm $(OPTIONS)
