//! Runs the engine on one manifest.

use service_annotations_catalog::glob;
use service_annotations_policy::{
    self as policy, Cluster, Date, Location, Object, Outcome, Read, Request, Settings, Verdict,
    denial_for_size, judge,
};

use crate::check::{Change, Finding, Judgement};
use crate::error::{Error, Note, NoteKind};
use crate::input::{KnownCluster, Resource, Section, Write};
use crate::policy::{PolicyScope, Reach};

pub struct Judge<'j> {
    settings: &'j Settings,
    /// The same, but changing nothing: for the roles and exposure of what the policy is not sent.
    watching: &'j Settings,
    scope: &'j PolicyScope,
    known_cluster: &'j KnownCluster<'j>,
    cluster: Cluster,
    kinds: Vec<String>,
    /// Those in which an object is judged again, if its own is only assumed.
    other_namespaces: &'j [String],
}

impl<'j> Judge<'j> {
    pub fn new(
        settings: &'j Settings,
        watching: &'j Settings,
        scope: &'j PolicyScope,
        known_cluster: &'j KnownCluster<'j>,
        other_namespaces: &'j [String],
        today: Option<Date>,
    ) -> Self {
        let (mut cluster, needs_services) =
            (Cluster::default().on(today), settings.reads().contains(&Read::Services));
        let namespaces = known_cluster.namespaces().map(|json| (json, ""));
        for (json, namespace) in namespaces.chain(known_cluster.services().take_while(|_| needs_services)) {
            Object::from_json(json).into_iter().for_each(|object| cluster.add_in(object, namespace));
        }
        let entrances = settings.entrance_kinds().into_iter().map(|kind| kind.qualified());
        let kinds = settings.kinds().into_iter().map(str::to_owned).chain(entrances).collect();
        Self { settings, watching, scope, known_cluster, cluster, kinds, other_namespaces }
    }

    pub fn judge(&self, resource: &Resource) -> Result<Judgement, Error> {
        let write = self.known_cluster.write(resource);
        let is_assumed = self.known_cluster.is_namespace_assumed(&write);
        let cure = match resource.namespace {
            Some(_) => "judge it once that is substituted",
            None => "give it with --namespace",
        };
        let mut judgement = self.in_its_namespace(resource).map_err(|error| match is_assumed {
            true => Error {
                message: format!("{}. That namespace is only assumed: {cure}", error.message),
                ..error
            },
            false => error,
        })?;
        let differs = |other: &String| {
            let there = self.in_its_namespace(&resource.in_namespace(other)).ok();
            there.is_none_or(|it| (it.admitted, &it.changes) != (judgement.admitted, &judgement.changes))
        };
        if is_assumed && self.may_be_judged(resource) && self.other_namespaces.iter().any(differs) {
            let message = format!(
                "the verdict depends on its namespace, which is only assumed to be {}; {cure}",
                write.namespace
            );
            judgement.depends_on_namespace = true;
            let warning = Finding::of_object(&judgement, Outcome::Warned, "input", &message);
            judgement.findings.push(Finding { is_about_assumed_namespace: true, ..warning });
        }
        Ok(judgement)
    }

    fn in_its_namespace(&self, resource: &Resource) -> Result<Judgement, Error> {
        let write = self.known_cluster.write(resource);
        let reach = self.scope.reach(&write, self.known_cluster);
        let read = |json| Object::from_json(json).map_err(|error| resource.error(error));
        let request = match write.stored {
            Some(stored) => Request::update(read(&write.object)?, read(stored)?),
            None => Request::create(read(&write.object)?),
        };
        let request = request.or_namespace(write.namespace);
        let request = if resource.is_patch { request.as_patch() } else { request };
        let request = request.lacking(resource.unsettled.iter().map(|(field, _)| field.clone()));
        let request = if resource.has_uid { request } else { request.with_placeholders() };
        let verdict = judge(
            if matches!(reach, Reach::LeftOut(_)) { self.watching } else { self.settings },
            &request,
            &self.cluster,
        );

        let mut judgement = Judgement::passing(&write);
        judgement.roles = verdict.roles().iter().map(|role| (*role).to_owned()).collect();
        judgement.exposure = verdict.exposure();
        if let Reach::LeftOut(field) = reach {
            let note = resource
                .error(format!("not judged: it is outside the policy's {field}"))
                .into_note(NoteKind::Policy);
            judgement
                .notes
                .extend((!judgement.roles.is_empty() || !verdict.reports().is_empty()).then_some(note));
            return Ok(judgement);
        }
        if let Some(denial) =
            denial_for_size(&write.object, write.stored).filter(|_| self.may_be_judged(resource))
        {
            judgement.admitted = self.scope.max_action == Some("warn");
            let outcome = if judgement.admitted { Outcome::Warned } else { Outcome::Denied };
            judgement.findings.push(Finding::of_object(&judgement, outcome, "policy", denial));
            return Ok(judgement);
        }
        record(&mut judgement, &verdict, resource);
        if verdict.lacks().is_some() || (matches!(reach, Reach::Unknown) && !judgement.findings.is_empty()) {
            let lack = self.known_cluster.lack_of_namespace(&write);
            if !(judgement.admitted && judgement.changes.is_empty()) {
                return Err(lack);
            }
            warn(&mut judgement, &lack.message);
        }
        self.warn_if_stored_elsewhere(&mut judgement, &write);
        if resource.is_entrance() || !judgement.roles.is_empty() || !judgement.findings.is_empty() {
            judgement.notes = notes(resource);
            judgement.notes.extend(self.note_on_name(resource));
        }
        Ok(judgement)
    }

