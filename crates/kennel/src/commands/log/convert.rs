use std::collections::VecDeque;
use std::fmt::Display;
use std::io::Write;

use jiff::{SignedDuration, ZonedDateTime};
use kennel_eventlog::Observation;
use kennel_ir::{Event, Tick, TimedEvent};
use kennel_text::{Diagnostic, printable};
use serde_json::{Map, Value, json};

use super::{Logs, for_each_batch};
use crate::failure::{Failure, Result};
use crate::output::Output;

/// Write logs of any format as one text log, or with --format json as JSON Lines
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Example:\n  kennel log convert walk.mcap --map head_touch=PAT > walk.log")]
pub(super) struct Args {
    /// Write dates instead of ticks, so that a saved dog still knows how long it was off
    #[arg(long)]
    dates: bool,

    #[command(flatten)]
    logs: Logs,
}

pub(super) fn run(args: Args, output: &mut Output) -> Result {
    let mut log = args.logs.reading.open(&args.logs.paths, |mut options| {
        options.observations = true;
        options
    })?;
    let start = log.start_date();
    match (&start, args.dates) {
        (None, true) => return Err(Failure::call("these logs have no dates", "leave out --dates")),
        (Some(start), false) if !output.is_json() => {
            writeln!(output, "# tick 0 is {}", date_of(Tick::ZERO, start)?)?;
        }
        _ => {}
    }
    let start = start.filter(|_| args.dates);
    let write = |output: &mut Output,
                 tick: Tick,
                 text: &dyn Display,
                 record: &dyn Fn(Value) -> Value|
     -> Result {
        let date = start.as_ref().map(|start| date_of(tick, start)).transpose()?;
        if output.is_json() {
            return output
                .json(&record(date.map_or(json!({"tick": tick}), |date| json!({"time": date}))));
        }
        let time: &dyn Display = date.as_ref().map_or(&tick.0, |date| date);
        Ok(writeln!(output, "{time} {}", printable(&text.to_string()))?)
    };
    let (mut waiting, mut written) = (VecDeque::new(), 0);
    for_each_batch(&mut log, |batch, observations| {
        waiting.extend(observations);
        for event in batch.iter().map(Some).chain([None]) {
            while let Some(Observation { tick, action, .. }) =
                waiting.pop_front_if(|it| it.events_before <= written)
            {
                write(output, tick, &format_args!("play {action}"), &|mut record| {
                    record["played"] = json!(action);
                    record
                })?;
            }
            if let Some(TimedEvent { tick, event }) = event {
                write(output, *tick, event, &|record| with_event(record, event))?;
                written += 1;
            }
        }
        // The input may be a slow pipe.
        Ok(output.flush()?)
    })?;
    if let Some(end) = log.stated_end().filter(|_| !output.is_json()) {
        writeln!(output, "{}{}", kennel_eventlog::END_MARK, end.0)?;
    }
    Ok(())
}

/// When a tick begins, in ISO 8601 with the offset of that moment.
pub(super) fn date_of(tick: Tick, start: &ZonedDateTime) -> Result<String> {
    let elapsed = SignedDuration::from_millis(tick.0 as i64 * 100);
    let date = start.checked_add(elapsed).map_err(|error| Diagnostic::error(error.to_string()))?;
    Ok(date.timestamp().display_with_offset(date.offset()).to_string())
}

/// Fields have an object of their own, since one may be called `tick` or `event`.
fn with_event(mut record: Value, event: &Event) -> Value {
    record["event"] = json!(event.name);
    if !event.fields().is_empty() {
        let fields =
            event.fields().iter().map(|field| (field.name.to_string(), field.value.into()));
        record["fields"] = fields.collect::<Map<_, _>>().into();
    }
    record
}
