use serde_json::{Value, json};
use service_annotations_catalog::{Frontend, Port, Providers, ServiceRole, find};

use super::assess::{assess, likely_providers};
use super::level::Level::{Private, Public, Restricted, Unknown};
use super::removal::{exposed_by_strip, exposed_by_type_change};
use super::repair::repair;

const RANGES: &str = "spec.loadBalancerSourceRanges";

fn long(text: &str) -> String {
    text.replace("$aws-", "$beta/aws-load-balancer-").replace("$beta/", "service.beta.kubernetes.io/")
}

/// Annotations and `spec.` fields in one map. `$aws-` and `$beta/` are prefixes, and the type defaults to LoadBalancer.
fn service(keys: Value) -> Frontend {
    let keys: Value = long(&keys.to_string()).parse().unwrap();
    let text = |name: &str| keys[name].as_str().map(str::to_owned);
    let list =
        |name: &str| keys[name].as_str().unwrap_or_default().split_whitespace().map(str::to_owned).collect();
    let known = keys.as_object().unwrap().iter().filter(|(key, _)| find(key).is_some());
    let is_authors = |key: &&String| find(key).unwrap().joins() && text("written back").is_none();
    Frontend {
        role: ServiceRole::named(keys["spec.type"].as_str().unwrap_or("LoadBalancer")).unwrap(),
        annotations: known.clone().map(|(key, value)| (key.into(), value.as_str().unwrap().into())).collect(),
        authors_ids: known.map(|(key, _)| key).filter(is_authors).map(Into::into).collect(),
        class: text("spec.loadBalancerClass"),
        load_balancer_ip: text("spec.loadBalancerIP"),
        ip_family_policy: text("spec.ipFamilyPolicy"),
        source_ranges: list(RANGES),
        external_ips: list("spec.externalIPs"),
        ip_families: list("spec.ipFamilies"),
        ports: vec![Port { number: 80, protocol: "TCP".to_owned(), ..Port::default() }],
        ..Frontend::default()
    }
}

fn listed(names: &str) -> Providers {
    names.split(' ').map(|name| Providers::named(name).unwrap()).reduce(|a, b| a | b).unwrap()
}

#[test]
fn the_public_parts_of_ranges_are_added_up_once() {
    for (ranges, level) in [
        ("11.0.0.0/8 10.0.0.0/8 172.16.0.0/12", Restricted),
        ("11.0.0.0/8 12.0.0.0/32", Public),
        ("11.0.0.0/9 11.0.0.0/8 11.0.0.0/8 11.1.0.0/16", Restricted),
        ("10.0.0.0/7", Restricted),
        ("10.0.0.0/6", Public),
        ("2001::/16 fc00::/7", Restricted),
        ("2001::/16 2002::/128", Public),
        ("ffff::/16 ffff:1::/32", Restricted),
        ("::/0", Public),
        ("::ffff:0.0.0.0/96", Public),
        ("::ffff:10.0.0.0/104", Restricted),
        ("192.0.2.0/24 anyone", Unknown),
        ("0.0.0.0/0 anyone", Public),
    ] {
        let service = service(json!({RANGES: ranges, "spec.ipFamilies": "IPv4 IPv6"}));
        assert_eq!(assess(listed("azure"), &service).level, level, "{ranges}");
    }
}

