//! A golden has one `mood` record for all that move together, however many a release writes.

use serde_json::Value;

/// Whether it is a `mood` record.
pub(super) fn is_mood(record: &Value) -> bool {
    record["type"] == "mood"
}

/// Adds `next` to `first`, if both are moods of one tick.
pub(super) fn merge(first: &mut Value, next: &Value) -> bool {
    let is_same = is_mood(first) && is_mood(next) && first["tick"] == next["tick"];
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

/// Whether it is a mood whose changes have cancelled out.
pub(super) fn is_idle(record: &Value) -> bool {
    is_mood(record) && record["changes"].as_object().is_some_and(serde_json::Map::is_empty)
}
