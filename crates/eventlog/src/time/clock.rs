use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use kennel_ir::{Tick, TimeError, TimeUnit};
use kennel_text::Diagnostic;

use super::amount::{
    bare_number, elapsed_or_unix, no_unit, on_the_clock, plain_nanos, refuse, was_rounded,
    with_point,
};
use super::date::{self, Written};
use super::midnight::{Midnights, Turn};
use super::moment::Time;
use super::style::Style;
use super::unit::{Bare, Unit};
use crate::fault::{Fault, quoted};
use crate::limits;
use crate::number::{Numbers, Scale};
use crate::options::{DateOrder, Options, ShortTimes};

/// Reads the times of one input, each in the light of those before it.
#[derive(Clone)]
pub(crate) struct Clock {
    unit: Option<TimeUnit>,
    zone: Option<TimeZone>,
    date_order: Option<DateOrder>,
    short_times: Option<ShortTimes>,
    in_order: bool,
    /// The heading, the unit in nanoseconds and the style of the last bare number.
    habit: Option<(Bare, u64, Style)>,
    /// Whether any time so far binds the later ones. A first time of 0 does not, while it is held back.
    pub(crate) is_settled: bool,
    /// Whether it has had dates of a real calendar, among which a time of 0 is a slip.
    pub(crate) has_real_dates: bool,
    midnights: Midnights,
    last_date: Option<Timestamp>,
    /// The zone of the first date.
    own_zone: Option<TimeZone>,
    /// Those met so far, in that order.
    pub(crate) styles: Vec<Style>,
    /// About the time that was read last.
    pub(crate) warning: Option<Fault>,
}

