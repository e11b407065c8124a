apiVersion: v1
kind: Service
metadata:
  name: portal
  namespace: billing
  annotations:
    metallb.io/address-pool: billing
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: portal}
