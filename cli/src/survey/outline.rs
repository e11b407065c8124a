//! The little that a survey keeps of an entrance's manifest.

use std::collections::BTreeSet;

use serde_json::Value as Json;
use service_annotations_catalog::{self as catalog, EntranceKind, GoesBy, Parent};
use service_annotations_policy::Object;

use super::json::{map_at, text_at, texts_at, values_at};
use super::published;

const STATUS_ADDRESSES: [&str; 3] = [
    "status.loadBalancer.ingress[].ip",
    "status.loadBalancer.ingress[].hostname",
    "status.addresses[].value",
];
const POOL_ANNOTATIONS: [&str; 2] =
    ["metallb.io/ip-allocated-from-pool", "metallb.universe.tf/ip-allocated-from-pool"];
const ISTIO_SERVICE_TYPE: &str = "networking.istio.io/service-type";
const SOLVER_LABEL: &str = "acme.cert-manager.io/http01-solver";
const MIN_HASH_DIGITS: usize = 8;

/// What a kind does not have is empty.
#[derive(Default)]
pub struct Outline {
    /// Those in its status.
    pub addresses: Vec<String>,
    pub hosts: Vec<String>,
    /// What it forwards to.
    pub backends: Vec<String>,
    /// Each with the annotation or field that names it. An entrance without one has the class `""`.
    pub classes: Vec<(&'static str, String)>,
    pub parents: Vec<Parent>,
    /// The labels of its Pods, as `key=value`: those behind a Service, or those that serve Istio's Gateway.
    pub selector: Vec<String>,
    /// The OpenShift routers that have admitted it.
    pub routers: Vec<String>,
    /// It chooses its address itself, so that address says nothing of its class.
    pub chooses_address: bool,
    /// A pattern of the name that it will have next time, if a program makes that name.
    pub name_pattern: Option<String>,
    /// cert-manager made it to answer a challenge, by its label.
    pub is_solver: bool,
    pub service: Option<ServiceOutline>,
}

pub struct ServiceOutline {
    pub is_load_balancer: bool,
    pub is_node_port: bool,
    pub has_source_ranges: bool,
    pub cluster_ips: Vec<String>,
    pub external_ips: Vec<String>,
    /// The one that MetalLB took its address from.
    pub pool: Option<String>,
    /// The namespace and name of the Gateway that it was made for.
    pub gateway: Option<(String, String)>,
}

impl Outline {
    /// `kind` is None for a Service.
    pub fn of(json: Json, kind: Option<&'static EntranceKind>, namespace: &str) -> Self {
        let mut outline = Self {
            addresses: STATUS_ADDRESSES.iter().flat_map(|path| owned(texts_at(&json, path))).collect(),
            selector: map_at(&json, "spec.selector")
                .iter()
                .map(|(key, value)| format!("{key}={value}"))
                .collect(),
            chooses_address: chooses_address(&json, kind),
            name_pattern: name_pattern(&json),
            is_solver: map_at(&json, "metadata.labels").get(SOLVER_LABEL) == Some(&"true"),
            ..Self::default()
        };
        let Some(kind) = kind else { return outline.with_service(&json, namespace) };
        outline.hosts = published::hosts(&json, kind);
        outline.backends = published::backends(&json, kind, namespace);
        outline.classes = classes(&json, kind);
        outline.routers = owned(texts_at(&json, "status.ingress[].routerName"));
        let object = Object::from_value(json).ok();
        outline.parents =
            object.iter().filter_map(Object::entrance).flat_map(|it| it.parents.clone()).collect();
        outline
    }

