//! What a scalar means to kubectl, which follows YAML 1.1 as go-yaml v2 does.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use granit_parser::Tag;
use serde_json::Number;

use super::node::Value;

/// The value of a scalar, or else why kubectl refuses it.
pub fn value<'t>(text: Cow<'t, str>, is_plain: bool, tag: Option<&Tag>) -> Result<Value<'t>, String> {
    let Some(tag) = tag else { return if is_plain { unquoted(text) } else { Ok(Value::Text(text)) } };
    let name = tag.suffix_in_namespace("tag:yaml.org,2002:").unwrap_or_default();
    let refusal = format!("this value is not a valid !!{name}");
    match &*name {
        "binary" => {
            let bytes = BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).or(Err(refusal))?;
            Ok(Value::Text(String::from_utf8_lossy(&bytes).into_owned().into()))
        }
        "int" if whole_number(&text.replace('_', "")).is_none() => Err(refusal),
        "null" | "bool" | "int" | "float" => match (&*name, unquoted(text)?) {
            ("null", it @ Value::Null)
            | ("bool", it @ Value::Bool(_))
            | ("int" | "float", it @ Value::Number(_)) => Ok(it),
            _ => Err(refusal),
        },
        _ => Ok(Value::Text(text)),
    }
}

/// Whether these characters are read as text without quotes.
pub fn stays_text(text: &str) -> bool {
    matches!(unquoted(text.into()), Ok(Value::Text(_)))
}

fn unquoted(text: Cow<'_, str>) -> Result<Value<'_>, String> {
    Ok(match &*text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Value::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Value::Bool(false)
        }
        ".nan" | ".NaN" | ".NAN" | ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" | "-.inf"
        | "-.Inf" | "-.INF" => return Err(format!("{text} is a number that JSON does not have; quote it")),
        _ => number(&text).map_or(Value::Text(text), Value::Number),
    })
}

fn number(text: &str) -> Option<Number> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
        return None;
    }
    let text = text.replace('_', "");
    whole_number(&text).or_else(|| {
        let float: f64 = text.parse().ok()?;
        // kubectl sends 80.0 as 80.
        float.to_string().parse().ok().filter(|_| float.is_finite())
    })
}

fn whole_number(text: &str) -> Option<Number> {
    let (sign, digits) =
        text.strip_prefix('-').map_or((1, text.strip_prefix('+').unwrap_or(text)), |digits| (-1, digits));
    let digits = digits.to_ascii_lowercase();
    let in_base = |(prefix, base)| {
        let digits = digits.strip_prefix(prefix).filter(|digits: &&str| !digits.starts_with('+'))?;
        u64::from_str_radix(digits, base).ok()
    };
    let whole = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)].into_iter().find_map(in_base)?;
    Number::from_i128(sign * i128::from(whole))
}
