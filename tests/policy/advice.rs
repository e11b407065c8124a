//! The edits that a denial of `maxExposure` names must work. This reads them from the denial's own words, makes them,
//! and sends the object again, for every mix of up to two values that a provider's table or conflicts test for.

use std::collections::BTreeSet;

use policy_host::{Reply, payload, request};
use regex_lite::Regex;
use serde_json::{Value, json};
use service_annotations_catalog::{ExposureTable, Input, Match, Providers, Scope, SpecField, Test, keys};
use service_annotations_policy::validate_with;

use crate::support::object;

const RANGE: &str = "198.51.100.0/24";

/// A merge patch that passes the test, if a simple one does.
fn passing(test: &Test) -> Option<Value> {
    let value = match test.like {
        Match::Is(values) | Match::IsAnyCase(values) => values[0].to_owned(),
        Match::Pair(name, values) | Match::PlainPair(name, values) => format!("{name}={}", values[0]),
        Match::PrivateIp => "10.0.0.5".to_owned(),
        Match::PublicIp => "203.0.113.5".to_owned(),
        Match::Present | Match::Filled | Match::IsNot(_) => "1".to_owned(),
        _ => return None,
    };
    match test.input {
        Input::Key(_) | Input::AuthorsId(_) => Some(annotation(test.input.name(), json!(value))),
        Input::Field(SpecField::LoadBalancerIP) => {
            Some(json!({"spec": {"loadBalancerIP": if value == "1" { "203.0.113.5" } else { &value }}}))
        }
        Input::Field(SpecField::ServedFamily | SpecField::IpFamily) => {
            Some(json!({"spec": {"ipFamilyPolicy": "RequireDualStack", "ipFamilies": ["IPv4", "IPv6"]}}))
        }
        _ => None,
    }
}

fn annotation(key: &str, value: Value) -> Value {
    json!({"metadata": {"annotations": {key: value}}})
}

/// What the table's rows test for, and what can conflict with the keys that it reads.
fn ingredients(table: &ExposureTable) -> Vec<Value> {
    let rows =
        table.address.iter().map(|it| &it.condition).chain(table.access.iter().map(|it| &it.condition));
    let mut tests: Vec<_> = rows
        .chain(table.provider().conflicts.iter().map(|it| &it.condition))
        .flat_map(|it| it.when)
        .collect();
    let mut patches = Vec::new();
    for key in keys() {
        for conflict in table.entry(key).iter().flat_map(|entry| entry.conflicts).filter(|it| it.fails) {
            let is_read = |name| table.reads_for_address(name);
            if is_read(key.name) || conflict.condition.when.iter().any(|it| is_read(it.input.name())) {
                patches.push(annotation(key.name, json!("1")));
                tests.extend(conflict.condition.when);
            }
        }
    }
    patches.extend(tests.into_iter().filter_map(passing));
    let distinct: BTreeSet<_> = patches.iter().map(Value::to_string).collect();
    distinct.iter().map(|it| it.parse().unwrap()).collect()
}

fn services(table: &ExposureTable) -> Vec<Value> {
    let classes: BTreeSet<_> = table.serves.iter().map(|claim| claim.classes.first()).collect();
    let (ingredients, mut services) = (ingredients(table), Vec::new());
    for class in classes {
        for (index, first) in ingredients.iter().enumerate() {
            for second in &ingredients[index..] {
                let mut service = object("{spec: {type: LoadBalancer, ports: [{port: 443}]}}");
                for patch in [&json!({"spec": {"loadBalancerClass": class}}), first, second] {
                    json_patch::merge(&mut service, patch);
                }
                services.push(service);
            }
        }
    }
    services
}

/// The patches that a denial asks for.
fn advised(denial: &str, [edit, cause]: &[Regex; 2]) -> Vec<Value> {
    let (problem, fix) = denial.split_once("To fix: ").unwrap();
    let named = |key: &str| match key {
        "that annotation" => cause.captures(problem).unwrap()[1].to_owned(),
        _ => key.to_owned(),
    };
    let patches = edit.captures_iter(fix).map(|it| match (it.get(1), it.get(3), it.get(4)) {
        (Some(key), ..) => annotation(&named(key.as_str()), json!(it[2])),
        (_, Some(key), _) if key.as_str() == "spec.loadBalancerIP" => {
            json!({"spec": {"loadBalancerIP": null}})
        }
        (_, Some(key), _) => annotation(&named(key.as_str()), Value::Null),
        (_, _, Some(_)) => json!({"spec": {"ipFamilyPolicy": "SingleStack", "ipFamilies": ["IPv4"]}}),
        _ if it.get(5).is_some() => json!({"spec": {"loadBalancerSourceRanges": [RANGE, "2001:db8::/32"]}}),
        _ => json!({"spec": {"loadBalancerSourceRanges": [RANGE]}}),
    });
    patches.collect()
}

fn reply(settings: &Value, service: &Value) -> Reply {
    let payload = payload(settings, &request(service, None));
    serde_json::from_slice(&validate_with(&payload, &|_, _| Err(String::new()))).unwrap()
}

/// The conflicts that would stop the controller.
fn failures(reply: &Reply) -> BTreeSet<&String> {
    let is_failure = |warning: &&String| ["fail", "refuse"].iter().any(|word| warning.contains(word));
    reply.warnings.iter().filter(|it| it.contains("[check conflict]")).filter(is_failure).collect()
}

#[test]
fn the_edits_that_a_denial_names_get_a_load_balancer_admitted_and_built() {
    let edits = r#"set (that annotation|\S+/\S+) to "([^"]*)"|remove (that annotation|spec.loadBalancerIP|\S+/[\w.-]*\w)|(SingleStack with IPv4)|(add an IPv6 range)|list its callers (?:in spec|there)"#;
    let regexes = [edits, r"because (\S+) is"].map(|it| Regex::new(it).unwrap());
    let (mut followed, mut faults) = (0, Vec::new());
    for table in Providers::ALL.tables().filter(|it| it.scope == Scope::LoadBalancer) {
        // One edit makes it private. Ranges may need another, once what overrode them is gone.
        for (limit, rounds) in [("private", 1), ("restricted", 3)] {
            let settings =
                json!({"providers": [table.provider().name], "rules": [{"name": "a", "maxExposure": limit}]});
            'services: for submitted in services(table) {
                let (first, mut service) = (reply(&settings, &submitted), submitted.clone());
                let mut last = first.clone();
                for _ in 0..rounds {
                    let Some(denial) = &last.message else { break };
                    let patches = advised(denial, &regexes);
                    // Some providers want their ranges in a format of their own.
                    if patches.is_empty() || denial.contains("may not read") {
                        continue 'services;
                    }
                    patches.iter().for_each(|patch| json_patch::merge(&mut service, patch));
                    last = reply(&settings, &service);
                }
                followed += usize::from(!first.accepted);
                if !last.accepted || !failures(&last).is_subset(&failures(&first)) {
                    faults.push(format!(
                        "{submitted}\n  {:?}\n  {:?} {:?}",
                        first.message, last.message, last.warnings
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{} of {followed}:\n{}", faults.len(), faults.join("\n"));
    assert!(followed > 500, "only {followed} denials named an edit");
}
