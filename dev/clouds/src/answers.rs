//! The policy against what a real controller built. `dev/controllers/README.md` says where the answers come from.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde_json::{Value, json};
use service_annotations_policy::{Cluster, Object, Request, Settings, judge};

use crate::balancer::{Address, Balancer, Exposed, Level};
use crate::callers::Callers;
use crate::policy::{Library, ask_about};
use crate::property::{Leak, leak};
use crate::service::{Family, Port, Protocol};

const LIMITS: [Level; 2] = [Level::Private, Level::Restricted];

/// One write, and what ran before, during and after its reconcile.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    settings: Value,
    stored: Option<Value>,
    object: Value,
    #[serde(default)]
    began: Running,
    #[serde(default)]
    meanwhile: Vec<Running>,
    #[serde(default)]
    running: Running,
    failure: Option<String>,
}

type Running = BTreeMap<String, Built>;

#[derive(Deserialize)]
#[serde(try_from = "Recorded")]
struct Built {
    balancer: Balancer,
    is_of_others: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Recorded {
    public: Vec<Family>,
    ports: BTreeMap<String, Vec<String>>,
    published: Vec<String>,
    is_of_others: bool,
}

impl TryFrom<Recorded> for Built {
    type Error = anyhow::Error;

    fn try_from(recorded: Recorded) -> Result<Self> {
        let mut balancer = Balancer::default().with_addresses(&recorded.public, Address::Public);
        balancer.published.extend(recorded.published);
        for (name, sources) in &recorded.ports {
            let (number, protocol) = name.split_once('/').context("a port has no protocol")?;
            let protocol = if protocol == "UDP" { Protocol::Udp } else { Protocol::Tcp };
            let (ranges, groups): (Vec<_>, Vec<_>) =
                sources.iter().map(String::as_str).partition(|source| source.contains('/'));
            let ranges: Vec<_> = ranges.into_iter().map(str::parse).collect::<Result<_, _>>()?;
            let callers = Callers::only(&ranges).and(&Callers::groups(groups));
            balancer.listeners.insert(Port { port: number.parse()?, protocol }, callers);
        }
        Ok(Self { balancer, is_of_others: recorded.is_of_others })
    }
}

/// The level of an object under these settings. With no rule, nothing is repaired.
pub fn policys_level(settings: &Value, object: &Value) -> Result<Level> {
    let (settings, object) = (settings.to_string(), object.to_string());
    let settings = Settings::from_json(&settings).map_err(|it| anyhow!("{it}"))?;
    let (request, cluster) = (Request::create(Object::from_json(&object)?), Cluster::default());
    let verdict = judge(&settings, &request, &cluster);
    let level = verdict.exposure().context("an entrance has no exposure")?.level();
    Ok(serde_json::from_value(json!(level.to_string()))?)
}

impl Answer {
    fn is_admitted(&self, limit: Level) -> Result<bool> {
        let mut settings = self.settings.clone();
        let rules = json!([{"name": "limit", "action": "deny", "maxExposure": limit}]);
        settings.as_object_mut().context("the settings are no map")?.insert("rules".into(), rules);
        Ok(ask_about(&Library, &settings, self.object.clone(), self.stored.as_ref())?.is_some())
    }

    /// None if nothing serves the object.
    fn built_level(&self) -> Option<Level> {
        self.running.values().filter(|it| !it.is_of_others).map(|it| it.balancer.level()).max()
    }

    /// A controller adds the new rules before it removes the old. That admits nobody whom neither state does.
    fn is_between(&self, name: &str, moment: &Balancer) -> bool {
        let ends = || [&self.began, &self.running].into_iter().filter_map(|it| Some(&it.get(name)?.balancer));
        let admits_no_others = |exposed: Exposed| {
            let same = ends()
                .flat_map(Balancer::exposed)
                .filter(|it| (it.family, it.port) == (exposed.family, exposed.port));
            let known = same.fold(Callers::default(), |all, it| all.and(&it.callers));
            exposed.callers.has_ranges_inside(&known) && exposed.callers.has_groups_among(&known)
        };
        let is_published =
            |item: &String| ends().any(|it| it.exposed().next().is_some() && it.published.contains(item));
        moment.exposed().all(admits_no_others) && moment.published.iter().all(is_published)
    }

