//! `strip`: no key matches. The fix removes it.

use super::pairs;
use super::scene::Search;
use crate::context::Result;
use crate::finding::Findings;
use crate::keys::Wildcards::SpareControllers;
use crate::object::Marks;

pub fn find<'a>(search: &Search<'_, 'a>, found: &mut Findings<'_, 'a>) -> Result<()> {
    // Going from the last rule, so that each key is looked at once however many rules reach it.
    let mut decided = Marks::default();
    for (by, verbs) in search.verbs().rev() {
        for pattern in &verbs.strip {
            for entry in
                search.entries.reached_by(pattern, SpareControllers, &decided, search.scene.cx.budget)?
            {
                if !verbs.writes(entry.key) && !search.is_overruled(by, entry.key)? {
                    let wanted = pairs::after(search.scene, search.field, entry.key, None)?;
                    if wanted.as_ref() != Some(entry.value()) {
                        found.add(search.mismatch(by, entry.key, wanted))?;
                    }
                }
                if by.rule.is_enforced() {
                    decided.add(&entry);
                }
            }
        }
    }
    Ok(())
}
