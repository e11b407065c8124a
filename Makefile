# `make demo` and `make test` need only rustup and make.

CARGO ?= cargo
TARGET_DIR := $(abspath $(or $(CARGO_TARGET_DIR),target))
BUILT := $(TARGET_DIR)/wasm32-wasip1/wasm/service_annotations_policy
# Paths of the build machine would otherwise end up in the module, and make it irreproducible.
WASM_FLAGS := --remap-path-prefix=$(or $(CARGO_HOME),$(HOME)/.cargo)=/cargo

.DEFAULT_GOAL := policy.wasm
.PHONY: demo demo-program test corpus corpus-entrances generate lint lint-apart wasm-target clean FORCE

wasm-target:
	@rustup target list --installed | grep -qx wasm32-wasip1 || rustup target add wasm32-wasip1

# Cargo skips link-time optimisation for a crate that is also an rlib, hence --crate-type.
# policy.d lists the module's sources, so that a test can refuse a module which is older than they are.
policy.wasm: FORCE | wasm-target
	CARGO_BUILD_DEP_INFO_BASEDIR=. RUSTFLAGS="$(WASM_FLAGS)" \
		$(CARGO) rustc --locked --lib --crate-type cdylib --profile wasm --target wasm32-wasip1
	@cmp -s "$(BUILT).wasm" $@ || cp "$(BUILT).wasm" $@
	@cp "$(BUILT).d" policy.d

# Selecting the workspace would build the command's Kubernetes client too.
demo-program:
	@$(CARGO) build --locked --package demo

# Each of the two builds has long stretches on one core, so they run side by side.
demo:
	@$(MAKE) --no-print-directory -j policy.wasm demo-program
	@"$(TARGET_DIR)/debug/demo" $${SETTINGS:+--settings "$$SETTINGS"} $${MANIFESTS:+--manifests "$$MANIFESTS"} $${OLD:+--old "$$OLD"}

test: policy.wasm
	$(CARGO) test --locked --workspace

corpus: policy.wasm
	CORPUS="$(abspath $(CORPUS))" $(CARGO) test --locked --workspace --test corpus -- --skip entrances::

corpus-entrances:
	CORPUS="$(abspath $(CORPUS))" $(CARGO) test --locked --workspace --test corpus -- entrances:: --nocapture

# Rewrites the schema, the provider reference and the expected output of examples and tests.
generate: configure
	UPDATE_EXPECT=1 $(MAKE) test

lint: wasm-target
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets --test corpus --test e2e --test kustomize -- -D warnings
	$(CARGO) clippy --locked --target wasm32-wasip1 -- -D warnings

# The fuzz crate, which is outside the workspace.
lint-apart:
	$(CARGO) fmt --check --manifest-path dev/fuzz/Cargo.toml
	$(CARGO) clippy --locked --manifest-path dev/fuzz/Cargo.toml --target-dir "$(TARGET_DIR)" -- -D warnings

clean:
	$(CARGO) clean
	rm -f policy.wasm policy.d annotated-policy.wasm

include $(wildcard dev/mk/*.mk)