#[test]
fn a_service_has_the_worst_level_of_those_that_might_serve_it() {
    let narrow = "192.0.2.0/24";
    let id = "kubernetes.digitalocean.com/load-balancer-id";
    let lbc = "service.k8s.aws/nlb";
    for (providers, keys, level) in [
        ("aws-lbc", json!({"$aws-scheme": "internal"}), Public),
        ("aws-lbc", json!({"$aws-scheme": "internal", "spec.loadBalancerClass": lbc}), Private),
        ("aws-lbc", json!({"$aws-type": "nlb-ip"}), Unknown),
        ("aws-lbc", json!({"$aws-type": "nlb-ip", RANGES: narrow}), Restricted),
        (
            "aws-lbc",
            json!({"$aws-type": "nlb-ip", "$aws-scheme": "internet-facing", "$aws-security-groups": ","}),
            Public,
        ),
        // The class is still there when a mutating webhook sees a change of type.
        (
            "aws-lbc",
            json!({"spec.type": "ClusterIP", "spec.loadBalancerClass": "a", "$aws-type": "nlb-ip"}),
            Unknown,
        ),
        (
            "aws-lbc",
            json!({"spec.loadBalancerClass": lbc, "$aws-scheme": "internet-facing", "$aws-disable-nlb-sg": "T", RANGES: narrow,
                "$aws-target-group-attributes.80": r"a=b, preserve_client_ip.enable\d = 0"}),
            Public,
        ),
        ("gke", json!({"cloud.google.com/load-balancer-type": "Internal"}), Private),
        ("gke", json!({RANGES: narrow, "spec.ipFamilyPolicy": "PreferDualStack"}), Public),
        ("gke", json!({"spec.loadBalancerClass": "a"}), Unknown),
        ("gke", json!({"spec.type": "NodePort", "spec.externalIPs": "100.64.0.1 fd00::1"}), Private),
        ("gke", json!({"spec.type": "NodePort", "spec.externalIPs": "10.0.0.1 203.0.113.5"}), Public),
        (
            "digitalocean",
            json!({"$beta/do-loadbalancer-allow-rules": "ip:192.0.2.1, cidr:11.0.0.0/9"}),
            Restricted,
        ),
        ("digitalocean", json!({"$beta/do-loadbalancer-network": "INTERNAL", id: "a"}), Unknown),
        (
            "digitalocean",
            json!({"$beta/do-loadbalancer-network": "INTERNAL", id: "a", "written back": ""}),
            Private,
        ),
        ("metallb", json!({}), Unknown),
        ("metallb", json!({"metallb.universe.tf/loadBalancerIPs": "10.0.0.5"}), Private),
        ("metallb", json!({"spec.loadBalancerIP": "203.0.113.5", RANGES: narrow}), Restricted),
        ("metallb", json!({"metallb.io/loadBalancerIPs": "10.0.0.5,2001:db8::1", RANGES: narrow}), Public),
        ("kube-vip", json!({"kube-vip.io/loadbalancerIPs": "0.0.0.0,203.0.113.5", RANGES: narrow}), Unknown),
        ("metallb cilium", json!({"lbipam.cilium.io/ips": "10.0.0.5"}), Unknown),
        (
            "metallb cilium",
            json!({"lbipam.cilium.io/ips": "10.0.0.5", "spec.loadBalancerClass": "io.cilium/l2-announcer"}),
            Private,
        ),
        ("metallb azure", json!({"$beta/azure-load-balancer-internal": "true"}), Private),
    ] {
        assert_eq!(assess(listed(providers), &service(keys.clone())).level, level, "{providers} {keys}");
    }
}

#[test]
fn the_repair_adds_absent_keys_and_overrides_nothing() {
    for (providers, keys, added) in [
        ("aws-lbc", json!({}), Some("$aws-scheme $aws-internal")),
        ("aws-lbc eks-auto", json!({"$aws-type": "nlb-ip"}), Some("$aws-scheme")),
        ("aws-lbc", json!({"$aws-scheme": "internal"}), Some("$aws-internal")),
        ("aws-lbc", json!({"$aws-type": "nlb-ip", "$aws-internal": "false"}), None),
        ("aws-lbc", json!({"$aws-type": "nlb-ip", "$aws-eip-allocations": "eipalloc-1"}), None),
        ("gke", json!({"cloud.google.com/load-balancer-type": "External"}), None),
        ("azure", json!({"$beta/azure-additional-public-ips": "203.0.113.5"}), None),
        ("azure", json!({"spec.loadBalancerIP": "203.0.113.5"}), None),
        ("azure", json!({"spec.externalIPs": "203.0.113.5"}), None),
        ("hetzner", json!({"load-balancer.hetzner.cloud/disable-public-network": "false"}), None),
        (
            "oci",
            json!({"oci.oraclecloud.com/load-balancer-type": "NLB"}),
            Some("oci-network-load-balancer.oraclecloud.com/internal"),
        ),
    ] {
        let found = repair(listed(providers), &service(keys.clone()));
        let found = found.map(|settings| settings.iter().map(|it| it.key).collect::<Vec<_>>().join(" "));
        assert_eq!(found, added.map(long), "{providers} {keys}");
    }
}

