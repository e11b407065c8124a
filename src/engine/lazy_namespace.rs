//! Spares a read of the Namespace where the reply is the same whichever roles it gives.

use super::conclude::report;
use super::evaluate::evaluate;
use super::skip;
use crate::budget::Budget;
use crate::context::{Abort, Context, Guess, Need, Pass};
use crate::finding::ResolvedFinding;
use crate::state::Draft;

/// Each doubles the judgements. Past this, reading is cheaper.
const MAX_GUESSED_ROLES: usize = 4;

/// The draft that all guesses agree on, or else this one, which says what it lacks.
pub fn spare_the_read<'a>(cx: Context<'_, 'a>, unguessed: Draft<'a>) -> Draft<'a> {
    let cx = Context { budget: &Budget::reserve(), ..cx };
    unsettled_role(&unguessed).and_then(|role| agreed(cx, &[], role)).unwrap_or(unguessed)
}

fn unsettled_role(draft: &Draft) -> Option<usize> {
    draft.needs.iter().find_map(|need| if let Need::Role(role) = need { Some(*role) } else { None })
}
fn agreed<'a>(cx: Context<'_, 'a>, earlier: &[(usize, bool)], role: usize) -> Option<Draft<'a>> {
    let under = |holds| {
        let guesses = [earlier, &[(role, holds)]].concat();
        let draft = evaluate(Context { guess: Guess::Roles(&guesses), ..cx }, cx.request.role());
        let deeper = unsettled_role(&draft).filter(|_| guesses.len() < MAX_GUESSED_ROLES);
        let draft = deeper.and_then(|role| agreed(cx, &guesses, role)).unwrap_or(draft);
        (!cx.budget.is_spent()).then_some(draft)
    };
    let (mut without, with) = (under(false)?, under(true)?);
    let lines = |findings: &mut dyn Iterator<Item = &ResolvedFinding<'a>>| {
        findings
            .map(|resolved| (resolved.resolution, report(cx, resolved.clone()).to_string()))
            .collect::<Vec<_>>()
    };
    let enforced = |draft: &Draft<'a>| lines(&mut draft.repairs.values().chain(&draft.unrepaired));
    if without.metadata != with.metadata || enforced(&without) != enforced(&with) {
        return None;
    }
    without.approval = without.approval.or(with.approval);
    without.needs.extend(&with.needs);
    if lines(&mut without.warnings.iter()) != lines(&mut with.warnings.iter()) {
        skip::note(cx, Abort::NeedsClusterData(Need::Namespace), Pass::Warning, &mut without);
    }
    Some(without)
}
