//! What would mend a finding.

use crate::keys::Field;
use crate::text::Text;

/// Edits that stand or fall together.
#[derive(Clone, Debug)]
pub struct Fix<'a> {
    pub edits: Vec<Edit<'a>>,
}

#[derive(Clone, Debug)]
pub struct Edit<'a> {
    pub field: Field,
    pub key: Text<'a>,
    /// None removes the key.
    pub value: Option<Text<'a>>,
}
