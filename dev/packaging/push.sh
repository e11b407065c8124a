#!/bin/sh
# Pushes annotated-policy.wasm with Kubewarden's media types. `make push` runs this in the repository's root.
#   REGISTRY    host and path; default: the one in metadata.yml
#   PUSH_WITH   kwctl or oras; default: the first of them on PATH
#   PLAIN_HTTP  1 for a registry without TLS
set -eu

fail() {
    echo "push: $1" >&2
    exit 1
}

annotation() {
    sed -n "s/^ *$1: *//p" metadata.yml | tr -d '"\r'
}

address=$(annotation io.kubewarden.policy.ociUrl)
registry=${REGISTRY:-${address%/*}}
host=${registry%%/*}
image=${registry%/}/${address##*/}:v$(annotation io.kubewarden.policy.version)
case $registry in
    *://*) fail "give REGISTRY without a scheme, as in registry.example.com/policies" ;;
esac
case $host in
    example.com | *.example.com) fail "$host is a placeholder; name your registry: make push REGISTRY=host/path" ;;
esac

program=${PUSH_WITH:-$(command -v kwctl >/dev/null && echo kwctl || echo oras)}
command -v "$program" >/dev/null ||
    fail "$program is not on PATH; install oras (https://oras.land) or kwctl (https://docs.kubewarden.io)"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
case $program in
    kwctl)
        if [ "${PLAIN_HTTP:-}" = 1 ]; then
            printf 'insecure_sources: ["%s"]\n' "$host" >"$scratch/sources.yml"
            set -- --sources-path "$scratch/sources.yml"
        fi
        kwctl push "$@" annotated-policy.wasm "registry://$image"
        ;;
    oras)
        if [ "${PLAIN_HTTP:-}" = 1 ]; then
            set -- --plain-http
        fi
        printf '{}' >"$scratch/config.json"
        # Left alone, oras stamps the time, and one module would get a new digest at every push.
        oras push "$@" "$image" \
            --annotation "org.opencontainers.image.created=$(annotation org.opencontainers.image.created)" \
            --annotation "org.opencontainers.image.source=$(annotation io.kubewarden.policy.source)" \
            --config "$scratch/config.json:application/vnd.wasm.config.v1+json" \
            annotated-policy.wasm:application/vnd.wasm.content.layer.v1+wasm
        ;;
    *) fail "PUSH_WITH is $program; it takes kwctl or oras" ;;
esac
echo "module: registry://$image"
