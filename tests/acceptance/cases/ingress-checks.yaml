# The built-in checks on Ingresses and Gateways.
- name: an ordinary ALB has no finding
  settings: &strict
    providers: [aws-lbc]
    checks: {misplaced: deny, invalid: deny, unknown: deny, conflict: deny, createOnly: deny, deprecated: deny}
  steps:
    - quiet: true
      create:
        kind: Ingress
        spec: &alb {ingressClassName: alb, defaultBackend: {service: {name: web, port: {name: http}}}}
        annotations:
          $alb/scheme: internet-facing
          $alb/load-balancer-name: shop
          $alb/group.name: shop.example-1
          $alb/group.order: "-10"
          $alb/target-type: ip
          $alb/listen-ports: '[{"HTTP": 80}, {"HTTPS":443}]'
          $alb/ssl-redirect: "443"
          $alb/certificate-arn: arn:aws:acm:eu-west-1:1:certificate/a, arn:aws:acm:eu-west-1:1:certificate/b
          $alb/ssl-policy: ELBSecurityPolicy-TLS13-1-2-2021-06
          $alb/healthcheck-port: http
          $alb/inbound-cidrs: 192.0.2.0/24, 2001:db8::/32
          $alb/load-balancer-attributes: idle_timeout.timeout_seconds=600,connection_logs.s3.enabled=true
          $alb/listener-attributes.HTTPS-443: routing.http.response.server.enabled=false
          $alb/wafv2-acl-arn: none
          $alb/actions.moved: '{"Type": "redirect", "RedirectConfig": {"Protocol": "HTTPS", "Port": "443", "StatusCode": "HTTP_301"}}'
          $alb/actions.split: '{"type": "forward", "forwardConfig": {"targetGroups": [{"serviceName": "a", "servicePort": 80, "weight": 20}]}}'
          $alb/conditions.split: '[{"field": "http-header", "httpHeaderConfig": {"httpHeaderName": "a", "values": ["b"]}}]'
          $alb/mutual-authentication: '[{"port": 443, "mode": "passthrough"}]'
    - {patch: {annotations: {$alb/group.order: "5", $alb/target-type: instance, $alb/inbound-cidrs: null, $alb/wafv2-acl-arn: null}}, quiet: true}

- name: a bad value on an Ingress
  settings: *strict
  steps:
    - {create: {kind: Ingress, annotations: {$alb/scheme: private}}, denied: [scheme, fail to reconcile the Ingress, internet-facing]}
    - {create: {kind: Ingress, annotations: {$alb/target-type: IP}}, denied: [target-type]}
    - {create: {kind: Ingress, annotations: {$alb/ssl-redirect: "true"}}, denied: [ssl-redirect]}
    - {create: {kind: Ingress, annotations: {$alb/group.order: "1001"}}, denied: [group.order]}
    - {create: {kind: Ingress, annotations: {$alb/group.name: Shop}}, denied: [lower case]}
    - {create: {kind: Ingress, annotations: {$alb/listen-ports: '[{"HTTPS": "443"}]'}}, denied: [JSON such as]}
    - {create: {kind: Ingress, annotations: {$alb/actions.a: '{"type": "fixed-response", "fixedResponseConfig": {"statusCode": 404}}'}}, denied: [actions.a]}
    - {create: {kind: Ingress, annotations: {$alb/load-balancer-attributes: idle_timeout.timeout_seconds=5000}}, denied: [idle_timeout.timeout_seconds]}
    - {create: {kind: Ingress, annotations: {$alb/frontend-nlb-healthcheck-port: http}}, quiet: true}
    - {create: {kind: Ingress, annotations: {$alb/enable-frontend-nlb: "true", $alb/frontend-nlb-healthcheck-port: traffic-port}}, quiet: true}
    - {create: {kind: Ingress, annotations: {$alb/enable-frontend-nlb: "true", $alb/frontend-nlb-healthcheck-port: http}}, denied: [healthcheck-port]}

