//! Settles tick 0 from the first records of the inputs, and says what is doubtful about it.

use kennel_ir::Tick;
use kennel_text::{Diagnostic, Diagnostics};

use crate::number::Numbers;
use crate::options::Options;
use crate::time::{Bare, Clock, Moment, Origin, Style, Time};
use crate::track::Track;

/// What `--start` says.
pub(crate) enum Start {
    /// Midnight, or the earliest date.
    Usual,
    First,
    /// With the clock that read it.
    At(Time, Box<Clock>),
}

impl Start {
    pub(crate) fn new(options: &Options) -> Result<Self, Diagnostic> {
        let Some(text) = &options.start else { return Ok(Self::Usual) };
        if text.eq_ignore_ascii_case("first") {
            return Ok(Self::First);
        }
        let (mut clock, mut numbers) =
            (Clock::new(options), Numbers::new(options.decimal_mark, false));
        let time = clock.read(text, Bare::Ticks, &mut numbers);
        Ok(Self::At(time.map_err(|fault| fault.diagnostic.in_file("--start"))?, clock.into()))
    }

    pub(crate) fn origin(
        &self,
        tracks: &[Track],
        warnings: &mut Diagnostics,
    ) -> Result<Origin, Diagnostic> {
        check_styles(tracks, warnings)?;
        let date = |track: &Track| {
            earliest(track)
                .and_then(|time| track.clock.date(time))
                .or_else(|| track.reader.stated_start())
        };
        let first_date = tracks.iter().filter_map(date).min();
        Ok(match self {
            Self::At(time, clock) => {
                let mut date = clock.date(*time);
                // A start without a zone is on the clock of the logs.
                if let Some(first) =
                    first_date.as_ref().filter(|_| clock.styles == [Style::LocalDate])
                {
                    date = date.and_then(|date| {
                        date.datetime().to_zoned_datetime(first.time_zone().clone()).ok()
                    });
                }
                Origin::at(*time, date, first_date, clock_logs(tracks).next().is_some())
            }
            Self::First
                if tracks
                    .iter()
                    .all(|track| !track.clock.styles.iter().any(|it| it.is_dated())) =>
            {
                warn_of_midnight(tracks, warnings);
                let first = tracks.iter().filter_map(first_moment).min();
                Origin { date: first_date, elapsed: first.unwrap_or_default() }
            }
            _ => {
                warn_of_midnight(tracks, warnings);
                Origin { date: first_date, elapsed: Moment::default() }
            }
        })
    }

    /// A warning, if the dog would live through an hour or more before a sheet of clock times begins.
    pub(crate) fn long_wait(&self, tracks: &[Track]) -> Option<Diagnostic> {
        let (track, first) = clock_logs(tracks).min_by_key(|&(_, first)| first)?;
        let is_long = matches!(self, Self::Usual) && first.tick >= Tick::HOUR;
        let message = format!(
            "tick 0 is midnight, so the dog lives for {} before the first event",
            first.tick
        );
        let hint = "--start first begins with that event, and --start 00:00:00 says that midnight is meant";
        is_long.then(|| Diagnostic::warning(message).hint(hint).in_file(&track.name))
    }
}

fn earliest(track: &Track) -> Option<Time> {
    track.records.iter().map(|record| record.time).min()
}

fn first_moment(track: &Track) -> Option<Moment> {
    if let Time::Elapsed(moment) = earliest(track)? { Some(moment) } else { None }
}

/// The inputs of clock times, each with its first.
fn clock_logs(tracks: &[Track]) -> impl Iterator<Item = (&Track, Moment)> {
    let tracks = tracks.iter().filter(|track| track.clock.styles.first() == Some(&Style::Clock));
    tracks.filter_map(|track| Some((track, first_moment(track)?)))
}

fn warn_of_midnight(tracks: &[Track], warnings: &mut Diagnostics) {
    let early = clock_logs(tracks).min_by_key(|&(_, first)| first);
    let late = clock_logs(tracks).max_by_key(|&(_, first)| first);
    if let Some(((early, dawn), (late, dusk))) = early.zip(late)
        && (dusk.tick - dawn.tick).0 > Tick::DAY.0 / 2
    {
        let (dawn, dusk) = (dawn.tick.clock(), dusk.tick.clock());
        let message = format!(
            "{} begins at {dawn} and {} at {dusk}, and both are taken for the same day, though midnight may lie between",
            early.name, late.name
        );
        warnings.push(Diagnostic::warning(message).hint(format!("if it does, add --start {dusk}")));
    }
}

/// Looks at whether the times of the inputs can be compared.
fn check_styles(tracks: &[Track], warnings: &mut Diagnostics) -> Result<(), Diagnostic> {
    let styles = || tracks.iter().filter_map(|track| Some((track, *track.clock.styles.first()?)));
    let Some((_, dated)) = styles().find(|(_, style)| style.is_dated()) else { return Ok(()) };
    for (track, style) in styles() {
        dated.check_zones(style).map_err(|error| error.in_file(&track.name))?;
        if !style.is_dated() {
            let message =
                "this log has no dates, so its times count from the earliest date of the others";
            warnings.push(Diagnostic::warning(message).in_file(&track.name));
        }
    }
    Ok(())
}
