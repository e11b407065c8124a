# Two annotations are retired: one that this policy added, and one that an operator left behind.
#
# Each goes at the Service's next write. docs/operating.md shows how to cause one everywhere.

# A rule here used to default example.com/monitoring. Deleting that rule is enough, since the
# policy has a record of where it added the key. Where a team wrote the key, it stays.
trackAs: platform
rules:
  - name: retire-mesh-key
    # Without this, a key that a Service has already would only cause a warning.
    existing: enforce
    annotations:
      strip: [mesh.example.com/inject]
