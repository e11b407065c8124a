# Each denial of an update says what to do instead, and doing that passes.
- name: a restricted NLB becomes private first, and then drops its ranges
  settings: {providers: [aws-lbc], rules: [{name: limit, maxExposure: restricted}]}
  stored: {type: LoadBalancer, annotations: {$aws-scheme: internet-facing}, spec: {loadBalancerClass: service.k8s.aws/nlb, loadBalancerSourceRanges: [192.0.2.0/24]}}
  steps:
    - {patch: {annotations: {$aws-scheme: internal}, spec: {loadBalancerSourceRanges: null}}, denied: [make it private first]}
    - {patch: {annotations: {$aws-scheme: internal}}}
    - {patch: {spec: {loadBalancerSourceRanges: null}}}

- name: a public Service gets ranges first, and then a port
  settings: {providers: [gke], rules: [{name: limit, maxExposure: restricted}]}
  stored: {type: LoadBalancer}
  steps:
    - {patch: {spec: {loadBalancerSourceRanges: [192.0.2.0/24], ports: [{name: db, port: 5432, protocol: TCP}]}}, denied: ['5432', set the new ranges first]}
    - {patch: {spec: {loadBalancerSourceRanges: [192.0.2.0/24]}}}
    - {patch: {spec: {ports: [{name: db, port: 5432, protocol: TCP}]}}}

- name: a public Service becomes private first, and then gets a port
  settings: {providers: [gke], rules: [{name: limit, maxExposure: private}]}
  stored: {type: LoadBalancer, status: {loadBalancer: {ingress: [{ip: 203.0.113.9}]}}}
  steps:
    - {patch: {annotations: {networking.gke.io/load-balancer-type: Internal}, spec: {ports: [{name: db, port: 5432, protocol: TCP}]}}, denied: ['5432', make it private first]}
    - {patch: {annotations: {networking.gke.io/load-balancer-type: Internal}}}
    - {patch: {spec: {ports: [{name: db, port: 5432, protocol: TCP}]}}, denied: [203.0.113.9, wait]}
    - {patch: {status: {loadBalancer: {ingress: [{ip: 10.0.0.9}]}}}}
    - {patch: {spec: {ports: [{name: db, port: 5432, protocol: TCP}]}}}

- name: a value that stops the reconcile is corrected with the ranges
  settings: {providers: [digitalocean], rules: [{name: limit, maxExposure: restricted}]}
  stored: {type: LoadBalancer, annotations: {$beta/do-loadbalancer-size-unit: two}}
  steps:
    - {patch: {spec: {loadBalancerSourceRanges: [192.0.2.0/24]}}, denied: [size-unit, correct or remove]}
    - {patch: {annotations: {$beta/do-loadbalancer-size-unit: "2"}, spec: {loadBalancerSourceRanges: [192.0.2.0/24]}}}

- name: a public address goes as the load balancer becomes internal
  settings: {providers: [azure], rules: [{name: limit, maxExposure: private}]}
  stored: {type: LoadBalancer, spec: {loadBalancerIP: 203.0.113.9}}
  steps:
    - {patch: {annotations: {$beta/azure-load-balancer-internal: "true"}}, denied: [spec.loadBalancerIP, remove that field]}
    - {patch: {annotations: {$beta/azure-load-balancer-internal: "true"}, spec: {loadBalancerIP: null}}}

- name: Elastic IPs go as the NLB becomes internal
  settings: {providers: [aws-lbc], rules: [{name: limit, maxExposure: private}]}
  stored: {type: LoadBalancer, annotations: {$aws-scheme: internet-facing, $aws-eip-allocations: eipalloc-1}, spec: {loadBalancerClass: service.k8s.aws/nlb}}
  steps:
    - {patch: {annotations: {$aws-scheme: internal}}, denied: [eip-allocations, remove them]}
    - {patch: {annotations: {$aws-scheme: internal, $aws-eip-allocations: null}}}

- name: the key that keeps an NLB goes with the type
  settings: {providers: [aws-lbc], rules: [{name: limit, maxExposure: private}]}
  stored: {type: LoadBalancer, annotations: {$aws-type: external, $aws-nlb-target-type: instance, $aws-scheme: internet-facing}, spec: {loadBalancerSourceRanges: [192.0.2.0/24]}, finalizers: [service.k8s.aws/resources]}
  steps:
    - {patch: {type: ClusterIP, spec: {loadBalancerSourceRanges: null}}, denied: [$aws-type, remove that annotation too]}
    - {patch: {type: ClusterIP, annotations: {$aws-type: null}, spec: {loadBalancerSourceRanges: null}}}

- name: a Service that cannot be made private is recreated
  settings: {providers: [aws-legacy], rules: [{name: limit, maxExposure: private}]}
  stored: {type: LoadBalancer}
  steps:
    - {patch: {annotations: {$aws-internal: "true"}}, denied: [recreate the Service]}
    - {create: {type: LoadBalancer, annotations: {$aws-internal: "true"}}}

- name: a key that was just added needs no recreation
  settings: {providers: [openstack], rules: [{name: limit, maxExposure: private}]}
  stored: {type: LoadBalancer, annotations: {$beta/openstack-internal-load-balancer: "true"}}
  steps:
    - {patch: {annotations: {loadbalancer.openstack.org/subnet-id: a}}, denied: [loadbalancer.openstack.org/subnet-id, remove that annotation], unsaid: [then recreate]}
