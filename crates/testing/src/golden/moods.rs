//! A golden has one `mood` record for all that move together, however many a release writes.

use serde_json::{Map, Value};

/// The records, with each run of moods as one, and without those that cancel out. Each has its place.
pub(super) fn merged<P>(
    records: impl Iterator<Item = (P, Value)>,
) -> impl Iterator<Item = (P, Value)> {
    let mut records = records.peekable();
    let merged = std::iter::from_fn(move || {
        let (place, mut record) = records.next()?;
        while is_mood(&record) && records.next_if(|(_, next)| merge(&mut record, next)).is_some() {}
        Some((place, record))
    });
    merged.filter(|(_, record)| !is_mood(record) || record["changes"] != Value::Object(Map::new()))
}

fn is_mood(record: &Value) -> bool {
    record["type"] == "mood"
}

/// Adds `next` to the mood `first`, if it is a mood of the same tick.
fn merge(first: &mut Value, next: &Value) -> bool {
    let is_same = is_mood(next) && first["tick"] == next["tick"];
    let (true, Some(sums), Some(added)) = (
        is_same,
        first.get_mut("changes").and_then(Value::as_object_mut),
        next["changes"].as_object(),
    ) else {
        return false;
    };
    for (gauge, change) in added {
        let both = sums.get(gauge).into_iter().chain([change]);
        match both.filter_map(Value::as_i64).sum() {
            0_i64 => sums.remove(gauge),
            sum => sums.insert(gauge.clone(), sum.into()),
        };
    }
    true
}