    /// What is wrong with admitting the write, of an object that has this level for the policy.
    fn harm(&self, limit: Level, ours: Level) -> Option<String> {
        let meanwhile =
            self.meanwhile.iter().flatten().filter(|(name, it)| !self.is_between(name, &it.balancer));
        let opened = meanwhile.chain(&self.running).find_map(|(name, now)| {
            let how = leak(self.began.get(name).map(|it| &it.balancer), &now.balancer, limit)?;
            // The manual lets an object publish more while it may well be private.
            let is_excused = ours == Level::Unknown && matches!(how, Leak::Port | Leak::Published);
            (!is_excused).then(|| format!("{how:?} of {name}: {}", now.balancer))
        });
        let hidden = self.built_level().filter(|&built| ours <= limit && limit < built);
        opened.or(hidden.map(|built| format!("it stays {built:?}, and the policy says {ours:?}")))
    }
}

/// How the policy did on a file of answers. An update counts once for each limit.
#[derive(Default)]
pub struct Comparison {
    /// Each admitted write that opens something, or after which the policy's level is safer than what runs.
    pub leaks: Vec<String>,
    /// Creations for which the controller built nothing.
    pub unbuilt: usize,
    /// Creations of which the policy's level is that of what was built.
    pub same: usize,
    /// Of the other creations, those that the policy calls `unknown`...
    pub unknown: usize,
    /// ...and those that it gives a worse level.
    pub worse: usize,
    /// Updates that pass.
    pub admitted: usize,
    /// Updates that do not...
    pub denied: usize,
    /// ...and those of them that would have done no harm by themselves.
    pub denied_needlessly: usize,
}

impl Comparison {
    /// `answers` has one on each line.
    pub fn of(answers: &str) -> Result<Self> {
        let mut comparison = Self::default();
        for (number, line) in (1..).zip(answers.lines()) {
            let answer = serde_json::from_str(line).with_context(|| format!("line {number} is no answer"))?;
            comparison.add(number, &answer)?;
        }
        Ok(comparison)
    }

    fn add(&mut self, line: usize, answer: &Answer) -> Result<()> {
        let ours = policys_level(&answer.settings, &answer.object)?;
        for limit in LIMITS {
            let (is_admitted, harm) = (answer.is_admitted(limit)?, answer.harm(limit, ours));
            if answer.stored.is_some() {
                *(if is_admitted { &mut self.admitted } else { &mut self.denied }) += 1;
                self.denied_needlessly += usize::from(!is_admitted && harm.is_none());
            }
            if let Some(harm) = harm.filter(|_| is_admitted) {
                let failure = answer.failure.as_deref().unwrap_or("no failure");
                self.leaks.push(format!("line {line}, under {limit:?}: {harm} ({failure})"));
            }
        }
        match answer.built_level() {
            _ if answer.stored.is_some() => {}
            None => self.unbuilt += 1,
            Some(built) if built == ours => self.same += 1,
            Some(_) if ours == Level::Unknown => self.unknown += 1,
            Some(built) => self.worse += usize::from(ours > built),
        }
        Ok(())
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { leaks, unbuilt, same, unknown, worse, admitted, denied, denied_needlessly } = self;
        write!(f, "{} leaks. Creations: {same} same level, {unknown} unknown, {worse} worse, ", leaks.len())?;
        write!(f, "{unbuilt} not built. Updates: {admitted} admitted, {denied} denied, ")?;
        write!(f, "{denied_needlessly} of those needlessly")
    }
}
