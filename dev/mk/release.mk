# Packaging and publishing: docs/releasing.md.

# Selecting the workspace shares the tests' compiled dependencies.
PACKAGING = $(CARGO) build --locked --quiet --workspace --bin packaging && "$(TARGET_DIR)/debug/packaging"

.PHONY: configure push lint-release

annotated-policy.wasm: policy.wasm metadata.yml $(wildcard dev/packaging/src/*.rs)
	$(PACKAGING) annotate policy.wasm $@

configure:
	$(PACKAGING) configure $${REGISTRY:+--registry "$$REGISTRY"} $${REPOSITORY:+--repository "$$REPOSITORY"}

push: annotated-policy.wasm
	@dev/packaging/push.sh

lint-release:
	shellcheck dev/packaging/push.sh .ci/run
	actionlint .github/workflows/*.yml
