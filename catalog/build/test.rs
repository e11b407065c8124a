//! Checks a table's tests, and writes them out as Rust.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use crate::rows::Test;
use crate::schema::Provider;
use crate::terms::{GO_FALSE, GO_TRUE, SpecField};

/// Resolves the keys that one provider's tables name, and remembers what they read.
pub struct Scope<'a> {
    pub provider: &'a Provider,
    all: &'a [Provider],
    /// Each `Input`, as Rust.
    pub inputs: Vec<String>,
    /// Each key, in every spelling.
    pub keys: Vec<String>,
}

impl<'a> Scope<'a> {
    pub fn new(provider: &'a Provider, all: &'a [Provider]) -> Self {
        Self { provider, all, inputs: Vec::new(), keys: Vec::new() }
    }

    pub fn full_key(&mut self, key: &str) -> Result<String> {
        let key =
            if key.starts_with('-') { format!("{}{key}", self.provider.prefix) } else { key.to_owned() };
        ensure!(self.all.iter().any(|it| it.keys.contains_key(&key)), "no provider has the key {key}");
        self.keys.push(key.clone());
        Ok(key)
    }

    /// A key, or a field as `spec.NAME`.
    pub fn input(&mut self, name: &str) -> Result<String> {
        if let Some(field) = name.strip_prefix("spec.") {
            let field = SpecField::deserialize(StrDeserializer::<Error>::new(field))?;
            return Ok(self.read(format!("Input::Field(SpecField::{field:?})")));
        }
        let key = self.full_key(name)?;
        if let Some(head) = key.strip_suffix("{port}") {
            return Ok(self.read(format!("Input::PortKey({head:?})")));
        }
        let older = self.provider.keys.iter().find(|(_, it)| it.older_spelling_of.as_ref() == Some(&key));
        let spellings = match older {
            Some((older, entry)) if entry.read_first => vec![older.clone(), key],
            Some((older, _)) => vec![key, older.clone()],
            None => vec![key],
        };
        self.keys.extend(spellings.clone());
        Ok(self.read(format!("Input::Key(&{spellings:?})")))
    }

    pub fn read(&mut self, input: String) -> String {
        if !self.inputs.contains(&input) {
            self.inputs.push(input.clone());
        }
        input
    }

    pub fn guard(&mut self, when: &[Test], unless: &[Test]) -> Result<String> {
        Ok(format!("Guard {{ when: {}, unless: {} }}", self.tests(when)?, self.tests(unless)?))
    }

    pub fn tests(&mut self, tests: &[Test]) -> Result<String> {
        each(tests, |test| self.test(test))
    }

    fn test(&mut self, test: &Test) -> Result<String> {
        let input = match (&test.key, &test.authors_id, test.field, test.family, test.first_family, test.of) {
            (Some(key), None, None, None, None, None) => self.input(key)?,
            (None, Some(key), None, None, None, None) => {
                let key = self.full_key(key)?;
                ensure!(self.provider.keys.get(&key).is_some_and(|it| it.joins), "{key} needs `joins`");
                self.read(format!("Input::AuthorsId({key:?})"))
            }
            (None, None, Some(field), None, None, None) => {
                self.read(format!("Input::Field(SpecField::{field:?})"))
            }
            (None, None, None, Some(_), None, None) => self.read("Input::Families".to_owned()),
            (None, None, None, None, Some(_), None) => self.read("Input::FirstFamily".to_owned()),
            (None, None, None, None, None, Some(part)) => self.read(format!("Input::{part:?}")),
            _ => bail!("a test needs one of `key`, `authors-id`, `field`, `family`, `first-family` and `of`"),
        };
        Ok(format!("Test {{ input: {input}, like: Match::{} }}", test.like()?))
    }
}

impl Test {
    fn like(&self) -> Result<String> {
        let mut values = self.is.clone();
        values.extend(
            self.bool.into_iter().flat_map(|it| if it { GO_TRUE } else { GO_FALSE }).map(str::to_owned),
        );
        values.extend(self.family.or(self.first_family).map(|family| format!("{family:?}")));
        Ok(match (&values[..], &self.is_not[..], &self.contains, &self.pair, self.any_case) {
            ([], [], None, None, false) if self.filled || self.authors_id.is_some() => "Filled".to_owned(),
            ([], [], None, None, false) => "Present".to_owned(),
            ([_, ..], [], None, None, false) => format!("Is(&{values:?})"),
            ([_, ..], [], None, None, true) => format!("IsAnyCase(&{values:?})"),
            ([_, ..], [], None, Some(name), false) => format!("Pair({name:?}, &{values:?})"),
            ([], values @ [_, ..], None, None, false) => format!("IsNot(&{values:?})"),
            ([], [], Some(text), None, false) => format!("Contains({:?})", text.to_ascii_lowercase()),
            _ => bail!("a test takes one of `is`, `bool`, `is-not` and `contains`"),
        })
    }
}

/// A Rust slice of what each item is written as.
pub fn each<T>(items: &[T], render: impl FnMut(&T) -> Result<String>) -> Result<String> {
    Ok(format!("&[{}]", items.iter().map(render).collect::<Result<Vec<_>>>()?.join(",\n")))
}
