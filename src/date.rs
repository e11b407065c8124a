//! Days in UTC, by which approvals end.

use std::time::UNIX_EPOCH;

use k8s_openapi::jiff::Timestamp;
pub use k8s_openapi::jiff::civil::Date;
use k8s_openapi::jiff::tz::Offset;

/// Reads `2027-06-30`, or the date that an RFC 3339 time starts with: kustomize turns an unquoted date into one.
pub fn parse_date(text: &str) -> Option<Date> {
    let (day, time) = text.split_at_checked("2027-06-30".len())?;
    let date = day.parse::<Date>().ok().filter(|date| date.to_string() == day)?;
    (time.is_empty() || text.parse::<Timestamp>().is_ok()).then_some(date)
}

/// The date by the system's clock. The engine never asks: its caller [tells it](crate::Cluster::on).
pub fn today() -> Option<Date> {
    let seconds = UNIX_EPOCH.elapsed().ok()?.as_secs().try_into().ok()?;
    Some(Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?).date())
}

#[test]
fn only_a_whole_date_or_a_whole_time_is_read() {
    for text in ["2027-06-30", "2027-06-30T00:00:00Z", "2027-06-30T23:59:59-05:00"] {
        assert_eq!(parse_date(text).unwrap().to_string(), "2027-06-30", "{text}");
    }
    for text in
        ["", "2027-02-30", "2027-6-30", "20270630", "20270630T0", "30/06/2027", "2027-06-301", "2027-06-30 ?"]
    {
        assert_eq!(parse_date(text), None, "{text}");
    }
}
