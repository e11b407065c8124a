//! Every check and every verb.

use super::topic::{Place, Service, Topic};

const fn cluster_ip(metadata: &'static str) -> Service {
    Service { name: "web", r#type: "ClusterIP", metadata }
}

const fn load_balancer(metadata: &'static str) -> Service {
    Service { r#type: "LoadBalancer", ..cluster_ip(metadata) }
}

pub const TOPICS: &[Topic] = &[
    Topic {
        name: "misplaced",
        place: Place::Checks,
        says: "Finds a key on a type of Service, or a kind of object, that it is not meant for.\n\
               With `mutate` in place of `deny`, the key is removed.",
        settings: "providers: [azure]\nchecks: {misplaced: deny}",
        stored: None,
        written: cluster_ip(
            "annotations:\n  service.beta.kubernetes.io/azure-load-balancer-internal: \"true\"",
        ),
    },
    Topic {
        name: "invalid",
        place: Place::Checks,
        says: "Finds a value that the controller would refuse, or silently read as something else.",
        settings: "providers: [aws-lbc]\nchecks: {invalid: deny}",
        stored: None,
        written: load_balancer(
            "annotations:\n  service.beta.kubernetes.io/aws-load-balancer-scheme: private",
        ),
    },
    Topic {
        name: "unknown",
        place: Place::Checks,
        says: "Finds a misspelt key, a known key under the wrong prefix, or an annotation that is written as a label.",
        settings: "providers: [aws-lbc]\nchecks: {unknown: deny}",
        stored: None,
        written: load_balancer(
            "annotations:\n  service.beta.kubernetes.io/aws-load-balancer-schema: internal",
        ),
    },
    Topic {
        name: "conflict",
        place: Place::Checks,
        says: "Finds keys or fields that exclude or need each other, and a key that names a port which the Service lacks.",
        settings: "providers: [aws-lbc]\nchecks: {conflict: deny}",
        stored: None,
        written: load_balancer(
            "annotations:\n  service.beta.kubernetes.io/aws-load-balancer-scheme: internal\n  service.beta.kubernetes.io/aws-load-balancer-eip-allocations: eipalloc-0123456789abcdef0",
        ),
    },
    Topic {
        name: "createOnly",
        place: Place::Checks,
        says: "Finds an edit that a running load balancer cannot take: its controller would ignore it, or replace the load balancer.",
        settings: "providers: [aws-lbc]\nchecks: {createOnly: deny}",
        stored: Some(load_balancer(
            "finalizers: [service.k8s.aws/resources]\nannotations:\n  service.beta.kubernetes.io/aws-load-balancer-scheme: internal",
        )),
        written: load_balancer(
            "annotations:\n  service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing",
        ),
    },
    Topic {
        name: "deprecated",
        place: Place::Checks,
        says: "Finds a key that has a successor.",
        settings: "providers: [metallb]\nchecks: {deprecated: deny}",
        stored: None,
        written: load_balancer("annotations:\n  metallb.universe.tf/address-pool: lan"),
    },
    Topic {
        name: "maxExposure",
        place: Place::Rule,
        says: "Limits who can reach a Service, an Ingress, a Gateway or a route: `private`, or `restricted` to known callers.\n\
               Under `private`, the policy adds the key that makes a new load balancer private, where there is one. An approval raises the limit.",
        settings: "providers: [azure]\nrules:\n  - name: stay-private\n    maxExposure: private",
        stored: None,
        written: load_balancer(""),
    },
    Topic {
        name: "forbid",
        place: Place::Rule,
        says: "Refuses the objects that the rule applies to. One that is already stored gets only a warning.",
        settings: "rules:\n  - name: no-node-ports\n    roles: [NodePort]\n    forbid: true",
        stored: None,
        written: Service { r#type: "NodePort", ..cluster_ip("") },
    },
    Topic {
        name: "set",
        place: Place::Verbs,
        says: "Gives a key this value, whatever its author wrote.",
        settings: "rules:\n  - name: team\n    labels: {set: {team: $(namespace)}}",
        stored: None,
        written: cluster_ip("labels: {team: other}"),
    },
    Topic {
        name: "default",
        place: Place::Verbs,
        says: "Adds a key where it is absent, and leaves any value that its author wrote.",
        settings: "rules:\n  - name: ttl\n    annotations: {default: {example.com/ttl: \"60\"}}",
        stored: None,
        written: cluster_ip(""),
    },
    Topic {
        name: "strip",
        place: Place::Verbs,
        says: "Removes the keys that match these patterns.",
        settings: "rules:\n  - name: tidy\n    annotations: {strip: [\"debug.example.com/*\"]}",
        stored: None,
        written: cluster_ip("annotations:\n  debug.example.com/trace: \"true\""),
    },
    Topic {
        name: "allow",
        place: Place::Verbs,
        says: "Admits only the keys that match these patterns. See also `unlisted` and `scope`.",
        settings: "rules:\n  - name: known-keys\n    annotations: {allow: [\"example.com/*\"]}",
        stored: None,
        written: cluster_ip("annotations:\n  example.com/ttl: \"60\"\n  example.org/ttl: \"60\""),
    },
    Topic {
        name: "unlisted",
        place: Place::Verbs,
        says: "Says what happens to a key that `allow` does not list: `deny`, which is the default, or `strip`.",
        settings: "rules:\n  - name: known-keys\n    annotations: {allow: [\"example.com/*\"], unlisted: strip}",
        stored: None,
        written: cluster_ip("annotations:\n  example.org/ttl: \"60\""),
    },
    Topic {
        name: "scope",
        place: Place::Verbs,
        says: "Keeps `allow` to the keys that match these patterns. Other keys pass.",
        settings: "rules:\n  - name: our-keys\n    annotations: {scope: [\"example.com/*\"], allow: [example.com/ttl]}",
        stored: None,
        written: cluster_ip("annotations:\n  example.com/tll: \"60\"\n  example.org/note: passes"),
    },
    Topic {
        name: "deny",
        place: Place::Verbs,
        says: "Refuses an object that has a key which matches these patterns. Under `spec` it takes fields, such as `externalIPs`.",
        settings: "rules:\n  - name: no-debug\n    annotations: {deny: [\"debug.example.com/*\"]}",
        stored: None,
        written: cluster_ip("annotations:\n  debug.example.com/trace: \"true\""),
    },
    Topic {
        name: "require",
        place: Place::Verbs,
        says: "Refuses an object that lacks one of these keys. Under `spec` it takes fields, such as `loadBalancerClass`.",
        settings: "rules:\n  - name: owned\n    labels: {require: [team]}",
        stored: None,
        written: cluster_ip(""),
    },
    Topic {
        name: "values",
        place: Place::Verbs,
        says: "Refuses a value that does not meet a constraint: `oneOf`, `noneOf`, `regex`, `notRegex`, `integer`, `min`, `max`, `within` or `json`.\n\
               With `each`, every item of a comma-separated value is tested. Under `spec` it takes fields, such as `type`.",
        settings: "rules:\n  - name: ttl\n    annotations: {values: {example.com/ttl: {min: 30, max: 600}}}",
        stored: None,
        written: cluster_ip("annotations:\n  example.com/ttl: \"5\""),
    },
    Topic {
        name: "immutable",
        place: Place::Verbs,
        says: "Refuses an update that adds, changes or removes a key which matches these patterns.",
        settings: "rules:\n  - name: fixed-owner\n    labels: {immutable: [team]}",
        stored: Some(cluster_ip("labels: {team: shop}")),
        written: cluster_ip("labels: {team: other}"),
    },
    Topic {
        name: "pairs",
        place: Place::Verbs,
        says: "Applies `set`, `default` or `strip` to the items of an annotation that holds `name=value,...`, and keeps its other items.",
        settings: "rules:\n  - name: billing\n    annotations:\n      pairs:\n        example.com/tags: {set: {team: $(namespace)}}",
        stored: None,
        written: cluster_ip("annotations:\n  example.com/tags: env=prod"),
    },
    Topic {
        name: "rename",
        place: Place::Verbs,
        says: "Moves a value from an old key to its new one. Each key may end in one `*`.",
        settings: "rules:\n  - name: new-prefix\n    annotations: {rename: {\"old.example.com/*\": \"example.com/*\"}}",
        stored: None,
        written: cluster_ip("annotations:\n  old.example.com/ttl: \"60\""),
    },
    Topic {
        name: "unique",
        place: Place::Verbs,
        says: "Refuses a value that another Service in the cluster has under this key. A comma-separated value is compared item by item.",
        settings: "rules:\n  - name: one-holder\n    annotations: {unique: [example.com/hosts]}",
        stored: Some(Service {
            name: "store",
            ..cluster_ip("annotations:\n  example.com/hosts: shop.example.com")
        }),
        written: cluster_ip("annotations:\n  example.com/hosts: shop.example.com"),
    },
];
