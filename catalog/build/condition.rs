//! Checks the tests of a condition, and writes them out as Rust.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use crate::rows::{Conflict, Test};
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

    /// One whose inputs this does not remember.
    pub fn apart(&self) -> Self {
        Self::new(self.provider, self.all)
    }

    /// The engine hands over only the keys that the catalog knows, so no test may name another.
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
            return Ok(self.field(field));
        }
        let key = self.full_key(name)?;
        if let Some(head) = key.strip_suffix("{port}").filter(|head| !head.contains('{')) {
            return Ok(self.read(format!("Input::PortKey({head:?})")));
        }
        if key.contains('{') {
            return Ok(self.read(format!("Input::AnyKey({key:?})")));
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

    /// The same, but an id counts only where it is the author's.
    pub fn choice(&mut self, name: &str) -> Result<String> {
        let key = if name.starts_with("spec.") { None } else { Some(self.full_key(name)?) };
        match key.filter(|key| self.provider.keys.get(key).is_some_and(|it| it.joins)) {
            Some(key) => Ok(self.read(format!("Input::AuthorsId({key:?})"))),
            None => self.input(name),
        }
    }

    pub fn field(&mut self, field: SpecField) -> String {
        self.read(format!("Input::Field(SpecField::{field:?})"))
    }

    fn read(&mut self, input: String) -> String {
        if !self.inputs.contains(&input) {
            self.inputs.push(input.clone());
        }
        input
    }

    pub fn condition(&mut self, when: &[Test], unless: &[Test]) -> Result<String> {
        Ok(format!("Condition {{ when: {}, unless: {} }}", self.tests(when)?, self.tests(unless)?))
    }

    pub fn conflicts(&mut self, conflicts: &[Conflict]) -> Result<String> {
        each(conflicts, |Conflict { when, unless, says, fails }| {
            Ok(format!(
                "Conflict {{ condition: {}, says: {says:?}, fails: {fails} }}",
                self.condition(when, unless)?
            ))
        })
    }

    pub fn tests(&mut self, tests: &[Test]) -> Result<String> {
        each(tests, |test| self.test(test))
    }

    fn test(&mut self, test: &Test) -> Result<String> {
        let input = match (&test.key, &test.spelling, &test.authors_id, test.field) {
            (Some(key), None, None, None) => self.input(key)?,
            (None, Some(key), None, None) => {
                let key = self.full_key(key)?;
                self.read(format!("Input::Key(&[{key:?}])"))
            }
            (None, None, Some(key), None) => {
                let key = self.full_key(key)?;
                ensure!(self.provider.keys.get(&key).is_some_and(|it| it.joins), "{key} needs `joins`");
                self.read(format!("Input::AuthorsId({key:?})"))
            }
            (None, None, None, Some(field)) => self.field(field),
            _ => bail!("a test needs one of `key`, `spelling`, `authors-id` and `field`"),
        };
        Ok(format!("Test {{ input: {input}, like: Match::{} }}", self.like(test)?))
    }

    /// The variant of `Match`.
    fn like(&mut self, test: &Test) -> Result<String> {
        let mut values = test.is.clone();
        values.extend(
            test.bool.into_iter().flat_map(|it| if it { GO_TRUE } else { GO_FALSE }).map(str::to_owned),
        );
        ensure!(test.times.is_some() == test.reaches.is_some(), "`times` goes with `reaches`");
        let mut matches = Vec::new();
        for (variant, part) in
            [("Pair", &test.pair), ("PlainPair", &test.plain_pair), ("Member", &test.member)]
        {
            ensure!(part.is_none() || !values.is_empty(), "a test of a part needs `is` or `bool`");
            matches.extend(part.as_ref().map(|name| format!("{variant}({name:?}, &{values:?})")));
        }
        if matches.is_empty() && !values.is_empty() {
            matches.push(format!("{}(&{values:?})", if test.any_case { "IsAnyCase" } else { "Is" }));
        }
        matches.extend(test.between.map(|[min, max]| format!("Between({min}, {max})")));
        matches.extend(test.ip.map(|kind| format!("{kind:?}Ip")));
        matches.extend(test.has_valid.map(|syntax| format!("HasValid(Syntax::{syntax:?})")));
        matches.extend(test.has_invalid.map(|syntax| format!("HasInvalid(Syntax::{syntax:?})")));
        matches.extend((!test.is_not.is_empty()).then(|| format!("IsNot(&{:?})", test.is_not)));
        matches.extend((test.filled || test.authors_id.is_some()).then(|| "Filled".to_owned()));
        matches.extend(test.contains.as_ref().map(|text| match test.any_case {
            true => format!("ContainsAnyCase({:?})", text.to_ascii_lowercase()),
            false => format!("Contains({text:?})"),
        }));
        for (variant, other) in [
            ("DiffersFrom", &test.differs_from),
            ("CountDiffersFrom", &test.count_differs_from),
            ("Overlaps", &test.overlaps),
        ] {
            if let Some(other) = other {
                matches.push(format!("{variant}({:?})", self.full_key(other)?));
            }
        }
        if let Some((other, limit)) = test.times.as_ref().zip(test.reaches) {
            matches.push(format!("Product({:?}, {limit})", self.full_key(other)?));
        }
        ensure!(matches.len() <= 1, "a test takes only one way to match its value");
        let like = matches.pop().unwrap_or_else(|| "Present".to_owned());
        ensure!(!test.any_case || like.contains("AnyCase("), "`any-case` goes with `is` or `contains`");
        Ok(like)
    }
}

/// A Rust slice of what each item is written as.
pub fn each<T>(items: &[T], render: impl FnMut(&T) -> Result<String>) -> Result<String> {
    Ok(format!("&[{}]", items.iter().map(render).collect::<Result<Vec<_>>>()?.join(",\n")))
}
