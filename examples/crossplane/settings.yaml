# A family provider's Service and Pod get the team's label and cost centre.
#
# Crossplane installs that provider by itself, so your runtime config does not reach it.
# The Pods also need deploy/pods.yaml.
roles:
  # The Service has no labels, but its selector gives it away.
  provider-service:
    namespaces: [crossplane-system]
    podSelector: &provider
      matchExpressions: [{key: pkg.crossplane.io/provider, operator: Exists}]
  provider-pod:
    kinds: [Pod]
    namespaces: [crossplane-system]
    labelSelector: *provider
rules:
  - name: provider-owner
    roles: [provider-service, provider-pod]
    labels:
      default: {example.com/team: platform}
    annotations:
      default: {example.com/cost-center: cc-100}
