//! One reader for each format. All give records; what follows from those is the same for all.

mod text;

use kennel_ir::{Event, EventName, Field, Tick, TimedEvent, TouchLimits};
use kennel_text::Diagnostic;

use crate::Input;
use crate::fault::Fault;
use crate::lines::Lines;
use crate::names::Names;
use crate::time::{Clock, Time};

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
    pub(crate) touch: TouchLimits,
}

impl Context {
    fn event(&self, name: EventName, fields: Vec<Field>) -> Event {
        let mut event = Event::with_fields(name, fields);
        self.touch.classify(&mut event);
        event
    }
}

pub(crate) trait Reader: Send {
    /// Reads one line, row or message.
    fn next(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Diagnostic>;

    /// Whether [`next`](Self::next) can answer without waiting for the input.
    fn is_ready(&self) -> bool;

    /// Places a fault in the record that was read last.
    fn locate(&self, fault: Fault) -> Diagnostic;

    /// A short cut past [`next`](Self::next): appends records until `events` has `limit`, for as long
    /// as they have whole ticks, are in order and give nothing to say.
    fn read_plain(&mut self, _latest: &mut Latest, _events: &mut Vec<TimedEvent>, _limit: usize) {}
}

pub(crate) fn open(input: Input) -> Result<Box<dyn Reader>, Diagnostic> {
    Ok(Box::new(text::TextReader::new(Lines::new(input))))
}
