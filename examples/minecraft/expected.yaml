# Written by `service-annotations test --update`. In changes, null is a removal.
- object: "Service games/survival-minecraft"
  verdict: repaired
  changes:
    annotations:
      lbipam.cilium.io/ips: "192.0.2.10"
    labels:
      kubernetes.io/type: external
- object: "Service games/survival-minecraft-rcon"
  verdict: repaired
  changes:
    annotations:
      lbipam.cilium.io/ips: null
    labels:
      kubernetes.io/type: null
