use kennel_ir::{Tick, TimedEvent};
use kennel_text::Diagnostic;

use crate::context::Context;
use crate::formats::{self, Latest, Next, Reader};
use crate::input::Input;
use crate::limits;
use crate::options::Options;
use crate::reading::{ColumnUse, Reading};
use crate::row::Record;
use crate::start::Start;
use crate::time::{Moment, Style, Time, stamped_zero};

/// The most rows that are held back at the start: to see whether real dates follow a time of 0, and
/// whether there is a second session.
const ROWS_AHEAD: usize = 10_000;

/// One input of a log, while it is read.
pub(crate) struct Track {
    pub(crate) name: String,
    pub(crate) reader: Box<dyn Reader>,
    pub(crate) context: Context,
    pub(crate) start: Start,
    /// The time of its rows that is tick 0.
    pub(crate) zero: Time,
    first_tick: Tick,
    pub(crate) latest: Latest,
    is_over: bool,
}

impl Track {
    pub(crate) fn open(
        input: Input,
        options: &Options,
        is_alone: bool,
    ) -> Result<Self, Diagnostic> {
        let (name, mut options) = (input.name.clone(), options.clone());
        options.lexicon.plays_anything &= !input.has_only_stimuli;
        let (reader, mut context) = formats::open(input, &options, !is_alone)?;
        tracing::debug!(name, format = reader.reading().format.name(), "recognised a log");
        let start = Start::new(&context.settings)?;
        if let Start::At(_, clock) = &start {
            context.clock.follow(clock);
        }
        let (zero, first_tick, latest, is_over) = Default::default();
        Ok(Self { name, reader, context, start, zero, first_tick, latest, is_over })
    }

    /// Reads one row, and says whether there was one.
    pub(crate) fn read(&mut self) -> Result<bool, Diagnostic> {
        if self.is_over {
            return Ok(false);
        }
        let before = self.context.records.len();
        let next = self.reader.next(&mut self.context).map_err(|error| self.suggest(error))?;
        if !self.context.names.warnings.is_empty() {
            self.context.place_warnings(|warning| self.reader.locate(warning));
        }
        match next {
            Next::More => {}
            Next::Bad(error) => {
                self.context.records.truncate(before);
                self.context.has_rows = true;
                self.context.skipped.bad_row(error).map_err(|error| self.suggest(error))?;
            }
            Next::End => {
                self.is_over = true;
                let checked = self.reader.check_end(&self.context);
                checked.map_err(|fault| fault.diagnostic.in_file(&self.name))?;
            }
        }
        Ok(!self.is_over)
    }

    /// Reads on, to say whether actions have a column or `play`. The rows are lost.
    pub(crate) fn marks_its_actions(&mut self) -> bool {
        while self.read().is_ok_and(|has_more| has_more) {
            self.context.records.clear();
        }
        self.context.names.has_marked_actions || self.reader.reading().action_column.is_some()
    }

    /// An input that fails at once may be of a tool that has no signature.
    fn suggest(&self, error: Diagnostic) -> Diagnostic {
        if self.latest.rows == 0 { self.context.with_suggestion(error) } else { error }
    }

    /// Reads as far as the first record. If it is to be sorted, or `is_whole`, it reads them all.
    pub(crate) fn read_start(&mut self, is_whole: bool) -> Result<(), Diagnostic> {
        loop {
            let Context { records, clock, settings, sessions, .. } = &self.context;
            if is_whole && records.len() > limits::SESSION_ROWS {
                let message =
                    format!("this has more than the limit of {} rows", limits::SESSION_ROWS);
                return Err(Diagnostic::error(message).in_file(&self.name));
            }
            let may_be_unset = !clock.is_settled && !clock.counts_ticks();
            let looks_ahead = records.len() < ROWS_AHEAD
                && ((may_be_unset && settings.skip_bad)
                    || ((may_be_unset || !sessions.names.is_empty()) && self.reader.is_ready()));
            if !((is_whole || settings.sort || records.is_empty() || looks_ahead) && self.read()?) {
                break;
            }
        }
        self.context.clock.is_settled = true;
        let has_real_dates = self.context.clock.has_real_dates;
        while let Some(record) =
            self.context.records.pop_front_if(|record| has_real_dates && record.time == 0)
        {
            self.context.skipped.bad_row(self.at(stamped_zero(), record.position))?;
        }
        if self.context.settings.sort {
            self.context.records.make_contiguous().sort_by_key(|record| record.time);
        }
        Ok(())
    }

