# Packaging and publishing: docs/releasing.md.

PACKAGING = $(CARGO) run --locked --quiet --package packaging --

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
