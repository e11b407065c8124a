# `make playground` needs rustup, make and Node 22. Its test also needs Chromium.

PORT ?= 8000
SITE = $(TARGET_DIR)/debug/playground-site
BROWSER_ENV = PLAYGROUND_SITE="$(SITE)" SERVICE_ANNOTATIONS="$(TARGET_DIR)/debug/service-annotations"

.PHONY: playground playground-engine playground-dist playground-test playground-bench lint-playground

# Cargo skips link-time optimisation for a crate that is also an rlib, hence --crate-type.
playground-engine:
	@rustup target list --installed | grep -qx wasm32-unknown-unknown || rustup target add wasm32-unknown-unknown
	$(CARGO) rustc --locked --package playground --lib --crate-type cdylib --profile playground --target wasm32-unknown-unknown
	$(CARGO) build --locked --workspace --bin playground-site
	"$(SITE)" bind "$(TARGET_DIR)/wasm32-unknown-unknown/playground/playground.wasm"

playground/node_modules: playground/package-lock.json
	cd playground && npm ci --no-audit --no-fund

playground-dist: playground-engine playground/node_modules
	CARGO="$(CARGO)" node playground/build/main.js

playground: playground-dist
	@"$(SITE)" serve $(PORT)

# The tests compare the page with the command.
playground-test: playground-dist
	$(CARGO) build --locked --workspace --bin service-annotations
	$(BROWSER_ENV) node --test --test-concurrency=1 playground/test/*.test.js

playground-bench: playground-dist
	$(BROWSER_ENV) node playground/test/bench.js

lint-playground: playground-engine playground/node_modules
	cd playground && npx prettier --check . && npx eslint . && npx tsc && npx tsc --project build
