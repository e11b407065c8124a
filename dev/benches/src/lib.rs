//! The benchmarks' requests, and their arithmetic. `docs/performance.md` has the method and the figures.

mod rivals;

use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

pub use rivals::{LARGE_CLUSTER, Rivals};

/// A platform team's settings: three roles, five rules and the checks.
pub fn settings() -> Result<Value> {
    Ok(serde_saphyr::from_str(include_str!("../fixtures/settings.yaml"))?)
}

/// Admission requests by name. Only `repair` needs a change.
pub fn requests() -> Result<Vec<(&'static str, Value)>> {
    let requests = [
        ("create", include_str!("../fixtures/create.json")),
        ("update", include_str!("../fixtures/update.json")),
        ("repair", include_str!("../fixtures/repair.json")),
    ];
    requests.into_iter().map(|(name, json)| Ok((name, serde_json::from_str(json)?))).collect()
}

/// The median and the 99th percentile.
pub fn percentiles(samples: &[Duration]) -> [Duration; 2] {
    let mut sorted = samples.to_vec();
    sorted.sort_unstable();
    [50, 99].map(|percent| {
        sorted.get((sorted.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or_default()
    })
}

/// Indices below `count`, each `rounds` times. Each round starts one further on, so none is always first.
pub fn interleaved(count: usize, rounds: usize) -> impl Iterator<Item = usize> {
    (0..rounds).flat_map(move |round| (0..count).map(move |index| (index + round) % count))
}

#[test]
fn percentiles_are_by_nearest_rank() {
    let samples: Vec<_> = (1..=200).rev().map(Duration::from_secs).collect();
    assert_eq!(percentiles(&samples), [100, 198].map(Duration::from_secs));
}
