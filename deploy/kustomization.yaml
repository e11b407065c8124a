# kubectl apply -k deploy
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - pair.yaml
patches:
  - {path: module.yaml, target: {kind: ClusterAdmissionPolicy}}
  - {path: policy.yaml, target: {kind: ClusterAdmissionPolicy}}
  # The rest are only for use without derived.yaml, which does their jobs.
  # Settings that look at a Namespace, or use `unique`, need a grant:
  # - {path: cluster-reads.yaml, target: {kind: ClusterAdmissionPolicy}}
  # Roles for kinds that policy.yaml does not send need their requests too:
  # - {path: pods.yaml, target: {kind: ClusterAdmissionPolicy}}
  # - {path: ack.yaml, target: {kind: ClusterAdmissionPolicy}}
transformers:
  - derived.yaml
