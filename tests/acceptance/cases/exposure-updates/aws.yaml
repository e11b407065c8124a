# What AWS's controllers were seen to build, or to keep: see dev/controllers.
- name: 'aws-lbc: a public NLB is not restricted by an update whose reconcile fails'
  settings: &restricted {providers: [aws-lbc], rules: [{name: limit, action: deny, maxExposure: restricted}]}
  stored: {type: LoadBalancer, finalizers: [service.k8s.aws/resources], annotations: {$aws-type: nlb-ip, $aws-internal: "false"}}
  steps:
    - {patch: {spec: {loadBalancerSourceRanges: &narrow [192.0.2.0/24], ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv4, IPv6]}}, denied: [limit, dualstack]}
    - {patch: {spec: {loadBalancerSourceRanges: [192.0.2.0/24, "2001:db8::/32"]}}, denied: [limit, IPv6 range]}
    - {patch: {annotations: {$beta/load-balancer-source-ranges: "192.0.2.0/24, 2001:db8::/32"}}, denied: [limit, IPv6 range]}
    - {patch: {spec: {loadBalancerSourceRanges: [" 192.0.2.0/24"]}}, denied: [limit, spaces]}
    - {patch: {annotations: {$aws-scheme: internal}, spec: {loadBalancerSourceRanges: [010.0.0.0/8]}}, denied: [limit]}
    - {patch: {annotations: {$aws-subnets: ""}, spec: &ranges {loadBalancerSourceRanges: *narrow}}, denied: [limit, $aws-subnets]}
    - {patch: {annotations: {$aws-eip-allocations: ""}, spec: *ranges}, denied: [limit]}
    - {patch: {annotations: {$aws-private-ipv4-addresses: 10.0.0.9}, spec: *ranges}, denied: [limit, $aws-private-ipv4-addresses]}
    - {patch: {annotations: {$aws-quic-enabled-ports: "80"}, spec: *ranges}, denied: [limit, QUIC]}
    - {patch: {annotations: {$aws-minimum-load-balancer-capacity: CapacityUnits=many}, spec: *ranges}, denied: [limit, capacity]}
    - {patch: {annotations: {$beta/actions.TCP-80: '{"type": "forward"}'}, spec: *ranges}, denied: [limit, actions.TCP-80]}
    - {patch: {spec: *ranges}, unsaid: [limit]}

- name: 'aws-lbc: nor is one with instance targets and without a security group'
  settings: *restricted
  stored: {type: LoadBalancer, annotations: {$aws-scheme: internet-facing, $aws-disable-nlb-sg: "true"}, spec: {loadBalancerClass: service.k8s.aws/nlb}}
  steps:
    - {patch: {spec: {<<: *ranges, allocateLoadBalancerNodePorts: false, ports: [{name: http, port: 80}]}}, denied: [limit, node port]}
    - {patch: {annotations: {$aws-inbound-sg-rules-on-private-link-traffic: "off"}, spec: *ranges}, denied: [limit, no security group]}
    - {patch: {spec: {<<: *ranges, allocateLoadBalancerNodePorts: false, ports: [{name: http, port: 80, nodePort: 30080}]}}, unsaid: [limit]}

- name: 'aws-legacy: a public load balancer is not restricted by an update whose reconcile fails'
  settings: &legacy {providers: [aws-legacy], rules: [{name: limit, action: deny, maxExposure: restricted}]}
  stored: {type: LoadBalancer, finalizers: [service.kubernetes.io/load-balancer-cleanup]}
  steps:
    - {patch: {spec: {<<: *ranges, loadBalancerIP: 203.0.113.9}}, denied: [limit, spec.loadBalancerIP]}
    - {patch: {spec: {<<: *ranges, sessionAffinity: ClientIP}}, denied: [limit, affinity]}
    - {patch: {spec: {<<: *ranges, ports: [{name: dns, port: 53, protocol: UDP}]}}, denied: [limit, UDP]}
    - {patch: {spec: {<<: *ranges, ports: [{name: http, port: 80, protocol: SCTP}]}}, denied: [limit, SCTP]}
    - {patch: {spec: {loadBalancerSourceRanges: [192.0.2.0/24, "2001:db8::/32"]}}, denied: [limit, IPv6 range]}
    - {patch: {annotations: {$aws-scheme: internal, $aws-target-group-attributes: proxy_protocol_v2.enabled=true}, spec: *ranges}, denied: [limit, target groups]}
    - {patch: {spec: *ranges}, unsaid: [limit]}

