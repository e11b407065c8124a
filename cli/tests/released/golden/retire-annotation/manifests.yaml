apiVersion: v1
kind: Service
metadata:
  name: cart
  namespace: shop
  annotations:
    example.com/monitoring: legacy
    service-annotations-policy/added.platform: '{"annotations":{"example.com/monitoring":"legacy"}}'
spec:
  type: ClusterIP
  ports: [{name: https, port: 443}]
  selector: {app: cart}
---
apiVersion: v1
kind: Service
metadata:
  name: search
  namespace: shop
  annotations:
    example.com/monitoring: legacy
spec:
  type: ClusterIP
  ports: [{name: https, port: 443}]
  selector: {app: search}
---
apiVersion: v1
kind: Service
metadata:
  name: orders
  namespace: shop
  annotations:
    mesh.example.com/inject: "true"
spec:
  type: ClusterIP
  ports: [{name: https, port: 443}]
  selector: {app: orders}
