//! Choices drawn from bytes.

use arbitrary::Unstructured;
use serde_json::Value;

/// Enough bytes for one history, the same for the same seed.
pub fn seeded(seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; 8192];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// Once the bytes run out, every choice is the first.
pub struct Dice<'b>(Unstructured<'b>);

impl<'b> Dice<'b> {
    /// Dice that draw from these bytes.
    pub fn new(bytes: &'b [u8]) -> Self {
        Self(Unstructured::new(bytes))
    }

    /// A number below `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.0.choose_index(limit).unwrap()
    }

    /// True once in `times`.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    /// One of the choices.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One or two of the choices.
    pub fn some<'c>(&mut self, choices: &[&'c str]) -> Vec<&'c str> {
        (0..=self.below(2)).map(|_| self.pick(choices)).collect()
    }

    /// The value as JSON, with its keys in any order, and any white space and escapes.
    pub fn respell(&mut self, value: &Value) -> String {
        let text = match value {
            Value::String(text) => self.respell_text(text),
            Value::Array(items) => {
                format!("[{}]", items.iter().map(|it| self.respell(it)).collect::<Vec<_>>().join(","))
            }
            Value::Object(map) => {
                let mut members = Vec::new();
                for (key, value) in map {
                    let member = format!("{} :{}", self.respell_text(key), self.respell(value));
                    members.insert(self.below(members.len() + 1), member);
                }
                format!("{{{}}}", members.join(",\n"))
            }
            other => other.to_string(),
        };
        [self.pick(&["", " ", "\r\n\t"]), &text, self.pick(&["", " "])].concat()
    }

    fn respell_text(&mut self, text: &str) -> String {
        match self.below(4) {
            0 => format!(
                "\"{}\"",
                text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect::<String>()
            ),
            1 => Value::from(text).to_string().replace('/', "\\/"),
            _ => Value::from(text).to_string(),
        }
    }
}
