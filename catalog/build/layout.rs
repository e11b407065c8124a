//! The order of the tables in memory.
//!
//! Each request has a new instance, which pays for every 64 KiB of data that it touches. So what every request reads
//! comes first, and what one provider says stays together. The compiler lays statics out by name; only speed rests on that.

use std::collections::BTreeMap;

/// Who reads a static, in the order of memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    Common,
    /// By its place in [`WIDELY_USED`].
    WidelyUsed(usize),
    Provider(usize),
    FirstRelease,
}

/// Their data fills about 64 KiB.
const WIDELY_USED: [&str; 10] = [
    "kubernetes",
    "kubectl",
    "prometheus",
    "helm",
    "argocd",
    "flux",
    "aws-lbc",
    "aws-legacy",
    "gke",
    "azure",
];

impl Home {
    pub fn of_provider(index: usize, name: &str) -> Self {
        WIDELY_USED.iter().position(|it| *it == name).map_or(Self::Provider(index), Self::WidelyUsed)
    }
}

struct Static {
    home: Home,
    name: String,
}

/// Statics by their values and types.
#[derive(Default)]
pub struct Statics(BTreeMap<(String, &'static str), Static>);

impl Statics {
    /// A table that the library knows by this name.
    pub fn table(&mut self, name: &str, kind: &'static str, value: String) {
        self.0.insert((value, kind), Static { home: Home::Common, name: name.to_owned() });
    }

    /// A reference to the one static with this value. The compiler would keep every copy.
    pub fn intern(&mut self, home: Home, kind: &'static str, value: String) -> String {
        let name = format!("SHARED_{}", self.0.len());
        let shared = self.0.entry((value, kind)).or_insert(Static { home, name });
        if shared.home != home && home != Home::FirstRelease {
            shared.home = Home::Common;
        }
        format!("&{}", shared.name)
    }

    pub fn render(&self) -> String {
        let mut statics: Vec<_> = self.0.iter().collect();
        statics.sort_by_key(|(_, it)| it.home);
        let render = |(position, ((value, kind), Static { name, .. })): (usize, (&(String, _), &Static))| {
            format!(
                "pub static SLOT_{position:05}: {kind} = {value};\npub use SLOT_{position:05} as {name};\n"
            )
        };
        statics.into_iter().enumerate().map(render).collect()
    }
}
