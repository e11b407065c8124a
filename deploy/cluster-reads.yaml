# Lets the policy read the cluster. Keep the kinds that your settings need.
- op: add
  path: /spec/contextAwareResources
  value:
    # For namespaceSelector in a role, $(namespace.labels.KEY) and $(namespace.annotations.KEY).
    - {apiVersion: v1, kind: Namespace}
    # For unique.
    - {apiVersion: v1, kind: Service}