impl Clock {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            unit: options.time_unit,
            zone: options.time_zone.clone(),
            date_order: options.date_order,
            short_times: options.short_times,
            in_order: !options.sort,
            habit: None,
            is_settled: false,
            has_real_dates: false,
            midnights: Midnights::default(),
            last_date: None,
            own_zone: None,
            styles: Vec::new(),
            warning: None,
        }
    }

    #[inline]
    pub(crate) fn read(
        &mut self,
        text: &str,
        bare: Bare,
        numbers: &mut Numbers,
    ) -> Result<Time, Fault> {
        if let Some((heading, unit, style)) = self.habit
            && heading == bare
            && let has_decimals = numbers.has_decimal_point()
            && (self.unit.is_some() || bare != Bare::Ticks)
            && let Some(nanos) = plain_nanos(text, unit, has_decimals)
            && let Ok((time, found)) = elapsed_or_unix(nanos, Style::WithUnits)
            && (found == Style::Unix) == (style == Style::Unix)
        {
            return Ok(time);
        }
        self.read_any(text, bare, numbers)
    }

    /// Reads a time that is no step forward for this clock, such as the end of an interval.
    pub(crate) fn peek(
        &self,
        text: &str,
        bare: Bare,
        numbers: &mut Numbers,
    ) -> Result<Time, Fault> {
        self.clone().read(text, bare, numbers)
    }

    /// Makes clock times count on from `start`, so that those after midnight are on the next day.
    pub(crate) fn follow(&mut self, start: &Self) {
        self.midnights = start.midnights.clone();
    }

    fn read_any(&mut self, text: &str, bare: Bare, numbers: &mut Numbers) -> Result<Time, Fault> {
        let unit = match bare {
            Bare::In(unit) => Some(unit),
            _ => self.unit.map(Unit::Of),
        };
        let is_coarse = unit.is_some_and(|unit| unit.multiple().1 == TimeUnit::Second);
        let scale = if is_coarse { Scale::Coarse } else { Scale::Fine };
        let mut habit = None;
        let (time, style) = if let Some(plain) = numbers.plain(text, scale)? {
            if unit.is_none() && (bare == Bare::Unknown || plain.contains('.')) {
                return Err(no_unit(text, &plain));
            }
            let (count, base) = unit.unwrap_or(Unit::TICK).multiple();
            habit = Some(count as u64 * base.nanos());
            bare_number(&plain, unit.unwrap_or(Unit::TICK)).map_err(|error| refuse(text, error))?
        } else if date::is_date(text) {
            let written = date::parse(text, &mut self.date_order)?;
            self.place_date(written, text)?
        } else if text.contains(':') {
            (self.clock_time(text).map_err(|error| refuse(text, error))?, Style::Clock)
        } else {
            let nanos = Tick::parse_nanos(&with_point(text, numbers)?, None);
            nanos
                .and_then(|nanos| elapsed_or_unix(nanos, Style::WithUnits))
                .map_err(|error| refuse(text, error))?
        };
        if style == Style::Unix && was_rounded(text) {
            let message = format!("the Unix time {} has lost its last digits", quoted(text));
            return Err(Fault::error(message, text)
                .hint("a spreadsheet rounded it: save the column as text"));
        }
        self.warn_if_overruled(bare, text);
        self.note(time, style).map_err(|error| Fault::new(error, text))?;
        self.habit = habit.filter(|_| self.is_settled).map(|unit| (bare, unit, style));
        Ok(time)
    }

    /// A recorder's nanoseconds, which count from 1970 or else from the start of a simulation.
    pub(crate) fn read_nanos(&mut self, nanos: u64) -> Result<Time, Fault> {
        let ticks = Tick(nanos / TimeUnit::Tick.nanos());
        let (time, style) = match Timestamp::from_nanosecond(nanos.into()) {
            Ok(date) if ticks > limits::GAP => (Time::Date(date), Style::Unix),
            _ => (
                Time::after(nanos.into()).unwrap_or(Time::ZERO),
                Style::Bare(Unit::Of(TimeUnit::Nanosecond)),
            ),
        };
        self.note(time, style)?;
        Ok(time)
    }

    /// Whether bare numbers have turned out to be ticks.
    pub(crate) fn counts_ticks(&self) -> bool {
        self.styles.contains(&Style::Bare(Unit::TICK))
    }

    /// A time of this input as a date, if it is one.
    pub(crate) fn date(&self, time: Time) -> Option<ZonedDateTime> {
        let Time::Date(date) = time else { return None };
        let zone = self.zone.as_ref().or(self.own_zone.as_ref());
        Some(date.to_zoned_datetime(zone.cloned().unwrap_or(TimeZone::UTC)))
    }

    fn warn_if_overruled(&mut self, bare: Bare, text: &str) {
        if let (Bare::In(unit), Some(asked)) = (bare, self.unit)
            && unit != Unit::Of(asked)
            && self.styles.is_empty()
        {
            let message =
                format!("the heading says {}, so --time-unit does not apply here", unit.plural());
            self.warning = Some(Fault::new(Diagnostic::warning(message), text));
        }
    }

    fn note(&mut self, time: Time, style: Style) -> Result<(), Diagnostic> {
        if time.is_zero() && self.has_real_dates {
            return Err(stamped_zero());
        }
        let is_real_date = matches!(time, Time::Date(_)) && time.seconds() > 365.0 * 86_400.0;
        if is_real_date && !self.is_settled {
            self.styles.clear();
        }
        self.note_style(style)?;
        self.is_settled |= !time.is_zero();
        self.has_real_dates |= is_real_date;
        Ok(())
    }

    fn note_style(&mut self, style: Style) -> Result<(), Diagnostic> {
        if self.styles.contains(&style) {
            return Ok(());
        }
        if let Some(first) = self.styles.first() {
            if first.is_dated() != style.is_dated() {
                let message = format!("this log has both {} and {}", first.name(), style.name());
                return Err(
                    Diagnostic::error(message).hint("either every time has a date, or none has")
                );
            }
            first.check_zones(style)?;
        }
        self.styles.push(style);
        Ok(())
    }

    fn clock_time(&mut self, text: &str) -> Result<Time, TimeError> {
        let clock = text.replace(',', ".");
        let nanos = if let Some((days, rest)) = clock.split_once("day") {
            // Python prints a length of time as `1 day, 0:00:05` or `1 days 00:00:05`.
            let rest = rest.trim_start_matches(['s', '.']);
            Tick::parse_nanos(&format!("{days}d"), None)? + Tick::parse_nanos(rest, None)?
        } else {
            let (nanos, turn) =
                self.midnights.elapsed(on_the_clock(&clock, self.short_times)?, self.in_order);
            if turn == Turn::Doubtful {
                let day = if self.in_order { "the next day" } else { "the same day" };
                let warning = Diagnostic::warning(format!("{} is taken for {day}", quoted(text)));
                self.warning =
                    Some(Fault::new(warning, text).hint("a date with each time leaves no doubt"));
            }
            nanos
        };
        Time::after(nanos)
    }

    fn place_date(&mut self, written: Written, text: &str) -> Result<(Time, Style), Fault> {
        let Written { local, offset, zone } = written;
        let zone = zone.or(offset.map(TimeZone::fixed)).or_else(|| self.zone.clone());
        let style = if zone.is_some() { Style::Date } else { Style::LocalDate };
        let zone = zone.unwrap_or(TimeZone::UTC);
        let at = |offset: Offset| {
            offset.to_timestamp(local).map_err(|error| Fault::error(error.to_string(), text))
        };
        let date = match (offset, zone.to_ambiguous_timestamp(local).offset()) {
            (Some(offset), _) | (None, AmbiguousOffset::Unambiguous { offset }) => at(offset)?,
            // The hour that comes twice. It is the second time round once the first would be a step back.
            (None, AmbiguousOffset::Fold { before, after }) if self.in_order => {
                let first = at(before)?;
                let step_back =
                    self.last_date.map_or(SignedDuration::ZERO, |last| last.duration_since(first));
                if step_back >= SignedDuration::from_secs(1) { at(after)? } else { first }
            }
            (None, ambiguous) => {
                let how = if matches!(ambiguous, AmbiguousOffset::Gap { .. }) {
                    "skipped"
                } else {
                    "repeated"
                };
                let message = format!("a change of the clocks {how} {}", quoted(text));
                return Err(Fault::error(message, text)
                    .hint("check --time-zone, or give the time an offset"));
            }
        };
        self.own_zone.get_or_insert(zone);
        self.last_date = Some(date);
        Ok((Time::Date(date), style))
    }
}

pub(crate) fn stamped_zero() -> Diagnostic {
    Diagnostic::error("this is stamped 0, among real dates")
        .hint("the recorder's clock may not have been set yet")
}
