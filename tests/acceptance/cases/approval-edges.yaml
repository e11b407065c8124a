# Where approvals meet updates, parents, generated names and the other verbs.
- name: an approved entrance may publish more, and its neighbour may not
  settings: &approved
    providers: [gke]
    network: {ingressClasses: {inside: private, outside: public}}
    approvals: [&www {namespace: default, name: app, owner: team-shop, reason: SEC-1}]
    rules: [&private {name: stay-private, maxExposure: private}]
  stored:
    kind: Ingress
    spec: {ingressClassName: inside, rules: [{host: a.example.com}]}
    status: {loadBalancer: {ingress: [{ip: 203.0.113.7}]}}
  steps:
    - {patch: {spec: {rules: [{host: a.example.com}, {host: b.example.com}]}}, quiet: true}
    - {patch: {spec: {ingressClassName: outside}}, quiet: true}
    - {create: {name: other, kind: Ingress, spec: {ingressClassName: outside}}, denied: [stay-private]}

- name: an approved Service may gain a public external IP and a port
  settings: *approved
  steps:
    - {create: {}, quiet: true}
    - {patch: {spec: {externalIPs: [203.0.113.9]}}, quiet: true}
    - {patch: {spec: {ports: [{port: 5432}]}}, quiet: true}

- name: an approval does not excuse an edit that the controller would ignore
  settings: {providers: [aws-legacy], approvals: [*www], rules: [*private]}
  steps:
    - {create: {type: LoadBalancer}, quiet: true}
    - {patch: {annotations: {$aws-internal: "true"}}, denied: [stay-private]}

- name: after its end, what runs stays and may not open further
  settings: {providers: [gke], approvals: [&over {<<: *www, until: "2020-01-31"}], rules: [*private]}
  stored: {type: LoadBalancer, resourceVersion: "7"}
  steps:
    - {patch: {labels: {a: b}}, warns: ["2020-01-31", team-shop]}
    - {patch: {spec: {ports: [{port: 5432}]}}, denied: ["2020-01-31", team-shop]}
    - {create: {type: LoadBalancer, resourceVersion: "7"}, user: "", denied: ["2020-01-31"]}
    - {create: {type: LoadBalancer, annotations: {networking.gke.io/load-balancer-type: Internal}}, quiet: true}

- name: the highest approval that has not expired counts
  settings: {providers: [gke], approvals: [*over, {<<: *www, name: "a*", upTo: restricted}], rules: [*private]}
  steps:
    - {create: {type: LoadBalancer, spec: {loadBalancerSourceRanges: [192.0.2.0/24]}}, quiet: true}
    - {create: {type: LoadBalancer}, denied: ["2020-01-31"]}
    - {settings: {providers: [gke], approvals: [*over, *www], rules: [*private]}, create: {type: LoadBalancer}, quiet: true}

- name: only a pattern that ends in a star covers a name that is still to be generated
  settings: {providers: [gke], approvals: [{<<: *www, name: job-}, {<<: *www, name: "web-*"}], rules: [*private]}
  steps:
    - {create: {name: "", generateName: web-, kind: Ingress}, quiet: true}
    - {create: {name: "", generateName: job-, kind: Ingress}, denied: [stay-private]}
    - {create: {name: "", generateName: we, kind: Ingress}, denied: [stay-private]}

- name: a kind with a group covers only that group's
  settings: {providers: [gke], approvals: [{<<: *www, kind: networking.istio.io/Gateway}], rules: [*private]}
  steps:
    - {create: {apiVersion: networking.istio.io/v1, kind: Gateway}, quiet: true}
    - {create: {kind: Gateway, spec: {gatewayClassName: gke-l7-gxlb}}, denied: [stay-private]}
    - {create: {name: r, apiVersion: networking.istio.io/v1, kind: VirtualService, spec: {gateways: [app]}}, denied: [default/app]}
    - {create: {name: r, kind: HTTPRoute, spec: {parentRefs: [{name: app}]}}, quiet: true}

- name: a route rides on no approval of its parent, expired or not
  settings:
    providers: [gke]
    network: {gateways: {default/inside: private}}
    approvals: [{<<: *over, name: "*", kind: Gateway}, {<<: *www, kind: ListenerSet}]
    rules: [*private]
  steps:
    - {create: {name: r, kind: HTTPRoute, spec: {parentRefs: [{name: edge}]}}, denied: [default/edge]}
    - {create: {name: r, kind: HTTPRoute, spec: {parentRefs: [{name: app, kind: ListenerSet}]}}, denied: [default/app]}
    - {create: {name: r, kind: HTTPRoute, spec: {parentRefs: [{name: inside}]}}, quiet: true}

- {name: an approval needs a reason that says something, settings: {approvals: [{<<: *www, reason: " "}]}, refused: [reason]}

- name: an exclusion holds for every item, and for a variable that cannot be filled in
  settings:
    rules:
      - name: r
        annotations:
          values:
            a.example.com/hosts: {each: true, noneOf: [admin], notRegex: '.*\.internal'}
            a.example.com/team: {noneOf: [$(namespace.labels.rival)]}
            a.example.com/note: {notRegex: $(namespace.labels.rival)}
  cluster: [{kind: Namespace, name: default}]
  steps:
    - {create: {annotations: {a.example.com/hosts: "www, shop"}}, quiet: true}
    - {create: {annotations: {a.example.com/hosts: "www, admin"}}, denied: [admin]}
    - {create: {annotations: {a.example.com/hosts: "db.internal,www"}}, denied: [db.internal]}
    - {create: {annotations: {a.example.com/team: a}}, denied: [rival]}
    - {create: {annotations: {a.example.com/note: a}}, denied: [rival]}

- name: a field that the API server fills in has its default
  settings:
    rules:
      - {name: no-node-ports, spec: {values: {allocateLoadBalancerNodePorts: {oneOf: ["false"]}}}}
      - {name: local, roles: [NodePort], spec: {values: {internalTrafficPolicy: {noneOf: [Cluster]}}}}
  steps:
    - {create: {}, quiet: true}
    - {create: {type: LoadBalancer}, denied: [no-node-ports]}
    - {create: {type: LoadBalancer, spec: {allocateLoadBalancerNodePorts: false}}, quiet: true}
    - {create: {type: NodePort}, denied: [local]}
    - {create: {type: NodePort, spec: {internalTrafficPolicy: Local}}, quiet: true}

- name: a field binds only the kinds that have it
  settings:
    roles: {any: {kinds: [Service, "*/Ingress", "*/Gateway"]}}
    rules: [{name: r, roles: [any], spec: {require: [gatewayClassName, ports]}}]
  steps:
    - {create: {}, quiet: true}
    - {create: {kind: Ingress}, quiet: true}
    - {create: {kind: Gateway}, denied: [gatewayClassName], unsaid: [ports]}

- name: a stored object that is forbidden may not take another forbidden role
  settings: {rules: [{name: r, roles: [NodePort, LoadBalancer], forbid: true}]}
  stored: {type: NodePort}
  steps:
    - {patch: {type: LoadBalancer}, denied: [r]}
    - {patch: {type: ClusterIP}, quiet: true}

- {name: a slip in noneOf would exclude nothing, settings: {rules: [{name: r, spec: {values: {type: {noneOf: [Nodeport]}}}}]}, refused: [NodePort]}
- {name: a hint is not the opposite of a slip, settings: {rules: [{name: r, labels: {values: {a: {notOneOf: [b]}}}}]}, refused: [did you mean noneOf]}
