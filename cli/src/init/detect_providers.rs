//! The providers that some objects show. What anybody could have copied from a chart is not taken for proof.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use service_annotations_catalog::{self as catalog, Provider, ProviderKind, Providers, Writer, glob};

use crate::check::Inputs;
use crate::error::{Error, Errors};
use crate::input::Resource;
use crate::survey::Infrastructure;

const FLAG: &str = "--providers";
const KUBERNETES: &str = "kubernetes";

/// By the start of their names, the controllers of classes that show which provider a cluster has.
/// Cilium's are not here, since it serves classes on clouds too.
const CONTROLLERS: [(&str, &str); 15] = [
    ("ingress.k8s.aws/", "aws-lbc"),
    ("gateway.k8s.aws/", "aws-lbc"),
    ("eks.amazonaws.com/", "eks-auto"),
    ("networking.gke.io/", "gke"),
    ("azure/application-gateway", "azure"),
    ("alb.networking.azure.io/", "azure"),
    ("webapprouting.kubernetes.azure.com/", "azure"),
    ("tailscale.com/", "tailscale"),
    ("k8s.io/ingress-nginx", "ingress-nginx"),
    ("traefik.io/", "traefik"),
    ("projectcontour.io/", "contour"),
    ("istio.io/", "istio"),
    ("ingress-controllers.konghq.com/", "kong"),
    ("konghq.com/", "kong"),
    ("haproxy.org/", "haproxy"),
];

/// Likewise, the finalizers that their controllers put on Ingresses and Gateways.
const FINALIZERS: [(&str, &str); 5] = [
    ("ingress.k8s.aws/", "aws-lbc"),
    ("group.ingress.k8s.aws/", "aws-lbc"),
    ("gateway.k8s.aws/", "aws-lbc"),
    ("networking.gke.io/ingress-finalizer", "gke"),
    ("gateway.finalizer.networking.gke.io", "gke"),
];

/// Each provider to list, with the reason.
pub type ListedProviders = BTreeMap<&'static str, String>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Object {
    metadata: Metadata,
    spec: Option<Spec>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    annotations: Option<BTreeMap<String, IgnoredAny>>,
    labels: Option<BTreeMap<String, IgnoredAny>>,
    finalizers: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    r#type: Option<String>,
    load_balancer_class: Option<String>,
    gateway_class_name: Option<String>,
}

/// What points to one of some providers, by their names: the first sign of each such set.
#[derive(Default)]
pub struct ProviderSigns {
    first: BTreeMap<Vec<&'static str>, String>,
    has_classless_load_balancer: bool,
}

impl ProviderSigns {
    pub fn of(inputs: &Inputs, infrastructure: &Infrastructure) -> Self {
        let mut signs = Self::default();
        for entrance in inputs.resources().filter(|it| it.is_entrance()) {
            let namespace =
                entrance.namespace.as_ref().or(inputs.namespace.as_ref()).map_or("default", |it| it);
            let name = entrance.name.as_ref().or(entrance.generate_name.as_ref()).map_or("", |it| it);
            let title = format!("{} {namespace}/{name}", entrance.kind);
            match entrance.is_core("Service") {
                true => signs.add_service(entrance, &title),
                false => signs.add_other_entrance(entrance, &title),
            }
        }
        for ((kind, name), class) in &infrastructure.classes {
            let controller = Infrastructure::controller_of(class);
            signs.note(by_start(&CONTROLLERS, controller), || {
                format!("{kind:?}Class {name} has the controller {controller}")
            });
        }
        for (name, pool) in &infrastructure.pools {
            signs.note(Some(pool.provider), || format!("it has the pool {name}"));
        }
        signs
    }

    fn note(&mut self, provider: Option<&'static str>, sign: impl FnOnce() -> String) {
        if let Some(provider) = provider {
            self.first.entry(vec![provider]).or_insert_with(sign);
        }
    }

    fn add_other_entrance(&mut self, entrance: &Resource, title: &str) {
        let Object { metadata, spec } = serde_json::from_str(entrance.json()).unwrap_or_default();
        for finalizer in metadata.finalizers.iter().flatten() {
            self.note(by_start(&FINALIZERS, finalizer), || format!("{title} has the finalizer {finalizer}"));
        }
        if let Some(class) = spec.and_then(|it| it.gateway_class_name) {
            self.note(class.starts_with("gke-l7-").then_some("gke"), || {
                format!("{title} has the class {class}")
            });
        }
    }

