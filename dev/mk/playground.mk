# `make playground` needs only rustup and make. Its test and its lint also need Node and Chromium.

PORT ?= 8000
SITE = $(TARGET_DIR)/debug/playground-site

.PHONY: playground playground-dist playground-test lint-playground

playground-dist:
	@rustup target list --installed | grep -qx wasm32-unknown-unknown || rustup target add wasm32-unknown-unknown
	$(CARGO) build --locked --package playground --profile playground --target wasm32-unknown-unknown
	$(CARGO) build --locked --workspace --bin playground-site
	"$(SITE)" build "$(TARGET_DIR)/wasm32-unknown-unknown/playground/playground.wasm"

playground: playground-dist
	@"$(SITE)" serve $(PORT)

playground/node_modules: playground/package-lock.json
	cd playground && npm ci --no-audit --no-fund

playground-test: playground-dist playground/node_modules
	PLAYGROUND_SITE="$(SITE)" node --test playground/test/page.test.js

lint-playground: playground-dist playground/node_modules
	cd playground && npx eslint . && npx tsc
