//! An object on its way to being admitted.

use std::borrow::Cow;
use std::collections::BTreeMap;

use smol_str::SmolStr;

use crate::context::Need;
use crate::finding::{Edit, Finding, NotRepaired, Resolution, ResolvedFinding};
use crate::keys::Field;
use crate::object::Metadata;
use crate::settings::Approval;

#[derive(Clone)]
pub struct Draft<'a> {
    pub metadata: Cow<'a, Metadata>,
    /// The last repair of each key.
    pub repairs: BTreeMap<(Field, SmolStr), ResolvedFinding<'a>>,
    /// The findings that the repairs left.
    pub unrepaired: Vec<ResolvedFinding<'a>>,
    /// Those of the rules and checks that only warn.
    pub warnings: Vec<ResolvedFinding<'a>>,
    /// The approval without which it would not pass.
    pub approval: Option<&'a Approval>,
    /// What the cluster could tell that might change it.
    pub needs: Vec<Need>,
    /// False if the repairs were still changing the object when they were stopped.
    pub repairs_converged: bool,
}

impl<'a> Draft<'a> {
    pub fn of(submitted: &'a Metadata) -> Self {
        Self {
            metadata: Cow::Borrowed(submitted),
            repairs: BTreeMap::new(),
            unrepaired: Vec::new(),
            warnings: Vec::new(),
            approval: None,
            needs: Vec::new(),
            repairs_converged: true,
        }
    }

    pub fn is_admitted(&self) -> bool {
        self.unrepaired.iter().all(|resolved| resolved.resolution != Resolution::Denies)
    }

    pub fn deny(&mut self, finding: Finding<'a>, not_repaired: Option<NotRepaired<'a>>) {
        self.unrepaired.push(ResolvedFinding::new(finding, Resolution::Denies, not_repaired));
    }

    /// Makes the edits of a finding's fix, and says whether they changed anything.
    pub fn repair(&mut self, finding: &Finding<'a>, not_repaired: Option<&NotRepaired<'a>>) -> bool {
        let mut changed = false;
        for Edit { field, key, value } in finding.edits() {
            if self.metadata[*field].get(key) != value.as_ref() {
                self.metadata.to_mut()[*field].write(key, value.clone());
                let of_key = Finding::at_key(finding.origin, *field, key, None, finding.problem.clone());
                let (finding, not_repaired) = (of_key.fixed_by(value.clone()), not_repaired.cloned());
                let repair = ResolvedFinding::new(finding, Resolution::Repaired, not_repaired);
                self.repairs.insert((*field, key.clone()), repair);
                changed = true;
            }
        }
        changed
    }

    /// Denies the request for the repairs that pass the test.
    pub fn refuse_repairs(
        &mut self,
        submitted: &Metadata,
        why: &NotRepaired<'a>,
        test: &dyn Fn(Field, &str) -> bool,
    ) {
        for ((field, key), repair) in self.repairs.iter().filter(|((field, key), _)| test(*field, key)) {
            let finding = Finding { value: submitted[*field].get(key).cloned(), ..repair.finding.clone() };
            self.unrepaired.push(ResolvedFinding::new(finding, Resolution::Denies, Some(why.clone())));
        }
    }

    /// The repairs of the keys that in the end differ from those submitted, but for those that were refused.
    pub fn take_repairs(&mut self, submitted: &Metadata) -> Vec<ResolvedFinding<'a>> {
        for resolved in self.unrepaired.iter().filter(|it| {
            matches!(it.not_repaired, Some(NotRepaired::Unstorable(_) | NotRepaired::ChangesRole(_)))
        }) {
            resolved.finding.key().and_then(|(field, key)| self.repairs.remove(&(field, key.clone())));
        }
        let lasting =
            std::mem::take(&mut self.repairs).into_iter().filter_map(|((field, key), mut repair)| {
                repair.finding.value = submitted[field].get(&key).cloned();
                (repair.finding.value.as_ref() != self.metadata[field].get(&key)).then_some(repair)
            });
        lasting.collect()
    }
}
