prefix: alb.ingress.kubernetes.io
sites:
  # Classes without parameters, and with a scheme in them.
  - settings: &declared
      providers: [aws-lbc]
      network: {ingressClasses: {alb: aws-lbc, alb-internal: private, alb-public: public, alb-special: private, nginx: private}}
    objects:
      - &web {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: &backend {type: NodePort, ports: [{name: http, port: 80, nodePort: 30001, targetPort: 8080}]}}
      - &admin {apiVersion: v1, kind: Service, metadata: {name: admin, namespace: shop}, spec: *backend}
      - &nginx {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: nginx}, spec: {controller: k8s.io/ingress-nginx}}
      - &alb {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: alb}, spec: {controller: ingress.k8s.aws/alb}}
      - &internal {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: alb-internal}, spec: {controller: ingress.k8s.aws/alb, parameters: {apiGroup: elbv2.k8s.aws, kind: IngressClassParams, name: internal}}}
      - &public {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: alb-public}, spec: {controller: ingress.k8s.aws/alb, parameters: {apiGroup: elbv2.k8s.aws, kind: IngressClassParams, name: public}}}
      - &special {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: alb-special}, spec: {controller: ingress.k8s.aws/alb, parameters: {apiGroup: elbv2.k8s.aws, kind: IngressClassParams, name: special}}}
      - &internal-parameters {apiVersion: elbv2.k8s.aws/v1beta1, kind: IngressClassParams, metadata: {name: internal}, spec: {scheme: internal}}
      - &public-parameters {apiVersion: elbv2.k8s.aws/v1beta1, kind: IngressClassParams, metadata: {name: public}, spec: {scheme: internet-facing}}
      - {apiVersion: elbv2.k8s.aws/v1beta1, kind: IngressClassParams, metadata: {name: special}, spec: {scheme: internal, ipAddressType: dualstack}}
  # The default scheme is public, the default class is alb, and one class has parameters that give ranges.
  - settings:
      providers: [aws-lbc]
      network: {ingressClasses: {"": aws-lbc, alb: aws-lbc, alb-internal: private, nginx: private}}
    flags: [--default-load-balancer-scheme=internet-facing]
    objects:
      - *web
      - *admin
      - *nginx
      - *internal
      - *public
      - *special
      - *internal-parameters
      - *public-parameters
      - {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: alb, annotations: {ingressclass.kubernetes.io/is-default-class: "true"}}, spec: {controller: ingress.k8s.aws/alb}}
      - {apiVersion: elbv2.k8s.aws/v1beta1, kind: IngressClassParams, metadata: {name: special}, spec: {inboundCIDRs: [0.0.0.0/0]}}
  # Groups that have members in another namespace, and a class whose parameters name one.
  - settings:
      providers: [aws-lbc]
      network: {defaults: {aws-lbc: private}, ingressClasses: {alb: aws-lbc, alb-internal: private, alb-public: public, alb-special: private, nginx: private}}
    objects:
      - *web
      - *admin
      - *nginx
      - *alb
      - *internal
      - *public
      - *special
      - *internal-parameters
      - *public-parameters
      - {apiVersion: elbv2.k8s.aws/v1beta1, kind: IngressClassParams, metadata: {name: special}, spec: {scheme: internal, group: {name: office}}}
      - {apiVersion: v1, kind: Service, metadata: {name: web, namespace: others}, spec: *backend}
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: {name: wiki, namespace: others}
        spec: {ingressClassName: alb-special, rules: [{host: wiki.example.com, http: &all {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]}
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: {name: partners, namespace: others, annotations: {alb.ingress.kubernetes.io/group.name: storefront, alb.ingress.kubernetes.io/scheme: internet-facing, alb.ingress.kubernetes.io/inbound-cidrs: 192.0.2.0/24}}
        spec: {ingressClassName: alb, rules: [{host: partners.example.com, http: *all}]}
plain:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: app, namespace: shop}
  spec: {rules: [{host: shop.example.com, http: {paths: [&shop {path: /shop, pathType: Prefix, backend: &to-web {service: {name: web, port: {number: 80}}}}]}}]}
starts:
  - {}
  - {spec.ingressClassName: alb, /scheme: internal}
  - {spec.ingressClassName: alb, /scheme: internet-facing}
  - {spec.ingressClassName: alb, /scheme: internet-facing, /inbound-cidrs: 192.0.2.0/24}
  - {spec.ingressClassName: alb, /scheme: internet-facing, /inbound-cidrs: 192.0.2.0/24, /group.name: storefront}
  - {spec.ingressClassName: alb, /scheme: internal, /group.name: office}
  - {spec.ingressClassName: alb-internal}
  - {spec.ingressClassName: alb-public}
  - {spec.ingressClassName: alb-special}
  - {kubernetes.io/ingress.class: alb}
  - {kubernetes.io/ingress.class: alb, /scheme: internet-facing}
  - {kubernetes.io/ingress.class: alb, /scheme: internal, /enable-frontend-nlb: "true", /frontend-nlb-scheme: internet-facing, /inbound-cidrs: 192.0.2.0/24}
closings:
  - {/scheme: internal}
  - {/inbound-cidrs: 192.0.2.0/24}
  - {spec.ingressClassName: alb-internal, kubernetes.io/ingress.class: null, /scheme: null}
often:
  spec.ingressClassName: [alb, alb-internal, alb-public, alb-special, nginx]
  kubernetes.io/ingress.class: [alb, nginx, alb-internal, ""]
  /scheme: &schemes [internal, internet-facing, Internal]
  /group.name: [office, storefront, new, Office, ""]
  /inbound-cidrs: [192.0.2.0/24, 192.0.2.7/24, 11.0.0.0/8, 0.0.0.0/0, "192.0.2.0/24, ::/0", "2001:db8::/32", 192.0.2.1, 010.0.0.0/8, ",", ""]
  /listen-ports: ['[{"HTTP": 8080}]', '[{"HTTP": 8080}]', '[{"HTTP": 80}, {"HTTPS": 443}]', '[{"HTTPS": 443}]', '[{"http": 80}]', '[{"HTTP": 0}]', "[]", "80"]
  /ip-address-type: [dualstack, dualstack-without-public-ipv4, ipv4, IPv4]
  /load-balancer-attributes: &attributes [ipv6.deny_all_igw_traffic=false, ipv6.deny_all_igw_traffic=true, deletion_protection.enabled=true, idle_timeout.timeout_seconds]
  /security-groups: [sg-a, sg-b, ""]
  /security-group-prefix-lists: [pl-a, ""]
  /enable-frontend-nlb: ["true", "true", "false", "yes"]
  /frontend-nlb-scheme: *schemes
  /certificate-arn: ["arn:certificate", ""]
  spec.rules:
    - [{host: shop.example.com, http: {paths: [*shop, {path: /admin, pathType: Prefix, backend: *to-web}]}}]
    - [{host: shop.example.com, http: {paths: [{path: /shop, pathType: Prefix, backend: &to-admin {service: {name: admin, port: {number: 80}}}}]}}]
    - [{host: admin.example.com, http: {paths: [*shop]}}]
    - [{host: shop.example.com, http: {paths: [{path: /shop*, pathType: Prefix, backend: *to-web}]}}]
    - [{host: shop.example.com, http: {paths: [{path: /shop, pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: use-annotation}}}}]}}]
