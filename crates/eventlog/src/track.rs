use std::collections::VecDeque;

use kennel_ir::{Tick, TimedEvent};
use kennel_text::Diagnostic;

use crate::formats::{self, Latest, Next, Reader};
use crate::input::Input;
use crate::options::Options;
use crate::reading::Reading;
use crate::row::{Context, Record};
use crate::time::{Clock, Moment, Origin, Style, stamped_zero};

/// The most rows at time 0 that are held back, to see whether real dates follow.
const HELD_ZEROS: usize = 10_000;

/// One input of a log, while it is read.
pub(crate) struct Track {
    pub(crate) name: String,
    pub(crate) reader: Box<dyn Reader>,
    pub(crate) clock: Clock,
    /// Read, and not yet delivered.
    pub(crate) records: VecDeque<Record>,
    latest: Latest,
    is_over: bool,
}

impl Track {
    pub(crate) fn open(
        input: Input,
        options: &Options,
        context: &mut Context,
    ) -> Result<Self, Diagnostic> {
        let name = input.whole.as_ref().unwrap_or(&input.name).clone();
        let reader = formats::open(input, options, context)?;
        tracing::debug!(name, format = reader.reading().format.name(), "recognised a log");
        let (records, latest) = Default::default();
        Ok(Self { name, reader, clock: Clock::new(options), records, latest, is_over: false })
    }

    /// Reads one row, and says whether there was one.
    #[inline]
    pub(crate) fn read(&mut self, context: &mut Context) -> Result<bool, Diagnostic> {
        if self.is_over {
            return Ok(false);
        }
        let next = self.reader.next(&mut self.clock, context)?;
        if self.clock.warning.is_some() {
            context.unplaced.extend(self.clock.warning.take());
        }
        context.place_warnings(|warning| self.reader.locate(warning));
        match next {
            Next::More if self.records.is_empty() => {
                std::mem::swap(&mut self.records, &mut context.records)
            }
            Next::More => self.records.append(&mut context.records),
            Next::Bad(error) => {
                context.records.clear();
                context.skipped.bad_row(error)?;
            }
            Next::End => {
                self.is_over = true;
                self.reader
                    .last_words()
                    .into_iter()
                    .for_each(|it| context.warnings.push(it.in_file(&self.name)));
            }
        }
        Ok(!self.is_over)
    }

    /// Reads as far as the first record, or else `everything`.
    pub(crate) fn read_start(
        &mut self,
        everything: bool,
        context: &mut Context,
    ) -> Result<(), Diagnostic> {
        let may_wait = context.skipped.allows_bad_rows;
        while (everything
            || self.records.is_empty()
            || (!self.clock.is_settled
                && !self.clock.counts_ticks()
                && self.records.len() < HELD_ZEROS
                && (may_wait || self.reader.is_ready())))
            && self.read(context)?
        {}
        self.clock.is_settled = true;
        while let Some(record) =
            self.records.pop_front_if(|it| self.clock.has_real_dates && it.time.is_zero())
        {
            context.skipped.bad_row(self.at(stamped_zero(), record.position))?;
        }
        Ok(())
    }

    /// Places an error in a row that has been read past.
    pub(crate) fn at(&self, error: Diagnostic, position: u32) -> Diagnostic {
        error.in_file(format!("{}, {} {position}", self.name, self.reader.noun()))
    }

    /// The moment of the first record, which must not be in a tick before the last one's. A record
    /// from before `--start` is a bad row, and gives none.
    #[inline]
    pub(crate) fn next_moment(
        &mut self,
        origin: &Origin,
        has_start: bool,
        context: &mut Context,
    ) -> Result<Option<Moment>, Diagnostic> {
        let Some(&Record { time, position, .. }) = self.records.front() else { return Ok(None) };
        match origin.moment(time) {
            Some(moment) if moment.tick >= self.latest.tick => {
                self.latest = Latest { tick: moment.tick, position };
                Ok(Some(moment))
            }
            None if has_start && self.latest.position == 0 => {
                self.records.pop_front();
                context.skipped.bad_row(self.at(before_start(), position)).map(|()| None)
            }
            _ => Err(self.backwards(position)),
        }
    }

    #[cold]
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
    #[inline]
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

pub(crate) fn before_start() -> Diagnostic {
    Diagnostic::error("this row is earlier than --start")
}
