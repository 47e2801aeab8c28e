use std::collections::{BTreeMap, VecDeque};
use std::fmt::Display;

use jiff::{SignedDuration, ZonedDateTime};
use kennel_eventlog::Observation;
use kennel_ir::{Field, Tick, TimedEvent};
use kennel_text::{Diagnostic, printable};
use serde::{Serialize, Serializer};

use super::{Logs, for_each_batch};
use crate::failure::{Failure, Result};
use crate::output::Output;

/// Write logs of any format as one text log, or with --format json as JSON Lines
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Example:\n  kennel log convert walk.mcap --map head_touch=PAT > walk.log")]
pub(crate) struct Args {
    /// Write dates instead of ticks, so that a saved dog still knows how long it was off
    #[arg(long)]
    dates: bool,

    #[command(flatten)]
    logs: Logs,
}

/// A row of JSON Lines.
#[derive(Default, Serialize)]
struct JsonRow<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    tick: Option<Tick>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<String>,
    #[serde(skip_serializing_if = "str::is_empty")]
    event: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    played: &'a str,
    /// They have an object of their own, since one may be called `tick` or `event`.
    #[serde(skip_serializing_if = "<[_]>::is_empty", serialize_with = "as_object")]
    fields: &'a [Field],
}

fn as_object<S: Serializer>(
    fields: &[Field],
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_map(fields.iter().map(|field| (field.name, field.value)))
}

pub(super) fn run(args: Args, output: &mut Output) -> Result {
    let mut log = args.logs.open()?;
    let start = log.start_date().filter(|_| args.dates);
    if args.dates && start.is_none() {
        return Err(Failure::call("these logs have no dates", "leave out --dates"));
    }
    if let Some(zero) = log.tick_zero().filter(|_| !args.dates && !output.is_json()) {
        writeln!(output, "# tick 0 is {zero}")?;
    }
    let write = |output: &mut Output, tick: Tick, text: &dyn Display, row: JsonRow| -> Result {
        let time = start.as_ref().map(|start| date_of(tick, start)).transpose()?;
        if output.is_json() {
            return output.json(&JsonRow { tick: time.is_none().then_some(tick), time, ..row });
        }
        let time: &dyn Display = time.as_ref().map_or(&tick.0, |date| date);
        writeln!(output, "{time} {}", printable(&text.to_string()))
    };
    let (mut waiting, mut written) = (VecDeque::<Observation>::new(), 0);
    for_each_batch(&mut log, |batch, observations| {
        waiting.extend(observations);
        for event in batch.iter().map(Some).chain([None]) {
            while let Some(seen) = waiting.pop_front_if(|seen| seen.events_before <= written) {
                let (action, row) = (seen.action.as_str(), JsonRow::default());
                let (verb, row) = match seen.is_unseen() {
                    true => ("", JsonRow { event: action, ..row }),
                    false => ("play ", JsonRow { played: action, ..row }),
                };
                write(output, seen.tick, &format_args!("{verb}{action}"), row)?;
            }
            if let Some(TimedEvent { tick, event }) = event {
                let order = event.order().map(|_| event.to_string());
                let (name, fields) =
                    (order.as_deref().unwrap_or(event.name.name()), &*event.fields);
                write(output, *tick, event, JsonRow { event: name, fields, ..JsonRow::default() })?;
                written += 1;
            }
        }
        // The input may be a slow pipe.
        output.flush()
    })?;
    match log.stated_end() {
        Some(end) if output.is_json() => output.json(&BTreeMap::from([("until", end)])),
        Some(end) => writeln!(output, "{}{}", kennel_eventlog::END_MARK, end.0),
        None => Ok(()),
    }
}

/// When a tick begins, in ISO 8601 with the offset of that moment.
pub(super) fn date_of(tick: Tick, start: &ZonedDateTime) -> Result<String> {
    let elapsed = SignedDuration::from_millis(tick.0 as i64 * 100);
    let date = start.checked_add(elapsed).map_err(|error| Diagnostic::error(error.to_string()))?;
    Ok(date.timestamp().display_with_offset(date.offset()).to_string())
}
