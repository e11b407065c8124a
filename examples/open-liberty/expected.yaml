# Written by `service-annotations test --update`. In changes, null is a removal.
- object: "Service shop/orders"
  verdict: repaired
  changes:
    annotations:
      service.kubernetes.io/topology-aware-hints: null
      service.kubernetes.io/topology-mode: null
- object: "Service billing/invoices"
  verdict: repaired
  warnedBy: ["check deprecated"]
  changes:
    annotations:
      service.kubernetes.io/topology-aware-hints: Disabled
      service.kubernetes.io/topology-mode: Disabled
