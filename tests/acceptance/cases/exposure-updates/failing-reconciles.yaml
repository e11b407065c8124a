# Updates that the controller applies in part, or not at all.
- name: 'scaleway: private beside a static address is refused, and the node sync then clears the ACLs'
  settings: {providers: [scaleway], rules: [{name: limit, action: deny, maxExposure: restricted}]}
  steps:
    - {create: {type: LoadBalancer, finalizers: [service.kubernetes.io/load-balancer-cleanup], annotations: {$beta/scw-loadbalancer-ip-ids: 11111111-1111-1111-1111-111111111111}, spec: {loadBalancerSourceRanges: [192.0.2.0/24]}}}
    - {patch: {annotations: {$beta/scw-loadbalancer-private: 'true'}, spec: {loadBalancerSourceRanges: null}}, denied: [limit]}

- name: 'azure: internal beside a pinned public address'
  settings: {providers: [azure], rules: [{name: limit, action: deny, maxExposure: private}]}
  stored: {type: LoadBalancer, finalizers: [service.kubernetes.io/load-balancer-cleanup], spec: {loadBalancerIP: 203.0.113.9}}
  steps:
    - {patch: {annotations: {$beta/azure-load-balancer-internal: 'true'}}, denied: [limit]}

- name: 'azure: ranges in both the field and an annotation fail, so the open rule stays'
  settings: {providers: [azure], rules: [{name: limit, action: deny, maxExposure: restricted}]}
  stored: {type: LoadBalancer, finalizers: [service.kubernetes.io/load-balancer-cleanup]}
  steps:
    - {patch: {annotations: {$beta/azure-allowed-ip-ranges: 198.51.100.0/24}, spec: {loadBalancerSourceRanges: [192.0.2.0/24]}}, flagged: [limit]}

- name: 'azure: from private, a blank additional-public-ips stops the reconcile after the public frontend and before the rules'
  settings: {providers: [azure], rules: [{name: limit, action: deny, maxExposure: restricted}]}
  stored: {type: LoadBalancer, annotations: {$beta/azure-load-balancer-internal: 'true', $beta/azure-disable-load-balancer-floating-ip: 'true'}, spec: {loadBalancerSourceRanges: [0.0.0.0/0]}}
  steps:
    - {patch: {annotations: {$beta/azure-load-balancer-internal: null, $beta/azure-additional-public-ips: ''}, spec: {loadBalancerSourceRanges: [203.0.113.0/24]}}, denied: [limit]}

- name: 'azure: ranges beside a blank additional-public-ips are never applied'
  settings: {providers: [azure], rules: [{name: limit, action: deny, maxExposure: restricted}]}
  stored: {type: LoadBalancer}
  steps:
    - {patch: {annotations: {$beta/azure-additional-public-ips: ''}, spec: {loadBalancerSourceRanges: [203.0.113.0/24]}}, flagged: [limit]}

- name: 'azure: a failing reconcile adds the internal frontend and keeps the public one'
  settings: {providers: [azure], rules: [{name: limit, action: deny, maxExposure: private}]}
  stored: {type: LoadBalancer}
  steps:
    - {patch: {annotations: {$beta/azure-load-balancer-internal: 'true', $beta/azure-additional-public-ips: ''}}, denied: [limit]}

- name: 'gke: ranges beside a change of tier are not applied'
  settings: {providers: [gke], rules: [{name: limit, action: deny, maxExposure: restricted}]}
  stored: {type: LoadBalancer, annotations: {cloud.google.com/l4-rbs: enabled, cloud.google.com/network-tier: Standard}}
  steps:
    - {patch: {annotations: {cloud.google.com/network-tier: null}, spec: {loadBalancerSourceRanges: [203.0.113.0/24]}}, flagged: [limit]}

- name: ranges that a failing reconcile never applies may not seem to hold
  settings: {providers: [azure], rules: [{name: limit, maxExposure: restricted}]}
  stored: {type: LoadBalancer, annotations: {$beta/azure-load-balancer-internal: 'true', $beta/azure-disable-load-balancer-floating-ip: 'true'}, spec: {loadBalancerSourceRanges: [0.0.0.0/0]}}
  steps:
    - {patch: {annotations: {$beta/azure-additional-public-ips: ''}, spec: {loadBalancerSourceRanges: [192.0.2.0/24]}}, denied: [limit]}

- name: 'metallb: a request that it cannot read leaves the public address in place'
  settings: {providers: [metallb], rules: [{name: limit, action: deny, maxExposure: private}]}
  stored: {type: LoadBalancer, annotations: {metallb.io/address-pool: wan}, spec: {loadBalancerSourceRanges: [192.0.2.0/24]}}
  steps:
    - {patch: {spec: {loadBalancerIP: " 10.0.0.9"}}, denied: [limit, spec.loadBalancerIP]}
    - {patch: {annotations: {metallb.io/loadBalancerIPs: "10.0.0.9,10.0.0.10"}}, denied: [limit, one of IPv6]}
    - {patch: {annotations: {metallb.universe.tf/loadBalancerIPs: "10.0.0.9,"}}, denied: [limit, loadBalancerIPs]}
    - {patch: {annotations: {metallb.io/address-pool: null, metallb.io/loadBalancerIPs: 10.0.0.9}}, unsaid: [limit]}
