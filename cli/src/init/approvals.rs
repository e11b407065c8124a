//! One approval for each stored entrance that is not private, so that a restore or a reinstall works.

use std::collections::BTreeMap;

use service_annotations_policy::Level;

use super::exceptions::Exceptions;
use super::text::{comment, commented, more};
use crate::survey::{Entrance, ObjectRef, Survey};
use crate::yaml::emit;

/// The owner that somebody has yet to fill in.
pub const NO_OWNER: &str = "TODO";
const REASON: &str = "predates the policy";

/// By namespace, name or pattern, and kind.
#[derive(Default)]
pub struct ApprovalsDraft<'s>(BTreeMap<[&'s str; 3], Vec<&'s Entrance>>);

impl<'s> ApprovalsDraft<'s> {
    pub fn of(survey: &'s Survey, exceptions: &Exceptions) -> Self {
        let mut draft = Self::default();
        // A pattern for the solvers' names would let any tenant publish under such a name.
        for entrance in survey
            .not_private()
            .filter(|it| !(it.outline.is_solver || exceptions.excepts(&it.object.namespace)))
        {
            let ObjectRef { namespace, name, kind, .. } = &entrance.object;
            let name = entrance.outline.name_pattern.as_ref().unwrap_or(name);
            draft.0.entry([namespace, name, kind]).or_default().push(entrance);
        }
        draft
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// `slips` are the keys that a check takes for misspelt or invalid.
    pub fn text(&self, slips: &BTreeMap<ObjectRef, String>) -> String {
        if self.0.is_empty() {
            return "\n# No entrance that was seen needs an approval.\napprovals: []\n".to_owned();
        }
        let mut text = String::from(
            "\n# Each of these is not private today. Fill in who answers for it and why, and perhaps `until: \"YYYY-MM-DD\"`.\n\
             # If one should be private, delete its line: `service-annotations report` then lists it as work to do.\napprovals:\n",
        );
        for ([namespace, name, kind], entrances) in &self.0 {
            let Some(first) = entrances.first() else { continue };
            if let Some(key) = entrances.iter().find_map(|it| slips.get(&it.object)) {
                text += &comment("  ", &format!("The next one may be public by mistake: look at its {key}."));
            }
            let is_restricted = |it: &&Entrance| it.inferred == Level::Restricted;
            let up_to = if entrances.iter().all(is_restricted) { ", upTo: restricted" } else { "" };
            let [namespace, name] = [namespace, name].map(|it| emit::text(it));
            let line = format!(
                "  - {{kind: {kind}, namespace: {namespace}, name: {name}{up_to}, owner: {NO_OWNER}, reason: {REASON}}}"
            );
            let at = first.outline.hosts.first().or(first.outline.addresses.first());
            let at = at.map_or_else(|| format!(": {}", first.reason()), |it| format!(" at {it}"));
            let generated = first
                .outline
                .name_pattern
                .as_ref()
                .map(|_| format!("{}{}: ", first.object.name, more(entrances.len())));
            text +=
                &commented(&line, &format!("{}{}{at}", generated.unwrap_or_default(), first.level.name()));
        }
        text
    }
}
