//! The form of a `trackAs` record: compact JSON with sorted keys, `{"annotations":{"key":"value"},"labels":{...}}`.

use serde::{Deserialize, Serialize};

use crate::budget::{Budget, TooCostly, Work};
use crate::json::Members;
use crate::object::{Entries, Metadata};
use crate::text::Text;

/// An unreadable record is empty.
pub fn read<'a>(json: Option<&'a Text<'a>>, budget: &Budget) -> Result<Metadata<'a>, TooCostly> {
    #[derive(Default, Deserialize)]
    #[serde(default, bound(deserialize = "'de: 'a"))]
    struct Record<'a> {
        annotations: Members<'a, Option<Text<'a>>>,
        labels: Members<'a, Option<Text<'a>>>,
    }

    let json = json.filter(|json| json.starts_with('{'));
    budget.pay(Work::Parsing(json.map_or(0, |json| json.len())))?;
    let record: Record = json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    budget.pay(Work::Visits(4 * (record.annotations.0.len() + record.labels.0.len())))?;
    Ok(Metadata { annotations: Entries::new(record.annotations), labels: Entries::new(record.labels) })
}

/// None if it is empty.
pub fn write<'a>(record: &Metadata) -> Option<Text<'a>> {
    #[derive(Serialize)]
    struct Record<'r> {
        #[serde(skip_serializing_if = "Entries::is_empty")]
        annotations: &'r Entries<'r>,
        #[serde(skip_serializing_if = "Entries::is_empty")]
        labels: &'r Entries<'r>,
    }

    let json = serde_json::to_string(&Record { annotations: &record.annotations, labels: &record.labels });
    json.ok().filter(|json| json != "{}").map(|json| Text::owned(&json))
}
