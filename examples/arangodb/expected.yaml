# Written by `service-annotations test --update`. In changes, null is a removal.
- object: "Service databases/ledger-ea"
  verdict: repaired
  changes:
    annotations:
      service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: ip
      service.beta.kubernetes.io/aws-load-balancer-scheme: internal
      service.beta.kubernetes.io/aws-load-balancer-type: external
- object: "Service databases/graph-ea"
  verdict: unchanged
- object: "Service databases/graph"
  verdict: repaired
  changes:
    annotations:
      service-annotations-policy/stripped: "service.beta.kubernetes.io/aws-load-balancer-nlb-target-type,service.beta.kubernetes.io/aws-load-balancer-scheme,service.beta.kubernetes.io/aws-load-balancer-type"
      service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: null
      service.beta.kubernetes.io/aws-load-balancer-scheme: null
      service.beta.kubernetes.io/aws-load-balancer-type: null
