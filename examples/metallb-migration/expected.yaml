# Written by `service-annotations test --update`. In changes, null is a removal.
- object: "Service shop/web"
  verdict: repaired
  changes:
    annotations:
      metallb.io/address-pool: shop
      metallb.io/allow-shared-ip: web
      metallb.universe.tf/address-pool: null
      metallb.universe.tf/allow-shared-ip: null
- object: "Service billing/portal"
  verdict: repaired
  changes:
    annotations:
      metallb.io/address-pool: billing
      metallb.universe.tf/address-pool: null
- object: "Service shop/torn"
  verdict: denied
  deniedBy: ["rule new-prefix"]
