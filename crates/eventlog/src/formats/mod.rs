//! One reader for each format. All give records; what follows from those is the same for all.

mod cells;
mod heading;
mod headless;
mod json;
mod layout;
mod mcap;
mod object;
mod plain_line;
mod rival;
mod sniff;
mod table;
mod text;
mod top;

use kennel_ir::{Event, EventKind, EventName, Field, Tick, TimedEvent, TouchLimits};
use kennel_text::{Diagnostic, Diagnostics};

use crate::fault::Fault;
use crate::lines::Lines;
use crate::names::Names;
use crate::time::{Clock, Time};
use crate::{Input, Options, Reading};

/// An event as its input states it.
pub(crate) struct Record {
    pub(crate) time: Time,
    pub(crate) event: Event,
    /// Its line, or in a recording its number.
    pub(crate) position: u32,
}

pub(crate) enum Next {
    Record(Record),
    /// A comment, say. The next call may have to wait.
    Nothing,
    End,
}

/// The last record of an input so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Latest {
    pub(crate) tick: Tick,
    pub(crate) position: u32,
}

/// What the inputs of a log share.
pub(crate) struct Context {
    pub(crate) names: Names,
    touch: TouchLimits,
    has_warned_of_touch: bool,
    /// Warnings about the record that is being read.
    pub(crate) unplaced: Vec<Fault>,
    pub(crate) warnings: Diagnostics,
}

impl Context {
    pub(crate) fn new(options: &Options) -> Self {
        let names = Names::new(options.renames.clone(), options.known.clone());
        Self {
            names,
            touch: options.touch,
            has_warned_of_touch: false,
            unplaced: Vec::new(),
            warnings: Diagnostics::default(),
        }
    }

    pub(crate) fn place_warnings(&mut self, locate: impl Fn(Fault) -> Diagnostic) {
        // It is called for every record.
        if self.names.warnings.is_empty() && self.unplaced.is_empty() {
            return;
        }
        for warning in self.names.warnings.drain(..).chain(self.unplaced.drain(..)) {
            self.warnings.push_with(warning.diagnostic.severity(), || locate(warning));
        }
    }

    /// The event, with a raw touch classified.
    fn event(&mut self, name: EventName, fields: Vec<Field>) -> Result<Event, Fault> {
        if name.kind() == EventKind::Touch {
            match fields.iter().find(|field| field.name.name() == "ms") {
                Some(ms) if ms.value < 0.0 => {
                    return Err(Fault::error("this touch has a negative length", ""));
                }
                None if !std::mem::replace(&mut self.has_warned_of_touch, true) => {
                    let message = "this TOUCH has no field `ms`, so it is not classified";
                    self.unplaced.push(Diagnostic::warning(message).into());
                }
                _ => {}
            }
        }
        let mut event = Event::with_fields(name, fields);
        self.touch.classify(&mut event);
        Ok(event)
    }
}

pub(crate) trait Reader: Send {
    /// Reads one line, row or message.
    fn next(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Diagnostic>;

    /// Whether [`next`](Self::next) can answer without waiting for the input.
    fn is_ready(&self) -> bool;

    /// Places a fault in the record that was read last.
    fn locate(&self, fault: Fault) -> Diagnostic;

    /// What the position of a record counts.
    fn noun(&self) -> &'static str {
        "line"
    }

    /// All but the times, which the clock knows.
    fn reading(&self) -> Reading;

    /// The date of tick 0, if the input has given it after a [`START_MARK`](crate::START_MARK).
    fn stated_start(&self) -> Option<jiff::ZonedDateTime> {
        None
    }

    /// See [`Log::stated_end`](crate::Log::stated_end).
    fn stated_end(&self) -> Option<Tick> {
        None
    }

    /// A short cut past [`next`](Self::next): appends records until `events` has `limit`, for as long
    /// as they have whole ticks, are in order and give nothing to say.
    fn read_plain(&mut self, _latest: &mut Latest, _events: &mut Vec<TimedEvent>, _limit: usize) {}
}

/// What people take for logs, by the bytes that it begins with, and what to do about it.
const FOREIGN: [(&[u8], &str, &str); 6] = [
    (b"PK\x03\x04", "a spreadsheet or a ZIP archive", "save the sheet as CSV, or unpack it"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook", "save the sheet as CSV"),
    (b"\x1f\x8b", "a gzip archive", "unpack it, or pipe it in: gzip -dc FILE | kennel ... -"),
    (
        b"\x28\xb5\x2f\xfd",
        "a zstd archive",
        "unpack it, or pipe it in: zstd -dc FILE | kennel ... -",
    ),
    (b"SQLite format", "an SQLite database", "`ros2 bag convert` turns such a bag into MCAP"),
    (b"#ROSBAG V", "a ROS 1 bag", "`mcap convert` turns it into MCAP"),
];

/// Recognises an input by its content.
pub(crate) fn open(
    mut input: Input,
    options: &Options,
    context: &mut Context,
) -> Result<Box<dyn Reader>, Diagnostic> {
    let signatures: Vec<_> =
        FOREIGN.iter().map(|&(bytes, ..)| bytes).chain([::mcap::MAGIC]).collect();
    match input.starts_with_any(&signatures)?.map(|index| FOREIGN.get(index)) {
        Some(Some(&(_, what, hint))) => {
            Err(input.error(format!("this binary file is {what}, not a log")).hint(hint))
        }
        Some(None) => Ok(Box::new(mcap::McapReader::new(input, options))),
        None => sniff::open(Lines::new(input), options, context),
    }
}