#[test]
fn every_key_that_a_repair_adds_is_valid_and_protected_from_strips() {
    for setting in Providers::ALL.exposure_tables().flat_map(|table| table.make_private) {
        let key = find(setting.key).unwrap();
        assert!(key.private, "{}", setting.key);
        assert!(
            key.entries.iter().filter_map(|it| it.value).all(|it| it.accepts(setting.value)),
            "{}",
            setting.key
        );
    }
    for exposure in Providers::ALL.exposure_tables().filter(|it| !it.make_private.is_empty()) {
        assert!(
            repair(listed(exposure.provider().name), &service(json!({}))).is_some(),
            "{}",
            exposure.provider().name
        );
    }
}

#[test]
fn a_strip_is_judged_by_each_provider_as_on_a_load_balancer() {
    let (kind, internal) =
        ("oci.oraclecloud.com/load-balancer-type", "oci-network-load-balancer.oraclecloud.com/internal");
    for (before, after, exposed) in [
        (
            json!({"spec.type": "ClusterIP", kind: "nlb", internal: "true"}),
            json!({"spec.type": "ClusterIP", internal: "true"}),
            Some("oci"),
        ),
        (
            json!({"$aws-type": "nlb-ip", "$aws-scheme": "internal"}),
            json!({"$aws-scheme": "internal"}),
            Some("aws-legacy"),
        ),
        (json!({"$aws-type": "nlb-ip", RANGES: "192.0.2.0/24"}), json!({RANGES: "192.0.2.0/24"}), None),
        (json!({"$aws-scheme": "internet-facing"}), json!({}), None),
    ] {
        let found = exposed_by_strip(Providers::ALL, &service(before), &service(after.clone()));
        assert_eq!(found.map(|it| it.provider.name), exposed, "{after}");
    }
}

#[test]
fn a_change_of_type_that_keeps_the_load_balancer_keeps_its_ranges() {
    let kept = |stored: Value, now: Value| {
        exposed_by_type_change(listed("aws-lbc"), &service(stored), &service(now)).map(|it| it.keys.join(" "))
    };
    let plain = json!({"$aws-type": "nlb-ip", "$aws-scheme": "internal"});
    let ranged = json!({"$aws-type": "nlb-ip", "$aws-scheme": "internal", RANGES: "10.0.0.0/24"});
    let claimed = json!({"spec.type": "ClusterIP", "$aws-type": "nlb-ip", "$aws-scheme": "internal"});
    assert_eq!(kept(ranged.clone(), claimed.clone()), Some(long("$aws-type")));
    assert_eq!(kept(ranged, json!({"spec.type": "ClusterIP", "$aws-scheme": "internal"})), None);
    assert_eq!(kept(plain, claimed), None);
}

#[test]
fn without_a_list_the_keys_point_to_the_providers() {
    let likely = |key: &str| likely_providers(find(&long(key)).into_iter(), &service(json!({})));
    assert_eq!(likely("$beta/azure-load-balancer-internal"), listed("azure"));
    assert_eq!(likely("$beta/load-balancer-source-ranges"), Providers::ALL);
    assert!(assess(Providers::ALL, &service(json!({}))).reason().to_string().contains("list providers"));
}
