use kennel_text::Diagnostic;

use super::unit::Unit;

/// How a time was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Bare(Unit),
    WithUnits,
    Clock,
    /// Minutes and seconds.
    Stopwatch,
    Unix,
    /// With an offset or a zone, its own or the user's.
    Date,
    /// A date that could be anywhere on earth.
    LocalDate,
}

impl Style {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Bare(unit) => unit.plural(),
            Self::WithUnits => "times with units",
            Self::Clock => "clock times",
            Self::Stopwatch => "stopwatch times",
            Self::Unix => "Unix times",
            Self::Date => "dates",
            Self::LocalDate => "dates without a zone",
        }
    }

    pub(crate) fn is_dated(self) -> bool {
        matches!(self, Self::Unix | Self::Date | Self::LocalDate)
    }

    /// Refuses to set a date against a time that is none, or against one with a zone if it has none.
    pub(crate) fn check_beside(self, other: Self) -> Result<(), Diagnostic> {
        if self.is_dated() != other.is_dated() {
            let message = format!("this log has both {} and {}", self.name(), other.name());
            let hint = "either every time has a date, or none has";
            return Err(Diagnostic::error(message).hint(hint));
        }
        let is_local = |style| style == Self::LocalDate;
        if is_local(self) != is_local(other) {
            let message = "some dates have a zone or an offset, and some have none";
            let hint = "name the zone of those without, as in --time-zone Europe/Berlin";
            return Err(Diagnostic::error(message).hint(hint));
        }
        Ok(())
    }
}
