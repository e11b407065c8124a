apiVersion: v1
kind: Service
metadata:
  name: ledger-ea
  namespace: databases
  labels: {app: arangodb, arango_deployment: ledger, role: coordinator}
  ownerReferences:
    - {apiVersion: database.arangodb.com/v1, kind: ArangoDeployment, name: ledger, uid: 00000000-0000-4000-8000-000000000001}
spec:
  type: LoadBalancer
  ports: [{name: server, port: 8529, targetPort: server}]
  selector: {app: arangodb, arango_deployment: ledger, role: coordinator}
---
apiVersion: v1
kind: Service
metadata:
  name: graph-ea
  namespace: databases
  labels: {app: arangodb, arango_deployment: graph, role: coordinator}
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-type: external
    service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: ip
    service.beta.kubernetes.io/aws-load-balancer-scheme: internal
  ownerReferences:
    - {apiVersion: database.arangodb.com/v1, kind: ArangoDeployment, name: graph, uid: 00000000-0000-4000-8000-000000000001}
spec:
  type: LoadBalancer
  ports: [{name: server, port: 8529, targetPort: server}]
  selector: {app: arangodb, arango_deployment: graph, role: coordinator}
---
apiVersion: v1
kind: Service
metadata:
  name: graph
  namespace: databases
  labels: {app: arangodb, arango_deployment: graph, role: coordinator}
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-type: external
    service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: ip
    service.beta.kubernetes.io/aws-load-balancer-scheme: internal
  ownerReferences:
    - {apiVersion: database.arangodb.com/v1, kind: ArangoDeployment, name: graph, uid: 00000000-0000-4000-8000-000000000001}
spec:
  type: ClusterIP
  ports: [{name: server, port: 8529, targetPort: server}]
  selector: {app: arangodb, arango_deployment: graph, role: coordinator}
