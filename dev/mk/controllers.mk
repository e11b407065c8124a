# `make controllers` records what the real controllers build, and compares the policy with that: see dev/controllers/README.md.
# It takes PLANS, COUNT and SEED.

GO_MODULES := $(patsubst %/go.mod,%,$(wildcard dev/controllers/*/go.mod))
# The AWS SDK is slow to optimise. With the same flags everywhere, each package is compiled once.
# A Go that is older than the controllers ask for fetches a newer toolchain, as it does a module.
GO_ENV := GOTOOLCHAIN=auto GOFLAGS="-buildvcs=false '-gcflags=all=-N -l -dwarf=false' '-ldflags=-s -w'"
PLANS ?= $(patsubst dev/controllers/%.yaml,%,$(wildcard dev/controllers/*/*.yaml))
RECORDINGS := $(TARGET_DIR)/controllers

.PHONY: controllers record-controllers lint-go

controllers: record-controllers
	ANSWERS="$(RECORDINGS)" $(CARGO) test --locked --workspace --test controller_answers -- --nocapture \
		$(subst -,_,$(subst /,-,$(PLANS)))

# Every 31st answer goes into the sample, so that it has each site, and creations and updates alike.
record-controllers:
	@mkdir -p "$(RECORDINGS)"
	@set -e; for plan in $(PLANS); do \
		name=$$(echo "$$plan" | tr / -).jsonl; \
		echo "recording $(RECORDINGS)/$$name"; \
		$(GO_ENV) go -C "dev/controllers/$${plan%/*}" run . -plan "$${plan#*/}.yaml" \
			$(if $(COUNT),-answers "$(COUNT)") $(if $(SEED),-seed "$(SEED)") >"$(RECORDINGS)/$$name"; \
		$(if $(COUNT)$(SEED),,awk 'NR % 31 == 1' "$(RECORDINGS)/$$name" >"dev/controllers/answers/$$name";) \
	done

lint-go:
	@differences=$$(gofmt -d dev/controllers 2>&1); [ -z "$$differences" ] || { echo "$$differences"; exit 1; }
	set -e; for module in $(GO_MODULES); do $(GO_ENV) go -C "$$module" vet ./...; done
