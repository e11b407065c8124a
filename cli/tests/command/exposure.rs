//! Writes `docs/exposure-tables.md` and the end of `docs/entrances.md` from the catalog.

use std::fmt::Display;

use service_annotations_catalog::{
    Claim, Condition, ExposureTable, GoesBy, Input, Providers, Scope, entrance_kinds, fixed_classes,
};

const INTRODUCTION: &str = "\
# Exposure, provider by provider

<!-- Written by `make generate` from catalog/providers. Do not edit. -->

How the policy works out a [level](exposure.md#levels) for each name that you can list in `providers`. The tables are model-compiled from each
controller's source, at the commit that [Providers](providers.md) names. No cloud was run against.

Read a table from the top. The first *address* row that applies says whether the load balancer gets a public address. If it may, the first
*callers* row that applies says who can connect. Keys without a domain start with `service.beta.kubernetes.io/`, and a key's older spelling counts
as that key. An unquoted true or false stands for any spelling that Go's `ParseBool` takes.

| Line | Lists |
|---|---|
| Serves | the objects for which this controller might build a load balancer |
| Addresses, Names a pool | where a Service asks for addresses, or for a pool |
| Ranges | where the controller reads source ranges |
| Chooses the address | the keys that select another address or load balancer |
| Filters | the keys that name security groups, lists or firewalls, whose content the policy cannot see |
| Repair | the annotation that `maxExposure: private` adds |
| By hand | what makes it private, where the policy cannot |
";
const MARK: &str =
    "<!-- The rest is written by `make generate` from catalog/entrances.toml. Do not edit it. -->\n";

fn names(inputs: impl Iterator<Item = Input>, joint: &str) -> String {
    inputs.map(|input| format!("`{}`", input.name())).collect::<Vec<_>>().join(joint)
}

fn claim(claim: &Claim) -> String {
    let roles: Vec<_> = claim.roles.iter().map(|role| role.name()).collect();
    let class = match claim.classes {
        [] if roles == ["LoadBalancer"] => " without a class".to_owned(),
        [] => String::new(),
        classes => format!(" of class `{}`", classes.join("` or `")),
    };
    let note = match (claim.presumed, claim.only_if_live) {
        (true, _) => " (a webhook gives a new one the class)",
        (_, true) => " that still has a load balancer",
        _ => "",
    };
    format!("{}{class}{note} {}", roles.join(", "), claim.condition).trim_end().to_owned()
}

fn claim_on_ingress(claim: &Claim) -> String {
    match (claim.classes, claim.class_in) {
        ([], _) => format!("any Ingress {}", claim.condition),
        (_, "") => "an Ingress without a class".to_owned(),
        (classes, place) => format!("an Ingress whose `{place}` is `{}`", classes.join("` or `")),
    }
}

fn rows<'r, R: Display + 'r>(name: &str, rows: impl Iterator<Item = (&'r Condition, &'r R)>) -> String {
    let row = |(index, (guard, result)): (usize, (&Condition, &R))| match (index, guard.is_empty()) {
        (0, true) => format!("| {name} | always | {result} |\n"),
        (0, false) => format!("| {name} | {guard} | {result} |\n"),
        (_, true) => format!("| | otherwise | {result} |\n"),
        (_, false) => format!("| | {guard} | {result} |\n"),
    };
    rows.enumerate().map(row).collect()
}

fn section(exposure: &ExposureTable) -> String {
    let name = exposure.provider().name;
    let (about, claim): (_, fn(&Claim) -> String) = match exposure.scope {
        Scope::LoadBalancer => ("", claim),
        Scope::NodePort => (": node ports", claim),
        Scope::Ingress => (": Ingresses", claim_on_ingress),
    };
    let serves: Vec<_> = exposure.serves.iter().map(claim).collect();
    let mut text = format!("\n## {name}{about}\n\n- **Serves:** {}.\n", serves.join("; "));
    for other in Providers::named(name)
        .unwrap()
        .exposure_tables()
        .map(|it| it.provider().name)
        .filter(|it| *it != name)
    {
        text += &format!("- **Also counts:** [{other}](#{other}), which gets the Services that it leaves.\n");
    }
    if let Some(pool) = &exposure.pool {
        text += &format!(
            "- **Addresses:** those asked for in {}.\n",
            names(pool.addresses.iter().copied(), " and ")
        );
    }
    text.extend(exposure.pool_name().map(|key| format!("- **Names a pool:** `{}`.\n", key.name())));
    if !exposure.ranges.is_empty() {
        let joint = if exposure.merges_ranges { " and " } else { ", or else " };
        let open = if exposure.ranges_per_family { " A family that has none is open." } else { "" };
        text +=
            &format!("- **Ranges:** {}.{open}\n", names(exposure.ranges.iter().map(|it| it.input), joint));
    }
    for (label, inputs) in [("Chooses the address", exposure.chosen_by), ("Filters", exposure.filters)] {
        if !inputs.is_empty() {
            text += &format!("- **{label}:** {}.\n", names(inputs.iter().copied(), ", "));
        }
    }
    for setting in exposure.make_private {
        let repair = format!("`{}: \"{}\"` {}", setting.key, setting.value, setting.condition);
        text += &format!("- **Repair:** {}.\n", repair.trim_end());
    }
    text.extend(exposure.remedy.map(|remedy| format!("- **By hand:** {remedy}.\n")));
    text += "\n| Decides | Where | Result |\n|---|---|---|\n";
    text += &rows("address", exposure.address.iter().map(|row| (&row.condition, row)));
    text += &rows("callers", exposure.access.iter().map(|row| (&row.condition, row)));
    text.replace("service.beta.kubernetes.io/", "")
}

#[test]
fn the_tables_of_exposure_are_fresh() {
    let sections: String = Providers::ALL.tables().map(section).collect();
    expect_test::expect_file![crate::repository("docs/exposure-tables.md")]
        .assert_eq(&[INTRODUCTION, &sections].concat());
}

#[test]
fn the_lists_of_kinds_and_classes_are_fresh() {
    let path = crate::repository("docs/entrances.md");
    let mut text = std::fs::read_to_string(&path).unwrap().split_once(MARK).unwrap().0.to_owned() + MARK;
    text += "\n| Kind | Its level | Source |\n|---|---|---|\n";
    for kind in entrance_kinds() {
        let level = match kind.goes_by {
            GoesBy::Providers => "as [above](#ingresses)",
            GoesBy::DeclaredClass if kind.class_places.is_empty() => "that of `\"\"` in `ingressClasses`",
            GoesBy::DeclaredClass => "its class's in `ingressClasses`",
            GoesBy::GatewayClass => "as [above](#gateways)",
            GoesBy::ParentRefs | GoesBy::IstioGateways => "its [parents'](#routes)",
            GoesBy::Nothing => "public",
        };
        text += &format!("| `{}` | {level} | {} |\n", kind.qualified(), kind.source);
    }
    text += "\n| Classes of Gateway | Level | Source |\n|---|---|---|\n";
    for classes in fixed_classes() {
        let level = format!("{:?}", classes.address).to_lowercase();
        text += &format!("| `{}` | {level} | {} |\n", classes.names.join("`, `"), classes.source);
    }
    expect_test::expect_file![path].assert_eq(&text);
}
