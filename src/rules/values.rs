//! `values`: a key's value meets a constraint, under either spelling. There is no fix.

use std::cell::LazyCell;

use super::scene::Search;
use crate::context::{Context, Result};
use crate::finding::{Findings, Problem};
use crate::keys::Wildcards::ReachControllers;
use crate::keys::spellings;
use crate::object::Marks;
use crate::shown::enough_to_show;
use crate::text::Text;

pub fn find<'a>(search: &Search<'_, 'a>, found: &mut Findings<'_, 'a>) -> Result<()> {
    let Search { scene, field, entries, .. } = *search;
    let Context { budget, regexes, .. } = scene.cx;
    let with_two_spellings = LazyCell::new(|| {
        let known = entries.iter().filter(|entry| entry.known.is_some());
        known.filter_map(|entry| Some((entry, spellings::other(field, entry.key)?))).collect::<Vec<_>>()
    });
    for (by, verbs) in search.verbs() {
        for (pattern, constraint) in verbs.values.iter() {
            let mut reached = entries.reached_by(pattern, ReachControllers, &Marks::default(), budget)?;
            for (entry, other) in with_two_spellings.iter() {
                let reaches = |key| pattern.reaches(key, entry.known, ReachControllers, budget);
                if reaches(other)? && !reaches(entry.key)? {
                    reached.push(*entry);
                }
            }
            for entry in reached {
                if let Some((breach, item)) =
                    constraint.breach(entry.value, scene.cx.variables(), regexes, budget)?
                    && !search.would_be_mended(by, verbs, &entry)?
                {
                    let item = Text::owned(enough_to_show(item));
                    found.add(search.finding_at(
                        by,
                        &entry,
                        Problem::BadValue { constraint, breach, item },
                    ))?;
                }
            }
        }
    }
    Ok(())
}
