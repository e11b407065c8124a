//! `$(...)` in values and constraints.

use crate::text::Text;

const NAMESPACE: &str = "$(namespace)";

/// What the variables stand for.
#[derive(Clone, Copy, Debug)]
pub struct Variables<'v> {
    pub namespace: &'v str,
}

impl Variables<'_> {
    pub fn expand<'a>(self, text: &Text<'a>) -> Text<'a> {
        if has_variable(text) { Text::owned(&text.replace(NAMESPACE, self.namespace)) } else { text.clone() }
    }

    pub fn expand_in_regex<'a>(self, source: &Text<'a>) -> Text<'a> {
        Variables { namespace: &regex_lite::escape(self.namespace) }.expand(source)
    }
}

pub fn has_variable(text: &str) -> bool {
    text.contains('$') && text.contains(NAMESPACE)
}
