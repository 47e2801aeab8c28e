use jiff::civil::Date;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use kennel_ir::{Tick, TimeUnit};
use kennel_text::Diagnostic;

use super::amount::{
    bare_number, elapsed_or_unix, no_unit, on_the_clock, plain_nanos, refuse, was_rounded,
    with_point,
};
use super::date::{self, Written};
use super::laps::{Laps, has_meridiem};
use super::moment::{HOUR, SECOND, Time};
use super::style::Style;
use super::unit::{Bare, Unit};
use crate::number::{Numbers, Scale};
use crate::options::{DateOrder, Settings, ShortTimes, Wrap};
use crate::record_error::{RecordError, RecordResult, quoted};

const YEAR: Time = 365 * 24 * HOUR;

/// What comes of a `--time-unit` that is not the unit in a heading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum UnitConflict {
    /// The flag is a layout's, or may be meant for another log.
    #[default]
    HeadingWins,
    /// A flag outranks the layout.
    FlagWins,
    Doubt,
}

/// Reads the times of one input, each in the light of those before it.
#[derive(Clone, Default)]
pub(crate) struct Clock {
    pub(crate) unit: Option<TimeUnit>,
    pub(crate) unit_conflict: UnitConflict,
    pub(crate) zone: Option<TimeZone>,
    pub(crate) date_order: Option<DateOrder>,
    pub(crate) short_times: Option<ShortTimes>,
    pub(crate) wrap: Option<Wrap>,
    in_order: bool,
    /// The heading, the unit in nanoseconds and the style of the last bare number.
    habit: Option<(Bare, u64, Style)>,
    /// Whether any time so far binds the later ones. A first time of 0 does not, while it is held back.
    pub(crate) is_settled: bool,
    /// Whether it has had dates of a real calendar, among which a time of 0 is a slip.
    pub(crate) has_real_dates: bool,
    pub(crate) has_meridiem: bool,
    /// Whether a date has shown that its clock is no 12-hour dial.
    tells_afternoons: bool,
    laps: Laps,
    last_date: Option<(Date, Timestamp)>,
    /// The zone of the first date.
    own_zone: Option<TimeZone>,
    /// Those met so far, in that order.
    pub(crate) styles: Vec<Style>,
}

