# The database's load balancer is internal from its first moment.
#
# The ArangoDB operator creates its Services bare, and only later patches spec.annotations onto
# all of them. By then the cloud has built a public load balancer.
roles:
  arangodb: {owners: [ArangoDeployment]}
  arangodb-external: {owners: [ArangoDeployment], types: [LoadBalancer]}
rules:
  - name: internal-nlb
    roles: [arangodb-external]
    annotations:
      default:
        service.beta.kubernetes.io/aws-load-balancer-type: external
        service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: ip
        service.beta.kubernetes.io/aws-load-balancer-scheme: internal
  # The AWS controller would build a load balancer for a ClusterIP Service too. A denial would
  # only make the operator retry for ever, so strip.
  - name: only-on-the-nlb
    roles: [arangodb]
    exceptRoles: [LoadBalancer]
    annotations:
      strip: ["service.beta.kubernetes.io/aws-load-balancer-*"]
providers: [aws-lbc, kubernetes]
