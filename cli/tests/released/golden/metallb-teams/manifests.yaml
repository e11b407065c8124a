apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
  annotations:
    external-dns.alpha.kubernetes.io/hostname: www.shop.example.com, api.shop.example.com
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: web}
---
apiVersion: v1
kind: Service
metadata:
  name: borrower
  namespace: shop
  annotations:
    metallb.universe.tf/address-pool: billing
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: borrower}
---
apiVersion: v1
kind: Service
metadata:
  name: squatter
  namespace: shop
  annotations:
    external-dns.alpha.kubernetes.io/hostname: www.shop.example.com,login.billing.example.com
spec:
  type: ClusterIP
  ports: [{name: https, port: 443}]
  selector: {app: squatter}
---
apiVersion: v1
kind: Service
metadata:
  name: portal
  namespace: billing
  annotations:
    metallb.io/address-pool: shared
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: portal}
