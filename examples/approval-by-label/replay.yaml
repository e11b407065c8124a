# The cluster's answer to request.json, for kwctl's --replay-host-capabilities-interactions.
# Take the label out of the payload, and the request is denied.
- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: v1
    kind: Namespace
    name: edge
    namespace: null
    disable_cache: false
  response:
    type: Success
    payload: '{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"edge","labels":{"example.com/exposure":"public"}}}'
