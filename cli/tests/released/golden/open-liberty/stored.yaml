apiVersion: v1
kind: Service
metadata:
  name: orders
  namespace: shop
  labels:
    app.kubernetes.io/instance: orders
    app.kubernetes.io/managed-by: open-liberty-operator
  annotations:
    service.kubernetes.io/topology-aware-hints: Auto
    service.kubernetes.io/topology-mode: Auto
spec:
  ports: [{name: 9443-tcp, port: 9443}]
  selector: {app.kubernetes.io/instance: orders}
