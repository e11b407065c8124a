# Written by `service-annotations test --update`. In changes, null is a removal.
- object: "Service shop/web"
  verdict: repaired
  changes:
    annotations:
      metallb.io/address-pool: shop
- object: "Service shop/borrower"
  verdict: denied
  deniedBy: ["rule own-pool"]
- object: "Service shop/squatter"
  verdict: denied
  deniedBy: ["rule own-host-names"]
- object: "Service billing/portal"
  verdict: denied
  deniedBy: ["check createOnly"]
- object: "Service shop/by-address"
  verdict: denied
  deniedBy: ["rule own-pool"]
