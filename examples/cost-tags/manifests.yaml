apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels: {team: sales}
---
apiVersion: v1
kind: Namespace
metadata:
  name: lab
---
# Has no tags.
apiVersion: v1
kind: Service
metadata:
  name: api
  namespace: shop
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: api}
---
# Keeps its own tags, but cannot bill another team.
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-additional-resource-tags: app=web,team=finance,environment=test
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: web}
---
# Its Namespace names no team.
apiVersion: v1
kind: Service
metadata:
  name: trial
  namespace: lab
spec:
  type: LoadBalancer
  ports: [{name: https, port: 443}]
  selector: {app: trial}
