# The file to edit. It is merged into both deployments of pair.yaml. After each edit, write derived.yaml as that file says.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: service-annotations
spec:
  policyServer: default
  failurePolicy: Fail
  # Kubewarden 1.36 discards matchLabels here.
  namespaceSelector:
    matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [kube-system, kubewarden]
  matchConditions:
    # The API server must be able to write default/kubernetes while no policy server runs.
    - name: not-the-api-server
      expression: request.userInfo.username != 'system:apiserver'
    # And a controller must be able to report an address.
    - name: not-the-status-alone
      expression: >-
        request.?subResource.orValue('') != 'status' ||
        ['annotations', 'labels', 'ownerReferences'].exists(f, object.metadata[?f] != oldObject.metadata[?f])
  rules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [services]
      operations: [CREATE, UPDATE]
    # A write to the status can change annotations. With CREATE here, the audit scanner would leave the policy out.
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [services/status]
      operations: [UPDATE]
    # maxExposure judges all that follow. Without such a rule, you may delete them.
    - apiGroups: [networking.k8s.io]
      apiVersions: [v1]
      resources: [ingresses]
      operations: [CREATE, UPDATE]
    - apiGroups: [networking.k8s.io]
      apiVersions: [v1]
      resources: [ingresses/status]
      operations: [UPDATE]
    # Keep the kinds that you have not installed, so that installing one opens nothing. The audit scanner skips
    # a rule with "*". With a version, a kind that is missing would make it leave the whole policy out.
    - apiGroups: [extensions]
      apiVersions: ["*"]
      resources: [ingresses]
      operations: [CREATE, UPDATE]
    - apiGroups: [gateway.networking.k8s.io]
      apiVersions: ["*"]
      resources: [gateways, grpcroutes, httproutes, tcproutes, tlsroutes, udproutes, listenersets]
      operations: [CREATE, UPDATE]
    - apiGroups: [networking.x-k8s.io]
      apiVersions: ["*"]
      resources: [gateways]
      operations: [CREATE, UPDATE]
    - apiGroups: [gateway.networking.x-k8s.io]
      apiVersions: ["*"]
      resources: [xlistenersets]
      operations: [CREATE, UPDATE]
    - apiGroups: [networking.istio.io]
      apiVersions: ["*"]
      resources: [gateways, virtualservices]
      operations: [CREATE, UPDATE]
    - apiGroups: [traefik.io]
      apiVersions: ["*"]
      resources: [ingressroutes, ingressroutetcps, ingressrouteudps]
      operations: [CREATE, UPDATE]
    - apiGroups: [traefik.containo.us]
      apiVersions: ["*"]
      resources: [ingressroutes, ingressroutetcps, ingressrouteudps]
      operations: [CREATE, UPDATE]
    - apiGroups: [projectcontour.io]
      apiVersions: ["*"]
      resources: [httpproxies]
      operations: [CREATE, UPDATE]
    - apiGroups: [route.openshift.io]
      apiVersions: ["*"]
      resources: [routes]
      operations: [CREATE, UPDATE]
    - apiGroups: [networking.gke.io]
      apiVersions: ["*"]
      resources: [multiclusteringresses]
      operations: [CREATE, UPDATE]
    - apiGroups: [aga.k8s.aws]
      apiVersions: ["*"]
      resources: [globalaccelerators]
      operations: [CREATE, UPDATE]
    - apiGroups: [networking.cfargotunnel.com]
      apiVersions: ["*"]
      resources: [tunnelbindings]
      operations: [CREATE, UPDATE]
    - apiGroups: [ngrok.k8s.ngrok.com]
      apiVersions: ["*"]
      resources: [agentendpoints, cloudendpoints]
      operations: [CREATE, UPDATE]
  settings:
    # Nothing is changed or denied until you delete this line. Do not write `mutate`
    # instead: the value would reach the twin, which has to keep its `deny`.
    maxAction: warn
    rules:
      - name: aws-keys-only-on-load-balancers
        exceptRoles: [LoadBalancer]
        annotations:
          strip: ["service.beta.kubernetes.io/aws-load-balancer-*"]
