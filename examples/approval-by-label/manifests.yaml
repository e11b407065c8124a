apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: Namespace
metadata:
  name: edge
  labels: {example.com/exposure: public}
---
# Not approved, and so becomes private.
apiVersion: v1
kind: Service
metadata:
  name: api
  namespace: shop
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: api}
---
# Not approved, and asks to be public.
apiVersion: v1
kind: Service
metadata:
  name: storefront
  namespace: shop
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: storefront}
---
# Approved, and says who may call.
apiVersion: v1
kind: Service
metadata:
  name: partners
  namespace: edge
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing
spec:
  type: LoadBalancer
  loadBalancerSourceRanges: [198.51.100.0/24]
  ports: [{name: https, port: 443}]
  selector: {app: partners}
---
# Approved, but open to anyone.
apiVersion: v1
kind: Service
metadata:
  name: gateway
  namespace: edge
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: gateway}
