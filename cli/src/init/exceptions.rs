//! The platform's own parts, which must go on working and which no approval can name in advance.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::text::{comment, commented};
use crate::check::Inputs;
use crate::input::Resource;
use crate::survey::json::{map_at, name_of, text_at};
use crate::yaml::emit;

pub const OPENSHIFT_ROLE: &str = "openshift";
const OPENSHIFT_NAMESPACES: [&str; 5] = [
    "openshift-apiserver",
    "openshift-authentication",
    "openshift-console",
    "openshift-infra",
    "openshift-ingress",
];
/// See pkg/cmd/controller/config.go in openshift/route-controller-manager.
const INGRESS_TO_ROUTE: &str = "system:serviceaccount:openshift-infra:ingress-to-route-controller";
/// The policy knows this one.
const USUAL_CERT_MANAGER: &str = "system:serviceaccount:cert-manager:cert-manager";

#[derive(Default)]
pub struct Exceptions {
    /// What shows that the cluster is OpenShift.
    openshift: Option<String>,
    /// The users that cert-manager seems to run as, each with the object that says so.
    cert_managers: BTreeMap<String, String>,
}

impl Exceptions {
    pub fn of(inputs: &Inputs) -> Self {
        let mut exceptions = Self::default();
        for resource in inputs.resources() {
            let namespace = if resource.is_core("Namespace") { &resource.name } else { &resource.namespace };
            let namespace = namespace.as_deref().unwrap_or_default();
            if OPENSHIFT_NAMESPACES.contains(&namespace) {
                exceptions
                    .openshift
                    .get_or_insert_with(|| format!("the cluster has the namespace {namespace}"));
            } else if resource.group() == "route.openshift.io" && resource.has_uid {
                exceptions.openshift.get_or_insert_with(|| "the cluster has OpenShift's Routes".to_owned());
            }
            if let Some(account) = cert_manager_account(resource) {
                let sign = || {
                    format!("{} {namespace}/{}", resource.kind, resource.name.as_deref().unwrap_or_default())
                };
                exceptions
                    .cert_managers
                    .entry(format!("system:serviceaccount:{namespace}:{account}"))
                    .or_insert_with(sign);
            }
        }
        exceptions
    }

    pub fn is_openshift(&self) -> bool {
        self.openshift.is_some()
    }

    pub fn excepts(&self, namespace: &str) -> bool {
        self.is_openshift() && (namespace == "openshift" || namespace.starts_with("openshift-"))
    }

    pub fn text(&self) -> String {
        let mut users = String::new();
        let mut text = String::new();
        if let Some(sign) = &self.openshift {
            text +=
                "\n# OpenShift's operators make and remake the entrances in its own namespaces.\nroles:\n";
            text += &commented(
                &format!("  {OPENSHIFT_ROLE}: {{namespaces: [openshift, \"openshift-*\"]}}"),
                sign,
            );
            users += &commented(
                &format!("    - {}", emit::text(INGRESS_TO_ROUTE)),
                "it makes Routes for Ingresses, which are judged themselves",
            );
        }
        // Any tenant can label a Service, so with several candidates none is picked.
        let mut doubts = String::new();
        for (user, sign) in self.cert_managers.iter().filter(|(user, _)| *user != USUAL_CERT_MANAGER) {
            if self.cert_managers.len() == 1 {
                let why = format!(
                    "cert-manager, by the labels of {sign}. Make sure: none of this user's writes is judged"
                );
                users += &commented(&format!("    - {}", emit::text(user)), &why);
            } else {
                doubts +=
                    &comment("", &format!("If {sign} is your cert-manager's, add {user} to exempt.users."));
            }
        }
        text.extend((!users.is_empty()).then(|| format!("\nexempt:\n  users:\n{users}")));
        text.extend((!doubts.is_empty()).then(|| format!("\n{doubts}")));
        text
    }
}

/// Its chart gives the controller's Deployment, Service and ServiceAccount one name, and the webhook's that and `-webhook`.
fn cert_manager_account(resource: &Resource) -> Option<String> {
    let name = resource.name.as_deref().filter(|name| name.contains("cert-manager"))?;
    if !(resource.is_core("Service") || resource.kind == "Deployment") {
        return None;
    }
    let object: Json = serde_json::from_str(resource.json()).ok()?;
    let labels = map_at(&object, "metadata.labels");
    let account = match *labels.get("app.kubernetes.io/name").or(labels.get("app"))? {
        "cert-manager" if labels.get("app.kubernetes.io/component").is_none_or(|it| *it == "controller") => {
            text_at(&object, "spec.template.spec.serviceAccountName").unwrap_or(name_of(&object))
        }
        "webhook" => name.strip_suffix("-webhook").filter(|it| it.ends_with("cert-manager"))?,
        _ => return None,
    };
    Some(account.to_owned())
}
