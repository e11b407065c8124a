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
apiVersion: v1
kind: Service
metadata:
  name: side-door
  namespace: shop
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-type: nlb-ip
    service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing
spec:
  type: ClusterIP
  ports: [{name: https, port: 443}]
  selector: {app: side-door}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
  namespace: ingress
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: gateway}
---
apiVersion: v1
kind: Service
metadata:
  name: legacy
  namespace: shop
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: legacy}
