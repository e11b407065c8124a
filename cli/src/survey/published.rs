//! An entrance's hosts and backends, for a reader. The catalog says where each kind lists them.

use std::collections::BTreeSet;

use serde_json::Value as Json;
use service_annotations_catalog::{EntranceKind, Publishes, glob};

use super::json::{map_at, text_at, values_at};

/// The members of a listed item that hold a host's name.
const HOST_MEMBERS: [&str; 6] = ["host", "hostname", "fqdn", "spec.fqdn", "subdomain", "url"];
/// Those that name a Service, and those that name anything else. AWS's annotations are read in lower case.
const SERVICE_MEMBERS: [&str; 4] = ["service.name", "serviceName", "servicename", "name"];
const OTHER_MEMBERS: [&str; 6] =
    ["host", "url", "resource.name", "endpointID", "targetgrouparn", "targetgroupname"];

pub fn hosts(json: &Json, kind: &EntranceKind) -> Vec<String> {
    let mut hosts = BTreeSet::new();
    for list in kind.publishes.iter().filter(|it| it.annotation.is_none()) {
        let members = || HOST_MEMBERS.iter().filter(|member| list.by.contains(member));
        for item in values_at(json, list.each) {
            match item.as_str() {
                Some(host) if list.what == "host" => hosts.extend([host]),
                _ if list.what == "backend" => hosts.extend(text_at(item, "spec.fqdn")),
                _ => hosts.extend(members().find_map(|member| text_at(item, member))),
            }
            hosts.extend(text_at(item, "match").into_iter().flat_map(hosts_in_traefik_rule));
        }
    }
    hosts.into_iter().map(str::to_owned).collect()
}

/// As in ``Host(`a.example.com`) && PathPrefix(`/api`)``.
fn hosts_in_traefik_rule(rule: &str) -> Vec<&str> {
    let calls = rule.split(')').filter_map(|call| call.rsplit_once('('));
    let of_hosts = calls.filter(|(name, _)| name.ends_with("Host") || name.ends_with("HostSNI"));
    of_hosts.flat_map(|(_, arguments)| arguments.split('`').skip(1).step_by(2)).collect()
}

/// Such as `Service shop/web`.
pub fn backends(json: &Json, kind: &EntranceKind, namespace: &str) -> Vec<String> {
    let annotations = map_at(json, "metadata.annotations");
    let mut backends = BTreeSet::new();
    for list in kind.publishes.iter().filter(|it| it.what.ends_with("backend")) {
        let mut add = |json: &Json| {
            backends.extend(
                values_at(json, list.each).into_iter().filter_map(|it| backend(it, list, kind, namespace)),
            );
        };
        match list.annotation {
            None => add(json),
            Some(pattern) => {
                let values = annotations.iter().filter(|(key, _)| glob::matches(pattern, key));
                values
                    .filter_map(|(_, it)| serde_json::from_str(&it.to_lowercase()).ok())
                    .for_each(|it| add(&it));
            }
        }
    }
    backends.into_iter().collect()
}

fn backend(item: &Json, list: &Publishes, own_kind: &EntranceKind, own_namespace: &str) -> Option<String> {
    // It stands for an annotation of the AWS controller's, which names the backends.
    if text_at(item, "service.port.name") == Some("use-annotation") {
        return None;
    }
    let first = |members: &[&str]| members.iter().find_map(|member| text_at(item, member));
    let Some(name) = first(&SERVICE_MEMBERS) else { return first(&OTHER_MEMBERS).map(str::to_owned) };
    let is_of_own_kind = ["delegate", "include", "includes[]"].iter().any(|end| list.each.ends_with(end));
    let kind = first(&["kind", "type"]).unwrap_or(if is_of_own_kind { own_kind.kind } else { "Service" });
    Some(format!("{kind} {}/{name}", text_at(item, "namespace").unwrap_or(own_namespace)))
}
