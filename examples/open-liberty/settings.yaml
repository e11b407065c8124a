# The operator's topology-aware routing is switched off, on existing Services too.
#
# Older operators write two keys, and the API server refuses a Service on which they differ.
roles:
  liberty:
    labelSelector: &operator
      matchLabels: {app.kubernetes.io/managed-by: open-liberty-operator}
  # Where a team wants to see that it is off.
  liberty-explicit:
    namespaces: [billing]
    labelSelector: *operator
# The operator writes each Service on every reconcile, and that write is repaired too.
existing: enforce
rules:
  - name: no-topology
    roles: [liberty]
    exceptRoles: [liberty-explicit]
    annotations:
      strip: ["service.kubernetes.io/topology-*"]
  - name: topology-off
    roles: [liberty-explicit]
    annotations:
      # This overwrites the older spelling too, where it is present.
      set: {service.kubernetes.io/topology-mode: Disabled}
