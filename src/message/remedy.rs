//! What brings an entrance within the limit: what its author can write, and what an administrator can declare.

use service_annotations_catalog::{Parent, ParentKind};
use smol_str::SmolStr;

use super::words::{choices, series};
use crate::escape::Escaped;
use crate::exposure::{ClassSetting, Level, PrivateKey, Reason, Remedy, Removal, Through, Way};

const THAT: &str = "that annotation";

/// None if the author can do nothing. What the `reason` has named is not named again.
pub fn by_author(remedy: &Remedy, reason: &str) -> Option<String> {
    let is_named = |name: &str| reason.split([' ', ',']).any(|word| word == name);
    let at = |place: &str| if is_named(place) { "there".to_owned() } else { format!("in {place}") };
    Some(match remedy {
        Remedy::Edit { set, remove } => edits(set, remove, is_named),
        Remedy::RemoveExternalIp => "remove that address".to_owned(),
        Remedy::Ranges { place, family: None } => {
            format!("list its callers {}, at most a /8 in all (IPv6: a /16)", at(place))
        }
        Remedy::Ranges { place, family: Some(family) } => format!("add an {family} range to {place}"),
        Remedy::AskForPrivateAddress { place } | Remedy::AvoidPools { place } => {
            format!("ask for a private address {}", at(place))
        }
        Remedy::AskForFamily { place, family } => {
            format!(
                "ask for a private {family} address in {place}, or make the Service SingleStack without {family}"
            )
        }
        Remedy::NamePool { key, pools } => format!("set {key} to a private pool{}", such_as(pools)),
        Remedy::LeaveWay { way, alternatives } => return leaving(way, alternatives),
        Remedy::UseServedClass { classes, or_none } => match (classes.is_empty(), or_none) {
            (true, false) => return None,
            (true, true) => "remove spec.loadBalancerClass".to_owned(),
            (false, _) => format!("set spec.loadBalancerClass to a private class{}", such_as(classes)),
        },
        Remedy::ListOnePool => return None,
        Remedy::Told { instruction } => (*instruction).to_owned(),
        Remedy::Impossible { provider } => {
            format!("use another type of Service, since {} cannot make this one private", provider.title)
        }
    })
}

fn edits(set: &[PrivateKey], remove: &[Removal], is_named: impl Fn(&str) -> bool) -> String {
    let name = |key: &str| if is_named(key) { THAT.to_owned() } else { Escaped::bare(key).to_string() };
    let set = set.iter().map(|it| format!("set {} to {}", name(it.key), Escaped::quoted(&it.value)));
    let remove = remove.iter().map(|removal| match removal {
        Removal::Annotation(key) => format!("remove {}", name(key)),
        Removal::LoadBalancerIp => "remove spec.loadBalancerIP".to_owned(),
        Removal::Ipv6 => "make the Service SingleStack with IPv4".to_owned(),
    });
    let mut edits: Vec<_> = set.chain(remove).collect();
    // It goes first, next to the annotation that it stands for.
    edits.sort_by_key(|edit| !edit.contains(THAT));
    series(&edits, "and")
}

fn leaving(Way { through, place, .. }: &Way, alternatives: &[SmolStr]) -> Option<String> {
    let such_as = such_as(alternatives);
    Some(match through {
        Through::Kind(_) | Through::Entry(_) => return None,
        Through::Class { .. } if place.is_empty() && alternatives.is_empty() => return None,
        Through::Class { .. } if place.is_empty() => format!("give it a private class{such_as}"),
        Through::Class { .. } => format!("set {place} to a private class{such_as}"),
        Through::Unreadable => "correct that field".to_owned(),
        Through::Address(_) => "remove that address".to_owned(),
        Through::Parameters(_) => "remove that field".to_owned(),
        Through::Key { .. } => "remove that annotation".to_owned(),
        Through::Parent(Parent { kind: ParentKind::DefaultGateways, .. }) => {
            format!("replace {place} with a private parent{such_as}")
        }
        Through::Parent(_) => format!("name only private Gateways in {place}{such_as}"),
        Through::NodePorts if *place == "spec.type" => "use the type ClusterIP".to_owned(),
        Through::NodePorts => format!("set {place} to false and remove each nodePort"),
    })
}

fn such_as(names: &[SmolStr]) -> String {
    match names {
        [] => ", if the cluster has one".to_owned(),
        _ => format!(" ({})", choices(names.iter().map(|name| Escaped::quoted(name)))),
    }
}

/// What would tell the policy that it is private, where it does not know. It follows "ask an administrator to".
pub fn by_administrator(reason: &Reason) -> Option<String> {
    let declare = |what, setting| Some(format!("declare {what} in network.{setting}"));
    match reason {
        Reason::Unserved { class: Some(_) } => declare("that class", "loadBalancerClasses"),
        Reason::NoAddress { asked: Some(_), .. } => {
            Some("keep only one of the two in the policy's providers".to_owned())
        }
        Reason::NoAddress { .. } | Reason::Pool { pool: None | Some((_, Level::Unknown)), .. } => {
            declare("the pools", "pools")
        }
        Reason::Way(Way { level: Level::Unknown, through, place }) => match through {
            Through::Class { setting: ClassSetting::Ingress, name } if name.is_empty() => {
                declare("the class \"\"", "ingressClasses")
            }
            Through::Class { name, .. } if name.is_empty() => declare("this Gateway", "gateways"),
            Through::Class { setting: ClassSetting::Ingress, .. } => declare("that class", "ingressClasses"),
            Through::Class { setting: ClassSetting::Gateway, .. } => declare("that class", "gatewayClasses"),
            // A Service's own annotation, which no declaration overrides.
            Through::Key { .. } if *place != "spec.infrastructure.annotations" => None,
            Through::Address(_) | Through::Parameters(_) | Through::Key { .. } => {
                declare("this Gateway", "gateways")
            }
            Through::Parent(Parent { kind: ParentKind::Gateway, .. }) => declare("that Gateway", "gateways"),
            _ => None,
        },
        _ => None,
    }
}