- name: an Alibaba ALB has no finding, whether or not the settings list providers
  settings: {checks: &all {misplaced: deny, invalid: deny, unknown: deny, conflict: deny, deprecated: deny}}
  steps:
    - quiet: true
      create: &alibaba
        kind: Ingress
        spec: *alb
        annotations:
          $alb/actions.closed: '[{"type": "FixedResponse", "FixedResponseConfig": {"httpCode": "403"}}]'
          $alb/backend-protocol: grpc
          $alb/canary: "true"
          $alb/canary-weight: "10"
          $alb/certificate-id: 1-cn-hangzhou
          $alb/conditions.closed: '[{"type": "Host", "hostConfig": {"values": ["shop.example.com"]}}]'
          $alb/healthcheck-code: http_2xx
          $alb/healthcheck-connect-port: "0"
          $alb/healthcheck-enabled: "true"
          $alb/healthcheck-httpcode: http_2xx
          $alb/healthcheck-interval-seconds: "2"
          $alb/healthcheck-method: HEAD
          $alb/healthcheck-path: /
          $alb/healthcheck-protocol: TCP
          $alb/healthcheck-timeout-seconds: "1"
          $alb/healthy-threshold-count: "3"
          $alb/listen-ports: '[{"HTTP": 80}, {"QUIC": 443}]'
          $alb/order: "10"
          $alb/rewrite-target: /
          $alb/ssl-redirect: "true"
    - {create: {kind: Ingress, annotations: {$alb/ssl-redirect: "yes"}}, denied: [ssl-redirect]}
    - {settings: {providers: [alibaba], checks: *all}, create: *alibaba, quiet: true}
    - {create: {kind: Ingress, annotations: {$alb/ssl-redirect: "443"}}, denied: [ssl-redirect, Alibaba]}
    - {settings: {providers: [alibaba, aws-lbc], checks: *all}, create: *alibaba, quiet: true}
    - {settings: *strict, create: *alibaba, denied: [backend-protocol]}

- name: the value of an Ingress's key is not judged on another kind
  settings: {checks: {misplaced: ignore, invalid: deny, conflict: deny, createOnly: deny}}
  steps:
    - {create: {annotations: &bad {$alb/scheme: private, $alb/ssl-redirect: "true", $alb/security-groups: sg-1, $alb/inbound-cidrs: 192.0.2.0/24}}, quiet: true}
    - {create: {kind: HTTPRoute, annotations: *bad}, quiet: true}
    - {patch: {annotations: {$alb/scheme: internet-facing}}, quiet: true}

- name: a misspelt and a deprecated key on an Ingress
  settings: *strict
  steps:
    - {create: {kind: Ingress, annotations: {$alb/schema: internal}}, denied: [did you mean $alb/scheme]}
    - {create: {kind: Ingress, annotations: {$alb/web-acl-id: a}}, denied: [deprecated, waf-acl-id]}

- name: keys of an ALB that exclude or need each other
  settings: *strict
  steps:
    - {create: {kind: Ingress, annotations: {$alb/security-groups: sg-1, $alb/inbound-cidrs: 192.0.2.0/24}}, denied: [inbound-cidrs, no effect]}
    - {create: {kind: Ingress, annotations: {$alb/listen-ports: &http '[{"HTTP": 80}]', $alb/ssl-redirect: "443"}}, denied: [HTTPS listener]}
    - {create: {kind: Ingress, annotations: {$alb/listen-ports: *http, $alb/ssl-redirect: "443", $alb/group.name: shop}}, quiet: true}
    - {create: {kind: Ingress, annotations: {$alb/listen-ports: *http, $alb/certificate-arn: "arn:a"}}, denied: [no HTTPS port]}
    - {create: {kind: Ingress, annotations: {$alb/wafv2-acl-arn: "arn:a", $alb/wafv2-acl-name: a}}, denied: [no effect]}
    - create: {kind: Ingress, annotations: &eips {$alb/enable-frontend-nlb: "true", $alb/frontend-nlb-scheme: internet-facing, $alb/frontend-nlb-eip-allocations: eipalloc-1}}
      quiet: true
    - {create: {kind: Ingress, annotations: {<<: *eips, $alb/frontend-nlb-scheme: internal}}, denied: [Elastic IPs]}
    - {create: {kind: Ingress, annotations: {<<: *eips, $alb/frontend-nlb-subnets: "a, b"}}, denied: [one for each]}

- name: edits that a live ALB cannot take
  settings: *strict
  stored: {kind: Ingress, spec: *alb, annotations: {$alb/load-balancer-name: shop, $alb/wafv2-acl-arn: "arn:a", $alb/shield-advanced-protection: "true"}}
  steps:
    - {patch: {annotations: {$alb/scheme: internet-facing}}, denied: [scheme, recreate the Ingress]}
    - {patch: {annotations: {$alb/group.name: shop}}, denied: [group.name]}
    - {patch: {annotations: {$alb/load-balancer-name: store}}, denied: [load-balancer-name]}
    - {patch: {annotations: {$alb/wafv2-acl-arn: null}}, denied: [set the value that you want]}
    - {patch: {annotations: {$alb/shield-advanced-protection: null}}, denied: [shield-advanced-protection]}
    - {patch: {annotations: {$alb/scheme: internal, $alb/wafv2-acl-arn: none}}, quiet: true}
    - {patch: {annotations: {$alb/enable-frontend-nlb: "true", $alb/frontend-nlb-scheme: internet-facing}}, quiet: true}
    - {patch: {annotations: {$alb/frontend-nlb-scheme: internal}}, denied: [frontend-nlb-scheme]}
    - {patch: {annotations: {$alb/enable-frontend-nlb: "false"}}, denied: [enable-frontend-nlb]}

