# The page of `report --format html` in Chromium. `make playground-test` runs this test too.

.PHONY: report-test

report-test: playground/node_modules
	$(CARGO) build --locked --workspace --bin service-annotations
	$(BROWSER_ENV) node --test playground/test/report.test.js
