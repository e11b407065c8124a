# The level of one Service under huawei, model-labelled from the sources that the catalog cites.
- name: huawei is private unless it has an Elastic IP, which stays bound
  settings: {providers: [huawei], rules: [{name: limit, maxExposure: private}]}
  steps:
    - {create: {type: LoadBalancer, annotations: {kubernetes.io/elb.class: shared}}}
    - {create: {type: LoadBalancer, annotations: {kubernetes.io/elb.class: shared, kubernetes.io/elb.eip-id: a}}, denied: [kubernetes.io/elb.eip-id, remove that annotation]}
    - {create: {type: LoadBalancer, annotations: {kubernetes.io/elb.class: dnat}}, denied: [limit]}
    - {create: {type: LoadBalancer, annotations: {kubernetes.io/elb.class: shared, kubernetes.io/elb.id: a}}, denied: [reuses]}
    - {create: {type: LoadBalancer, annotations: {kubernetes.io/elb.autocreate: '{"type": "inner"}'}}}
    - {create: {type: LoadBalancer, annotations: {kubernetes.io/elb.autocreate: '{"type": "inner", "Type": "public"}'}}, denied: [autocreate]}
    - {create: {type: LoadBalancer, annotations: {kubernetes.io/elb.autocreate: '{"name": "inner"}'}}, denied: [autocreate]}

- name: huawei does not unbind an Elastic IP
  settings: {providers: [huawei], rules: [{name: limit, maxExposure: private}]}
  stored: {type: LoadBalancer, annotations: {kubernetes.io/elb.class: shared, kubernetes.io/elb.eip-id: a}}
  steps:
    - {patch: {labels: {a: b}}, warns: [recreate]}
    - {patch: {annotations: {kubernetes.io/elb.eip-id: null}}, denied: [recreate]}