- name: an ALB is not made private by an edit that its controller does not apply
  settings: &private {providers: [aws-lbc], network: {ingressClasses: {alb: aws-lbc}}, rules: [{name: stay-private, maxExposure: private}]}
  stored:
    kind: Ingress
    spec: *alb
    annotations: {$alb/scheme: internal, $alb/ip-address-type: dualstack, $alb/load-balancer-attributes: ipv6.deny_all_igw_traffic=false}
  steps:
    - {patch: {annotations: {$alb/load-balancer-attributes: routing.http2.enabled=true}}, denied: [stay-private]}
    - {patch: {annotations: {$alb/load-balancer-attributes: ipv6.deny_all_igw_traffic=true, $alb/group.order: first}}, denied: [stay-private]}
    - {patch: {annotations: {$alb/load-balancer-attributes: ipv6.deny_all_igw_traffic=true}}}

- name: the IPv6 address of an internal NLB before an ALB can be opened too
  settings: *private
  steps:
    - create: {kind: Ingress, spec: *alb, annotations: {$alb/scheme: internal, $alb/ip-address-type: dualstack, $alb/enable-frontend-nlb: "true", $alb/frontend-nlb-scheme: internal}}
    - {patch: {annotations: {$alb/frontend-nlb-attributes: ipv6.deny_all_igw_traffic=false}}, denied: [stay-private, IPv6]}

- name: a public NLB before an ALB can be switched off
  settings: *private
  stored: {kind: Ingress, spec: *alb, annotations: {$alb/scheme: internal, $alb/enable-frontend-nlb: "true", $alb/frontend-nlb-scheme: internet-facing}}
  steps:
    - {patch: {annotations: {$alb/enable-frontend-nlb: null, $alb/frontend-nlb-scheme: null}}, unsaid: [stay-private]}

- name: a load balancer's key in a Gateway's own annotations
  settings: {providers: [aws-lbc, external-dns, gke], checks: {conflict: deny}}
  steps:
    - {create: {kind: Gateway, annotations: &key {$aws-scheme: internal}, spec: {gatewayClassName: envoy}}, denied: [move it to spec.infrastructure.annotations]}
    - {create: {kind: Gateway, spec: {gatewayClassName: envoy, infrastructure: {annotations: *key}}}, quiet: true}
    - {create: {kind: Gateway, annotations: *key, spec: {gatewayClassName: envoy, infrastructure: {annotations: *key}}}, quiet: true}
    - {create: {kind: Gateway, annotations: {external-dns.alpha.kubernetes.io/target: a.example.com}, spec: {gatewayClassName: envoy}}, quiet: true}
    - {create: {kind: Gateway, annotations: *key, spec: {gatewayClassName: gke-l7-rilb}}, quiet: true}
    - {create: {kind: Gateway, annotations: *key, spec: {gatewayClassName: istio}}, quiet: true}
    - {create: {kind: Gateway, annotations: *key, spec: {gatewayClassName: istio-east-west}}, quiet: true}
    - {create: {kind: Gateway, annotations: *key, spec: {gatewayClassName: istio, infrastructure: {annotations: {a: b}}}}, denied: [move it]}
    - {create: {apiVersion: networking.istio.io/v1, kind: Gateway, annotations: *key}, quiet: true}

- name: an Ingress and a Gateway of a former API group are judged
  settings: {providers: [gke], rules: [{name: stay-private, maxExposure: private}]}
  steps:
    - {create: {apiVersion: extensions/v1beta1, kind: Ingress, spec: {backend: {serviceName: web, servicePort: 80}}}, denied: [stay-private]}
    - {create: {apiVersion: networking.x-k8s.io/v1alpha1, kind: Gateway, spec: {gatewayClassName: gke-l7-gxlb}}, denied: [gke-l7-gxlb]}
    - {create: {apiVersion: networking.x-k8s.io/v1alpha1, kind: Gateway, spec: {gatewayClassName: gke-l7-rilb}}, quiet: true}