    fn add_service(&mut self, service: &Resource, title: &str) {
        let Object { metadata, spec } = serde_json::from_str(service.json()).unwrap_or_default();
        let Spec { r#type, load_balancer_class: class, .. } = spec.unwrap_or_default();
        let is_load_balancer = r#type.as_deref() == Some("LoadBalancer");
        self.has_classless_load_balancer |= is_load_balancer && class.is_none();
        let mut note = |mut providers: Vec<&'static str>, sign: &str| {
            providers.sort_unstable();
            providers.dedup();
            if !(providers.is_empty() || providers.contains(&KUBERNETES)) {
                self.first.entry(providers).or_insert_with(|| format!("{title} has {sign}"));
            }
        };
        for key in metadata.annotations.iter().chain(&metadata.labels).flat_map(BTreeMap::keys) {
            let entries = catalog::find(key).map_or(&[][..], |known| known.entries);
            let is_stray = |entry: &catalog::Entry| {
                is_default(entry.provider()) && !is_load_balancer && entry.writer != Writer::Controller
            };
            let builders = entries.iter().filter(|entry| is_default(entry.provider())).count();
            // A key that another controller reads too says nothing of load balancers.
            let counts = |entry: &&catalog::Entry| builders == entries.len() || !is_default(entry.provider());
            if !entries.iter().any(is_stray) {
                note(entries.iter().filter(counts).map(|entry| entry.provider().name).collect(), key);
            }
        }
        let names = |test: &dyn Fn(&Provider) -> bool| {
            catalog::providers().iter().filter(|it| test(it)).map(|it| it.name).collect()
        };
        for finalizer in metadata.finalizers.iter().flatten() {
            let holds = |it: &Provider| it.finalizers.iter().any(|pattern| glob::matches(pattern, finalizer));
            note(names(&holds), &format!("the finalizer {finalizer}"));
        }
        if let Some(class) = class.filter(|_| is_load_balancer) {
            let serves = |it: &Provider| claims(it).any(|claim| claim.classes.contains(&&*class));
            note(names(&serves), &format!("the class {class}"));
        }
    }

    /// `given` takes the place of the providers of load balancers that were seen. Without it they must be of one cloud.
    pub fn listed(&self, given: Option<&[String]>) -> Result<ListedProviders, Errors> {
        let mut listed = self.seen();
        match given {
            None => self.one_cloud(&listed)?,
            Some(names) => {
                listed.retain(|name, _| !named(name).is_some_and(is_default));
                for name in names {
                    let provider = named(name)
                        .ok_or_else(|| Error::of_file(FLAG, format!("`{name}` is not a provider")))?;
                    listed.insert(provider.name, "given with --providers".to_owned());
                }
            }
        }
        listed.insert(KUBERNETES, "Kubernetes' own keys".to_owned());
        Ok(listed)
    }

    /// Where a sign fits several providers, and none is listed for a surer one, all are: none is picked.
    fn seen(&self) -> ListedProviders {
        let mut signs: Vec<_> = self.first.iter().collect();
        signs.sort_by_key(|(providers, _)| providers.len());
        let mut listed = ListedProviders::new();
        for (providers, sign) in signs {
            if providers.iter().all(|name| !listed.contains_key(name)) {
                let doubt = format!(", which fits {}: keep those that you run", providers.join(", "));
                let reason = if providers.len() > 1 { format!("{sign}{doubt}") } else { sign.clone() };
                listed.extend(providers.iter().map(|name| (*name, reason.clone())));
            }
        }
        listed
    }

    fn one_cloud(&self, seen: &ListedProviders) -> Result<(), Errors> {
        let providers = || seen.keys().filter_map(|name| named(name));
        let defaults: Vec<_> = providers().filter(|it| is_default(it)).map(|it| it.name).collect();
        if defaults.iter().any(|a| defaults.iter().any(|b| !are_of_one_cloud(a, b))) {
            let problem = "needed, since the objects show load balancers of several clouds; name those that this cluster runs";
            let signs = defaults.iter().filter_map(|name| Some(Error::of_file(name, seen.get(name)?)));
            return Err(Errors([Error::of_file(FLAG, problem)].into_iter().chain(signs).collect()));
        }
        let has_one_by_class =
            seen.keys().any(|it| builds_load_balancers(it)) && !self.has_classless_load_balancer;
        if defaults.is_empty() && !has_one_by_class {
            let all: Vec<_> = catalog::providers()
                .iter()
                .map(|it| it.name)
                .filter(|it| builds_load_balancers(it))
                .collect();
            let problem = format!(
                "needed, since the objects do not show what builds this cluster's load balancers; give {} or none",
                all.join(", ")
            );
            return Err(Error::of_file(FLAG, problem).into());
        }
        Ok(())
    }
}

fn by_start(providers: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    providers.iter().find(|(start, _)| name.starts_with(start)).map(|(_, provider)| *provider)
}

pub fn builds_load_balancers(name: &str) -> bool {
    named(name).is_some_and(|provider| provider.exposure_table().is_some())
}

fn named(name: &str) -> Option<&'static Provider> {
    catalog::providers().iter().find(|provider| provider.name == name)
}

fn claims(provider: &Provider) -> impl Iterator<Item = &'static catalog::Claim> {
    provider.exposure_table().into_iter().flat_map(|exposure| exposure.serves)
}

/// Whether it may serve a LoadBalancer without a class, so that listing it bears on all of those.
fn is_default(provider: &Provider) -> bool {
    provider.kind == ProviderKind::LoadBalancer && claims(provider).any(|claim| claim.classes.is_empty())
}

/// The controllers of one cloud leave Services to the same one.
fn are_of_one_cloud(a: &str, b: &str) -> bool {
    let counted = |name| {
        Providers::named(name).into_iter().flat_map(Providers::exposure_tables).map(|it| it.provider().name)
    };
    counted(a).any(|name| counted(b).any(|other| other == name))
}

#[test]
fn the_catalog_has_each_provider_that_a_controller_or_a_finalizer_shows() {
    for (_, provider) in CONTROLLERS.into_iter().chain(FINALIZERS) {
        assert!(named(provider).is_some(), "{provider}");
    }
}
