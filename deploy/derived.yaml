# Empty until you have edited policy.yaml, and run:
#
#   service-annotations manifest --kustomize --settings deploy/policy.yaml >deploy/derived.yaml
#
# The policies then have the rules, grants and match conditions that follow from your settings.
# Until then they have those of policy.yaml, which send them far more writes than most settings need.
