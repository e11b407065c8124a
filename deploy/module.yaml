# Written by `make configure` from metadata.yml. Do not edit.
- op: add
  path: /spec/module
  value: registry://registry.example.com/policies/service-annotations-policy:v0.1.0
