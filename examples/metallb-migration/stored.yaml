# Running. MetalLB itself wrote the second key.
apiVersion: v1
kind: Service
metadata:
  name: portal
  namespace: billing
  annotations:
    metallb.universe.tf/address-pool: billing
    metallb.universe.tf/ip-allocated-from-pool: billing
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: portal}
