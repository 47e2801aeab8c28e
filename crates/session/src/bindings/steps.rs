//! What a call hands back: its steps, its warnings and the lines of a log.

use std::fmt::Write;
use std::sync::LazyLock;

use kennel_dog::{Dog, Record, RecordMaker};
use kennel_ir::{Event, Step, Tick, TimedEvent};
use kennel_pack::Repertoire;
use serde::{Deserialize, Serialize};

use crate::{Host, Slips};

/// The most records of one call, which would else fill the memory and end the process.
pub(super) const MOST_RECORDS: usize = 1_000_000;

/// The language that makes a call.
pub trait Caller {
    /// Shows a warning in its own way.
    fn warn(&mut self, warning: String);

    /// False once it wants the call undone, as after Ctrl-C.
    fn goes_on(&mut self) -> bool;
}

/// What a dog tells its host, and has told it so far.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Reporting {
    /// A bit for each of [`Record::TYPES`].
    pub(super) wanted: u64,
    /// The lines so far, if it is being recorded.
    pub(super) log: Option<String>,
    #[serde(skip)]
    pub(super) slips: Slips,
}

impl Default for Reporting {
    fn default() -> Self {
        Self { wanted: u64::MAX, log: None, slips: Slips::default() }
    }
}

impl Reporting {
    /// Whether it wants none of the steps that a [brief](Dog::set_brief) dog leaves out.
    pub(super) fn is_brief(&self) -> bool {
        static NARRATING: LazyLock<u64> = LazyLock::new(|| {
            let types =
                ["mood", "posture", "posture_begin", "raised", "action_begin", "action_end"];
            types.into_iter().filter_map(bit_of).sum()
        });
        self.wanted & *NARRATING == 0
    }
}

/// The bit of a type of record in [`Reporting::wanted`].
pub(super) fn bit_of(name: &str) -> Option<u64> {
    Record::TYPES.iter().position(|&(known, _)| known == name).map(|index| 1 << index)
}

/// One call, as the dog's host.
pub(super) struct Call<'a> {
    pub(super) caller: &'a mut dyn Caller,
    pub(super) reporting: &'a mut Reporting,
    pub(super) records: Vec<Record>,
}

impl Host for Call<'_> {
    fn step(&mut self, step: &Step, repertoire: &Repertoire) {
        if self.reporting.wanted != 0
            && let Some(record) = RecordMaker::default().record(step, repertoire)
            && self.reporting.wanted & (1 << record.type_index()) != 0
        {
            self.records.push(record);
        }
    }

    fn goes_on(&mut self, _: &Dog) -> bool {
        self.records.len() <= MOST_RECORDS && self.caller.goes_on()
    }

    fn record(&mut self, tick: Tick, event: &Event) {
        if let Some(log) = &mut self.reporting.log {
            _ = writeln!(log, "{}", TimedEvent { tick, event: event.clone() });
        }
    }
}
