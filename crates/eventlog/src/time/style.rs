use kennel_text::Diagnostic;

use super::unit::Unit;

/// How a time was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Bare(Unit),
    WithUnits,
    Clock,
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
            Self::Unix => "Unix times",
            Self::Date => "dates",
            Self::LocalDate => "dates without a zone",
        }
    }

    pub(crate) fn is_dated(self) -> bool {
        matches!(self, Self::Unix | Self::Date | Self::LocalDate)
    }

    /// Refuses to set a date without a zone against one that has a zone.
    pub(crate) fn check_zones(self, other: Self) -> Result<(), Diagnostic> {
        let is_local = |style| style == Self::LocalDate;
        if self.is_dated() && other.is_dated() && is_local(self) != is_local(other) {
            let error =
                Diagnostic::error("some dates have a zone or an offset, and some have none");
            return Err(
                error.hint("name the zone of those without, as in --time-zone Europe/Berlin")
            );
        }
        Ok(())
    }
}
