# Written by `service-annotations test --update`. In changes, null is a removal.
- object: "Namespace shop"
  verdict: unchanged
- object: "Namespace edge"
  verdict: unchanged
- object: "Service shop/api"
  verdict: repaired
  changes:
    annotations:
      service.beta.kubernetes.io/aws-load-balancer-internal: "true"
      service.beta.kubernetes.io/aws-load-balancer-scheme: internal
- object: "Service shop/storefront"
  verdict: denied
  deniedBy: ["rule private"]
- object: "Service edge/partners"
  verdict: unchanged
- object: "Service edge/gateway"
  verdict: denied
  deniedBy: ["rule known-callers"]
