//! Every public item of the catalog's library.

use std::cmp::Ordering;
use std::fmt::{Debug, Display};
use std::ops::{BitOr, Deref};

use serde::de::DeserializeOwned;
use service_annotations_catalog::{
    self as catalog, Condition, Conflict, Effect, Entry, Facts, Key, Provider, ProviderKind, Providers,
    Separator, ServiceRole, Source, SpecField, Spellings, Subject, Syntax, ValueType, Writer, glob,
};

type Word = &'static str;
type Words = &'static [&'static str];

/// A user's own subject, with only the methods that were required.
struct Empty;

impl Subject for Empty {
    fn annotation(&self, _: &str) -> Option<&str> {
        None
    }

    fn has(&self, _: SpecField, _: &dyn Fn(&str) -> bool) -> bool {
        false
    }
}

#[test]
fn functions_keep_their_signatures() {
    let _: fn() -> &'static [Provider] = catalog::providers;
    let _: fn() -> Option<&'static Key> = || catalog::keys().next();
    let _: fn(&str) -> Option<&'static Key> = catalog::find;
    let _: fn(&str, Providers) -> Option<&'static Provider> = catalog::owner;
    let _: fn(&str, Option<&Key>) -> bool = catalog::is_load_balancer_key;
    let _: fn(&str) -> bool = catalog::is_load_balancer_finalizer;
    let _: [fn(&str, Providers) -> Option<&'static Key>; 2] = [catalog::near_miss, catalog::likely_key];

    let _: [fn(&str, &str) -> bool; 4] =
        [glob::matches, glob::equal, glob::matches_after_star, glob::overlap];
    let _: fn(&str, &str) -> Ordering = glob::compare;
    let _: for<'t> fn(&str, &'t str) -> Option<&'t str> = glob::after_prefix;
    assert!(glob::holds_in_order("a*b", "-a-b-", &mut |_: usize| true));

    let _: Providers = Providers::ALL;
    let _: fn(&str) -> Option<Providers> = Providers::named;
    let _: fn(&Key, Providers) -> Option<(&'static Entry, &'static Entry)> = |key, listed| {
        let entries = key.entries_of(listed);
        entries.clone().zip(entries).next()
    };
    let _: fn(&Spellings, &str) -> Word = Spellings::other;
    let _: fn(&Spellings) -> [Word; 2] = Spellings::in_reading_order;
    let _: fn(&Entry) -> &'static Provider = Entry::provider;
    let _: fn(&Entry) -> &'static Source = Entry::source;
    let _: fn(&Entry, Providers) -> bool = Entry::is_of;
    let _: [ServiceRole; 5] = ServiceRole::ALL;
    let _: fn(ServiceRole) -> Word = ServiceRole::name;
    let _: fn(&str) -> Option<ServiceRole> = ServiceRole::named;
    let _: [fn(Effect) -> bool; 2] = [Effect::is_create_only, Effect::is_harmful];
    let _: fn(&ValueType, &str) -> bool = ValueType::accepts;
    let _: fn(&Conflict, &dyn Subject) -> bool = Conflict::holds;
    let holds: fn(&Condition, &dyn Subject) -> bool = Condition::holds;
    assert!(!holds(&Condition::Key("a", &[]), &Empty));
}

