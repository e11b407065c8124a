# Packs the command and its two libraries, and runs the command that is built from those packages.

PACKED = $(TARGET_DIR)/package
LIBRARIES = service-annotations-catalog service-annotations-policy
VERSION = $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)

.PHONY: package

# One build of all three is much quicker than Cargo's own verification, which builds each package apart.
package:
	rm -rf "$(PACKED)"
	$(CARGO) package --locked --allow-dirty --no-verify $(addprefix --package ,$(LIBRARIES) service-annotations)
	cd "$(PACKED)" && for crate in *.crate; do tar -xzmf "$$crate" || exit 1; done
	$(CARGO) build --manifest-path "$(PACKED)/service-annotations-$(VERSION)/Cargo.toml" --target-dir "$(TARGET_DIR)/unpacked" \
		$(foreach name,$(LIBRARIES),--config 'patch.crates-io.$(name).path="$(PACKED)/$(name)-$(VERSION)"')
	"$(TARGET_DIR)/unpacked/debug/service-annotations" check --settings examples/minecraft/settings.yaml examples/minecraft/manifests.yaml
