# `make catalog-drift CHECKOUTS="../metallb gke=../fork"`; catalog/README.md explains the report.

.PHONY: catalog-drift

catalog-drift:
	@$(CARGO) build --locked --workspace --bin drift
	@"$(TARGET_DIR)/debug/drift" $(CHECKOUTS)
