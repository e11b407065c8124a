//! Step 3: nothing that may run next is both above the limit and more open than what runs now.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::ptr;

use service_annotations_catalog::{Address, ExposureTable, Frontend, Input, ListFormat, SpecField, ip};

use super::objection::{Advice, Objection, Opening};
use super::outcomes::Outcomes;
use super::providers::{Reading, Update, provider_of, public_status_ips, updates};
use super::unsettled::edit_towards_public;
use crate::exposure::address::AddressSource;
use crate::exposure::assess::{claiming_key, public_external_ips};
use crate::exposure::compare::Mix;
use crate::exposure::level::Level;

pub fn find(reading: &Reading, update: &Update, outcomes: &Outcomes, limit: Level) -> Option<Objection> {
    let choice = Choice::of(update);
    let new_port = newly_published(update.stored, update.now).filter(|_| !reading.may_well_be_private);
    outcomes.mixes(update).filter(|mix| mix.level() > limit).find_map(|mix| {
        let opening = in_address(update, mix, &choice)
            .or_else(|| mix.more_callers_than(update.running()).map(Opening::Callers))
            .or_else(|| new_port.clone().filter(|_| mix.level() == Level::Public))?;
        Some(Objection::Opens { provider: provider_of(update.table), opening, advice: advice(update, mix) })
    })
}

/// Without its id, the controller may build another load balancer, or adopt any that has the Service's name for it.
pub fn find_dropped_id(reading: &Reading, limit: Level) -> Option<Objection> {
    updates(&reading.transitions).find_map(|&Update { table, now, ref new, .. }| {
        let name =
            table.chosen_by.iter().map(|input| input.name()).find(|key| now.dropped_ids.contains(*key))?;
        let has_name = table.found_by.iter().any(|input| !input.values(now).is_empty());
        let (provider, opening) = (provider_of(table), Opening::DroppedId { name });
        (has_name || new.as_mix().level() > limit).then_some(Objection::Opens {
            provider,
            opening,
            advice: Advice::Undo,
        })
    })
}

/// Until its id is written back, a Service that has a load balancer takes whichever has its new name.
pub fn find_new_name(&Update { table, stored, now, .. }: &Update) -> Option<Objection> {
    let is_id = |input: &&Input| matches!(input, Input::AuthorsId(_));
    let has_id = table
        .chosen_by
        .iter()
        .filter(is_id)
        .any(|id| now.annotation(id.name()).is_some_and(|it| !it.is_empty()));
    let has_status = !stored.status_ips.is_empty() || !stored.status_hostnames.is_empty();
    let name =
        table.found_by.iter().find(|input| has_status && !has_id && input.is_edited(stored, now))?.name();
    Some(Objection::Opens {
        provider: provider_of(table),
        opening: Opening::OtherAddress { name },
        advice: Advice::Undo,
    })
}

/// For a provider that does not serve the Service now, but that the update may ask for an address.
pub fn find_in_address(update: &Update, limit: Level) -> Option<Objection> {
    let mix = Some(update.new.as_mix()).filter(|mix| mix.level() > limit)?;
    let opening = in_address(update, mix, &Choice::of(update))?;
    Some(Objection::Opens { provider: provider_of(update.table), opening, advice: Advice::Undo })
}

/// A public external IP lets anyone call every port, whatever the providers do.
pub fn find_in_external_ips(stored: &Frontend, now: &Frontend) -> Option<Objection> {
    let had: BTreeSet<_> = public_external_ips(stored).collect();
    let opening = match public_external_ips(now).find(|address| !had.contains(address)) {
        Some(address) => Opening::ExternalIp { address: address.to_owned() },
        None => public_external_ips(now).next().and_then(|_| newly_published(stored, now))?,
    };
    Some(Objection::Opens { provider: None, opening, advice: Advice::Undo })
}

fn in_address(update: &Update, mix: Mix, choice: &Choice) -> Option<Opening> {
    match choice {
        _ if ptr::eq(mix.address, &update.running_address) => None,
        Choice::Pinned if mix.address.openness() <= update.running_address.openness() => None,
        Choice::Other(name) => Some(Opening::OtherAddress { name }),
        // A pool gives a new family an address of its own, which need not be like the first.
        _ if (update.table.pool.is_some() || mix.address.kind == Address::Unknown)
            && has_new_family(update) =>
        {
            Some(Opening::OtherAddress { name: SpecField::IpFamily.path() })
        }
        Choice::Same | Choice::Pinned => {
            mix.has_more_open_address_than(update.old.as_mix()).then_some(Opening::MoreOpenAddress)
        }
    }
}

