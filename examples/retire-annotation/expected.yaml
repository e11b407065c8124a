# Written by `service-annotations test --update`. In changes, null is a removal.
- object: "Service shop/cart"
  verdict: repaired
  changes:
    annotations:
      example.com/monitoring: null
      service-annotations-policy/added.platform: null
- object: "Service shop/search"
  verdict: unchanged
- object: "Service shop/orders"
  verdict: repaired
  changes:
    annotations:
      mesh.example.com/inject: null
