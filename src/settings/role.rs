//! A named role, as a list of conditions.

use service_annotations_catalog::ServiceRole;

use super::read::Path;
pub use super::written::Port;
use super::written::{self, Operator};
use crate::keys::{Field, Pattern};
use crate::text::Text;

#[derive(Debug)]
pub struct Role<'a> {
    pub name: Text<'a>,
    /// None for core Services alone.
    pub kinds: Option<Vec<Pattern<'a>>>,
    /// None for any object of those kinds.
    pub types: Option<Vec<ServiceRole>>,
    /// All must hold. The cheap ones come first.
    pub conditions: Vec<Condition<'a>>,
}

/// A list matches when any of its items does.
#[derive(Debug)]
pub enum Condition<'a> {
    Namespaces(Vec<Pattern<'a>>),
    Names(Vec<Pattern<'a>>),
    Owners(Vec<Pattern<'a>>),
    Classes(Vec<Pattern<'a>>),
    Ports(Vec<Port<'a>>),
    Selects(Selected, Selector<'a>),
}

/// What a selector looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selected {
    Own(Field),
    Pods,
    Namespace,
}

#[derive(Debug)]
pub struct Selector<'a>(Vec<(Text<'a>, Test<'a>)>);

#[derive(Debug)]
enum Test<'a> {
    In(Vec<Text<'a>>),
    NotIn(Vec<Text<'a>>),
    Exists,
    DoesNotExist,
}

impl<'a> Role<'a> {
    pub fn resolve(name: Text<'a>, role: written::Role<'a>, at: &Path) -> Self {
        let selects = |selected, name, selector: Option<Box<_>>| {
            selector.map(|it| Condition::Selects(selected, Selector::resolve(*it, &at.key(name))))
        };
        let conditions = [
            role.namespaces.map(Condition::Namespaces),
            role.names.map(Condition::Names),
            selects(Selected::Own(Field::Annotations), "annotationSelector", role.annotation_selector),
            selects(Selected::Own(Field::Labels), "labelSelector", role.label_selector),
            role.load_balancer_classes.map(Condition::Classes),
            role.owners.map(Condition::Owners),
            selects(Selected::Pods, "podSelector", role.pod_selector),
            role.ports.map(Condition::Ports),
            selects(Selected::Namespace, "namespaceSelector", role.namespace_selector),
        ];
        let mut conditions: Vec<_> = conditions.into_iter().flatten().collect();
        conditions.shrink_to_fit();
        Self {
            name,
            kinds: role.kinds,
            types: role.types.map(|types| types.into_iter().filter_map(|name| name.0).collect()),
            conditions,
        }
    }

    /// Whether it tests something that only a Service has.
    pub fn needs_a_service(&self) -> bool {
        let of_the_spec = |condition: &Condition| {
            matches!(
                condition,
                Condition::Classes(_) | Condition::Ports(_) | Condition::Selects(Selected::Pods, _)
            )
        };
        self.types.is_some() || self.conditions.iter().any(of_the_spec)
    }

    /// Its selectors over the object's own annotations and labels.
    pub fn own_selectors(&self) -> impl Iterator<Item = (Field, &Selector<'a>)> + Clone {
        self.conditions.iter().filter_map(|condition| match condition {
            Condition::Selects(Selected::Own(field), selector) => Some((*field, selector)),
            _ => None,
        })
    }

    pub fn selected_keys(&self) -> impl Iterator<Item = (Field, &str)> + Clone {
        self.own_selectors().flat_map(|(field, selector)| selector.keys().map(move |key| (field, key)))
    }

    pub fn selects_on(&self, field: Field, key: &str) -> bool {
        self.selected_keys().any(|selected| selected == (field, key))
    }
}

impl<'a> Selector<'a> {
    fn resolve(selector: written::Selector<'a>, at: &Path) -> Self {
        let mut tests: Vec<_> =
            selector.match_labels.into_iter().map(|(key, value)| (key, Test::In(vec![value]))).collect();
        for (index, requirement) in selector.match_expressions.into_iter().flatten().enumerate() {
            let test = match requirement.operator {
                Some(Operator::In) => Test::In(requirement.values),
                Some(Operator::NotIn) => Test::NotIn(requirement.values),
                Some(Operator::Exists) => Test::Exists,
                Some(Operator::DoesNotExist) => Test::DoesNotExist,
                None => {
                    let message = format_args!("needs an operator: In, NotIn, Exists or DoesNotExist");
                    at.key("matchExpressions").index(index).report(message);
                    continue;
                }
            };
            tests.push((requirement.key, test));
        }
        Self(tests)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(|(key, _)| &**key)
    }

    pub fn selects<'v>(&self, value_of: &dyn Fn(&str) -> Option<&'v str>) -> bool {
        self.0.iter().all(|(key, test)| {
            let value = value_of(key);
            let is_among = |values: &[Text]| values.iter().any(|choice| Some(&**choice) == value);
            match test {
                Test::In(values) => is_among(values),
                Test::NotIn(values) => !is_among(values),
                Test::Exists => value.is_some(),
                Test::DoesNotExist => value.is_none(),
            }
        })
    }
}
