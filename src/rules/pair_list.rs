//! A `name=value,...` list, read as the AWS Load Balancer Controller reads it.

use std::borrow::Cow;

pub struct Pair<'t> {
    pub name: String,
    pub value: String,
    /// As it stands in the list, so that an item which is not edited stays as its author wrote it.
    written: Cow<'t, str>,
}

impl Pair<'_> {
    /// Escaped, so that no text can start another item.
    pub fn new(name: &str, value: &str) -> Self {
        let escape = |text: &str| text.replace('\\', r"\\").replace(',', r"\,");
        Self {
            name: name.to_owned(),
            value: value.trim().to_owned(),
            written: format!("{}={}", escape(name), escape(value)).into(),
        }
    }
}

/// The items, or else the first that cannot be read.
pub fn read(list: &str) -> Result<Vec<Pair<'_>>, &str> {
    let mut is_escaped = false;
    let items = list.split(|c| {
        let ends_item = c == ',' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends_item
    });
    items.filter(|_| !list.is_empty()).map(|written| read_item(written).ok_or(written)).collect()
}

fn read_item(written: &str) -> Option<Pair<'_>> {
    let (mut plain, mut rest) = (String::new(), written.chars());
    while let Some(c) = rest.next() {
        plain.push(if c == '\\' { rest.next()? } else { c });
    }
    let (name, value) = plain.split_once('=').filter(|(name, _)| !name.trim().is_empty())?;
    Some(Pair { name: name.trim().to_owned(), value: value.trim().to_owned(), written: written.into() })
}

pub fn write(pairs: &[Pair]) -> String {
    pairs.iter().map(|pair| &*pair.written).collect::<Vec<_>>().join(",")
}
