//! From JSON to settings.

use serde::de::{Deserialize, DeserializeSeed, Deserializer};

use super::parse::{Destination, Path, Reader, SettingsErrors};
use super::raw::{self, LAYOUT};
use super::resolved::Settings;
use super::validate::{self, Knowledge};

/// The most that the settings may take as JSON.
pub const MAX_SETTINGS_BYTES: usize = 512 << 10;

impl Settings {
    /// Reads settings and checks them as the module does: nothing is refused because of what the catalog knows.
    pub fn from_json(json: &str) -> Result<Self, SettingsErrors> {
        Self::load(json, Knowledge::SettingsAlone)
    }

    /// Reads settings, and also refuses the mistakes that only the catalog reveals, such as a default that its
    /// controller would misread.
    pub fn from_json_strictly(json: &str) -> Result<Self, SettingsErrors> {
        Self::load(json, Knowledge::WithCatalog)
    }

    fn load(json: &str, knowledge: Knowledge) -> Result<Self, SettingsErrors> {
        if json.len() > MAX_SETTINGS_BYTES {
            return Err(SettingsErrors::of_the_whole(format_args!("are larger than 512 KiB")));
        }
        let Unchecked { written, mut errors } = serde_json::from_str(json)
            .map_err(|error| SettingsErrors::of_the_whole(format_args!("are not valid JSON: {error}")))?;
        let ((), in_roles) = Path::collect(LAYOUT, |at| validate::raw(&written, at));
        let (settings, unresolved) = Path::collect(LAYOUT, |at| Self::resolve(written, at));
        let ((), in_rules) = Path::collect(LAYOUT, |at| validate::resolved(&settings, knowledge, at));
        for later in [unresolved, in_roles, in_rules] {
            errors.add_unrelated(later);
        }
        errors.or(settings)
    }
}

/// Settings as read, with the mistakes of form that reading found.
#[derive(Default)]
pub struct Unchecked {
    written: raw::Settings,
    errors: SettingsErrors,
}

impl Unchecked {
    /// The settings, if they can be applied. This is far cheaper than [`Settings::from_json`].
    pub fn resolve(self) -> Result<Settings, SettingsErrors> {
        let written = self.errors.or(self.written)?;
        let (settings, errors) = Path::collect(LAYOUT, |at| Settings::resolve(written, at));
        errors.or(settings)
    }
}

impl<'de> Deserialize<'de> for Unchecked {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut written = raw::Settings::default();
        let (read, errors) = Path::collect(LAYOUT, |at| {
            Reader { place: Destination::Whole(&mut written), at: *at }.deserialize(deserializer)
        });
        read.map(|()| Self { written, errors })
    }
}
