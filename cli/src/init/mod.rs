//! First settings for a cluster, under which all that it holds goes on working.

mod approvals;
pub mod detect_providers;
mod exceptions;
mod network;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use approvals::ApprovalsDraft;
pub use approvals::NO_OWNER;
use detect_providers::{ListedProviders, ProviderSigns, builds_load_balancers};
use exceptions::{Exceptions, OPENSHIFT_ROLE};
use network::NetworkDraft;
use service_annotations_catalog::{Providers, Site};
use service_annotations_policy::{Level, MAX_SETTINGS_BYTES, Outcome};
use text::{comment, commented, more};

use crate::check::{Inputs, Judgement, Review};
use crate::error::{Error, Errors, Note};
use crate::policy::SettingsFile;
use crate::source_file::SourceFile;
use crate::survey::{ClusterReading, Entrance, Infrastructure, ObjectRef, Survey};

const NAME: &str = "the settings for these objects";

const CHECKS: [(&str, &str); 6] = [
    ("misplaced", "a key on a type of Service that it is not meant for"),
    ("invalid", "a value that the controller refuses or misreads"),
    ("unknown", "a misspelt key"),
    ("conflict", "keys that exclude or need each other"),
    ("createOnly", "an edit that a running load balancer cannot take"),
    ("deprecated", "a key with a successor"),
];

/// What `init` prints.
#[derive(Debug)]
pub struct FirstSettings {
    /// Commented YAML.
    pub text: String,
    /// Why it is not fit to be deployed as it is. Its first lines say so too.
    pub flaws: Vec<Error>,
}

struct SettingsDraft<'s> {
    providers: ListedProviders,
    exceptions: Exceptions,
    network: NetworkDraft,
    approvals: ApprovalsDraft<'s>,
    /// By check: the first key that fails it, and how many objects do. None until that is known.
    failed: Option<BTreeMap<&'static str, (String, usize)>>,
    /// For each object with a misspelt key or an invalid value, that key.
    slips: BTreeMap<ObjectRef, String>,
    /// A comment on each entrance that has no approval, and would not pass as it is if it were new.
    tolerated: Vec<String>,
}

impl Inputs {
    /// Commented settings under which every stored object is tolerated, and all that is not private is approved.
    ///
    /// `providers` are those of load balancers. Without them, the objects must show those of exactly one cloud.
    /// `reading` is given if the objects came from an API server.
    pub fn first_settings(
        &self,
        providers: Option<&[String]>,
        reading: Option<&ClusterReading>,
    ) -> Result<FirstSettings, Errors> {
        let mut flaws: Vec<_> = reading.into_iter().flat_map(ClusterReading::errors).collect();
        let with_flaws = |Errors(errors)| Errors(flaws.iter().cloned().chain(errors).collect());
        let infrastructure = Infrastructure::of(self, reading);
        let providers = self.providers(providers, &infrastructure).map_err(with_flaws)?;
        let (mut network, survey) = self.survey(&providers, &infrastructure)?;
        network.add_gateways(&survey);
        let exceptions = Exceptions::of(self);
        let approvals = ApprovalsDraft::of(&survey, &exceptions);
        let (failed, slips, tolerated) = Default::default();
        let mut draft = SettingsDraft { providers, exceptions, network, approvals, failed, slips, tolerated };

        let size = SettingsFile::new(&SourceFile::new(NAME, &draft.text()))?.json().len();
        if size > MAX_SETTINGS_BYTES {
            flaws.push(Error::of_file(NAME, too_large(draft.approvals.len(), size)));
        } else {
            draft.note_failed_checks(&self.under(&draft.text())?);
            draft.note_tolerated(&self.under(&draft.text())?, &survey)?;
        }
        let warnings = flaws.iter().map(|flaw| comment("", &format!("INCOMPLETE: {}", flaw.message)));
        Ok(FirstSettings { text: warnings.chain([draft.text()]).collect(), flaws })
    }

    /// What was skipped and why, and which skipped templates hold an entrance.
    pub fn skips(&self) -> impl Iterator<Item = &Note> {
        self.manifests.iter().flat_map(|input| &input.notes)
    }

    fn providers(
        &self,
        given: Option<&[String]>,
        infrastructure: &Infrastructure,
    ) -> Result<ListedProviders, Errors> {
        Errors(self.manifests.iter().flat_map(|input| input.errors.clone()).collect()).or(())?;
        if !self.resources().any(|it| it.is_entrance()) {
            let problem = "there is no Service or other entrance here; give --cluster, or the output of \
                `kubectl get ns,svc,ingress,ingressclass -A -o yaml`";
            return Err(Error::of_file("PATH", problem).into());
        }
        ProviderSigns::of(self, infrastructure).listed(given)
    }

    /// The classes and pools that the objects show, and then the objects as those declarations make them.
    fn survey(
        &self,
        providers: &ListedProviders,
        infrastructure: &Infrastructure,
    ) -> Result<(NetworkDraft, Survey), Errors> {
        let names = Vec::from_iter(providers.keys().copied());
        let listed =
            names.iter().filter_map(|it| Providers::named(it)).fold(Providers::default(), |all, it| all | it);
        let survey_under = |network: &NetworkDraft| -> Result<_, Errors> {
            let settings =
                SourceFile::new(NAME, &format!("providers: [{}]\n{}", names.join(", "), network.text()));
            Ok(Survey::of(&whole(self.review_as_stored(&settings)?)?, infrastructure, &Site::default()))
        };
        let network = NetworkDraft::of(&survey_under(&NetworkDraft::default())?, infrastructure, listed);
        let survey = survey_under(&network)?;
        Ok((network, survey))
    }

