prefix: metallb.io
sites:
  # Any Service may get either pool.
  - settings: {providers: [metallb], network: {pools: {lan: private, wan: public}}}
    objects:
      - &lan {apiVersion: metallb.io/v1beta1, kind: IPAddressPool, metadata: {name: lan}, spec: {addresses: [10.0.0.8/30, "fd00::8/126"]}}
      - {apiVersion: metallb.io/v1beta1, kind: IPAddressPool, metadata: {name: wan}, spec: {addresses: &public [203.0.113.8/30, "2600:1::8/126"]}}
  # The public pool is only for those who ask for it, and the settings declare no pools.
  - settings: {providers: [metallb]}
    objects:
      - *lan
      - {apiVersion: metallb.io/v1beta1, kind: IPAddressPool, metadata: {name: wan}, spec: {addresses: *public, autoAssign: false}}
  # The public pool selects by label.
  - settings:
      providers: [metallb]
      network: {pools: {lan: private, wan: {level: public, serviceSelector: &wan {matchLabels: {zone: wan}}}}}
    objects:
      - *lan
      - &selecting {apiVersion: metallb.io/v1beta1, kind: IPAddressPool, metadata: {name: wan}, spec: {addresses: *public, serviceAllocation: {serviceSelectors: [*wan]}}}
  # Both select, and the private one has no IPv6.
  - settings:
      providers: [metallb]
      network: {pools: {lan: {level: private, serviceSelector: &others {matchExpressions: [{key: zone, operator: NotIn, values: [wan]}]}}, wan: {level: public, serviceSelector: *wan}}}
    objects:
      - {apiVersion: metallb.io/v1beta1, kind: IPAddressPool, metadata: {name: lan}, spec: {addresses: [10.0.0.8/30], serviceAllocation: {serviceSelectors: [*others]}}}
      - *selecting
  # The private pool comes first, and its only address is taken.
  - settings: {providers: [metallb], network: {pools: {lan: private, wan: public}}}
    objects:
      - {apiVersion: metallb.io/v1beta1, kind: IPAddressPool, metadata: {name: lan}, spec: {addresses: [10.0.0.9/32], serviceAllocation: {priority: 1, namespaces: [shop, metallb-system]}}}
      - {apiVersion: metallb.io/v1beta1, kind: IPAddressPool, metadata: {name: wan}, spec: {addresses: *public}}
      - apiVersion: v1
        kind: Service
        metadata: {name: other, annotations: {metallb.io/allow-shared-ip: web, metallb.io/loadBalancerIPs: 10.0.0.9}}
        spec: {type: LoadBalancer, ports: [{port: 22}]}
plain:
  apiVersion: v1
  kind: Service
  metadata: {name: app, namespace: shop}
  spec: {type: LoadBalancer, ports: [{name: http, port: 80, nodePort: 30080}]}
starts:
  - {}
  - {/address-pool: lan}
  - {/loadBalancerIPs: 10.0.0.9}
  - {labels.zone: wan}
  - {labels.zone: wan, /address-pool: wan}
  - {labels.zone: wan, /address-pool: wan, spec.loadBalancerSourceRanges: [192.0.2.0/24]}
  - {labels.zone: wan, spec.loadBalancerIP: 203.0.113.9, spec.loadBalancerSourceRanges: [192.0.2.0/24]}
closings:
  - {/address-pool: lan}
  - {/loadBalancerIPs: 10.0.0.9}
  - {labels.zone: lan}
  - {spec.loadBalancerSourceRanges: [192.0.2.0/24]}
often:
  /address-pool: &pools [lan, wan, " lan", missing, ""]
  /loadBalancerIPs: &addresses [10.0.0.9, 203.0.113.9, 203.0.113.10, "10.0.0.9, fd00::9", "10.0.0.9,2600:1::9", "10.0.0.9,10.0.0.10", "10.0.0.9,", "::ffff:203.0.113.9", 010.0.0.9, "fd00::9", " ", ""]
  metallb.universe.tf/address-pool: *pools
  metallb.universe.tf/loadBalancerIPs: *addresses
  labels.zone: [lan, wan]
  spec.loadBalancerIP: [10.0.0.9, 203.0.113.9, "fd00::9", " 10.0.0.9", 010.0.0.9]
  spec.ipFamilyPolicy: [PreferDualStack, RequireDualStack, SingleStack]
  spec.loadBalancerSourceRanges: [[192.0.2.0/24], [" 11.0.0.0/8"], [192.0.2.0/24, "2001:db8::/32"], ["2001:db8::/32"], [128.0.0.0/1]]
seldom:
  /allow-shared-ip: [web, other]
  /ip-allocated-from-pool: [lan, wan]
  service.beta.kubernetes.io/load-balancer-source-ranges: [192.0.2.0/24]
  spec.type: [NodePort, ClusterIP]
  spec.ipFamilies: [[IPv6], [IPv6, IPv4]]
  spec.loadBalancerClass: [example.com/other]
  spec.externalTrafficPolicy: [Local]
  spec.ports:
    - [{name: http, port: 80, nodePort: 30080}, {name: sql, port: 5432, nodePort: 30032}]
    - [{name: ssh, port: 22, nodePort: 30022}]
