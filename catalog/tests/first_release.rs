//! What settings are refused by stays as it was released.

use service_annotations_catalog::{Providers, find, keys, providers};

#[test]
fn the_record_of_the_first_release_never_changes() {
    let lines = include_str!("../first-release.toml").lines().filter(|line| !line.starts_with('#'));
    let fnv = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    assert_eq!(lines.flat_map(str::bytes).fold(0xcbf2_9ce4_8422_2325, fnv), 0xde0b_4b8f_13d6_2d64);
}

#[test]
fn a_key_is_given_back_as_it_was_released() {
    let record: toml::Table = include_str!("../first-release.toml").parse().unwrap();
    for key in keys() {
        let recorded: Vec<_> =
            record.iter().filter_map(|(name, it)| Some((name, it["keys"].get(key.name)?))).collect();
        let expected: Vec<_> =
            recorded.iter().map(|(name, it)| (name.as_str(), it.get("value").is_some())).collect();
        let released = key.in_first_release();
        let entries = released.iter().flat_map(|it| it.entries);
        assert_eq!(entries.map(|it| (it.provider().name, it.value.is_some())).collect::<Vec<_>>(), expected);
        assert_eq!(
            released.is_some_and(|it| it.private),
            recorded.iter().any(|(_, it)| it.get("private").is_some())
        );
    }
    for provider in providers() {
        let is_released = Providers::named(provider.name).unwrap().overlaps(Providers::FIRST_RELEASE);
        assert_eq!(is_released, record.contains_key(provider.name));
    }
    let subnet = find("networking.gke.io/internal-load-balancer-subnet").unwrap().in_first_release().unwrap();
    assert_eq!(subnet.spellings.unwrap().current, "networking.gke.io/load-balancer-subnet");
}

/// Settings that list no providers list the newer ones too.
#[test]
fn a_newer_provider_finds_nothing_new_in_a_released_key() {
    for key in keys().filter(|key| key.in_first_release().is_some()) {
        for entry in key.entries.iter().filter(|entry| !entry.is_of(Providers::FIRST_RELEASE)) {
            let is_harmless = [entry.add, entry.change, entry.remove].iter().all(|it| !it.is_create_only());
            let has_no_conflict = entry.conflicts.is_empty() && entry.no_effect().is_empty();
            assert!(is_harmless && has_no_conflict, "{} {}", entry.provider().name, key.name);
        }
    }
}
