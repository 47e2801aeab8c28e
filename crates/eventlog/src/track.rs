use jiff::ZonedDateTime;
use kennel_ir::{Tick, TimedEvent};
use kennel_text::Diagnostic;

use crate::formats::{self, Context, Latest, Next, Reader, Record};
use crate::time::{Clock, Style};
use crate::{Input, Options, Reading};

/// One input of a log, while it is read.
pub(crate) struct Track {
    pub(crate) name: String,
    pub(crate) reader: Box<dyn Reader>,
    pub(crate) clock: Clock,
    latest: Latest,
}

impl Track {
    pub(crate) fn open(
        input: Input,
        options: &Options,
        context: &mut Context,
    ) -> Result<Self, Diagnostic> {
        let name = input.name.clone();
        let reader = formats::open(input, options, context)?;
        tracing::debug!(name, format = reader.reading().format.name(), "recognised a log");
        Ok(Self { name, reader, clock: Clock::new(options), latest: Latest::default() })
    }

    pub(crate) fn next(&mut self, context: &mut Context) -> Result<Next, Diagnostic> {
        let next = self.reader.next(&mut self.clock, context)?;
        context.unplaced.extend(self.clock.warning.take());
        context.place_warnings(|warning| self.reader.locate(warning));
        Ok(next)
    }

    /// Waits for the next record.
    pub(crate) fn next_record(
        &mut self,
        context: &mut Context,
    ) -> Result<Option<Record>, Diagnostic> {
        loop {
            match self.next(context)? {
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
        let tick = time.tick(origin).filter(|&tick| tick >= self.latest.tick);
        let tick = tick.ok_or_else(|| self.backwards(position))?;
        self.latest = Latest { tick, position };
        Ok(TimedEvent { tick, event })
    }

    fn backwards(&self, position: u32) -> Diagnostic {
        let (noun, before) = (self.reader.noun(), self.latest.position);
        let message =
            format!("time goes backwards: {noun} {position} is earlier than {noun} {before}");
        let mut hint = String::from("--sort puts the events in order");
        if self.clock.styles.contains(&Style::LocalDate) {
            hint += "; but if the clocks were put back, name the place with --time-zone";
        }
        let error = self.reader.locate(Diagnostic::error(message).hint(hint).into());
        if noun != "line" {
            return error;
        }
        error.label(format!(
            "this is before tick {}, which {}:{before} has",
            self.latest.tick.0, self.name
        ))
    }

    /// Takes the reader's short cut, if it has one. Returns the tick that it got to.
    pub(crate) fn read_plain(&mut self, events: &mut Vec<TimedEvent>, limit: usize) -> Tick {
        if self.clock.counts_ticks() {
            self.reader.read_plain(&mut self.latest, events, limit);
        }
        self.latest.tick
    }

    pub(crate) fn reading(&self) -> Reading {
        let times = self.clock.styles.iter().map(|style| style.name()).collect();
        Reading { times, ..self.reader.reading() }
    }
}