#[test]
fn enums_keep_their_variants() {
    variants!(ServiceRole: LoadBalancer, NodePort, ClusterIP, Headless, ExternalName);
    variants!(ProviderKind: LoadBalancer, Controller, Tool);
    variants!(Effect: Applied, Ignored, Refused, Replaces, Leaks, Deletes, Breaks, Disrupts, Unknown);
    variants!(Writer: User, Controller, Both);
    variants!(Separator: Comma, BareComma, Space);
    variants!(SpecField: LoadBalancerClass, LoadBalancerIP, LoadBalancerSourceRanges, ExternalTrafficPolicy,
        SessionAffinity, TrafficDistribution, Protocol, IpFamily);
    variants!(Syntax: Text, OneOf, GoBool, True, UnlessFalse, Flag, Int, Float, Duration, SecondsOrDuration,
        Ip, Ipv4, Ipv6, Cidr, Network, JsonObject, JsonStrings, Pair, Word, Port, Name, StartsWith, Selector,
        TopologyMode);

    let _ = |condition: Condition| match condition {
        Condition::Key(..) | Condition::Field(..) | Condition::Contains(..) | Condition::Differs(..) => (),
        Condition::CountDiffers(..) | Condition::Overlaps(..) | Condition::Product(..) => (),
    };
    let _: fn(Word, Words) -> Condition = Condition::Key;
    let _: fn(SpecField, Words) -> Condition = Condition::Field;
    let _: [fn(Word, Word) -> Condition; 4] =
        [Condition::Contains, Condition::Differs, Condition::CountDiffers, Condition::Overlaps];
    let _: fn(Word, Word, i64) -> Condition = Condition::Product;
}

#[test]
fn structs_keep_their_fields() {
    fields!(Conflict { when: &'static [Condition], unless: &'static [Condition], says: Word });
    fields!(Spellings { current: Word, older: Word, older_first: bool });
    fields!(Source { path: Word, note: Word });
    fields!(Provider {
        name: Word,
        title: Word,
        upstream: Word,
        kind: ProviderKind,
        owns: Words,
        finalizers: Words,
        skips: &'static [Condition],
    });
    fields!(Key {
        name: Word,
        entries: &'static [Entry],
        spellings: Option<&'static Spellings>,
        private: bool,
        of_tool: bool,
        of_controller: bool,
        of_load_balancer: bool,
    });
    fields!(Facts {
        anywhere: bool,
        roles: &'static [ServiceRole],
        kinds: Words,
        belongs: Option<Word>,
        label: bool,
        value: Option<&'static ValueType>,
        otherwise: Word,
        change: Effect,
        add: Effect,
        remove: Effect,
        applied_when: &'static [Condition],
        applied_to: Words,
        writer: Writer,
        successor: Option<Word>,
        conflicts: &'static [Conflict],
    });
    fields!(ValueType {
        syntax: Syntax,
        values: Words,
        harmless: Words,
        min: Option<i64>,
        max: Option<i64>,
        unit: Word,
        any_case: bool,
        trim: bool,
        or_empty: bool,
        list: Option<Separator>,
        max_items: Option<usize>,
    });
}

#[test]
fn types_keep_their_traits() {
    implements!(Condition: Debug + PartialEq + Send + Sync);
    implements!(Conflict: Debug + PartialEq + Send + Sync);
    implements!(Provider: Debug + PartialEq + Send + Sync);
    implements!(Key: Debug + PartialEq + Send + Sync);
    implements!(Spellings: Debug + PartialEq + Send + Sync);
    implements!(Facts: Debug + PartialEq + Send + Sync);
    implements!(Entry: Debug + PartialEq + Deref<Target = Facts> + Send + Sync);
    implements!(Source: Debug + Send + Sync);
    implements!(ValueType: Debug + Display + PartialEq + Send + Sync);
    implements!(Providers: Copy + Debug + Default + Eq + BitOr<Output = Providers> + Send + Sync);
    implements!(ServiceRole: Copy + Debug + Ord + DeserializeOwned);
    implements!(ProviderKind: Copy + Debug + Eq + DeserializeOwned);
    implements!(Effect: Copy + Debug + Default + Display + Eq + DeserializeOwned);
    implements!(Writer: Copy + Debug + Default + Eq + DeserializeOwned);
    implements!(SpecField: Copy + Debug + Eq + DeserializeOwned);
    implements!(Syntax: Copy + Debug + Eq + DeserializeOwned);
    implements!(Separator: Copy + Debug + Eq + DeserializeOwned);
}
