//! The settings as their author writes them. The doc comments of the fields are the schema's descriptions.

use service_annotations_catalog::{self as catalog, Providers, ServiceRole};
use smol_str::SmolStr;

use super::approval::WrittenApproval;
use super::constraint::Constraint;
use super::enums::{Action, Check, Checks, Existing, MaxExposure};
use super::network::{WrittenNetwork, WrittenPool};
use super::parse::{Layout, Map, Path, Setting, choice, hint, record};
use super::spec::{SpecValues, SpecVerbs};
use super::verbs::Verbs;
use crate::keys::Pattern;

pub const LAYOUT: &Layout = &[
    (Verbs::FIELDS, "under a rule's annotations or labels"),
    (Rule::FIELDS, "in a rule"),
    (Settings::FIELDS, "at the top level"),
    (Role::FIELDS, "in a named role"),
    (Selector::FIELDS, "in a role's selector"),
    (Requirement::FIELDS, "in an item of matchExpressions"),
    (Constraint::FIELDS, "under a key in values"),
    (SpecValues::FIELDS, "under a rule's spec.values"),
    (Exempt::FIELDS, "under exempt"),
    (WrittenApproval::FIELDS, "in an approval"),
    (Checks::FIELDS, "under checks"),
    (WrittenNetwork::FIELDS, "under network"),
    (WrittenPool::FIELDS, "under a pool in network.pools"),
];

record! {
    pub struct Settings {
        /// Named roles, beside LoadBalancer, NodePort, ClusterIP, Headless and ExternalName.
        "roles" => roles: Map<SmolStr, Box<Role>>,
        /// The rules, in order. For each key, the last one that sets, defaults or strips it decides.
        "rules" => rules: Vec<Box<Rule>>,
        /// The controllers whose annotations the checks know. Default: all.
        "providers" => providers: Option<Vec<ProviderName>>,
        /// Who can reach the cluster's classes, Gateways, address pools and node ports. What is not declared is unknown.
        "network" => network: Option<WrittenNetwork>,
        /// The Services, Ingresses, Gateways and routes that may be above maxExposure.
        "approvals" => approvals: Vec<WrittenApproval>,
        /// What each built-in check does. Default: warn.
        "checks" => checks: Checks,
        /// A ceiling on every action. Default: mutate.
        "maxAction" => max_action: Action,
        /// What to do about findings that the stored object already has. Default: tolerate.
        "existing" => existing: Existing,
        /// Requests that pass untouched.
        "exempt" => exempt: Exempt,
        /// The name under which this deployment records what it added. Default: no record.
        "trackAs" => track_as: Option<SmolStr>,
    }
}

record! {
    pub struct Exempt {
        /// Patterns of user names.
        "users" => users: Vec<Pattern>,
        /// Patterns of group names.
        "groups" => groups: Vec<Pattern>,
        /// Patterns of namespaces.
        "namespaces" => namespaces: Vec<Pattern>,
    }
}

record! {
    pub struct Rule {
        /// A unique name, which messages quote.
        "name" => name: SmolStr,
        /// It applies to objects that hold one of these roles. Default: any core Service, and for maxExposure any entrance.
        "roles" => roles: Option<Vec<SmolStr>>,
        /// It does not apply to objects that hold one of these roles.
        "exceptRoles" => except_roles: Vec<SmolStr>,
        /// Repair what can be repaired and deny the rest, deny instead of repairing, or only warn. Default: mutate.
        "action" => action: Action,
        /// Overrides the top-level setting for this rule.
        "existing" => existing: Option<Existing>,
        /// Text to add to its findings.
        "message" => message: Option<SmolStr>,
        /// Built-in checks to skip for these objects.
        "skipChecks" => skip_checks: Vec<Check>,
        /// No Service, Ingress, Gateway or route may be reachable by more callers than this. It needs providers to be listed.
        "maxExposure" => max_exposure: Option<MaxExposure>,
        /// Refuse the objects that it applies to.
        "forbid" => forbid: bool,
        /// What it asks of the spec, which is never changed.
        "spec" => spec: Option<Box<SpecVerbs>>,
        /// What it does with annotations.
        "annotations" => annotations: Option<Box<Verbs>>,
        /// What it does with labels.
        "labels" => labels: Option<Box<Verbs>>,
    }
}

