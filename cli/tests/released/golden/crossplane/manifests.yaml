apiVersion: v1
kind: Service
metadata:
  name: upbound-provider-family-aws
  namespace: crossplane-system
spec:
  ports: [{name: webhook, port: 9443, targetPort: webhook}]
  selector: {pkg.crossplane.io/provider: upbound-provider-family-aws}
---
apiVersion: v1
kind: Pod
metadata:
  generateName: upbound-provider-family-aws-0a1b-
  namespace: crossplane-system
  labels:
    pkg.crossplane.io/provider: upbound-provider-family-aws
spec:
  containers: [{name: package-runtime, image: registry.example.com/provider-family-aws:v1.0.0}]
