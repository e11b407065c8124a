# Public, and nobody approved it, so it is denied.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: admin, namespace: shop}
spec:
  ingressClassName: nginx
  defaultBackend: {service: {name: admin, port: {number: 80}}}
---
# Does not say, so it is made private.
apiVersion: v1
kind: Service
metadata: {name: database, namespace: shop}
spec:
  type: LoadBalancer
  ports: [{port: 5432}]
---
# Public, and approved.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: www, namespace: shop}
spec:
  ingressClassName: nginx
  defaultBackend: {service: {name: www, port: {number: 80}}}
