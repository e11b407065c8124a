# Gets its team's pool.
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
# Another team's pool, under the older spelling.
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
# Another team's host name.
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
# Moving a running Service to another pool would change its address.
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
---
# An address of another team's pool, asked for in the spec.
apiVersion: v1
kind: Service
metadata:
  name: by-address
  namespace: shop
spec:
  type: LoadBalancer
  loadBalancerIP: 192.0.2.77
  ports: [{name: https, port: 443}]
  selector: {app: by-address}
