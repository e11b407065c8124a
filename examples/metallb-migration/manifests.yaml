# New, from a chart that has the old keys.
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
  annotations:
    metallb.universe.tf/address-pool: shop
    metallb.universe.tf/allow-shared-ip: web
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: web}
---
# Running: its next write moves the key, and leaves MetalLB's own alone.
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
---
# Asks for two pools at once.
apiVersion: v1
kind: Service
metadata:
  name: torn
  namespace: shop
  annotations:
    metallb.universe.tf/address-pool: shop
    metallb.io/address-pool: shared
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: torn}
