apiVersion: v1
kind: Service
metadata:
  name: survival-minecraft
  namespace: games
  labels:
    app: survival-minecraft
    app.kubernetes.io/name: minecraft
spec:
  type: LoadBalancer
  ports: [{name: minecraft, port: 25565, targetPort: minecraft}]
  selector: {app: survival-minecraft}
---
apiVersion: v1
kind: Service
metadata:
  name: survival-minecraft-rcon
  namespace: games
  labels:
    app: survival-minecraft
    app.kubernetes.io/name: minecraft
    kubernetes.io/type: external
  annotations:
    lbipam.cilium.io/ips: 192.0.2.10
spec:
  type: LoadBalancer
  ports: [{name: rcon, port: 25575, targetPort: rcon}]
  selector: {app: survival-minecraft}