fn has_new_family(update: &Update) -> bool {
    let [old, new] = [update.stored, update.now].map(|frontend| SpecField::ServedFamily.values(frontend));
    new.iter().any(|family| !old.contains(family))
}

/// A port, listener, host, path or backend that it did not have.
pub fn newly_published(stored: &Frontend, now: &Frontend) -> Option<Opening> {
    if let Some((old, new)) = stored.entrance.as_ref().zip(now.entrance.as_ref()) {
        return new.published.difference(&old.published).next().cloned().map(Opening::Published);
    }
    let had: BTreeSet<_> = stored.ports.iter().map(|port| (port.number, &port.protocol)).collect();
    let port = now.ports.iter().find(|port| !had.contains(&(port.number, &port.protocol)))?;
    Some(Opening::Port { number: port.number, protocol: port.protocol.clone() })
}

/// What the new keys say is tried first. So where another mix is at fault, two writes in the right order pass.
fn advice(update: &Update, mix: Mix) -> Advice {
    if let Some(key) = claiming_key(update.table, update.now).filter(|_| update.stored.wants_load_balancer())
    {
        return Advice::RemoveClaim { key };
    }
    let has_old_address = ptr::eq(mix.address, &update.running_address);
    let has_old_callers = ptr::eq(mix.callers, &update.old.callers);
    let [was_private, is_private] = [&update.old, &update.new].map(|it| it.address.kind == Address::Private);
    match public_status_ips(update.stored).next() {
        Some(address) if has_old_address && was_private && is_private => {
            Advice::WaitForStatus { address: address.to_string() }
        }
        _ if has_old_address && is_private => Advice::AddressFirst,
        _ if has_old_callers && !has_old_address => Advice::CallersFirst,
        _ => Advice::Undo,
    }
}

/// What the update does to the keys and fields that choose the address or the load balancer.
enum Choice {
    Same,
    /// It asks for the addresses that the status shows.
    Pinned,
    Other(&'static str),
}

impl Choice {
    fn of(&Update { table, stored, now, ref new, .. }: &Update) -> Self {
        if stored.effective_class() != now.effective_class() && now.effective_class().is_some() {
            return Self::Other(SpecField::LoadBalancerClass.path());
        }
        let had = stored.classes();
        if let Some(class) = now.classes().iter().find(|class| had.iter().all(|it| it.name != class.name)) {
            return Self::Other(class.place);
        }
        if let Some(name) = edit_towards_public(table, stored, now) {
            return Self::Other(name);
        }
        let is_selected_anew = |name| {
            !stored.selected_pools.contains(name) && now.site.pools.get(name) != Some(&Address::Private)
        };
        // A pool that no longer selects the Service takes its address back, and the next one gives another.
        let changes_pools = now.selected_pools.iter().any(is_selected_anew)
            || !stored.selected_pools.is_subset(&now.selected_pools);
        if new.address.source == AddressSource::AnyPool && changes_pools {
            return Self::Other("metadata.labels");
        }
        let [old, new] = [stored, now].map(|frontend| Chosen::of(table, frontend));
        if let Some(((input, _), _)) = new.names.iter().zip(&old.names).find(|(new, old)| new != old) {
            return Self::Other(input.name());
        }
        let status: BTreeSet<_> = stored.status_ips.iter().filter_map(|it| ip::parse(it)).collect();
        match table.chosen_by.iter().find(|input| input.is_edited(stored, now)) {
            Some(_) if new.ips == old.ips => Self::Same,
            Some(_) if !new.ips.is_empty() && new.ips.is_subset(&status) => Self::Pinned,
            Some(input) => Self::Other(input.name()),
            None => Self::Same,
        }
    }
}

/// What those keys and fields hold. An IP is the same wherever it is written.
#[derive(Default)]
struct Chosen {
    ips: BTreeSet<IpAddr>,
    names: Vec<(Input, Vec<String>)>,
}

impl Chosen {
    fn of(table: &ExposureTable, frontend: &Frontend) -> Self {
        let format = table.pool.as_ref().map_or(ListFormat::List, |pool| pool.format);
        let mut chosen = Self::default();
        for input in table.chosen_by {
            let values = input.values(frontend);
            let items = values.iter().flat_map(|value| format.items(value, &[]));
            chosen.ips.extend(items.clone().filter_map(ip::parse));
            chosen
                .names
                .push((*input, items.filter(|it| ip::parse(it).is_none()).map(str::to_owned).collect()));
        }
        chosen
    }
}
