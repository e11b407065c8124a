//! From settings and a request to a verdict.

mod conclude;
mod evaluate;
mod lazy_namespace;
mod partial;
mod repair_loop;
mod skip;

use crate::budget::Budget;
use crate::context::{Context, Guess};
use crate::message::mark_redundant;
use crate::object::{Cluster, Request};
use crate::roles::Roles;
use crate::settings::{Regexes, Settings};
use crate::verdict::Verdict;
use conclude::conclude;
use evaluate::evaluate;
use lazy_namespace::spare_the_read;

/// Judges one request, among what is known of its cluster.
pub fn judge<'a>(settings: &'a Settings, request: &'a Request, cluster: &'a Cluster) -> Verdict<'a> {
    let regexes = &Regexes::default();
    let mut verdict = judge_in(cluster, settings, request, &Budget::full(), regexes);
    let cx = Context {
        settings,
        request,
        cluster,
        guess: Guess::FewestRules,
        budget: &Budget::reserve(),
        regexes,
    };
    verdict.roles = Roles::new(cx, &request.object, request.settled_role()).names(cx).unwrap_or_default();
    verdict
}

/// The verdict, without the names of the roles. One request's attempts share their budget.
pub fn judge_in<'a>(
    cluster: &'a Cluster,
    settings: &'a Settings,
    request: &'a Request,
    budget: &Budget,
    regexes: &Regexes,
) -> Verdict<'a> {
    let cx = Context { settings, request, cluster, guess: Guess::Roles(&[]), budget, regexes };
    let mut verdict = match request.is_partial() {
        true => partial::judge(cx),
        false => conclude(cx, spare_the_read(cx, evaluate(cx, request.role()))),
    };
    mark_redundant(&mut verdict.reports);
    verdict
}
