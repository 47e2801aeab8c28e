//! Settles tick 0 from the first records of the inputs.

use std::str::FromStr;

use jiff::{SignedDuration, ZonedDateTime};
use kennel_ir::{Tick, TimeError};
use kennel_text::Diagnostic;

use crate::number::Numbers;
use crate::options::Settings;
use crate::time::{Bare, Clock, DAY, HOUR, Moment, Style, Time};
use crate::track::Track;

/// What `--start` says.
pub(crate) enum Start {
    /// The earliest date or time of day, or else the recorder's own zero.
    Usual,
    First,
    /// With the clock that read it.
    At(Time, Box<Clock>),
}

impl Start {
    pub(crate) fn new(settings: &Settings) -> Result<Self, Diagnostic> {
        let Some(text) = &settings.start else { return Ok(Self::Usual) };
        if text.eq_ignore_ascii_case("first") {
            return Ok(Self::First);
        }
        let mut clock = Clock::new(settings);
        let time = clock.read(text, Bare::Ticks, &mut Numbers::new(settings.decimal_mark, false));
        Ok(Self::At(time.map_err(|fault| fault.diagnostic.in_file("--start"))?, clock.into()))
    }
}

/// What tick 0 is, if it is more than the start of the log.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    pub(crate) date: Option<ZonedDateTime>,
    pub(crate) time_of_day: Option<Time>,
    /// Whether the date comes from bare numbers, so that its user has seen no clock.
    is_unix: bool,
}

/// When a run ends. Written as a clock, it is a time of day if tick 0 is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Until {
    pub(crate) tick: Tick,
    is_clock: bool,
}

impl From<Tick> for Until {
    fn from(tick: Tick) -> Self {
        Self { tick, is_clock: false }
    }
}

impl FromStr for Until {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        Ok(Self { tick: text.parse()?, is_clock: text.contains(':') })
    }
}

impl Origin {
    pub(crate) fn tick_of(&self, Until { tick, is_clock }: Until) -> Result<Tick, Diagnostic> {
        let time = Moment::at(tick).nanos();
        let since_zero = |zero: &ZonedDateTime| {
            let end = date_at(time, &Clock::default(), Some(zero))?;
            Some(end.timestamp().as_nanosecond() - zero.timestamp().as_nanosecond())
        };
        let elapsed = self.time_of_day.map(|zero| time - zero);
        let elapsed = elapsed.or_else(|| since_zero(self.date.as_ref().filter(|_| time < DAY)?));
        let Some(elapsed) = elapsed.filter(|_| is_clock && !self.is_unix) else { return Ok(tick) };
        match Moment::after(elapsed) {
            Some(moment) => Ok(moment.tick),
            None if time < HOUR && elapsed + DAY >= HOUR => Ok(tick),
            None => {
                let next_day = Moment::after(elapsed + DAY).unwrap_or_default().tick;
                let message = format!("the end {} is a time of day before tick 0", tick.clock());
                let hint = format!(
                    "write {next_day} for that time on the next day, or {tick} for a run of that length"
                );
                Err(Diagnostic::error(message).hint(hint))
            }
        }
    }
}

/// What the times of an input count from.
#[derive(Clone, Copy, PartialEq)]
enum Base {
    Calendar,
    Midnight,
    /// The recorder's own zero.
    Recorder,
}

fn base(track: &Track) -> Option<Base> {
    let (first, clock) = (earliest(track)?, &track.context.clock);
    let is_told = matches!(track.start, Start::At(..));
    Some(match clock.styles.first()? {
        style if style.is_dated() => Base::Calendar,
        Style::Clock if first >= HOUR || clock.has_meridiem || is_told => Base::Midnight,
        _ => Base::Recorder,
    })
}

fn earliest(track: &Track) -> Option<Time> {
    track.context.records.front().map(|record| record.time)
}

