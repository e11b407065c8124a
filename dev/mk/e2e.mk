# The module behind a real API server: docs/releasing.md. `make e2e ONLY=helm` runs the tests so named.

.PHONY: e2e

# Cargo runs a test in its crate's folder, so a relative path would not survive.
e2e: annotated-policy.wasm
	$(CARGO) build --locked --workspace --bin service-annotations
	PATH="$(TARGET_DIR)/debug:$$PATH" $(if $(KUBEWARDEN_CRD),KUBEWARDEN_CRD="$(abspath $(KUBEWARDEN_CRD))") \
		$(if $(KUBEWARDEN_CRDS),KUBEWARDEN_CRDS="$(abspath $(KUBEWARDEN_CRDS))") \
		$(CARGO) test --locked --workspace --test e2e -- $(ONLY)