- name: 'aws-legacy: an NLB with security groups may fail to take new ranges'
  settings: *legacy
  stored: {type: LoadBalancer, annotations: {$aws-type: nlb}}
  steps:
    - {patch: {annotations: {$aws-security-groups: sg-1}, spec: *ranges}, denied: [limit, $aws-security-groups]}

- name: 'aws-lbc: without a security group, other Services and the other IP family get past the ranges'
  settings: *restricted
  steps:
    - create: &bare {type: LoadBalancer, annotations: &no-group {$aws-scheme: internet-facing, $aws-disable-nlb-sg: "true"}, spec: &local {<<: *ranges, loadBalancerClass: service.k8s.aws/nlb, externalTrafficPolicy: Local}}
    - patch: {annotations: {$beta/actions.TCP-80: '{"type": "forward", "forwardConfig": {"targetGroups": [{"serviceName": "admin", "servicePort": 80}]}}'}}
      denied: [limit]
    - {create: {<<: *bare, annotations: {<<: *no-group, $aws-ip-address-type: dualstack}}, denied: [limit]}

- name: "aws-lbc: where callers arrive from the NLB's address, nothing that could admit that address may change"
  settings: *restricted
  stored: {type: LoadBalancer, annotations: {<<: *no-group, $aws-ip-address-type: dualstack}, spec: *local}
  steps:
    - {patch: {annotations: {$aws-healthcheck-port: traffic-port}}, denied: [limit]}
    - {patch: {spec: {loadBalancerSourceRanges: [192.0.2.0/24, 10.0.0.0/8]}}, denied: [limit]}
    - {patch: {annotations: {$aws-healthcheck-interval: "10"}}, warns: [limit]}

- name: 'aws-lbc: an NLB that is protected from deletion outlives a change of type'
  settings: *restricted
  stored:
    type: LoadBalancer
    finalizers: [service.k8s.aws/resources]
    annotations: {$aws-scheme: internet-facing, $aws-attributes: deletion_protection.enabled=true}
    spec: {<<: *ranges, loadBalancerClass: service.k8s.aws/nlb}
  steps:
    - {patch: &plain {type: ClusterIP, spec: {loadBalancerSourceRanges: null, loadBalancerClass: null}}, denied: [limit]}
    - {patch: {annotations: {$aws-attributes: deletion_protection.enabled=false}}}
    - {patch: *plain}

