# For examples/ack: one entry for each ACK controller that is installed. The audit scanner skips
# a rule with `*`, and reports an error for the whole policy if a resource does not exist.
- op: add
  path: /spec/rules/-
  value:
    apiGroups: [s3.services.k8s.aws]
    apiVersions: [v1alpha1]
    resources: [buckets]
    operations: [CREATE, UPDATE]
