# Needs a nightly toolchain and cargo-fuzz. `make fuzz SECONDS=60 TARGETS=request` runs less.

SECONDS ?= 600
TARGETS ?= history request settings values

.PHONY: fuzz

# The crate has no unsafe code for a sanitizer to check.
fuzz:
	@$(CARGO) fuzz --version >/dev/null 2>&1 || { echo "cargo-fuzz is missing: cargo install --locked cargo-fuzz" >&2; exit 1; }
	for target in $(TARGETS); do \
		mkdir -p dev/fuzz/corpus/$$target && \
		rustup run nightly cargo fuzz run --fuzz-dir dev/fuzz --sanitizer none $$target dev/fuzz/corpus/$$target $$(ls -d dev/fuzz/seeds/$$target 2>/dev/null) \
			-- -max_total_time=$(SECONDS) -timeout=10 -len_control=0 || exit 1; \
	done
