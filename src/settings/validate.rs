//! Mistakes in settings that are well formed.

use service_annotations_catalog::{self as catalog, ServiceRole};

use super::constraint::Compiled;
use super::read::At;
use super::role::{Operator, Requirement};
use super::syntax::{Flaw, is_name, key_flaw, label_value_flaw, pattern_flaw};
use super::{Check, Constraint, Judging, Regexes, Role, Rule, Selector, Settings, Verbs};
use super::{MAX_ROLES, MAX_RULES, hint, stable_roles};
use crate::engine::{RECORD_NAME, refusing_entry};
use crate::entries::Field;
use crate::message::Shown;
use crate::meter::Meter;
use crate::text::Text;

const MAX_REGEX_BYTES: usize = 1024;
/// Stands in for `$(namespace)` where a value or regex must be tried out.
const SAMPLE_NAMESPACE: &str = "a";

/// What must hold before the settings can be applied at all.
pub fn usable(settings: &Settings, at: &At) {
    if settings.roles.len() > MAX_ROLES {
        return at.key("roles").report(format_args!("has more than {MAX_ROLES} roles"));
    }
    let at = at.key("rules");
    if settings.rules.len() > MAX_RULES {
        return at.report(format_args!("has more than {MAX_RULES} rules"));
    }
    let roles = || {
        let named = settings.roles.iter().map(|(name, _)| &**name);
        ServiceRole::ALL.map(ServiceRole::name).into_iter().chain(named).collect()
    };
    for (index, rule) in settings.rules.iter().enumerate() {
        for (list, names) in
            [("roles", rule.roles.as_deref().unwrap_or_default()), ("exceptRoles", &rule.except_roles)]
        {
            for (item, name) in names.iter().enumerate() {
                if ServiceRole::named(name).is_none() && settings.roles.position(name).is_none() {
                    hint::unknown("role", name, &roles, &at.index(index).key(list).index(item));
                }
            }
        }
    }
}

/// What would make the settings do something other than their author meant.
pub fn sensible(settings: &Settings, at: &At) {
    if settings.roles.len() > MAX_ROLES || settings.rules.len() > MAX_RULES {
        return;
    }
    let validator = Validator { settings, meter: Meter::new(), regexes: Regexes::default() };
    for (name, role) in settings.roles.iter() {
        check_role(name, role, &at.key("roles").key(name));
    }

    for (index, rule) in settings.rules.iter().enumerate() {
        let rules = at.key("rules");
        let at = rules.index(index);
        if rule.name.trim().is_empty() {
            at.key("name").report(format_args!("is missing; every rule needs a name"));
        } else if settings.rules.iter().take(index).any(|earlier| earlier.name == rule.name) {
            at.key("name")
                .report(format_args!("{} is the name of an earlier rule", Shown::quoted(&rule.name)));
        }
        validator.rule(rule, &at);
    }
    if settings
        .track_as
        .as_ref()
        .is_some_and(|name| !is_name(name) || !is_name(&[RECORD_NAME, name].concat()))
    {
        let rule = "at most 57 letters, digits, '-', '_' or '.', with a letter or digit at each end";
        at.key("trackAs").report(format_args!("must be {rule}"));
    }
    stable_roles::check(settings, &validator.meter, at);
    if validator.meter.ran_out() {
        at.report(format_args!("are too costly to check in time; use fewer or simpler patterns and regexes"));
    }
}

fn refuse(text: &str, flaw: Option<Flaw>, at: &At) {
    if let Some((what, rule)) = flaw {
        at.report(format_args!("{} {what}{rule}", Shown::quoted(text)));
    }
}

fn refuse_empty<T>(list: &Option<Vec<T>>, name: &str, at: &At) {
    if list.as_ref().is_some_and(Vec::is_empty) {
        at.key(name).report(format_args!(
            "is empty, which could mean everything or nothing; list something or remove it"
        ));
    }
}

