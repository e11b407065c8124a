prefix: service.beta.kubernetes.io/aws-load-balancer
sites:
  - settings: {providers: [aws-lbc]}
    objects: &backends
      - {apiVersion: v1, kind: Service, metadata: {name: admin, namespace: shop}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30001, targetPort: 8080}]}}
  - settings: {providers: [aws-lbc], network: {defaults: {aws-lbc: private}}}
    objects: *backends
  - settings: {providers: [aws-lbc]}
    flags: [--default-load-balancer-scheme=internet-facing]
    objects: *backends
plain:
  apiVersion: v1
  kind: Service
  metadata: {name: app, namespace: shop}
  spec: {type: LoadBalancer, ports: [{name: http, port: 80, nodePort: 30080, targetPort: 8080}]}
starts:
  - {spec.loadBalancerClass: service.k8s.aws/nlb}
  - {spec.loadBalancerClass: service.k8s.aws/nlb, -scheme: internal}
  - {spec.loadBalancerClass: service.k8s.aws/nlb, -scheme: internet-facing}
  - {spec.loadBalancerClass: service.k8s.aws/nlb, -scheme: internet-facing, spec.loadBalancerSourceRanges: [192.0.2.0/24]}
  - {spec.loadBalancerClass: service.k8s.aws/nlb, -scheme: internet-facing, spec.loadBalancerSourceRanges: [192.0.2.0/24], -disable-nlb-sg: "true"}
  - {spec.loadBalancerClass: service.k8s.aws/nlb, -scheme: internet-facing, spec.loadBalancerSourceRanges: [192.0.2.0/24], -disable-nlb-sg: "true", -ip-address-type: dualstack, spec.externalTrafficPolicy: Local}
  - {-type: external, -nlb-target-type: ip, -scheme: internal}
  - {-type: external, -nlb-target-type: ip, -scheme: internet-facing}
  - {-type: external, -nlb-target-type: ip, -scheme: internet-facing, spec.loadBalancerSourceRanges: [192.0.2.0/24], -disable-nlb-sg: "true", -target-group-attributes: preserve_client_ip.enabled=true}
  - {-type: external, -nlb-target-type: instance, -scheme: internet-facing, spec.loadBalancerSourceRanges: [192.0.2.0/24], -ip-address-type: dualstack}
  - {-type: nlb-ip, -internal: "false"}
closings:
  - {-scheme: internal}
  - {spec.loadBalancerSourceRanges: [192.0.2.0/24]}
often:
  -scheme: [internal, internet-facing, Internal, ""]
  -internal: ["true", "false", "1", 0.0.0.0/0]
  -type: [external, nlb-ip, nlb, ""]
  -nlb-target-type: [ip, instance, IP]
  -ip-address-type: [dualstack, dualstack, ipv4, DualStack]
  -disable-nlb-sg: ["true", "false", "True", "yes"]
  -target-group-attributes: &preservation
    - preserve_client_ip.enabled=true
    - preserve_client_ip.enabled=false
    - "proxy_protocol_v2.enabled=true, preserve_client_ip.enabled=False"
    - preserve_client_ip.enabled=true,preserve_client_ip.enabled=false
    - preserve_client_ip.enabled=
    - proxy_protocol_v2.enabled=true
  -target-group-attributes.80: *preservation
  -attributes:
    - ipv6.deny_all_igw_traffic=false
    - ipv6.deny_all_igw_traffic=true
    - deletion_protection.enabled=true
    - load_balancing.cross_zone.enabled
    - dns_record.client_routing_policy=near
  -security-groups: [sg-a, "sg-a, sg-b", ""]
  -security-group-prefix-lists: [pl-a, pl-b, ""]
  -manage-backend-security-group-rules: ["false", "true", "no"]
  -healthcheck-port: [traffic-port, "10256", "30080", "8080", http, missing]
  spec.type: [NodePort, ClusterIP]
  spec.ipFamilyPolicy: [PreferDualStack, SingleStack]
  spec.ipFamilies: [[IPv6]]
  spec.externalTrafficPolicy: [Local, Cluster]
  spec.loadBalancerSourceRanges:
    - [192.0.2.0/24]
    - [198.51.100.7/32, 10.0.0.0/8]
    - [11.0.0.0/8]
    - [" 192.0.2.0/24"]
    - [192.0.2.0/24, "2001:db8::/32"]
    - ["2001:db8::/32"]
    - [192.0.2.0/24, "::/0"]
    - [128.0.0.0/1]
    - [0.0.0.0/0]
  service.beta.kubernetes.io/load-balancer-source-ranges: [192.0.2.0/24, 192.0.2.7/24, 010.0.0.0/8, 0.0.0.0/0, "", "192.0.2.0/24, 2001:db8::/32"]
  spec.ports:
    - [{name: http, port: 80, nodePort: 30080, targetPort: 8080}, {name: sql, port: 5432, nodePort: 30032}]
    - [{name: https, port: 443, nodePort: 30043}]
    - [{name: dns, port: 53, nodePort: 30053, protocol: UDP}]
    - [{name: http, port: 80, nodePort: 30080}, {name: dns, port: 53, nodePort: 30053, protocol: UDP}]
    - [{name: tcp, port: 53, nodePort: 30053}, {name: udp, port: 53, nodePort: 30053, protocol: UDP}]
    - [{name: http, port: 80}]
    - [{name: sctp, port: 80, nodePort: 30080, protocol: SCTP}]
seldom:
  -name: [shop, a-name-that-has-more-than-32-characters]
  -subnets: ["subnet-0,subnet-1", subnet-0, ""]
  -eip-allocations: ["eipalloc-a,eipalloc-b", ""]
  -private-ipv4-addresses: ["10.0.2.9,10.0.3.9", nine, ""]
  -ipv6-addresses: [nine, ""]
  -enable-prefix-for-ipv6-source-nat: ["on", "off", "true"]
  -source-nat-ipv6-prefixes: ["auto_assigned,auto_assigned", nine]
  -proxy-protocol: ["*", "true", ""]
  -proxy-protocol-per-target-group: ["80", http]
  -access-log-enabled: ["true", "yes"]
  -cross-zone-load-balancing-enabled: ["true", ""]
  -ssl-cert: ["arn:certificate"]
  -ssl-ports: ["80", "443", http, "*"]
  -backend-protocol: [ssl, http]
  -alpn-policy: [HTTP2Preferred, h2]
  -additional-resource-tags: [team=shop, team]
  -healthcheck-protocol: [http, TCP, udp]
  -healthcheck-interval: ["10", 10s]
  -healthcheck-healthy-threshold: ["3", ""]
  -target-node-labels: [pool=web, pool]
  -inbound-sg-rules-on-private-link-traffic: ["off", "false"]
  -listener-attributes.TCP-80: [tcp.idle_timeout.seconds=400, tcp.idle_timeout.seconds]
  -multi-cluster-target-group: ["true", "yes"]
  -minimum-load-balancer-capacity: [CapacityUnits=3000, CapacityUnits=many, "3000"]
  -enable-icmp-for-path-mtu-discovery: ["on"]
  -enable-tcp-udp-listener: ["true", "yes"]
  -quic-enabled-ports: ["53", "80"]
  service.beta.kubernetes.io/actions.TCP-80:
    - '{"type": "forward", "forwardConfig": {"baseServiceWeight": 50, "targetGroups": [{"serviceName": "admin", "servicePort": 80, "weight": 50}]}}'
    - '{"type": "forward"}'
    - forward
  spec.allocateLoadBalancerNodePorts: [false]
  spec.loadBalancerIP: [203.0.113.9]
  spec.sessionAffinity: [ClientIP]
