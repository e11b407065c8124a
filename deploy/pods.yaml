# For examples/crossplane. Only that namespace's Pods wait for the policy server.
- op: add
  path: /spec/rules/-
  value:
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods]
    operations: [CREATE, UPDATE]
- op: add
  path: /spec/matchConditions/-
  value:
    name: pods-of-crossplane-only
    expression: request.resource.resource != 'pods' || request.namespace == 'crossplane-system'
