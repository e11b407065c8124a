apiVersion: s3.services.k8s.aws/v1alpha1
kind: Bucket
metadata:
  name: assets
  namespace: storage
  annotations:
    services.k8s.aws/read-only: "true"
spec:
  name: example-assets