fn check_role(name: &str, role: &Role, at: &At) {
    if ServiceRole::named(name).is_some() {
        at.report(format_args!("is a built-in role; choose another name"));
    }
    if role.kinds.is_none() && role.types.is_none() && !role.has_details() {
        at.report(format_args!("has no fields, which could mean everything or nothing; add one"));
    }
    refuse_empty(&role.kinds, "kinds", at);
    refuse_empty(&role.types, "types", at);
    refuse_empty(&role.names, "names", at);
    refuse_empty(&role.namespaces, "namespaces", at);
    refuse_empty(&role.owners, "owners", at);
    refuse_empty(&role.ports, "ports", at);
    refuse_empty(&role.load_balancer_classes, "loadBalancerClasses", at);
    for (index, kind) in role.kinds.iter().flatten().enumerate() {
        let kind = kind.as_str();
        if kind.matches('/').count() > 1 || ["/", "v1/", "core/"].iter().any(|group| kind.starts_with(group))
        {
            let flaw =
                ("matches no kind: ", "write Kind for the core group, else group/Kind, without a version");
            refuse(kind, Some(flaw), &at.key("kinds").index(index));
        }
    }
    for (name, field, selector) in [
        ("labelSelector", Field::Labels, &role.label_selector),
        ("annotationSelector", Field::Annotations, &role.annotation_selector),
        ("podSelector", Field::Labels, &role.pod_selector),
    ] {
        if let Some(selector) = selector {
            check_selector(selector, field, &at.key(name));
        }
    }
}

fn check_selector(selector: &Selector, field: Field, at: &At) {
    let value_flaw = |value: &str| label_value_flaw(value).filter(|_| field == Field::Labels);
    if selector.match_labels.is_empty() && selector.match_expressions.is_none() {
        at.report(format_args!(
            "is empty, which could mean everything or nothing; add matchLabels or remove it"
        ));
    }
    refuse_empty(&selector.match_expressions, "matchExpressions", at);
    for (key, value) in selector.match_labels.iter() {
        refuse(key, key_flaw(field, key), &at.key("matchLabels").key(key));
        refuse(value, value_flaw(value), &at.key("matchLabels").key(key));
    }
    for (index, Requirement { key, operator, values }) in selector.requirements().iter().enumerate() {
        let expressions = at.key("matchExpressions");
        let at = expressions.index(index);
        refuse(key, key_flaw(field, key), &at.key("key"));
        match operator {
            None => at.report(format_args!("needs an operator: In, NotIn, Exists or DoesNotExist")),
            Some(Operator::In | Operator::NotIn) if values.is_empty() => {
                at.report(format_args!("needs values"))
            }
            Some(Operator::Exists | Operator::DoesNotExist) if !values.is_empty() => {
                at.report(format_args!("takes no values with this operator"));
            }
            Some(_) => {}
        }
        for (index, value) in values.iter().enumerate() {
            refuse(value, value_flaw(value), &at.key("values").index(index));
        }
    }
}

struct Validator<'s> {
    settings: &'s Settings<'s>,
    meter: Meter,
    regexes: Regexes,
}

