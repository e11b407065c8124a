//! Refusals that many settings share.

use crate::keys::syntax::Flaw;
use crate::settings::read::Path;
use crate::shown::Shown;

pub fn refuse(text: &str, flaw: Option<Flaw>, at: &Path) {
    if let Some((what, rule)) = flaw {
        at.report(format_args!("{} {what}{rule}", Shown::quoted(text)));
    }
}

pub fn refuse_empty<T>(list: &Option<Vec<T>>, name: &str, at: &Path) {
    if list.as_ref().is_some_and(Vec::is_empty) {
        at.key(name).report(format_args!(
            "is empty, which could mean everything or nothing; list something or remove it"
        ));
    }
}
