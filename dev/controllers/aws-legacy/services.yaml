prefix: service.beta.kubernetes.io/aws-load-balancer
sites:
  - settings: {providers: [aws-legacy]}
  - settings: {providers: [aws-lbc]}
  - settings: {providers: [aws-legacy]}
    flags: [NLBSecurityGroupMode=Managed]
plain:
  apiVersion: v1
  kind: Service
  metadata: {name: app, namespace: shop}
  spec: {type: LoadBalancer, ports: [{name: http, port: 80, nodePort: 30080, targetPort: 8080}]}
starts:
  - {}
  - {-internal: "true"}
  - {spec.loadBalancerSourceRanges: [192.0.2.0/24]}
  - {-type: nlb}
  - {-type: nlb, -internal: "true"}
  - {-type: nlb, spec.loadBalancerSourceRanges: [192.0.2.0/24]}
  - {-internal: "true", -scheme: internal}
closings:
  - {spec.loadBalancerSourceRanges: [192.0.2.0/24]}
  - {spec.loadBalancerSourceRanges: [192.0.2.0/24]}
  - {spec.loadBalancerSourceRanges: [192.0.2.0/24]}
  - {-internal: "true"}
often:
  -internal: ["true", "false", "False", 0.0.0.0/0, ""]
  -scheme: [internal, internet-facing]
  -type: [nlb, external, nlb-ip, NLB, ""]
  -target-group-attributes:
    - preserve_client_ip.enabled=true
    - preserve_client_ip.enabled=false
    - "proxy_protocol_v2.enabled=true, preserve_client_ip.enabled=false"
    - preserve_client_ip.enabled=False
    - preserve_client_ip.enabled=false=x
    - proxy_protocol_v2.enabled=true
    - ""
  -security-groups: [sg-a, "sg-a, sg-b", ""]
  -extra-security-groups: [sg-a, sg-b, ""]
  -healthcheck-port: [traffic-port, "10256", "30080", http]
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
  -nlb-target-type: [ip, instance]
  -ip-address-type: [dualstack]
  -subnets: ["subnet-0,subnet-1", ""]
  -eip-allocations: ["eipalloc-a,eipalloc-b", ""]
  -private-ipv4-addresses: ["10.0.2.9,10.0.3.9", ""]
  -proxy-protocol: ["*", "true", ""]
  -access-log-enabled: ["true", "yes"]
  -access-log-emit-interval: ["5", five]
  -connection-draining-enabled: ["true", "yes"]
  -connection-draining-timeout: ["60", 60s]
  -connection-idle-timeout: ["60", 60s]
  -cross-zone-load-balancing-enabled: ["true", "yes", ""]
  -ssl-cert: ["arn:certificate"]
  -ssl-ports: ["443", http, "*"]
  -backend-protocol: [ssl, http, HTTP, TCP]
  -additional-resource-tags: [team=shop, team]
  -healthcheck-protocol: [http, TCP, ssl, udp]
  -healthcheck-interval: ["10", 10s, "1"]
  -healthcheck-healthy-threshold: ["3", ""]
  -healthcheck-timeout: ["5", "1"]
  -target-node-labels: [pool=web]
  spec.loadBalancerClass: [example.com/other]
  spec.allocateLoadBalancerNodePorts: [false]
  spec.loadBalancerIP: [203.0.113.9]
  spec.sessionAffinity: [ClientIP]
