//! Why an update of a running load balancer is denied, and what to do instead.

use service_annotations_catalog::{Effect, Failure, Provider, Published};

use super::checks::conflict;
use super::parts::Message;
use crate::escape::Escaped;
use crate::exposure::{Advice, Hidden, MoreCallers, Objection, Obstacle, Opening};
use crate::verdict::Report;

const UNDO: &str = "undo that edit";

pub fn message(report: &Report, objection: &Objection) -> Message {
    let title = |provider: &Option<&Provider>| provider.map_or("its controller", |provider| provider.title);
    let kind = report.kind().to_string();
    match objection {
        Objection::AboveTheLimit => {
            Message::new("this update may leave it more open than is allowed").fix(UNDO)
        }
        Objection::Opens { provider, opening, advice } => opens(title(provider), &kind, opening, advice),
        Objection::Hides { provider, hidden, obstacle } => hides(title(provider), &kind, hidden, obstacle),
    }
}

fn opens(title: &str, kind: &str, opening: &Opening, advice: &Advice) -> Message {
    let update = format!("this update {}", effect(opening));
    match advice {
        Advice::Undo => Message::new(update).fix(UNDO),
        Advice::RemoveClaim { key } => Message::new(format!("{update}, since {key} keeps the load balancer running"))
            .fix("remove that annotation too, or keep the type"),
        Advice::CallersFirst => {
            Message::new(format!("{update}, and {title} may do that before the new source ranges hold"))
                .fix("set the new ranges first, and make the other changes in a second write")
        }
        Advice::AddressFirst => {
            Message::new(format!("{update}, and {title} may do that before the old address is gone"))
                .fix("make it private first, and make the other changes in a second write")
        }
        Advice::WaitForStatus { address } => {
            Message::new(format!("{update}, while its status still shows the public address {address}")).fix(format!(
                "wait until that address is gone, or recreate the {kind}. If the address is private in your network, an administrator can add it to network.privateRanges"
            ))
        }
    }
}

/// Follows "this update".
fn effect(opening: &Opening) -> String {
    match opening {
        Opening::MoreOpenAddress => "gives it a more open address".to_owned(),
        Opening::OtherAddress { name: "" } => {
            "changes its class, which may give it another address".to_owned()
        }
        Opening::OtherAddress { name } => format!("edits {name}, which may give it another address"),
        Opening::DroppedId { name } => format!("removes {name}, which may give it another load balancer"),
        Opening::ExternalIp { address } => {
            format!("adds the public address {} to spec.externalIPs", Escaped::quoted(address))
        }
        Opening::Way(way) => format!("opens another way in: {way}"),
        Opening::Published(Published { what, text }) if text.is_empty() => {
            format!("opens every {what} to the internet")
        }
        Opening::Published(Published { what, text }) => {
            format!("opens the {what} {} to the internet", Escaped::quoted(text))
        }
        Opening::Callers(MoreCallers::Anyone) => "lets anyone in".to_owned(),
        Opening::Callers(MoreCallers::WiderRanges { place }) => format!("lets in more callers with {place}"),
        Opening::Callers(MoreCallers::OpenFamily { family }) => format!("lets anyone in over {family}"),
        Opening::Callers(MoreCallers::OtherFilter { name: Some(name) }) => {
            format!("edits {name}, which may let in other callers")
        }
        Opening::Callers(MoreCallers::OtherFilter { name: None }) => "may let in other callers".to_owned(),
        Opening::Port { number, protocol } => {
            format!("opens port {number}/{} to the internet", Escaped::bare(protocol))
        }
    }
}

fn hides(title: &str, kind: &str, hidden: &Hidden, obstacle: &Obstacle) -> Message {
    let kept = match (hidden, obstacle) {
        (Hidden::Address, _) => "a more open address than the annotations would show".to_owned(),
        (Hidden::Callers, _) => "letting in callers that are no longer listed".to_owned(),
        (Hidden::LoadBalancer, _) => "the old load balancer running, which is not private".to_owned(),
        (Hidden::EffectOf { name }, Obstacle::Edit { name: edited, .. }) if name == edited => {
            "going by the old setting".to_owned()
        }
        (Hidden::EffectOf { name }, _) => format!("going by the old setting of {name}"),
        (Hidden::Rules, _) => {
            "the firewall rules that it wrote, though the Service would no longer show them".to_owned()
        }
    };
    let undo = |problem: String| Message::new(problem).fix(format!("{UNDO}, or recreate the {kind}"));
    match obstacle {
        Obstacle::Edit { name, effect } => {
            let name = Escaped::bare(name);
            undo(match effect {
                Effect::Ignored => format!("{title} would ignore the edit of {name}, and keep {kept}"),
                Effect::Unknown => format!("{title} may ignore the edit of {name}, and keep {kept}"),
                Effect::Leaks => format!("after the edit of {name}, {title} would keep {kept}"),
                _ => format!("{title} would refuse the edit of {name}, and keep {kept}"),
            })
        }
        Obstacle::Fails(Failure::BadValue { key }) => {
            Message::new(format!("{title} would fail on the value of {}, and keep {kept}", Escaped::bare(key)))
                .fix("correct or remove the annotation that it fails on")
        }
        Obstacle::Fails(Failure::Conflict { key, says }) => match key {
            Some(key) => conflict(&format!("annotation {}", Escaped::bare(key)), says),
            None => Message::from_catalog(says),
        }
        .with_problem(|problem| format!("{title} would keep {kept}, because {problem}")),
        Obstacle::NeededForDeletion { name } => Message::new(format!(
            "{title} needs the stored value of {} to delete the load balancer, which is not private",
            Escaped::bare(name)
        ))
        .fix("change only the type, and edit that annotation once the finalizer is gone"),
        Obstacle::NotDeletedYet => Message::new(format!(
            "{title} may still run the old load balancer, and the Service would no longer show who can reach that"
        ))
        .fix("let the Service have another type than LoadBalancer until its finalizer is gone, and then make this change"),
        Obstacle::LetsGo => undo(format!("after this update, {title} would stop serving it, and keep {kept}")),
        Obstacle::KeepsRules => undo(format!("after this update, {title} would keep {kept}")),
    }
}
