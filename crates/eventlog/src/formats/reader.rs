use kennel_ir::{Tick, TimedEvent};
use kennel_text::Diagnostic;

use crate::context::Context;
use crate::lines::Marks;
use crate::reading::Reading;
use crate::record_error::{RecordError, RecordResult};

/// What came of reading on.
pub(crate) enum Next {
    /// Any records are in the context. A comment, say, gives none.
    More,
    /// A row that cannot be read. Those after it may be fine.
    Bad(Diagnostic),
    End,
}

impl Next {
    pub(super) fn of(row: RecordResult, reader: &impl Reader) -> Result<Self, Diagnostic> {
        match row {
            Ok(()) => Ok(Self::More),
            Err(fault) if fault.is_doubt => Err(reader.locate(fault)),
            Err(fault) => Ok(Self::Bad(reader.locate(fault))),
        }
    }
}

/// The last record of an input so far, and how many it has had.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Latest {
    pub(crate) tick: Tick,
    pub(crate) position: u32,
    pub(crate) rows: usize,
}

/// Reads one format into rows.
pub(crate) trait Reader: Send {
    /// Reads one line, row or message.
    fn next(&mut self, context: &mut Context) -> Result<Next, Diagnostic>;

    /// Whether [`next`](Self::next) can answer without waiting for the input.
    fn is_ready(&self) -> bool;

    /// That of the row that was read last.
    fn position(&self) -> u32;

    /// Places a fault in that row.
    fn locate(&self, fault: RecordError) -> Diagnostic;

    /// What the position of a record counts.
    fn noun(&self) -> &'static str {
        "line"
    }

    /// All but what the context knows.
    fn reading(&self) -> Reading;

    /// The doubts that only the whole input can raise.
    fn check_end(&self, _context: &Context) -> RecordResult {
        Ok(())
    }

    /// What the input has said of its own start and end.
    fn marks(&self) -> Marks {
        Marks::default()
    }

    /// Takes the [short cut](super::short_cut) past [`next`](Self::next), until `events` are a batch.
    fn read_plain(&mut self, _: &Context, _: &mut Latest, _: &mut Vec<TimedEvent>) {}
}