    fn with_service(mut self, json: &Json, namespace: &str) -> Self {
        let (annotations, labels) = (map_at(json, "metadata.annotations"), map_at(json, "metadata.labels"));
        let label = |key| labels.get(key).map(|it| (*it).to_owned());
        let of_envoy = || {
            label("gateway.envoyproxy.io/owning-gateway-namespace")
                .zip(label("gateway.envoyproxy.io/owning-gateway-name"))
        };
        let beside_it = || {
            let name =
                label("gateway.networking.k8s.io/gateway-name").or_else(|| label("istio.io/gateway-name"));
            Some((namespace.to_owned(), name?))
        };
        let hostnames = annotations.get("external-dns.alpha.kubernetes.io/hostname");
        self.hosts =
            hostnames.into_iter().flat_map(|it| it.split(',')).map(|it| it.trim().to_owned()).collect();
        let class = text_at(json, "spec.loadBalancerClass");
        self.classes.extend(class.map(|name| ("spec.loadBalancerClass", name.to_owned())));
        self.service = Some(ServiceOutline {
            is_load_balancer: text_at(json, "spec.type") == Some("LoadBalancer"),
            is_node_port: text_at(json, "spec.type") == Some("NodePort"),
            has_source_ranges: !texts_at(json, "spec.loadBalancerSourceRanges[]").is_empty(),
            cluster_ips: owned(
                ["spec.clusterIP", "spec.clusterIPs[]"].iter().flat_map(|it| texts_at(json, it)),
            ),
            external_ips: owned(texts_at(json, "spec.externalIPs[]")),
            pool: POOL_ANNOTATIONS.iter().find_map(|key| annotations.get(key)).map(|it| (*it).to_owned()),
            gateway: of_envoy().or_else(beside_it),
        });
        let ports: Vec<_> = values_at(json, "spec.ports[].port").iter().map(ToString::to_string).collect();
        let pods = match &*self.selector {
            [] => "its endpoints".to_owned(),
            labels => format!("Pods {}", labels.join(",")),
        };
        self.backends = vec![if ports.is_empty() { pods } else { format!("{pods} on {}", ports.join(",")) }];
        self
    }
}

/// Each once, in order.
fn owned<'t>(texts: impl IntoIterator<Item = &'t str>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    texts.into_iter().filter(|text| seen.insert(*text)).map(str::to_owned).collect()
}

fn classes(json: &Json, kind: &EntranceKind) -> Vec<(&'static str, String)> {
    let annotations = map_at(json, "metadata.annotations");
    let class_in = |&place: &&'static str| {
        let name =
            if place.starts_with("spec.") { text_at(json, place) } else { annotations.get(place).copied() };
        name.filter(|name| !name.is_empty()).map(|name| (place, name.to_owned()))
    };
    let mut classes: Vec<_> = kind.class_places.iter().filter_map(class_in).collect();
    if classes.is_empty() && matches!(kind.goes_by, GoesBy::Providers | GoesBy::DeclaredClass) {
        classes.push(("", String::new()));
    }
    classes.extend(kind.further_class_places.iter().filter_map(class_in));
    classes
}

fn chooses_address(json: &Json, kind: Option<&EntranceKind>) -> bool {
    let names_class = |key: &str| kind.is_some_and(|kind| kind.class_places.contains(&key));
    let bears_on_address = |key: &str| {
        key == ISTIO_SERVICE_TYPE
            || (catalog::find(key).is_some_and(|it| it.bears_on_exposure) && !names_class(key))
    };
    let mut keys = ["metadata.annotations", "spec.infrastructure.annotations"]
        .into_iter()
        .flat_map(|it| map_at(json, it).into_keys());
    let fields = ["spec.addresses[]", "spec.infrastructure.parametersRef", "spec.loadBalancerIP"];
    keys.any(bears_on_address) || fields.iter().any(|path| !values_at(json, path).is_empty())
}

/// The API server completes a `generateName`, and many controllers end a name with a hash.
fn name_pattern(json: &Json) -> Option<String> {
    let name = text_at(json, "metadata.name");
    if let Some(start) = text_at(json, "metadata.generateName") {
        // The API server shortens a long one, to make room for its five characters.
        let shared = name.map_or(start.len(), |name| name.len().saturating_sub(5).min(start.len()));
        let start =
            start.get(..shared).filter(|it| !it.is_empty() && name.is_none_or(|name| name.starts_with(it)));
        return start.map(|start| format!("{start}*"));
    }
    let (start, end) = name?.rsplit_once('-')?;
    let is_hash = end.len() >= MIN_HASH_DIGITS && end.bytes().all(|byte| byte.is_ascii_hexdigit());
    let has_maker = !values_at(json, "metadata.ownerReferences[]").is_empty()
        || map_at(json, "metadata.labels").keys().any(|key| key.starts_with("gateway.envoyproxy.io/owning-"));
    (is_hash && has_maker).then(|| format!("{start}-*"))
}
