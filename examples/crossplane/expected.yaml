# Written by `service-annotations test --update`. In changes, null is a removal.
- object: "Service crossplane-system/upbound-provider-family-aws"
  verdict: repaired
  changes:
    annotations:
      example.com/cost-center: cc-100
    labels:
      example.com/team: platform
- object: "Pod crossplane-system/upbound-provider-family-aws-0a1b-"
  verdict: repaired
  changes:
    annotations:
      example.com/cost-center: cc-100
    labels:
      example.com/team: platform
