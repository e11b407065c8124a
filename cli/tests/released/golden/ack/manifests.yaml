apiVersion: s3.services.k8s.aws/v1alpha1
kind: Bucket
metadata:
  name: reports
  namespace: storage
  annotations:
    services.k8s.aws/read-only: "true"
spec:
  name: example-reports
---
apiVersion: s3.services.k8s.aws/v1alpha1
kind: Bucket
metadata:
  name: archive
  namespace: storage
  annotations:
    services.k8s.aws/readonly: "true"
spec:
  name: example-archive
---
apiVersion: s3.services.k8s.aws/v1alpha1
kind: Bucket
metadata:
  name: backups
  namespace: storage
  annotations:
    services.k8s.aws/read-only: "yes"
spec:
  name: example-backups
---
apiVersion: s3.services.k8s.aws/v1alpha1
kind: Bucket
metadata:
  name: assets
  namespace: storage
spec:
  name: example-assets
