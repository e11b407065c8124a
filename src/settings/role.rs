//! Named roles, and whether an object holds one.

use service_annotations_catalog::ServiceRole;

use super::declare::{choice, record};
use super::hint;
use super::plain::Map;
use super::read::{At, Setting};
use crate::entries::{Entries, Field};
use crate::meter::Meter;
use crate::object::Object;
use crate::pattern::{Pattern, any_matches};
use crate::text::Text;

record! {
    pub struct Role<'a> {
        /// Patterns of Kind for the core group, else of group/Kind. Default: Service.
        "kinds" => kinds: Option<Vec<Pattern<'a>>>,
        /// Built-in roles.
        "types" => types: Option<Vec<Type>>,
        /// Patterns of the name, or of generateName if there is none.
        "names" => names: Option<Vec<Pattern<'a>>>,
        /// Patterns of the namespace.
        "namespaces" => namespaces: Option<Vec<Pattern<'a>>>,
        /// Kinds in ownerReferences.
        "owners" => owners: Option<Vec<Pattern<'a>>>,
        /// Names or numbers of a Service's ports.
        "ports" => ports: Option<Vec<Port<'a>>>,
        /// Patterns of spec.loadBalancerClass. An empty one is no class.
        "loadBalancerClasses" => load_balancer_classes: Option<Vec<Pattern<'a>>>,
        /// A label selector over the labels.
        "labelSelector" => label_selector: Option<Selector<'a>>,
        /// A label selector over the annotations.
        "annotationSelector" => annotation_selector: Option<Selector<'a>>,
        /// A label selector over a Service's spec.selector.
        "podSelector" => pod_selector: Option<Selector<'a>>,
    }
}

record! {
    pub struct Selector<'a> {
        /// Keys that must have these values.
        "matchLabels" => match_labels: Map<Text<'a>, Text<'a>>,
        /// Requirements that must all hold.
        "matchExpressions" => match_expressions: Option<Vec<Requirement<'a>>>,
    }
}

record! {
    pub struct Requirement<'a> {
        /// The key to test.
        "key" => key: Text<'a>,
        /// How to test it.
        "operator" => operator: Option<Operator>,
        /// The values for In and NotIn.
        "values" => values: Vec<Text<'a>>,
    }
}

choice! {
    pub enum Operator { #[default] "In" => In, "NotIn" => NotIn, "Exists" => Exists, "DoesNotExist" => DoesNotExist, }
}

/// An item of `types`; none if it is unknown.
#[derive(Debug, Default, PartialEq)]
pub struct Type(pub Option<ServiceRole>);

impl<'a> Setting<'a> for Type {
    fn expected(&self) -> &'static str {
        "a built-in role"
    }

    fn take_text(&mut self, name: Text<'a>, at: &At) -> bool {
        self.0 = ServiceRole::named(&name);
        if self.0.is_none() {
            hint::unknown("type", &name, &|| ServiceRole::ALL.map(ServiceRole::name).to_vec(), at);
        }
        true
    }
}

/// An item of `ports`. A port's name always has a letter, so a quoted number is a number.
#[derive(Debug, Default)]
pub struct Port<'a> {
    pub name: Option<Text<'a>>,
    number: Option<i64>,
}

impl<'a> Setting<'a> for Port<'a> {
    fn expected(&self) -> &'static str {
        "a port's name or number"
    }

    fn take_text(&mut self, text: Text<'a>, at: &At) -> bool {
        match text.parse::<i64>() {
            Ok(number) => return self.take_number(number as f64, at),
            Err(_) => self.name = Some(text),
        }
        true
    }

    fn take_number(&mut self, number: f64, at: &At) -> bool {
        if number.fract() != 0.0 || !(1.0..=65_535.0).contains(&number) {
            at.report(format_args!("must be a whole number from 1 to 65535"));
        }
        self.number = Some(number as i64);
        true
    }
}

impl<'a> Role<'a> {
    pub fn holds(
        &self,
        object: &Object,
        built_in: Option<ServiceRole>,
        namespace: &str,
        meter: &Meter,
    ) -> bool {
        let among = |patterns: &Option<Vec<Pattern>>, text| {
            patterns.as_ref().is_none_or(|patterns| any_matches(patterns, text, meter))
        };
        let selected =
            |field| self.selector(field).is_none_or(|it| it.selects(&object.metadata()[field], meter));
        let spec = object.spec.as_ref();

        self.kinds.as_ref().map_or(spec.is_some(), |kinds| any_matches(kinds, &object.kind, meter))
            && self.types.as_ref().is_none_or(|types| built_in.is_some() && types.contains(&Type(built_in)))
            && among(&self.namespaces, namespace)
            && among(&self.names, &object.name)
            && Field::ALL.into_iter().all(selected)
            && self
                .owners
                .as_ref()
                .is_none_or(|kinds| object.has_owner(&|kind| any_matches(kinds, kind, meter), meter))
            && spec.map_or(!self.needs_a_service(), |spec| {
                among(&self.load_balancer_classes, spec.class())
                    && self.pod_selector.as_ref().is_none_or(|it| it.selects(&spec.selector(meter), meter))
                    && self.ports.as_ref().is_none_or(|wanted| {
                        let is_wanted = |name: &Option<Text>, number: Option<i64>| {
                            wanted.iter().any(|it| {
                                if it.name.is_some() { it.name == *name } else { it.number == number }
                            })
                        };
                        spec.has_port(
                            &|port| meter.pay(wanted.len(), 60) && is_wanted(&port.name, port.port),
                            meter,
                        )
                    })
            })
    }

    /// Whether it tests something that only a Service has.
    pub fn needs_a_service(&self) -> bool {
        self.types.is_some()
            || self.ports.is_some()
            || self.load_balancer_classes.is_some()
            || self.pod_selector.is_some()
    }

    /// Whether it tests more than `kinds` and `types`.
    pub fn has_details(&self) -> bool {
        [&self.names, &self.namespaces, &self.owners, &self.load_balancer_classes]
            .iter()
            .any(|list| list.is_some())
            || [&self.label_selector, &self.annotation_selector, &self.pod_selector]
                .iter()
                .any(|it| it.is_some())
            || self.ports.is_some()
    }

    fn selector(&self, field: Field) -> Option<&Selector<'a>> {
        match field {
            Field::Annotations => self.annotation_selector.as_ref(),
            Field::Labels => self.label_selector.as_ref(),
        }
    }

    pub fn selected_keys(&self, field: Field) -> impl Iterator<Item = &str> {
        self.selector(field).into_iter().flat_map(|selector| {
            let required = selector.requirements().iter().map(|requirement| &*requirement.key);
            selector.match_labels.iter().map(|(key, _)| &**key).chain(required)
        })
    }
}

impl<'a> Selector<'a> {
    pub fn requirements(&self) -> &[Requirement<'a>] {
        self.match_expressions.as_deref().unwrap_or_default()
    }

    fn selects(&self, entries: &Entries, meter: &Meter) -> bool {
        meter.pay(self.match_labels.len() + self.requirements().len(), 1_000)
            && self.match_labels.iter().all(|(key, value)| entries.get(key) == Some(value))
            && self.requirements().iter().all(|Requirement { key, operator, values }| {
                let value = entries.get(key);
                let is_in = meter.pay(values.len(), 60) && value.is_some_and(|value| values.contains(value));
                match operator.unwrap_or_default() {
                    Operator::In => is_in,
                    Operator::NotIn => !is_in,
                    Operator::Exists => value.is_some(),
                    Operator::DoesNotExist => value.is_none(),
                }
            })
    }
}