    fn note_on_name(&self, resource: &Resource) -> Option<Note> {
        let message = "its name is still to be substituted, so it is not held to maxExposure if an approval could cover it";
        let is_unsettled = resource.name.as_deref().is_some_and(policy::has_placeholder);
        (is_unsettled && !self.settings.approvals().is_empty())
            .then(|| resource.error(message).into_note(NoteKind::Placeholder))
    }

    /// Whether a role could hold for objects of its kind, so that the policy is sent them.
    fn may_be_judged(&self, resource: &Resource) -> bool {
        let is_its_kind =
            |pattern: &str| glob::matches(pattern.rsplit('/').next().unwrap_or(pattern), &resource.kind);
        self.kinds.iter().any(|it| is_its_kind(it))
    }

    fn warn_if_stored_elsewhere(&self, judgement: &mut Judgement, write: &Write) {
        judgement.stored_in = self.known_cluster.stored_elsewhere(write);
        if !judgement.stored_in.is_empty() {
            let message = format!(
                "its namespace is not given, so it is judged as new in {}, but a {} of this name is stored in {}; say which is meant",
                write.namespace,
                judgement.kind,
                judgement.stored_in.join(", ")
            );
            warn(judgement, &message);
        }
    }
}

fn record(judgement: &mut Judgement, verdict: &Verdict, resource: &Resource) {
    // The engine's words for a failed read are about grants, which are no cure here.
    let is_failed_read = |report: &&policy::Report| {
        verdict.lacks().is_some()
            && report.location() == Location::Object
            && report.rule().is_none()
            && report.check().is_none()
    };
    for report in verdict.reports().iter().filter(|report| !is_failed_read(report)) {
        let (field, key, line) = match report.location() {
            Location::Annotation(key) => ("annotations", key, resource.line_of(Section::Annotations, key)),
            Location::Label(key) => ("labels", key, resource.line_of(Section::Labels, key)),
            Location::Spec(field) => ("spec", field, resource.line_of(Section::Spec, field)),
            _ => (report.field().name(), report.key(), resource.line),
        };
        judgement.findings.push(Finding {
            outcome: report.outcome(),
            rule: report.rule().map(str::to_owned),
            check: report.check(),
            field,
            key: key.to_owned(),
            message: report.to_string(),
            line,
            source: report.source().to_string(),
            has_fix: report.has_fix(),
            old: report.is_old(),
            needs_recreation: report.needs_recreation(),
            redundant: report.is_redundant(),
            is_about_assumed_namespace: false,
            is_above_limit: report.is_above_limit(),
            is_approval_ending: report.is_approval_ending(),
        });
    }
    let changes = verdict.changes().map(|change| Change {
        field: change.field,
        key: change.key.to_owned(),
        before: change.before.map(|value| resource.as_written(value)),
        after: change.after.map(|value| resource.as_written(value)),
    });
    (judgement.admitted, judgement.changes) = (verdict.admitted(), changes.collect());
}

/// About a gap in the inputs.
fn warn(judgement: &mut Judgement, message: &str) {
    judgement.findings.push(Finding::of_object(judgement, Outcome::Warned, "input", message));
}

fn notes(resource: &Resource) -> Vec<Note> {
    let note =
        |kind, line, message: String| Error { line: Some(line), ..resource.error(message) }.into_note(kind);
    let patch = resource.is_patch.then(|| {
        note(
            NoteKind::Patch,
            resource.line,
            "this is a patch, so only the keys that it states are judged, and nothing is repaired".to_owned(),
        )
    });
    let unsettled = resource.unsettled.iter().map(|(path, line)| {
        let message = format!(
            "{path} is still to be substituted, so what depends on it is not judged, and nothing is repaired"
        );
        note(NoteKind::Placeholder, *line, message)
    });
    let placeholders = resource.placeholders.iter().map(|(section, key)| {
        let message = format!("the value of {key} is still to be substituted, and is not judged");
        note(NoteKind::Placeholder, resource.line_of(*section, key), message)
    });
    let caveat = resource.caveat.clone().map(|it| note(NoteKind::Deployer, resource.line, it));
    patch.into_iter().chain(caveat).chain(unsettled).chain(placeholders).collect()
}
