//! The format of a provider file's tables: their rows, and the tests in those.

use serde::Deserialize;

use crate::terms::{
    Access, Address, Declaration, Effect, Families, ListFormat, PortsBy, PortsIn, ServiceRole, SpecField,
    Syntax,
};

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Test {
    pub key: Option<String>,
    pub spelling: Option<String>,
    pub authors_id: Option<String>,
    pub field: Option<SpecField>,
    pub is: Vec<String>,
    pub is_not: Vec<String>,
    pub bool: Option<bool>,
    pub filled: bool,
    pub any_case: bool,
    pub contains: Option<String>,
    pub pair: Option<String>,
    pub plain_pair: Option<String>,
    pub member: Option<String>,
    pub between: Option<[i64; 2]>,
    pub ip: Option<IpKind>,
    pub has_valid: Option<Syntax>,
    pub has_invalid: Option<Syntax>,
    pub differs_from: Option<String>,
    pub count_differs_from: Option<String>,
    pub overlaps: Option<String>,
    pub times: Option<String>,
    pub reaches: Option<i64>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum IpKind {
    Private,
    Public,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Conflict {
    #[serde(default)]
    pub when: Vec<Test>,
    #[serde(default)]
    pub unless: Vec<Test>,
    pub says: String,
    #[serde(default)]
    pub fails: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ExposureTable {
    pub serves: Option<Vec<Claim>>,
    pub leaves_to: Vec<String>,
    pub pool: Option<Pool>,
    pub address: Vec<Row<Address>>,
    pub chosen_by: Vec<String>,
    pub found_by: Vec<String>,
    pub families: Vec<Outcome<Families>>,
    pub domains: Vec<String>,
    pub filters: Vec<String>,
    pub edits: Vec<EditRow>,
    pub failures: Vec<FailureRow>,
    pub access: Vec<Row<Access>>,
    pub ranges: Vec<RangeSource>,
    pub merges_ranges: bool,
    pub ranges_per_family: bool,
    pub make_private: Vec<RepairKey>,
    pub remedy: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Claim {
    pub on: Option<Vec<ServiceRole>>,
    pub class: Vec<String>,
    #[serde(rename = "class-in")]
    pub class_in: String,
    pub presumed: bool,
    #[serde(rename = "only-if-live")]
    pub only_if_live: bool,
    pub when: Vec<Test>,
    pub unless: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Pool {
    pub addresses: Vec<String>,
    pub name: Option<String>,
    #[serde(default)]
    pub format: ListFormat,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Row<T> {
    #[serde(default)]
    pub when: Vec<Test>,
    #[serde(default)]
    pub unless: Vec<Test>,
    pub then: T,
    pub declared_in: Option<Declaration>,
    #[serde(default)]
    pub keeps_old_rules: bool,
    #[serde(default)]
    pub closed_by_default: bool,
    #[serde(default)]
    pub filters: Vec<String>,
    pub says: Option<String>,
    pub remedy: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EditRow {
    pub of: String,
    #[serde(default)]
    pub was: Vec<Test>,
    #[serde(default)]
    pub when: Vec<Test>,
    #[serde(default)]
    pub unless: Vec<Test>,
    pub then: Effect,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FailureRow {
    #[serde(default)]
    pub when: Vec<Test>,
    #[serde(default)]
    pub unless: Vec<Test>,
    pub says: String,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum RangeSource {
    Plain(String),
    Formatted {
        key: String,
        #[serde(default)]
        format: ListFormat,
        words: Vec<String>,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RepairKey {
    pub key: String,
    pub value: String,
    #[serde(default)]
    pub when: Vec<Test>,
    #[serde(default)]
    pub unless: Vec<Test>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct PortReference {
    #[serde(rename = "in")]
    pub place: PortsIn,
    pub member: Option<String>,
    #[serde(default)]
    pub by: PortsBy,
    #[serde(default)]
    pub one_is_enough: bool,
    #[serde(default)]
    pub when: Vec<Test>,
    #[serde(default)]
    pub unless: Vec<Test>,
    pub otherwise: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Outcome<T> {
    #[serde(default)]
    pub when: Vec<Test>,
    #[serde(default)]
    pub unless: Vec<Test>,
    pub then: T,
}
