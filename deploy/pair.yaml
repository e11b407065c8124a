# What differs between the two deployments. All that they share is in policy.yaml.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: service-annotations
spec:
  mutating: true
  # The audit scanner counts a repair as a pass, so the twin does the auditing.
  backgroundAudit: false
---
# Runs after every mutating webhook, and so catches one that undoes a repair.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: service-annotations-twin
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: medium
spec:
  mutating: false
  backgroundAudit: true
  settings:
    maxAction: deny
