use std::sync::Arc;
use std::time::Duration;

use kennel_ir::Event;
use kennel_text::{Diagnostic, Diagnostics};

use crate::bouts::Bouts;
use crate::context::Context;
use crate::lines::narrow;
use crate::options::Options;
use crate::row::{Meaning, Row};
use crate::spelling::without_comment;
use crate::time::{Moment, Time};

/// Reads events that have no time, a line at a time, with the renames and values of a log.
///
/// ```
/// use std::time::Duration;
/// use kennel_eventlog::{LineReader, Options};
///
/// let mut options = Options::default();
/// options.set("map", "dock=ON_STATION")?;
/// let event = LineReader::new(&options)?.read("dock off", Duration::ZERO)?;
/// assert_eq!(event.unwrap().to_string(), "OFF_STATION");
/// # Ok::<(), kennel_text::Diagnostic>(())
/// ```
pub struct LineReader {
    context: Context,
    bouts: Bouts,
}

impl LineReader {
    /// Of the options, those for names and numbers apply. A raw `TOUCH` stays raw.
    pub fn new(options: &Options) -> Result<Self, Diagnostic> {
        let mut context = Context::new(options, None, false)?;
        let mut bouts = Bouts::new(Arc::clone(&context.names.lexicon));
        (context.is_live, bouts.is_live, context.names.leaves_fields) = (true, true, true);
        Ok(Self { context, bouts })
    }

    /// The event of a line, if it gives one. `now` times a touch from its start to its stop. The
    /// error has no place.
    pub fn read(&mut self, line: &str, now: Duration) -> Result<Option<Event>, Diagnostic> {
        let line: String = without_comment(line).trim().chars().map(narrow).collect();
        if self.context.drops(&line, None, false) {
            return Ok(None);
        }
        let time = now.as_nanos() as Time;
        let row = Row { time, name: &line, ..Row::default() };
        self.context.add(row).map_err(|fault| fault.diagnostic)?;
        if let Some(record) = self.context.records.pop_front() {
            // A sensor may have gone on before the dog began to listen.
            let now = Moment::after(time).unwrap_or_default();
            _ = self.bouts.hear(record.signal, now, (0, 0));
        }
        Ok(match self.bouts.results.pop() {
            Some(Meaning::Event(event)) => Some(event),
            _ if self.context.skipped.take_value_rows() > 0 => {
                return Err(Diagnostic::error("its value is neither on nor off"));
            }
            _ => None,
        })
    }

    /// The warnings since the last call. They have no place, and none is about a field.
    pub fn take_warnings(&mut self) -> Diagnostics {
        self.context.place_warnings(|fault| fault.diagnostic);
        std::mem::take(&mut self.context.warnings)
    }
}