impl Clock {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self { in_order: !settings.sort, ..settings.clock.clone() }
    }

    pub(crate) fn read(
        &mut self,
        text: &str,
        bare: Bare,
        numbers: &mut Numbers,
    ) -> RecordResult<Time> {
        if let Some((heading, unit, style)) = self.habit
            && heading == bare
            && (self.unit.is_some() || bare != Bare::Ticks)
            && let Some(nanos) = plain_nanos(text, unit, numbers.mark == Some('.'))
            && let Ok((time, found)) = elapsed_or_unix(nanos, Style::WithUnits)
            && (found == Style::Unix) == (style == Style::Unix)
        {
            return Ok(time);
        }
        self.read_any(text, bare, numbers)
    }

    /// A copy for a second column, such as the ends of bouts, whose times are no steps forward.
    pub(crate) fn aside(&self) -> Self {
        let is_doubt = self.unit_conflict == UnitConflict::Doubt;
        let unit_conflict = if is_doubt { UnitConflict::HeadingWins } else { self.unit_conflict };
        Self { unit_conflict, ..self.clone() }
    }

    /// One for lengths of time.
    pub(crate) fn for_durations(&self) -> Self {
        let Self { unit, unit_conflict, short_times, .. } = self.aside();
        Self { unit, unit_conflict, short_times, ..Self::default() }
    }

    /// Makes clock times count on from `start`, so that those after midnight are on the next day.
    pub(crate) fn follow(&mut self, start: &Self) {
        self.laps = start.laps.clone();
    }

    /// Forgets the times so far, for a new session.
    pub(crate) fn restart(&mut self) {
        (self.laps, self.last_date) = Default::default();
    }

    fn read_any(&mut self, text: &str, bare: Bare, numbers: &mut Numbers) -> RecordResult<Time> {
        let unit = self.unit_under(bare, text)?;
        let is_coarse = unit.is_some_and(|unit| unit.multiple().1 == TimeUnit::Second);
        let scale = if is_coarse { Scale::Coarse } else { Scale::Fine };
        let (sign, unsigned) = text.strip_prefix(['-', '−']).map_or((1, text), |rest| (-1, rest));
        let (mut habit, refuse) = (None, |error| refuse(text, error));
        let (time, style) = if let Some(plain) = numbers.plain(unsigned, scale)? {
            if unit.is_none() && (bare == Bare::Unknown || plain.contains('.')) {
                return Err(no_unit(text, &plain));
            }
            let (count, base) = unit.unwrap_or(Unit::TICK).multiple();
            habit = Some(count as u64 * base.nanos());
            bare_number(&plain, unit.unwrap_or(Unit::TICK)).map_err(refuse)?
        } else if date::is_date(text) {
            let written = date::parse(text, &mut self.date_order)?;
            self.place_date(written, text)?
        } else if text.contains(':') {
            let clock = unsigned.replace(',', ".");
            match on_the_clock(&clock, self.short_times).map_err(refuse)? {
                (time, _) if sign < 0 => (time, Style::Stopwatch),
                (time, style) => {
                    self.has_meridiem |= has_meridiem(text);
                    (self.laps.elapsed((time, text), self.wrap, self.in_order)?, style)
                }
            }
        } else {
            let nanos = Tick::parse_nanos(&with_point(unsigned, numbers)?, None);
            nanos.and_then(|nanos| elapsed_or_unix(nanos, Style::WithUnits)).map_err(refuse)?
        };
        if style == Style::Unix && was_rounded(text) {
            let message = format!("the Unix time {} has lost its last digits", quoted(text));
            return Err(RecordError::error(message, text)
                .hint("a spreadsheet rounded it: save the column as text"));
        }
        self.note(time, style).map_err(|error| RecordError::new(error, text))?;
        self.habit = habit.filter(|_| self.is_settled).map(|unit| (bare, unit, style));
        Ok(sign * time)
    }

    fn unit_under(&self, bare: Bare, text: &str) -> RecordResult<Option<Unit>> {
        let asked = self.unit.map(Unit::Of);
        let Bare::In(unit) = bare else { return Ok(asked) };
        match (asked.filter(|&asked| asked != unit), self.unit_conflict) {
            (Some(asked), UnitConflict::FlagWins) => Ok(Some(asked)),
            (Some(asked), UnitConflict::Doubt) => {
                let (headed, asked) = (unit.plural(), asked.plural());
                let message = format!("the heading says {headed}, but --time-unit says {asked}");
                Err(RecordError::doubt(message, text, "leave the flag out, or mend the heading"))
            }
            _ => Ok(Some(unit)),
        }
    }

    /// A recorder's nanoseconds, which count from 1970 or else from the start of a simulation.
    pub(crate) fn read_nanos(&mut self, nanos: u64) -> RecordResult<Time> {
        let (time, simulated) = (Time::from(nanos), Style::Bare(Unit::NANOSECOND));
        self.note(time, if time > YEAR { Style::Unix } else { simulated })?;
        Ok(time)
    }

    /// The nanoseconds in each of the bare numbers that it has been reading, unless they are dates.
    pub(crate) fn habitual_unit(&self) -> Option<u64> {
        self.habit.filter(|&(.., style)| style != Style::Unix).map(|(_, unit, _)| unit)
    }

    /// Whether bare numbers have turned out to be ticks.
    pub(crate) fn counts_ticks(&self) -> bool {
        self.styles.contains(&Style::Bare(Unit::TICK))
    }

    pub(crate) fn is_dated(&self) -> bool {
        self.styles.first().is_some_and(|style| style.is_dated())
    }

    /// A time of this input as a date, if it is one.
    pub(crate) fn date(&self, time: Time) -> Option<ZonedDateTime> {
        let date = Timestamp::from_nanosecond(time).ok().filter(|_| self.is_dated())?;
        let zone = self.zone.as_ref().or(self.own_zone.as_ref());
        Some(date.to_zoned_datetime(zone.cloned().unwrap_or(TimeZone::UTC)))
    }

    fn note(&mut self, time: Time, style: Style) -> Result<(), Diagnostic> {
        if time == 0 && self.has_real_dates {
            return Err(stamped_zero());
        }
        let is_real_date = style.is_dated() && time > YEAR;
        if is_real_date && !self.is_settled {
            self.styles.clear();
        }
        if !self.styles.contains(&style) {
            self.styles.first().map_or(Ok(()), |first| first.check_beside(style))?;
            self.styles.push(style);
        }
        self.is_settled |= time != 0;
        self.has_real_dates |= is_real_date;
        Ok(())
    }

    fn place_date(&mut self, written: Written, text: &str) -> RecordResult<(Time, Style)> {
        let Written { mut local, offset, zone } = written;
        if self.last_date.is_some_and(|(day, _)| day != local.date()) {
            self.laps = Laps::default();
        }
        // Beside a date, a dial is the only clock that starts again.
        let shown = local.time().duration_since(jiff::civil::Time::midnight()).as_nanos();
        self.tells_afternoons |= shown >= 13 * HOUR || has_meridiem(text);
        if offset.is_none() && shown >= HOUR && !self.tells_afternoons {
            let laps = self.laps.elapsed((shown, text), self.wrap, self.in_order)? - shown;
            local = local.saturating_add(SignedDuration::from_secs((laps / SECOND) as i64));
        }
        let zone = zone.or(offset.map(TimeZone::fixed)).or_else(|| self.zone.clone());
        let style = if zone.is_some() { Style::Date } else { Style::LocalDate };
        let zone = zone.unwrap_or(TimeZone::UTC);
        let at = |offset: Offset| {
            offset.to_timestamp(local).map_err(|error| RecordError::error(error.to_string(), text))
        };
        let date = match (offset, zone.to_ambiguous_timestamp(local).offset()) {
            (Some(offset), _) | (None, AmbiguousOffset::Unambiguous { offset }) => at(offset)?,
            // The hour that comes twice. It is the second time round once the first would be a step back.
            (None, AmbiguousOffset::Fold { before, after }) if self.in_order => {
                let first = at(before)?;
                let step_back = self.last_date.map(|(_, last)| last.duration_since(first));
                if step_back >= Some(SignedDuration::from_secs(1)) { at(after)? } else { first }
            }
            (None, ambiguous) => {
                let is_gap = matches!(ambiguous, AmbiguousOffset::Gap { .. });
                let how = if is_gap { "skipped" } else { "repeated" };
                let message = format!("a change of the clocks {how} {}", quoted(text));
                return Err(RecordError::error(message, text)
                    .hint("check --time-zone, or give the time an offset"));
            }
        };
        self.own_zone.get_or_insert(zone);
        self.last_date = Some((local.date(), date));
        Ok((date.as_nanosecond(), style))
    }
}

pub(crate) fn stamped_zero() -> Diagnostic {
    Diagnostic::error("this is stamped 0, among real dates")
        .hint("the recorder's clock may not have been set yet")
}
