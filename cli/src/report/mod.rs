//! A whole cluster in figures and worklists. These types are the JSON output of `report`.

mod approvals;
mod coverage;
mod entrances;
mod in_force;
mod network;
mod trial;
mod webhook_rules;
mod worklists;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

pub use approvals::{ApprovalUse, Concern, WrittenApproval};
pub use entrances::{ApprovalState, EntranceExposure};
use entrances::{Describer, GatewayService};
#[cfg(feature = "cluster")]
pub use in_force::DEPLOYMENT_KINDS;
pub use in_force::{DeployedPolicy, PolicyState};
use network::Contradiction;
use serde::{Deserialize, Serialize};
use serde_json::json;
use service_annotations_policy::Level;
pub use worklists::Task;
use worklists::{Found, Tally, Worklists};

use crate::check::{Inputs, Judgement, Review, Summary};
use crate::error::{Error, Errors};
use crate::init::detect_providers::{ProviderSigns, builds_load_balancers};
use crate::policy::SettingsFile;
use crate::source_file::SourceFile;
use crate::survey::{ClusterReading, Entrance, Infrastructure, ObjectRef, Survey, Unread};

/// What is exposed in a cluster, and what some settings would make of it.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClusterReport {
    /// Such as `context prod`. None for files.
    pub(crate) cluster: Option<String>,
    /// The day on which the approvals are judged.
    pub(crate) today: Option<String>,
    /// The providers of load balancers that the levels go by. Without any, each Service has the worst level of
    /// those that its own keys point to, or else of all.
    pub(crate) providers: Vec<String>,
    /// The settings list none, and these are the ones that the objects show.
    pub(crate) providers_seen: bool,
    /// All entrances: Services, Ingresses, Gateways, routes and the like.
    pub(crate) exposure: Levels,
    /// How many are of each kind.
    pub(crate) kinds: BTreeMap<String, usize>,
    /// The kinds of entrance that the files do not hold, or that could not be listed.
    pub(crate) unseen_kinds: Vec<String>,
    /// The kinds of any sort that could not be listed.
    pub(crate) unread: Vec<Unread>,
    /// Those of each namespace, the most exposed first.
    pub(crate) namespaces: Vec<NamespaceLevels>,
    /// The public entrances, and then the unknown ones.
    pub(crate) exposed: Vec<EntranceExposure>,
    pub(crate) restricted: Vec<EntranceExposure>,
    /// The entrances whose `status` contradicts what their manifest implies.
    pub(crate) disagreements: Vec<EntranceExposure>,
    pub(crate) approvals: Vec<ApprovalUse>,
    pub(crate) unapproved_gateway_services: Vec<GatewayService>,
    /// Of the settings' `network`.
    pub(crate) contradictions: Vec<Contradiction>,
    /// None for files.
    pub(crate) policy: Option<DeployedPolicy>,
    /// The settings only warn. All that follows is what they will do once they no longer do.
    pub(crate) trial: bool,
    /// If every object were created anew.
    pub(crate) as_new: Summary,
    /// If every object were written again as it is.
    pub(crate) next_write: Summary,
    /// By what found them, the most frequent first.
    pub(crate) findings: Vec<Tally>,
    /// What it takes to be rid of each finding.
    pub(crate) worklists: Worklists,
    /// Why some objects are missing from all of this, or have only their exposure here.
    pub errors: Vec<Error>,
}

/// How many entrances have each level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Levels {
    /// Anyone can reach them.
    pub public: usize,
    /// The object does not settle it.
    pub unknown: usize,
    /// Few can reach their public address.
    pub restricted: usize,
    /// They have no public address.
    pub private: usize,
}

/// The entrances of one namespace.
#[derive(Debug, Serialize)]
pub struct NamespaceLevels {
    /// Its name.
    pub name: String,
    /// Their levels.
    #[serde(flatten)]
    pub levels: Levels,
}

/// What the settings make of the objects.
struct Verdicts {
    found: Found,
    as_new: Summary,
    next_write: Summary,
    /// The entrances that pass `maxExposure` though they are not private.
    admitted: BTreeSet<ObjectRef>,
    errors: Vec<Error>,
}