record! {
    pub struct Role {
        /// Patterns of Kind for the core group, else of group/Kind. Default: Service, and for maxExposure any entrance.
        "kinds" => kinds: Option<Vec<Pattern>>,
        /// Built-in roles.
        "types" => types: Option<Vec<TypeName>>,
        /// Patterns of the name, or of generateName if there is none.
        "names" => names: Option<Vec<Pattern>>,
        /// Patterns of the namespace.
        "namespaces" => namespaces: Option<Vec<Pattern>>,
        /// Kinds in ownerReferences.
        "owners" => owners: Option<Vec<Pattern>>,
        /// Names or numbers of a Service's ports.
        "ports" => ports: Option<Vec<PortSelector>>,
        /// Patterns of spec.loadBalancerClass. An empty one is no class.
        "loadBalancerClasses" => load_balancer_classes: Option<Vec<Pattern>>,
        /// A label selector over the labels.
        "labelSelector" => label_selector: Option<Box<Selector>>,
        /// A label selector over the annotations.
        "annotationSelector" => annotation_selector: Option<Box<Selector>>,
        /// A label selector over the labels of the object's Namespace. It needs a grant to read Namespaces.
        "namespaceSelector" => namespace_selector: Option<Box<Selector>>,
        /// A label selector over a Service's spec.selector.
        "podSelector" => pod_selector: Option<Box<Selector>>,
    }
}

record! {
    pub struct Selector {
        /// Keys that must have these values.
        "matchLabels" => match_labels: Map<SmolStr, SmolStr>,
        /// Requirements that must all hold.
        "matchExpressions" => match_expressions: Option<Vec<Requirement>>,
    }
}

record! {
    pub struct Requirement {
        /// The key to test.
        "key" => key: SmolStr,
        /// How to test it.
        "operator" => operator: Option<Operator>,
        /// The values for In and NotIn.
        "values" => values: Vec<SmolStr>,
    }
}

choice! {
    pub enum Operator { #[default] "In" => In, "NotIn" => NotIn, "Exists" => Exists, "DoesNotExist" => DoesNotExist, }
}

/// An item of `providers`, as a set of one.
#[derive(Debug, Default)]
pub struct ProviderName(pub Providers);

fn provider_names() -> Vec<&'static str> {
    catalog::providers().iter().map(|provider| provider.name).collect()
}

impl Setting for ProviderName {
    fn expected(&self) -> &'static str {
        "a provider's name"
    }

    fn take_text(&mut self, name: SmolStr, at: &Path) -> bool {
        match Providers::named(&name) {
            Some(provider) => self.0 = provider,
            None => hint::unknown("provider", &name, &provider_names, at),
        }
        true
    }
}

/// An item of `types`; none if it is unknown.
#[derive(Debug, Default)]
pub struct TypeName(pub Option<ServiceRole>);

impl Setting for TypeName {
    fn expected(&self) -> &'static str {
        "a built-in role"
    }

    fn take_text(&mut self, name: SmolStr, at: &Path) -> bool {
        self.0 = ServiceRole::named(&name);
        if self.0.is_none() {
            hint::unknown("type", &name, &|| ServiceRole::ALL.map(ServiceRole::name).to_vec(), at);
        }
        true
    }
}

/// An item of `ports`. A port's name always has a letter, so a quoted number is a number.
#[derive(Debug)]
pub enum PortSelector {
    Name(SmolStr),
    Number(i32),
}

impl Default for PortSelector {
    fn default() -> Self {
        Self::Number(0)
    }
}

impl Setting for PortSelector {
    fn expected(&self) -> &'static str {
        "a port's name or number"
    }

    fn take_text(&mut self, text: SmolStr, at: &Path) -> bool {
        match text.parse::<i64>() {
            Ok(number) => return self.take_number(number as f64, at),
            Err(_) => *self = Self::Name(text),
        }
        true
    }

    fn take_number(&mut self, number: f64, at: &Path) -> bool {
        if number.fract() != 0.0 || !(1.0..=65_535.0).contains(&number) {
            at.report(format_args!("must be a whole number from 1 to 65535"));
        }
        *self = Self::Number(number as i32);
        true
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::settings::constraint::WithinItem;
    use crate::settings::parse::schema::{Schema, schemas};

    schemas! {
        for WithinItem => SmolStr::schema(),
        for PortSelector => json!({"type": ["string", "integer"], "minimum": 1, "maximum": 65535}),
        for TypeName => json!({"type": "string", "enum": ServiceRole::ALL.map(ServiceRole::name)}),
        for ProviderName => json!({"type": "string", "enum": provider_names()}),
    }

    #[test]
    fn the_schema_file_is_fresh() {
        let mut schema = Settings::schema();
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = "Settings of service-annotations-policy".into();
        schema["properties"]["rules"]["items"]["required"] = json!(["name"]);
        schema["properties"]["approvals"]["items"]["required"] =
            json!(["namespace", "name", "owner", "reason"]);
        let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        expect_test::expect_file!["../../settings.schema.json"].assert_eq(&text);
    }
}