    fn under(&self, settings: &str) -> Result<Review<'_>, Errors> {
        whole(self.review(&SourceFile::new(NAME, settings))?)
    }
}

fn whole(review: Review) -> Result<Review, Errors> {
    Errors(review.errors().cloned().collect()).or(review)
}

fn too_large(approvals: usize, bytes: usize) -> String {
    format!(
        "with {approvals} approvals these settings take {} KiB, and the policy takes {}; replace some with patterns, such as name: \"www-*\"",
        bytes >> 10,
        MAX_SETTINGS_BYTES >> 10
    )
}

impl SettingsDraft<'_> {
    fn note_failed_checks(&mut self, review: &Review) {
        let failed = self.failed.get_or_insert_default();
        for judgement in review.judgements() {
            for (check, _) in CHECKS {
                let Some(finding) = judgement.findings.iter().find(|it| it.check == Some(check)) else {
                    continue;
                };
                failed
                    .entry(check)
                    .or_insert_with(|| (format!("{} of {}", finding.key, judgement.title()), 0))
                    .1 += 1;
                if ["invalid", "unknown"].contains(&check) {
                    self.slips.insert(ObjectRef::of(judgement), finding.key.clone());
                }
            }
        }
    }

    /// Fails if anything else would not pass as it is.
    fn note_tolerated(&mut self, review: &Review, survey: &Survey) -> Result<(), Errors> {
        let mut obstacles = Vec::new();
        for judgement in review.judgements().filter(|it| !(it.admitted && it.changes.is_empty())) {
            let object = ObjectRef::of(judgement);
            let place = survey.entrances.binary_search_by(|it| it.object.cmp(&object)).ok();
            let acted_on: BTreeSet<_> = judgement
                .findings
                .iter()
                .filter(|it| it.outcome != Outcome::Warned)
                .map(|it| it.is_above_limit)
                .collect();
            let entrance =
                place.and_then(|it| survey.entrances.get(it)).filter(|_| acted_on == [true].into());
            match entrance.and_then(|it| tolerated(it, judgement)) {
                Some(comment) => self.tolerated.push(comment),
                None => obstacles.push(obstacle(judgement)),
            }
        }
        Errors(obstacles).or(())
    }

    fn text(&self) -> String {
        let mut text = String::from(
            "# Made by `service-annotations init`. Read each comment: it says what the cluster showed.\n\n\
             # For a trial in which nothing is changed or denied:\n# maxAction: warn\n\n\
             # Only these controllers' keys are checked, and they decide who can reach a Service.\nproviders:\n",
        );
        text.extend(self.providers.iter().map(|(name, reason)| commented(&format!("  - {name}"), reason)));
        if self.providers.keys().any(|name| builds_load_balancers(name)) {
            text += "\n# Who can reach each class, pool and Gateway. One that is not here is unknown, and is denied.\n";
            text += &self.network.text();
            text += &self.approvals.text(&self.slips);
            if !self.tolerated.is_empty() {
                text += "\n# These have no approval, and are tolerated as they are stored. A restore or a reinstall would not pass as it is:\n";
                text.extend(self.tolerated.iter().map(|line| comment("", &format!("  {line}"))));
            }
            text += &self.exceptions.text();
            text += "\nrules:\n  # What is not approved is made private where that can be done, and is otherwise denied.\n  - name: private\n";
            text.extend(
                self.exceptions.is_openshift().then(|| format!("    exceptRoles: [{OPENSHIFT_ROLE}]\n")),
            );
            text += "    maxExposure: private\n";
        } else {
            text += "\n# There is no rule with maxExposure, since that needs a provider of load balancers.\n";
        }
        text += "\n# A check denies if no object fails it. `service-annotations report` lists what holds the others back.\nchecks:\n";
        text.extend(CHECKS.map(
            |(check, finds)| match self.failed.as_ref().map(|failed| failed.get(check)) {
                None => commented(&format!("  {check}: warn"), finds),
                Some(None) => commented(&format!("  {check}: deny"), finds),
                Some(Some((first, count))) => {
                    commented(&format!("  {check}: warn"), &format!("would deny {first}{}", more(*count)))
                }
            },
        ));
        text
    }
}

/// None unless it is right that the entrance has no approval.
fn tolerated(entrance: &Entrance, judgement: &Judgement) -> Option<String> {
    let fate = if judgement.admitted { "repaired" } else { "denied" };
    let why = match entrance.level {
        Level::Private => format!("it is private, since {}", entrance.reason()),
        _ if entrance.outline.is_solver => {
            "it answers a challenge, and passes when cert-manager writes it".to_owned()
        }
        _ => return None,
    };
    Some(format!("{} would be {fate} as new; {why}", entrance.object))
}

fn obstacle(judgement: &Judgement) -> Error {
    let finding = judgement.findings.iter().find(|it| it.outcome != Outcome::Warned);
    let message = format!(
        "no settings of this kind admit {} as it is; mend it or leave it out: {}",
        judgement.title(),
        finding.map_or("it would be changed", |it| &it.message)
    );
    Error { file: judgement.file.clone(), line: Some(judgement.line), message }
}
