# A read-only AWS resource is spelt right, and stays read-only.
#
# ACK takes a misspelt key or value to mean writable, and deleting the object then deletes the
# bucket. The resources also need deploy/ack.yaml.
roles:
  ack-read-only:
    kinds: ["*.services.k8s.aws/*"]
    annotationSelector:
      matchExpressions:
        - {key: services.k8s.aws/read-only, operator: Exists}
        - {key: services.k8s.aws/read-only, operator: NotIn, values: ["false"]}
rules:
  # It binds where the stored object was read-only, so a resource can still become so.
  - name: stays-read-only
    roles: [ack-read-only]
    annotations:
      immutable: [services.k8s.aws/read-only]
providers: [ack]
checks: {unknown: deny, invalid: deny}
exempt:
  groups: [storage-admins]
