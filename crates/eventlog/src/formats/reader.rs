use jiff::ZonedDateTime;
use kennel_ir::{Tick, TimedEvent};
use kennel_text::Diagnostic;

use crate::fault::Fault;
use crate::reading::Reading;
use crate::row::Context;
use crate::time::Clock;

/// What came of reading on.
pub(crate) enum Next {
    /// Any records are in the context. A comment, say, gives none.
    More,
    /// A row that cannot be read. Those after it may be fine.
    Bad(Diagnostic),
    End,
}

impl Next {
    #[inline]
    pub(super) fn of(row: Result<(), Fault>, reader: &impl Reader) -> Result<Self, Diagnostic> {
        match row {
            Ok(()) => Ok(Self::More),
            Err(fault) if fault.is_question => Err(reader.locate(fault)),
            Err(fault) => Ok(Self::Bad(reader.locate(fault))),
        }
    }
}

/// The last record of an input so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Latest {
    pub(crate) tick: Tick,
    pub(crate) position: u32,
}

/// Reads one format into rows.
pub(crate) trait Reader: Send {
    /// Reads one line, row or message.
    fn next(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Diagnostic>;

    /// Whether [`next`](Self::next) can answer without waiting for the input.
    fn is_ready(&self) -> bool;

    /// Places a fault in the row that was read last.
    fn locate(&self, fault: Fault) -> Diagnostic;

    /// What the position of a record counts.
    fn noun(&self) -> &'static str {
        "line"
    }

    /// All but the times, which the clock knows.
    fn reading(&self) -> Reading;

    /// What is left to say once the input is read.
    fn last_words(&self) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// The date of tick 0, if the input has given it after a [`START_MARK`](crate::START_MARK).
    fn stated_start(&self) -> Option<ZonedDateTime> {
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