- name: a public ALB does not become private by a class or a scheme that its controller cannot apply
  settings: &private
    providers: [aws-lbc]
    network: {ingressClasses: {alb: aws-lbc, alb-internal: private, alb-public: public}}
    rules: [{name: limit, action: deny, maxExposure: private}]
  stored: {kind: Ingress, finalizers: [ingress.k8s.aws/resources], spec: {ingressClassName: alb-public}}
  steps:
    - {patch: {annotations: {$alb/tags: team}, spec: &internal {ingressClassName: alb-internal}}, denied: [limit, $alb/tags]}
    - {patch: {annotations: {$alb/scheme: internal, $alb/group.order: first}, spec: {ingressClassName: alb}}, denied: [limit, $alb/group.order]}
    - {patch: {annotations: {$alb/listen-ports: "[]"}, spec: *internal}, denied: [limit, $alb/listen-ports]}
    - {patch: {annotations: {$alb/listen-ports: '[{"HTTP": 80}, {"https": 443}]'}, spec: *internal}, denied: [limit, lower case]}
    - {patch: {annotations: {$alb/listen-ports: '[{"HTTP": 0}]'}, spec: *internal}, denied: [limit, $alb/listen-ports]}
    - patch: {annotations: {$alb/enable-frontend-nlb: "true", $alb/frontend-nlb-scheme: internal, $alb/frontend-nlb-listener-port-mapping: http=80}, spec: *internal}
      denied: [limit, port-mapping]
    - {patch: {annotations: {$alb/ssl-redirect: "443"}, spec: *internal}, denied: [limit, HTTPS listener]}
    - {patch: {annotations: {$alb/auth-type: oidc}, spec: *internal}, denied: [limit, $alb/auth-idp-oidc]}
    - {patch: {annotations: {$alb/subnets: subnet-1}, spec: *internal}, denied: [limit, two subnets]}
    - {patch: {annotations: {$alb/actions.web: '{"type": "forward"}'}, spec: *internal}, denied: [limit, $alb/actions.web]}
    - {patch: {annotations: {$alb/conditions.web: '[{"field": "host-header"}]'}, spec: *internal}, denied: [limit, $alb/conditions.web]}
    - patch: {spec: {<<: *internal, rules: [{http: {paths: [{path: /*, pathType: Prefix, backend: &web {service: {name: web, port: {number: 80}}}}]}}]}}
      denied: [limit, wildcard]
    - {patch: {spec: *internal}, unsaid: [limit]}

- name: another controller's Ingress may take a private class, whatever an ALB would fail on
  settings: *private
  stored: {kind: Ingress, annotations: {$alb/tags: team}, spec: {ingressClassName: nginx}}
  steps:
    - {patch: {spec: *internal}, unsaid: [limit]}

- name: a member of a public ALB group becomes private by leaving it
  settings: *private
  stored: {kind: Ingress, annotations: {$alb/scheme: internet-facing, $alb/group.name: shop}, spec: {ingressClassName: alb}}
  steps:
    - {patch: {annotations: {$alb/scheme: internal}}, denied: [limit, $alb/scheme]}
    - {patch: {annotations: {$alb/scheme: internal, $alb/group.name: null}}, unsaid: [limit]}

- name: a public ALB gains no listener by a default, and no host or path by a condition
  settings: *private
  stored:
    kind: Ingress
    annotations: {$alb/scheme: internet-facing, $alb/listen-ports: '[{"HTTP": 8080}]'}
    spec: {ingressClassName: alb, defaultBackend: *web}
  steps:
    - {patch: {annotations: {$alb/listen-ports: null}}, denied: [limit, HTTP 80]}
    - {patch: {annotations: {$alb/listen-ports: null, $alb/certificate-arn: "arn:a"}}, denied: [limit, HTTPS 443]}
    - {patch: {annotations: {$alb/conditions.web: '[{"field": "host-header", "hostHeaderConfig": {"values": ["admin.example.com"]}}]'}}, denied: [limit, admin.example.com]}
    - {patch: {annotations: {$alb/conditions.web: '[{"field": "path-pattern", "pathPatternConfig": {"values": ["/admin"]}}]'}}, denied: [limit, /admin]}
    - {patch: {annotations: {$alb/conditions.web: '[{"field": "source-ip", "sourceIpConfig": {"values": ["192.0.2.0/24"]}}]'}}, warns: [limit]}

- name: a class's parameters can give an internal ALB an IPv6 address
  settings: *private
  steps:
    - {create: {kind: Ingress, annotations: {$alb/load-balancer-attributes: ipv6.deny_all_igw_traffic=false}, spec: *internal}, denied: [limit, IPv6]}

- name: ranges do not settle who can call a public NLB before a private class or a group
  settings: {<<: *private, rules: [{name: limit, action: deny, maxExposure: restricted}]}
  steps:
    - create:
        kind: Ingress
        annotations: &front {$alb/scheme: internal, $alb/enable-frontend-nlb: "true", $alb/frontend-nlb-scheme: internet-facing, $alb/inbound-cidrs: 192.0.2.0/24}
        spec: {ingressClassName: alb}
    - {create: {kind: Ingress, annotations: *front, spec: *internal}, denied: [limit, $alb/frontend-nlb-scheme]}
    - {create: {kind: Ingress, annotations: {<<: *front, $alb/group.name: office}, spec: {ingressClassName: alb}}, denied: [limit, other members]}
