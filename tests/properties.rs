//! Each guarantee, over seeded random settings and update histories.

use std::sync::LazyLock;

use guarantees::{Dice, History, properties};

const HISTORIES: u64 = 3_000;
/// Fewer cases than this would mean that the generator no longer reaches the guarantee.
const ENOUGH: usize = 100;

fn bytes(seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; 4096];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

static DRAWN: LazyLock<Vec<History>> =
    LazyLock::new(|| (0..HISTORIES).map(|seed| History::draw(&mut Dice::new(&bytes(seed)))).collect());

macro_rules! hold {
    ($($property:ident),+) => {
        $(#[test]
        fn $property() {
            let check = |(seed, history): (u64, _)| properties::$property(history, &mut Dice::new(&bytes(!seed)));
            let tested: usize = (0..).zip(DRAWN.iter()).map(check).sum();
            assert!(tested >= ENOUGH, "only {tested} cases");
        })+
    };
}

hold!(minimal, convergent, self_consistent, never_stuck, no_way_round, total);
hold!(never_rebuilds, never_exposes, raw_bytes_agree_with_a_json_tree);
