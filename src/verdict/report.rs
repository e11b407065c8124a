//! A finding and what came of it, as the library's users see it.

use std::fmt;

use service_annotations_catalog::{Providers, ServiceRole};

use crate::escape::Escaped;
use crate::exposure::Remedy;
use crate::finding::{Lock, Origin, Place, Problem, Resolution, ResolvedFinding};
use crate::keys::Field;
use crate::settings::Variables;

/// One finding and what came of it. It displays as one line.
#[derive(Debug)]
pub struct Report<'a> {
    pub(crate) resolved: ResolvedFinding<'a>,
    pub(crate) kind: &'a str,
    /// A Service's built-in role.
    pub(crate) role: Option<ServiceRole>,
    pub(crate) variables: Variables<'a>,
    pub(crate) providers: Providers,
    pub(crate) is_redundant: bool,
}

/// What came of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The policy changed the object.
    Repaired,
    /// The request is denied.
    Denied,
    /// It is only a warning.
    Warned,
}

/// Where in an object a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]

pub enum Location<'r> {
    /// At the annotation with this key.
    Annotation(&'r str),
    /// At the label with this key.
    Label(&'r str),
    /// At this field of a Service's spec.
    Spec(&'r str),
    /// It is about the whole object.
    Object,
}

impl Report<'_> {
    /// What came of it.
    pub fn outcome(&self) -> Outcome {
        match self.resolved.resolution {
            Resolution::Repaired => Outcome::Repaired,
            Resolution::Denies => Outcome::Denied,
            Resolution::Warns | Resolution::WouldRepair | Resolution::WouldDeny => Outcome::Warned,
        }
    }

    /// Whether it is told as a repair, made or not, rather than as a problem.
    pub(crate) fn is_repair(&self) -> bool {
        matches!(self.resolved.resolution, Resolution::Repaired | Resolution::WouldRepair)
    }

    /// Where it is.
    pub fn location(&self) -> Location<'_> {
        match &self.resolved.finding.location {
            Place::Key(Field::Annotations, key) => Location::Annotation(key),
            Place::Key(Field::Labels, key) => Location::Label(key),
            Place::Spec(field) => Location::Spec(field),
            Place::Object => Location::Object,
        }
    }

    /// Whether it is about a label, or else an annotation or no key at all.
    pub fn field(&self) -> Field {
        self.resolved.finding.key().map_or(Field::Annotations, |(field, _)| field)
    }

    /// The key, or nothing if it is not about an annotation or a label.
    pub fn key(&self) -> &str {
        self.resolved.finding.key().map_or("", |(_, key)| key)
    }

    /// The name of the rule that found it.
    pub fn rule(&self) -> Option<&str> {
        self.resolved.finding.origin.rule().map(|rule| &*rule.name)
    }

    /// The name of the built-in check that found it.
    pub fn check(&self) -> Option<&'static str> {
        if let Origin::Check(check, _) = self.resolved.finding.origin { Some(check.name()) } else { None }
    }

    /// Who found it: `rule NAME`, `check NAME`, `trackAs` or `policy`.
    pub fn source(&self) -> impl fmt::Display {
        fmt::from_fn(|out| match self.resolved.finding.origin {
            Origin::Rule(by) => write!(out, "rule {}", Escaped::name(&by.rule.name)),
            Origin::Check(check, _) => write!(out, "check {}", check.name()),
            Origin::Record => out.write_str("trackAs"),
            Origin::Policy => out.write_str("policy"),
        })
    }

    /// Whether text for a reader leaves it out: it is a repair that a denial kept from happening, or it
    /// says the same of its key as another finding.
    pub fn is_redundant(&self) -> bool {
        self.is_redundant
    }

    /// Whether the policy knows a repair, whether or not it made it.
    pub fn has_fix(&self) -> bool {
        self.resolved.finding.fix.is_some()
    }

    /// Whether it is only a warning because the stored object has it too.
    pub fn is_old(&self) -> bool {
        self.resolved.resolution == Resolution::Warns && self.resolved.not_repaired.is_some()
    }

    /// Whether it says that an entrance is above `maxExposure`.
    pub fn is_above_limit(&self) -> bool {
        matches!(self.resolved.finding.problem, Problem::TooExposed(_))
    }

    /// Whether it says that an approval is about to end.
    pub fn is_approval_ending(&self) -> bool {
        matches!(self.resolved.finding.problem, Problem::ApprovalEnds(_))
    }

    /// Whether the live load balancer cannot take the edit that would mend it.
    pub fn needs_recreation(&self) -> bool {
        match &self.resolved.finding.problem {
            // Declaring its class may be all that it needs.
            Problem::TooExposed(over_exposure)
                if matches!(over_exposure.remedy, Remedy::UseServedClass { .. }) =>
            {
                false
            }
            Problem::TooExposed(over_exposure) if over_exposure.needs_recreation => true,
            Problem::UnsafeUpdate(objection) => objection.needs_recreation(),
            _ => {
                matches!(self.resolved.caution, Some(Lock::CreateOnly { entry, effect }) if effect.is_create_only() && (effect.is_harmful() || entry.change.is_create_only()))
            }
        }
    }
}
