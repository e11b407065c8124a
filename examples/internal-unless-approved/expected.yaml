# Written by `service-annotations test --update`. In changes, null is a removal.
- object: "Service shop/api"
  verdict: repaired
  changes:
    annotations:
      networking.gke.io/load-balancer-type: Internal
      service.beta.kubernetes.io/aws-load-balancer-internal: "true"
      service.beta.kubernetes.io/aws-load-balancer-scheme: internal
      service.beta.kubernetes.io/azure-load-balancer-internal: "true"
- object: "Service shop/storefront"
  verdict: denied
  deniedBy: ["rule private"]
- object: "Service shop/side-door"
  verdict: denied
  deniedBy: ["rule private"]
- object: "Service ingress/gateway"
  verdict: unchanged
- object: "Service shop/legacy"
  verdict: unchanged
  warnedBy: ["rule private"]
- object: "Service shop/by-class"
  verdict: denied
  deniedBy: ["rule private"]
