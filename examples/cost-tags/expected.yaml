# Written by `service-annotations test --update`. In changes, null is a removal.
- object: "Namespace shop"
  verdict: unchanged
- object: "Namespace lab"
  verdict: unchanged
- object: "Service shop/api"
  verdict: repaired
  changes:
    annotations:
      service.beta.kubernetes.io/aws-load-balancer-additional-resource-tags: "environment=production,team=sales"
- object: "Service shop/web"
  verdict: repaired
  changes:
    annotations:
      service.beta.kubernetes.io/aws-load-balancer-additional-resource-tags: "app=web,team=sales,environment=test"
- object: "Service lab/trial"
  verdict: denied
  deniedBy: ["rule billing"]
