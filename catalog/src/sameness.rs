//! Whether a provider builds the same from two states of a Service, as far as one key goes.

use crate::terms::{GO_FALSE, GO_TRUE, Syntax};
use crate::test::{Guard, Input, Service};
use crate::value::ValueType;

/// What a key comes down to.
#[derive(Debug, PartialEq)]
pub(crate) struct Meaning {
    /// Where the provider looks, if not just at the key. The first that is not empty counts.
    pub read_from: &'static [Input],
    /// What it takes if there is none.
    pub default: Option<&'static str>,
    /// Instead of those: the result of the first row that applies.
    pub outcomes: &'static [(Guard, &'static str)],
}

impl Meaning {
    /// Each state comes with the key's value in it.
    pub fn is_same(&self, form: Option<&ValueType>, states: [(&dyn Service, Option<&str>); 2]) -> bool {
        let [before, after] = states.map(|(service, value)| self.of(form, service, value));
        before.is_some() && before == after
    }

    fn of(&self, form: Option<&ValueType>, service: &dyn Service, value: Option<&str>) -> Option<String> {
        if !self.outcomes.is_empty() {
            return self
                .outcomes
                .iter()
                .find(|(guard, _)| guard.holds(service))
                .map(|(_, it)| (*it).to_owned());
        }
        let elsewhere =
            self.read_from.iter().find_map(|input| input.find(service, &|value| !value.is_empty()));
        let value = value.filter(|value| !value.is_empty() || self.default.is_none());
        let value = elsewhere.as_ref().map(|(_, value)| value.as_str()).or(value).or(self.default)?;
        Some(form.map_or_else(|| value.to_owned(), |form| canonical(form, value)))
    }
}

/// One spelling for all values that the provider reads alike.
fn canonical(form: &ValueType, value: &str) -> String {
    let value = if form.trim { value.trim() } else { value };
    let value = if form.any_case { value.to_ascii_lowercase() } else { value.to_owned() };
    match form.syntax {
        Syntax::GoBool if GO_TRUE.contains(&&*value) => true.to_string(),
        Syntax::GoBool if GO_FALSE.contains(&&*value) => false.to_string(),
        Syntax::True => (value == "true").to_string(),
        Syntax::UnlessFalse => (!matches!(&*value, "" | "false")).to_string(),
        // Spaces mean nothing in a list of addresses, nor does the case of IPv6's digits.
        Syntax::Ip | Syntax::Ipv4 | Syntax::Ipv6 if form.accepts(&value) => {
            value.replace(' ', "").to_ascii_lowercase()
        }
        _ => value,
    }
}
