//! How a report names an object.

use std::fmt;

use serde::Serialize;

use crate::check::Judgement;

/// Which object, and where it was read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ObjectRef {
    /// Empty for a cluster-scoped kind.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// Its `kind`.
    pub kind: String,
    /// The file's name.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
}

impl ObjectRef {
    pub(crate) fn of(judgement: &Judgement) -> Self {
        let Judgement { namespace, name, kind, file, line, .. } = judgement;
        Self {
            namespace: namespace.clone(),
            name: name.clone(),
            kind: kind.clone(),
            file: file.clone(),
            line: *line,
        }
    }
}

/// Such as `Service shop/web`.
impl fmt::Display for ObjectRef {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(out, "{} {}{slash}{}", self.kind, self.namespace, self.name)
    }
}
