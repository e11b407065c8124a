name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  release:
    runs-on: ubuntu-24.04
    permissions:
      contents: write # the GitHub release
      packages: write # the registry
      id-token: write # keyless signing
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: oras-project/setup-oras@v1
      - uses: sigstore/cosign-installer@v3

      - name: Select the compiler named in Cargo.toml
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --component clippy,rustfmt
          rustup default "$version"

      - name: Check the tag and the address
        run: |
          image=$(sed -n 's|.*registry://||p' deploy/module.yaml)
          if [[ $image != ghcr.io/*:"$GITHUB_REF_NAME" ]]; then
            echo "::error::The policy is configured as $image, not as $GITHUB_REF_NAME on ghcr.io. See docs/releasing.md."
            exit 1
          fi
          echo "IMAGE=$image" >>"$GITHUB_ENV"

      - run: make lint test bench-check annotated-policy.wasm

      - name: List what the module is built from
        run: |
          cargo install --locked cargo-cyclonedx --version '^0.5'
          cargo cyclonedx --format json --target wasm32-wasip1 --override-filename sbom.cdx

      - name: Push, sign and attach the SBOM
        env:
          TOKEN: ${{ github.token }}
        run: |
          oras login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          make push PUSH_WITH=oras
          pinned=${IMAGE%:*}@$(oras resolve "$IMAGE")
          cosign sign --yes "$pinned"
          cosign attest --yes --type cyclonedx --predicate sbom.cdx.json "$pinned"

      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes annotated-policy.wasm sbom.cdx.json
