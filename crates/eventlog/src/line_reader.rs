use std::time::Duration;

use kennel_ir::Event;
use kennel_text::{Diagnostic, Diagnostics};

use crate::lines::narrow;
use crate::number::Numbers;
use crate::options::Options;
use crate::row::{Context, Row, Signal};
use crate::sensors::Sensors;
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
/// let event = LineReader::new(&options).read("dock off", Duration::ZERO)?;
/// assert_eq!(event.unwrap().to_string(), "OFF_STATION");
/// # Ok::<(), kennel_text::Diagnostic>(())
/// ```
pub struct LineReader {
    context: Context,
    sensors: Sensors,
    numbers: Numbers,
}

impl LineReader {
    /// Of the options, those for names and numbers apply. A raw `TOUCH` stays raw.
    pub fn new(options: &Options) -> Self {
        let mut context = Context::new(options);
        (context.touch, context.wants_observations) = (None, true);
        Self {
            context,
            sensors: Sensors::default(),
            numbers: Numbers::new(options.decimal_mark, false),
        }
    }

    /// The event of a line, if it gives one. `now` times a touch from its start to its stop. The
    /// error has no place.
    pub fn read(&mut self, line: &str, now: Duration) -> Result<Option<Event>, Diagnostic> {
        let line: String = without_comment(line).trim().chars().map(narrow).collect();
        if self.context.names.drops(&line, None) {
            return Ok(None);
        }
        let now = Moment::from_nanos(now.as_nanos()).unwrap_or_default();
        let row = Row::new(Time::Elapsed(now), &line, 0);
        self.context.add(row, &mut self.numbers).map_err(|fault| fault.diagnostic)?;
        Ok(match self.context.records.pop_front().map(|record| record.signal) {
            Some(Signal::Event(event)) => Some(event),
            Some(Signal::Report(report)) => self.sensors.hear(*report, (now, None), &self.context),
            Some(Signal::Played(_)) => None,
            None => {
                let message = "its value is neither on nor off";
                return Err(Diagnostic::error(message));
            }
        })
    }

    /// The warnings since the last call. They have no place.
    pub fn take_warnings(&mut self) -> Diagnostics {
        self.context.place_warnings(|fault| fault.diagnostic);
        std::mem::take(&mut self.context.warnings)
    }
}