    /// Places an error in a row.
    pub(crate) fn at(&self, error: Diagnostic, position: u32) -> Diagnostic {
        match self.reader.position() == position && !self.is_over {
            true => self.reader.locate(error.into()),
            false => error.in_file(format!("{}, {} {position}", self.name, self.reader.noun())),
        }
    }

    /// The moment of the first record, which must not be in a tick before the last one's. A record
    /// from before `--start` is a bad row, and gives none.
    pub(crate) fn next_moment(&mut self) -> Result<Option<Moment>, Diagnostic> {
        let Some(&Record { time, position, .. }) = self.context.records.front() else {
            return Ok(None);
        };
        let error = match Moment::after(time - self.zero) {
            Some(moment) if moment.tick >= self.latest.tick => {
                if self.latest.rows == 0 {
                    self.first_tick = moment.tick;
                }
                self.latest = Latest { tick: moment.tick, position, rows: self.latest.rows + 1 };
                return Ok(Some(moment));
            }
            moment if self.latest.rows > 0 => {
                self.backwards(moment.unwrap_or_default().tick, position)
            }
            _ if matches!(self.start, Start::Usual) => Diagnostic::error("this time is negative")
                .hint("--start first makes the first row tick 0"),
            _ => {
                self.context.records.pop_front();
                let error =
                    self.at(Diagnostic::error("this row is earlier than --start"), position);
                return self.context.skipped.bad_row(error).map(|()| None);
            }
        };
        Err(self.at(error, position))
    }

    #[cold]
    fn backwards(&self, tick: Tick, position: u32) -> Diagnostic {
        let (noun, latest, context) = (self.reader.noun(), self.latest, &self.context);
        let before = latest.position;
        let mut message = format!(
            "time goes backwards: {noun} {position} is earlier than {noun} {before}, at tick {}",
            latest.tick.0
        );
        // A file that lists one name after another also falls to its start, but with a new name.
        let is_near_start = tick.0 <= self.first_tick.0 + (latest.tick - self.first_tick).0 / 10;
        let is_regrouped =
            context.last_new_name == position && tick > self.first_tick && latest.rows < 3;
        let names_sessions = |column: &ColumnUse| column.name.to_lowercase().contains("session");
        let starts_again = context.last_header > before
            || (is_near_start && latest.rows >= 2 && !is_regrouped)
            || self.reader.reading().columns.iter().any(names_sessions);
        let mut hint = String::from("--sort puts the events in order");
        if context.clock.styles.contains(&Style::LocalDate) {
            hint += "; but if the clocks were put back, name the place with --time-zone";
        } else if starts_again && !context.clock.is_dated() && context.sessions.names.is_empty() {
            message += ", as if a new session began";
            hint = "tell the sessions apart with --session-column, or give each a file; sort the \
                    rows only if they are all of one session"
                .to_owned();
        }
        Diagnostic::error(message).hint(hint)
    }

    /// Takes the reader's short cut, if it has one.
    pub(crate) fn read_plain(&mut self, events: &mut Vec<TimedEvent>) {
        if self.zero == 0 && !self.is_over {
            self.reader.read_plain(&self.context, &mut self.latest, events);
        }
    }

    pub(crate) fn reading(&self) -> Reading {
        Reading {
            name: self.name.clone(),
            layout: self.context.layout.as_ref().map(|layout| layout.name.clone()),
            times: self.context.clock.styles.iter().map(|style| style.name()).collect(),
            ..self.reader.reading()
        }
    }
}
