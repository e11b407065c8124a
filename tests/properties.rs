//! Each guarantee, over seeded random settings and update histories.
//!
//! `SEED=2000` runs the next histories, and `SHOW=10` prints that many failures. `MODULE=old.wasm` tests
//! that module instead of the library, on the settings of the first release.
#![allow(clippy::unwrap_used)]

use std::env;
use std::sync::LazyLock;

use guarantees::{Dice, History, Library, Property, Syntax, properties, seeded, shrunk};

static MODULE: LazyLock<Option<policy_host::Policy>> =
    LazyLock::new(|| env::var_os("MODULE").map(|path| policy_host::Policy::from_file(path).unwrap()));

type Pool = LazyLock<Vec<(u64, History)>>;

static ANY: Pool = LazyLock::new(|| {
    pool(2000, |dice| match &*MODULE {
        Some(module) => History::draw(dice, module, Syntax::Released),
        None => History::draw(dice, &Library, Syntax::Released),
    })
});

fn number(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |it| it.parse().unwrap())
}

fn pool(size: u64, draw: impl Fn(&mut Dice) -> History) -> Vec<(u64, History)> {
    let seeds = number("SEED", 0)..number("SEED", 0) + size;
    seeds.map(|seed| (seed, draw(&mut Dice::new(&seeded(seed))))).collect()
}

fn check(property: Property, histories: &[(u64, History)], enough: usize) {
    let (mut tested, mut failing) = (0, Vec::new());
    for (seed, history) in histories {
        match property(history, &mut Dice::new(&seeded(!seed))) {
            Ok(cases) => tested += cases,
            Err(error) => failing.push((seed, history, error)),
        }
    }
    for (seed, history, error) in failing.iter().take(number("SHOW", 3) as usize) {
        println!("seed {seed}:");
        shrunk(history, property).as_ref().unwrap_or(error).chain().for_each(|cause| println!("{cause}"));
    }
    assert!(failing.is_empty(), "{} of {} histories fail", failing.len(), histories.len());
    println!("{tested} cases");
    assert!(tested >= enough, "the generator reaches only {tested} cases");
}

/// A property, its histories, how many of them, and the fewest cases that it must find in those.
macro_rules! hold {
    ($($property:ident: $pool:ident, $histories:literal, $enough:literal;)+) => {
        $(#[test]
        fn $property() {
            check(properties::$property, &$pool[..$histories], $enough);
        })+
    };
}

hold! {
    minimal: ANY, 500, 100;
    self_consistent: ANY, 2000, 100;
    never_stuck: ANY, 2000, 100;
    old_findings_end: ANY, 2000, 50;
    no_false_finding: ANY, 500, 100;
    total: ANY, 300, 100;
    the_marker_holds: ANY, 2000, 20;
    never_rebuilds: ANY, 2000, 50;
    immutable_keys_stay: ANY, 2000, 20;
    warn_never_denies: ANY, 500, 100;
    skipped_updates_would_pass: ANY, 500, 100;
    raw_bytes_agree_with_a_json_tree: ANY, 300, 100;
}