impl Inputs {
    /// Takes the manifests for what a cluster stores. `reading` is given if they came from its API server.
    pub fn report(
        &self,
        settings: &SourceFile,
        reading: Option<&ClusterReading>,
    ) -> Result<ClusterReport, Errors> {
        let file = SettingsFile::new(settings)?;
        let settings = file.settings()?;
        let Verdicts { found, as_new, next_write, admitted, mut errors } = self.verdicts(&file)?;
        errors.splice(..0, reading.into_iter().flat_map(ClusterReading::errors));

        let infrastructure = Infrastructure::of(self, reading);
        let listed: Option<Vec<String>> =
            Option::deserialize(json!(file.node.get("providers"))).ok().flatten();
        let seen = || {
            let providers = ProviderSigns::of(self, &infrastructure).listed(None).ok()?;
            Some(providers.into_keys().map(str::to_owned).collect())
        };
        let providers = listed.clone().or_else(seen);
        let watching = trial::watching(&file, providers.as_deref());
        let survey = Survey::of(&self.review_as_stored(&watching)?, &infrastructure, settings.site());

        let describer = Describer::new(&survey, &settings, self.today, &admitted);
        let of_level = |level| survey.entrances.iter().filter(move |it| it.level == level);
        let described = |levels: &[Level], is_wanted: fn(&Entrance) -> bool| -> Vec<_> {
            let entrances = levels.iter().flat_map(|level| of_level(*level)).filter(|it| is_wanted(it));
            entrances.map(|it| describer.describe(it)).collect()
        };
        let is_contradicted = |it: &Entrance| it.inferred != it.level && it.inferred != Level::Unknown;
        let is_leak = |it: &&Entrance| it.inferred == Level::Private && !it.outline.addresses.is_empty();
        let leaks = of_level(Level::Public).filter(is_leak).map(|it| &it.object).collect();
        let unseen_kinds = coverage::unseen_kinds(&survey, reading);
        let (exposure, kinds, namespaces) = counts(&survey);
        Ok(ClusterReport {
            cluster: reading.map(|it| it.name.clone()),
            today: self.today.map(|date| date.to_string()),
            providers_seen: listed.is_none() && providers.is_some(),
            providers: providers.into_iter().flatten().filter(|it| builds_load_balancers(it)).collect(),
            exposure,
            unread: reading.map(|it| it.unread.clone()).unwrap_or_default(),
            namespaces,
            exposed: described(&[Level::Public, Level::Unknown], |_| true),
            restricted: described(&[Level::Restricted], |_| true),
            disagreements: described(&[Level::Public, Level::Restricted, Level::Private], is_contradicted),
            approvals: approvals::uses(
                &settings,
                &survey,
                self.today,
                &coverage::names(&unseen_kinds, &kinds),
            ),
            unapproved_gateway_services: describer.unapproved_gateway_services(),
            contradictions: network::contradictions(&file, &settings, &survey, &infrastructure),
            policy: reading.map(|it| it.deployed_policy(&json!(file.node))),
            trial: trial::is_trial(&file),
            as_new,
            next_write,
            findings: found.tallies(),
            worklists: found.into_worklists(&survey.not_private().map(|it| &it.object).collect(), leaks),
            kinds,
            unseen_kinds,
            errors,
        })
    }

    /// One review at a time, since each is as large as the objects are.
    fn verdicts(&self, file: &SettingsFile) -> Result<Verdicts, Errors> {
        let (mut found, mut errors, mut admitted) = (Found::default(), Vec::new(), BTreeSet::new());
        let mut summed_up = |review: Review, keep: &mut dyn FnMut(&Review)| {
            keep(&review);
            errors.extend(review.errors().cloned());
            Summary::of(review.judgements())
        };
        let acting = trial::acting(file);
        let has_limit = file.node.list("rules").iter().any(|rule| rule.text("maxExposure").is_some());
        let is_admitted_above_private = |it: &&Judgement| {
            it.exposure.as_ref().is_some_and(|it| it.level() != Level::Private)
                && !it.findings.iter().any(|finding| finding.is_above_limit)
        };
        summed_up(self.review_as_stored(&trial::enforcing(file))?, &mut |it| found.add_enforced(it));
        let next_write = summed_up(self.review_as_stored(&acting)?, &mut |it| found.add_next_write(it));
        let as_new = summed_up(self.review(&acting)?, &mut |it| {
            found.add_as_new(it);
            admitted.extend(
                it.judgements().filter(|_| has_limit).filter(is_admitted_above_private).map(ObjectRef::of),
            );
        });
        errors.sort_by(|a, b| (&a.file, a.line, &a.message).cmp(&(&b.file, b.line, &b.message)));
        errors.dedup();
        Ok(Verdicts { found, as_new, next_write, admitted, errors })
    }
}

impl ClusterReport {
    /// Whether the cluster contradicts the settings, or the deployed policy does not do its job.
    pub fn has_failures(&self) -> bool {
        !self.contradictions.is_empty()
            || self.policy.as_ref().is_some_and(|it| it.state == PolicyState::NotInForce)
    }

    /// Whether an approval needs attention, or the policy does not deny what it should.
    pub fn has_warnings(&self) -> bool {
        self.approvals.iter().any(|it| !it.concerns.is_empty())
            || self
                .policy
                .as_ref()
                .is_some_and(|it| it.state != PolicyState::InForce || !it.cautions.is_empty())
    }

    /// The entrances that are not private, the most exposed first.
    pub(crate) fn not_private(&self) -> impl Iterator<Item = &EntranceExposure> {
        self.exposed.iter().chain(&self.restricted)
    }
}

/// In all, by kind and by namespace.
fn counts(survey: &Survey) -> (Levels, BTreeMap<String, usize>, Vec<NamespaceLevels>) {
    let (mut all, mut kinds) = (Levels::default(), BTreeMap::new());
    let mut namespaces: BTreeMap<&str, Levels> = BTreeMap::new();
    for Entrance { object, level, .. } in &survey.entrances {
        all.count(*level);
        namespaces.entry(&object.namespace).or_default().count(*level);
        *kinds.entry(object.kind.clone()).or_default() += 1;
    }
    let namespaces =
        namespaces.into_iter().map(|(name, levels)| NamespaceLevels { name: name.to_owned(), levels });
    let mut namespaces: Vec<_> = namespaces.collect();
    namespaces.sort_by_key(|it| Reverse(it.levels));
    (all, kinds, namespaces)
}

impl Levels {
    fn count(&mut self, level: Level) {
        *match level {
            Level::Private => &mut self.private,
            Level::Restricted => &mut self.restricted,
            Level::Unknown => &mut self.unknown,
            Level::Public => &mut self.public,
        } += 1;
    }
}
