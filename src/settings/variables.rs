//! `$(namespace)`, `$(namespace.labels.KEY)` and `$(namespace.annotations.KEY)`. Any other `$(...)` is text.

use std::fmt;

use smol_str::SmolStr;

use crate::budget::{Budget, TooCostly, Work};
use crate::keys::Field;
use crate::keys::syntax::key_flaw;

/// No longer text can be stored or compiled, so the rest of an expansion is left out.
const MAX_EXPANDED_BYTES: usize = 1 << 20;

/// A Namespace's labels and annotations.
pub trait NamespaceKeys: fmt::Debug {
    fn get(&self, field: Field, key: &str) -> Option<&str>;
}

/// What the variables stand for.
#[derive(Clone, Copy, Debug)]
pub struct Variables<'v> {
    pub namespace: &'v str,
    /// None until the Namespace is read.
    pub keys: Option<&'v dyn NamespaceKeys>,
}

/// A label or annotation of the Namespace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NamespaceKey<'t> {
    pub field: Field,
    pub key: &'t str,
}

#[derive(Clone, Copy, PartialEq)]
enum Variable<'t> {
    Name,
    Key(NamespaceKey<'t>),
}

/// A text with its variables filled in, or the first variable whose value is not known.
pub type Expanded<'t> = Result<SmolStr, NamespaceKey<'t>>;

impl Variables<'_> {
    /// For a message, which shows only a few.
    pub fn expand(self, text: &SmolStr) -> Expanded<'_> {
        self.fill(text, str::to_owned)
    }

    /// For a judgement, which may fill in many.
    pub fn expand_within<'a>(self, text: &'a SmolStr, budget: &Budget) -> Result<Expanded<'a>, TooCostly> {
        paid(text, self.expand(text), budget)
    }

    /// So that each value matches only itself, and a repeat after it applies to all of it.
    pub fn expand_in_regex<'a>(
        self,
        source: &'a SmolStr,
        budget: &Budget,
    ) -> Result<Expanded<'a>, TooCostly> {
        let expanded = self.fill(source, |value| format!("(?-x:{})", regex_lite::escape(value)));
        paid(source, expanded, budget)
    }

    fn fill(self, text: &SmolStr, quote: fn(&str) -> String) -> Expanded<'_> {
        if !has_variable(text) {
            return Ok(text.clone());
        }
        let (mut filled, mut rest) = (String::new(), &**text);
        while let Some((before, variable, after)) = split(rest).filter(|_| filled.len() < MAX_EXPANDED_BYTES)
        {
            let value = match variable {
                Variable::Name => self.namespace,
                Variable::Key(it) => self.keys.and_then(|keys| keys.get(it.field, it.key)).ok_or(it)?,
            };
            filled.extend([before, &quote(value)]);
            rest = after;
        }
        Ok(SmolStr::new(filled + rest))
    }
}

fn paid<'t>(text: &str, expanded: Expanded<'t>, budget: &Budget) -> Result<Expanded<'t>, TooCostly> {
    let bytes = expanded.as_ref().map_or(0, SmolStr::len).max(text.len());
    budget.pay(Work::Variables { bytes }).map(|()| expanded)
}

/// What is inside each `$(...)`, with the text before and after it.
fn brackets(text: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    text.match_indices('$').filter_map(|(at, _)| {
        let (before, rest) = text.split_at_checked(at)?;
        let rest = rest.strip_prefix("$(")?;
        let (inside, after) = rest.split_at_checked(rest.find(['$', ')'])?)?;
        Some((before, inside, after.strip_prefix(')')?))
    })
}

fn variable(inside: &str) -> Option<Variable<'_>> {
    if inside == "namespace" {
        return Some(Variable::Name);
    }
    let (field, key) = inside.strip_prefix("namespace.")?.split_once('.')?;
    let field = Field::ALL.into_iter().find(|it| it.name() == field)?;
    key_flaw(field, key).is_none().then_some(Variable::Key(NamespaceKey { field, key }))
}

/// Around the first variable.
fn split(text: &str) -> Option<(&str, Variable<'_>, &str)> {
    brackets(text).find_map(|(before, inside, after)| Some((before, variable(inside)?, after)))
}

pub fn has_variable(text: &str) -> bool {
    split(text).is_some()
}

/// Whether it needs the Namespace, and not just its name.
pub fn has_namespace_key(text: &str) -> bool {
    brackets(text).any(|(_, inside, _)| matches!(variable(inside), Some(Variable::Key(_))))
}

/// What is inside each `$(...)` that is no variable.
pub fn other_brackets(text: &str) -> impl Iterator<Item = &str> {
    brackets(text).map(|(_, inside, _)| inside).filter(|inside| variable(inside).is_none())
}
