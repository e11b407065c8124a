# The game gets Cilium's pool and a fixed address, and the admin console gets neither.
#
# The chart gives both Services the same labels, so only the port tells them apart. It also drops
# annotations without a word when they are nested under minecraftServer in its values.
roles:
  minecraft:
    labelSelector: &chart
      matchLabels: {app.kubernetes.io/name: minecraft}
  game:
    types: [LoadBalancer]
    ports: [minecraft]
    labelSelector: *chart
rules:
  - name: game-address
    roles: [game]
    labels:
      # The serviceSelector of the CiliumLoadBalancerIPPool matches this.
      set: {kubernetes.io/type: external}
    annotations:
      default: {lbipam.cilium.io/ips: 192.0.2.10}
      # This reaches the older spelling, io.cilium/lb-ipam-ips, too.
      values:
        lbipam.cilium.io/ips: {within: [192.0.2.0/28]}
  - name: game-only
    roles: [minecraft]
    exceptRoles: [game]
    labels:
      strip: [kubernetes.io/type]
    annotations:
      strip: [lbipam.cilium.io/ips, io.cilium/lb-ipam-ips]
providers: [cilium, kubernetes]