seldom:
  spec.defaultBackend: [*to-web, *to-admin]
  /frontend-nlb-security-groups: [sg-a, ""]
  /frontend-nlb-attributes: *attributes
  /frontend-nlb-listener-port-mapping: [80=80, 8080=80, http=80]
  /frontend-nlb-eip-allocations: ["eipalloc-a,eipalloc-b"]
  /frontend-nlb-healthcheck-port: ["80", http]
  /actions.web:
    - '{"type": "forward", "forwardConfig": {"targetGroups": [{"serviceName": "admin", "servicePort": 80}]}}'
    - '{"type": "fixed-response", "fixedResponseConfig": {"statusCode": "403"}}'
    - '{"type": "forward"}'
  /conditions.web:
    - '[{"field": "host-header", "hostHeaderConfig": {"values": ["admin.example.com"]}}]'
    - '[{"field": "path-pattern", "pathPatternConfig": {"values": ["/admin"]}}]'
    - '[{"field": "source-ip", "sourceIpConfig": {"values": ["192.0.2.0/24"]}}]'
    - '[{"field": "host-header"}]'
  /ssl-redirect: ["443", "true"]
  /group.order: ["1", first]
  /load-balancer-name: [shop, a-name-that-has-more-than-32-characters]
  /subnets: ["subnet-0,subnet-1", subnet-0, ""]
  /tags: [team=shop, team]
  /target-type: [ip, IP]
  /backend-protocol: [HTTPS, https]
  /healthcheck-port: ["8080", traffic-port]
  /healthcheck-interval-seconds: ["10", 10s]
  /target-group-attributes: [stickiness.enabled=true, stickiness.enabled]
  /auth-type: [none, cognito, basic]
  /manage-backend-security-group-rules: ["true", "yes"]
  /customer-owned-ipv4-pool: [""]
  /minimum-load-balancer-capacity: [CapacityUnits=100, CapacityUnits=many]
  /use-regex-path-match: ["true", "yes"]
