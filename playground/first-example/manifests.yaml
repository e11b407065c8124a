# Asks for a public address, so it is denied.
apiVersion: v1
kind: Service
metadata:
  name: admin
  namespace: shop
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing
spec:
  type: LoadBalancer
  ports: [{port: 443}]
---
# Does not say, so it is made private.
apiVersion: v1
kind: Service
metadata:
  name: database
  namespace: shop
spec:
  type: LoadBalancer
  ports: [{port: 5432}]