impl Validator<'_> {
    fn rule(&self, rule: &Rule, at: &At) {
        refuse_empty(&rule.roles, "roles", at);
        if rule.skip_checks.is_empty()
            && Field::ALL.iter().all(|field| rule.verbs(*field).is_none_or(Verbs::is_empty))
        {
            at.report(format_args!("does nothing; give it a verb under annotations or labels"));
        }
        for field in Field::ALL {
            if let Some(verbs) = rule.verbs(field) {
                self.verbs(rule, field, verbs, &at.key(field.name()));
            }
        }
    }

    fn verbs(&self, rule: &Rule, field: Field, verbs: &Verbs, at: &At) {
        let allow = verbs.allow.as_deref().unwrap_or_default();
        for (verb, patterns) in [
            ("strip", &*verbs.strip),
            ("allow", allow),
            ("deny", &verbs.deny),
            ("immutable", &verbs.immutable),
        ] {
            for (index, pattern) in patterns.iter().enumerate() {
                refuse(pattern.as_str(), pattern_flaw(field, pattern), &at.key(verb).index(index));
            }
        }
        if verbs.unlisted.is_some() && verbs.allow.is_none() {
            at.key("unlisted")
                .report(format_args!("needs allow beside it; allow: [] adds nothing to the list"));
        }
        for (pattern, constraint) in verbs.values.iter() {
            let values = at.key("values");
            let at = values.key(pattern.as_str());
            refuse(pattern.as_str(), pattern_flaw(field, pattern), &at);
            self.constraint(constraint, &at);
        }
        for (index, key) in verbs.require.iter().enumerate() {
            self.wanted(field, verbs, key, &at.key("require").index(index));
        }
        for (verb, pairs) in [("set", &verbs.set), ("default", &verbs.default)] {
            for (key, value) in pairs.iter() {
                self.wanted(field, verbs, key, &at.key(verb).key(key));
                self.written(rule, field, verbs, key, value, &at.key(verb).key(key));
            }
        }
        for (key, value) in verbs.set.iter() {
            let set = at.key("set");
            if verbs.default.get(key).is_some() {
                set.key(key).report(format_args!("is also under default; keep one of the two"));
            }
            if let Some(other) =
                field.other_spelling(key).filter(|other| verbs.set.get(other).is_some_and(|it| it != value))
            {
                set.key(key)
                    .report(format_args!("is another spelling of {other}, which is set to another value"));
            }
        }
    }

    fn wanted(&self, field: Field, verbs: &Verbs, key: &str, at: &At) {
        refuse(key, key_flaw(field, key), at);
        if verbs.denies(key, catalog::find(key), &self.meter) {
            at.report(format_args!(
                "{} is also denied by this rule, so nothing could pass",
                Shown::quoted(key)
            ));
        }
    }

    fn written(&self, rule: &Rule, field: Field, verbs: &Verbs, key: &str, value: &Text, at: &At) {
        let sample = value.in_namespace(SAMPLE_NAMESPACE);
        refuse(value, label_value_flaw(&sample).filter(|_| field == Field::Labels), at);
        // If only one side names the namespace, the value may pass in just the namespaces that matter.
        let refused = verbs.constraints(field, key, catalog::find(key), &self.meter).any(|constraint| {
            constraint.names_namespace() == value.names_namespace()
                && constraint.regex.as_ref().is_none_or(|regex| self.regex_flaw(regex).is_none())
                && constraint.breach(&sample, SAMPLE_NAMESPACE, &self.regexes, &self.meter).is_some()
        });
        if refused && !self.meter.ran_out() {
            at.report(format_args!("{} is refused by this rule's own values", Shown::quoted(value)));
        }
        if self.settings.checks.invalid == Judging::Deny
            && !rule.skip_checks.contains(&Check::Invalid)
            && !value.names_namespace()
            && let Some(known) = field.catalog(key)
            && let Some(entry) = refusing_entry(known, value, self.settings.providers(), &self.meter)
            && let Some(expected) = entry.value
        {
            at.report(format_args!(
                "{} is refused by the invalid check; use {expected}",
                Shown::quoted(value)
            ));
        }
    }

    fn constraint(&self, constraint: &Constraint, at: &At) {
        let Constraint { one_of, regex, min, max, within, each: _ } = constraint;
        if one_of.is_none() && regex.is_none() && min.or(*max).is_none() && within.is_none() {
            at.report(format_args!("constrains nothing; add oneOf, regex, min, max or within"));
        }
        refuse_empty(one_of, "oneOf", at);
        refuse_empty(within, "within", at);
        if min.zip(*max).is_some_and(|(min, max)| min > max) {
            at.report(format_args!("has a min above its max"));
        }
        if let Some(flaw) = regex.as_ref().and_then(|regex| self.regex_flaw(regex)) {
            at.key("regex").report(format_args!("is not a usable regex: {flaw}"));
        }
    }

    fn regex_flaw(&self, regex: &Text) -> Option<String> {
        if regex.len() > MAX_REGEX_BYTES {
            return Some("it is longer than 1 KiB".to_owned());
        }
        if !self.meter.pay(regex.len(), 1_000) {
            return None;
        }
        // On its own too, since `a)|(b` would escape the anchors that go around it.
        let longest_namespace = "a".repeat(63);
        let alone = Compiled::new(regex, &longest_namespace, &self.meter)
            .and_then(|_| regex_lite::Regex::new(&regex.in_namespace(SAMPLE_NAMESPACE)));
        alone.err().map(|error| error.to_string())
    }
}
