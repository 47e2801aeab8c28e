use jiff::ZonedDateTime;
use kennel_ir::{Tick, TimedEvent};
use kennel_text::{Diagnostic, Diagnostics};

use crate::formats::{self, Context, Latest, Next, Reader, Record};
use crate::time::Clock;
use crate::{Input, Options};

/// One input of a log, while it is read.
pub(crate) struct Track {
    pub(crate) name: String,
    pub(crate) reader: Box<dyn Reader>,
    pub(crate) clock: Clock,
    latest: Latest,
}

impl Track {
    pub(crate) fn open(input: Input, options: &Options) -> Result<Self, Diagnostic> {
        let name = input.name.clone();
        let reader = formats::open(input)?;
        Ok(Self { name, reader, clock: Clock::new(options), latest: Latest::default() })
    }

    pub(crate) fn next(
        &mut self,
        context: &mut Context,
        warnings: &mut Diagnostics,
    ) -> Result<Next, Diagnostic> {
        let next = self.reader.next(&mut self.clock, context);
        for warning in context.names.warnings.drain(..).filter(|_| next.is_ok()) {
            warnings.push_with(warning.diagnostic.severity(), || self.reader.locate(warning));
        }
        next
    }

    /// Waits for the next record.
    pub(crate) fn next_record(
        &mut self,
        context: &mut Context,
        warnings: &mut Diagnostics,
    ) -> Result<Option<Record>, Diagnostic> {
        loop {
            match self.next(context, warnings)? {
                Next::Record(record) => return Ok(Some(record)),
                Next::Nothing => {}
                Next::End => return Ok(None),
            }
        }
    }

    /// Gives the record that was just read its tick, which must not be before the last one's.
    pub(crate) fn in_order(
        &mut self,
        record: Record,
        origin: Option<&ZonedDateTime>,
    ) -> Result<TimedEvent, Diagnostic> {
        let Record { time, event, position } = record;
        let Some(tick) = time.tick(origin).filter(|&tick| tick >= self.latest.tick) else {
            let earlier = self.latest.position;
            let message = format!("time goes backwards: line {position} is before line {earlier}");
            let error = Diagnostic::error(message).hint("--sort puts the events in order");
            return Err(self.reader.locate(error.into()));
        };
        self.latest = Latest { tick, position };
        Ok(TimedEvent { tick, event })
    }

    /// Takes the reader's short cut, if it has one. Returns the tick that it got to.
    pub(crate) fn read_plain(&mut self, events: &mut Vec<TimedEvent>, limit: usize) -> Tick {
        if self.clock.counts_ticks() {
            self.reader.read_plain(&mut self.latest, events, limit);
        }
        self.latest.tick
    }
}
