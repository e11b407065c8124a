# Load balancers are internal on EKS, AKS and GKE, unless the namespace is approved.
#
# Keep the rule and providers of your own cloud. Approval goes by namespace, since an object's
# author chooses its name and labels.
roles:
  approved: {namespaces: [ingress, "public-*"]}
rules:
  - name: internal-on-eks
    roles: [LoadBalancer]
    exceptRoles: [approved]
    message: &ask ask the platform team for a public namespace
    annotations:
      # The load balancer controller and Auto Mode read the first key, the legacy provider the second.
      default:
        service.beta.kubernetes.io/aws-load-balancer-scheme: internal
        service.beta.kubernetes.io/aws-load-balancer-internal: "true"
      values:
        service.beta.kubernetes.io/aws-load-balancer-scheme: {oneOf: [internal]}
        service.beta.kubernetes.io/aws-load-balancer-internal: {oneOf: ["true"]}
  - name: internal-on-aks
    roles: [LoadBalancer]
    exceptRoles: [approved]
    message: *ask
    annotations:
      default: {service.beta.kubernetes.io/azure-load-balancer-internal: "true"}
      values:
        service.beta.kubernetes.io/azure-load-balancer-internal: {oneOf: ["true"]}
  - name: internal-on-gke
    roles: [LoadBalancer]
    exceptRoles: [approved]
    message: *ask
    annotations:
      default: {networking.gke.io/load-balancer-type: Internal}
      values:
        networking.gke.io/load-balancer-type: {oneOf: [Internal]}
providers: [aws-lbc, aws-legacy, eks-auto, azure, gke, kubernetes]
checks:
  # The AWS controller acts on other types too, which would be a way round these rules.
  misplaced: deny
  invalid: deny
