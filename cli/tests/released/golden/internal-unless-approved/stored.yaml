apiVersion: v1
kind: Service
metadata:
  name: legacy
  namespace: shop
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: legacy}