/// Gives each track its zero.
pub(crate) fn settle(tracks: &mut [Track]) -> Result<Origin, Diagnostic> {
    let of = |wanted| tracks.iter().filter(move |track| base(track) == Some(wanted));
    let first = |wanted| of(wanted).filter_map(earliest).min();
    let (first_clock, first_elapsed) = (first(Base::Midnight), first(Base::Recorder));
    let has_dates = of(Base::Calendar).next().is_some();
    let date_of = |track: &Track| {
        let own = earliest(track).and_then(|time| track.context.clock.date(time));
        own.or_else(|| track.reader.marks().start)
    };
    let first_date = tracks.iter().filter_map(date_of).min();
    check_comparable(tracks)?;

    let is_unix = tracks.iter().all(|track| track.context.clock.styles == [Style::Unix]);
    let mut origin = Origin { date: first_date.clone(), time_of_day: None, is_unix };
    let has_a_calendar = has_dates || first_clock.is_some();
    for track in tracks {
        let Some(base) = base(track) else { continue };
        let date = match &track.start {
            Start::At(time, clock) => date_at(*time, clock, first_date.as_ref()),
            _ => first_date.clone(),
        };
        let nanos = |date: &ZonedDateTime| date.timestamp().as_nanosecond();
        let stated = track.reader.marks().start.filter(|_| has_dates).zip(date.as_ref());
        track.zero = match (base, &track.start) {
            (Base::Calendar, _) => date.as_ref().map_or(0, nanos),
            _ if let Some((stated, date)) = stated => nanos(date) - nanos(&stated),
            (Base::Midnight, Start::At(_, clock)) if clock.is_dated() => {
                let midnight = jiff::civil::Time::midnight();
                date.as_ref().map_or(0, |date| date.time().duration_since(midnight).as_nanos())
            }
            (Base::Midnight, Start::At(time, _)) => *time,
            (Base::Midnight, _) => first_clock.unwrap_or(0),
            // Beside a calendar, the recorder's zero is tick 0.
            (Base::Recorder, Start::At(time, clock)) if !has_a_calendar && !clock.is_dated() => {
                *time
            }
            (Base::Recorder, Start::First) if !has_a_calendar => first_elapsed.unwrap_or(0),
            (Base::Recorder, _) => 0,
        };
        if base == Base::Calendar || !has_dates {
            origin.date = date;
        }
        if base == Base::Midnight && (track.zero != 0 || track.context.layout.is_none()) {
            origin.time_of_day = Some(track.zero);
        }
    }
    Ok(origin)
}

/// The date that `--start` names. A time by itself is on the day of the `first` date, and one
/// without a zone is on its clock.
fn date_at(start: Time, clock: &Clock, first: Option<&ZonedDateTime>) -> Option<ZonedDateTime> {
    let local = match (clock.date(start), first) {
        (Some(date), Some(_)) if clock.styles == [Style::LocalDate] => date.datetime(),
        (Some(date), _) => return Some(date),
        (None, first) => {
            let time = SignedDuration::from_nanos(start.try_into().ok()?);
            first?.datetime().start_of_day().checked_add(time).ok()?
        }
    };
    local.to_zoned_datetime(first?.time_zone().clone()).ok()
}

/// Refuses inputs whose times cannot be set against each other without `--start`.
fn check_comparable(tracks: &[Track]) -> Result<(), Diagnostic> {
    let all = || tracks.iter().filter_map(|track| Some((track, base(track)?, earliest(track)?)));
    let dated = all().find(|&(_, base, _)| base == Base::Calendar);
    let latest_clock =
        all().filter(|&(_, base, _)| base == Base::Midnight).max_by_key(|&(_, _, first)| first);
    let clock = |time| Moment::after(time).unwrap_or_default().tick.clock();
    for (track, base, first) in all() {
        let may_be_midnight = track.context.clock.styles[0] == Style::Clock
            && latest_clock.is_some_and(|(.., dusk)| dusk - first > 12 * HOUR);
        let is_open = match track.start {
            Start::Usual => track.reader.marks().start.is_none(),
            Start::First => base == Base::Midnight || may_be_midnight,
            Start::At(..) => false,
        };
        let (message, hint) = match (base, dated, latest_clock) {
            (Base::Calendar, Some((other, ..)), _) => {
                let [style, other] = [track, other].map(|track| track.context.clock.styles[0]);
                other.check_beside(style).map_err(|error| error.in_file(&track.name))?;
                continue;
            }
            _ if !is_open => continue,
            (Base::Midnight, Some((other, ..)), _) => (
                format!("this log has times of day, and {} has dates", other.name),
                "name the time of day that is tick 0, as in --start 14:00:00".to_owned(),
            ),
            (_, _, Some((other, _, dusk))) if may_be_midnight => (
                format!(
                    "this log begins at {} and {} at {}, so midnight may lie between",
                    clock(first),
                    other.name,
                    clock(dusk)
                ),
                format!("say which comes first, as in --start {} --time-wrap 24h", clock(dusk)),
            ),
            (Base::Recorder, Some((other, ..)), _) | (Base::Recorder, _, Some((other, ..))) => (
                format!("this log counts from its own zero, and {} goes by the clock", other.name),
                "say when that zero was: --start first is at the other's first row, or name a \
                 time, as in --start 14:00:00"
                    .to_owned(),
            ),
            _ => continue,
        };
        return Err(Diagnostic::error(message).hint(hint).in_file(&track.name));
    }
    Ok(())
}
