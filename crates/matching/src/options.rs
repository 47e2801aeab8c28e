//! The flags that say how far a sheet can be trusted.

use kennel_eventlog::Until;
use kennel_ir::Tick;
use kennel_text::Diagnostic;

/// How observations are held against a run. Each field is the `kennel` flag of the same name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// How far a row may be from what it notes. Zero says that a machine wrote the sheet.
    pub tolerance: Tick,
    /// The probability that a played action goes unnoted. Without it, a tenth is assumed.
    pub missed: Option<f64>,
    /// The rate of slips. Without it, 3% is assumed of a person, and none of a machine.
    pub slips: Option<f64>,
    /// What the times of the lines say.
    pub timing: Timing,
    /// When a run ends. Without it, that is the tolerance after the last line.
    pub until: Option<Until>,
    /// Whether each log is a run of its own, rather than merged with the others.
    pub each: bool,
    /// The answer is exact while at most this many different runs fit.
    pub max_runs: usize,
}

/// What the times of a log say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timing {
    /// Timers run as in a replay.
    #[default]
    Clock,
    /// Times only order the lines, and a running timer may fire at any moment between them.
    Order,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tolerance: Tick(20),
            missed: None,
            slips: None,
            timing: Timing::Clock,
            until: None,
            each: false,
            max_runs: 2000,
        }
    }
}

impl Options {
    /// The flags that [`set`](Self::set) takes.
    pub const FLAGS: [&str; 7] =
        ["tolerance", "missed", "slips", "timing", "until", "each", "max-runs"];
    pub(crate) const USUAL_SLIPS: f64 = 0.03;

    /// Sets a flag, which is named without its dashes. `each` ignores its value.
    pub fn set(&mut self, flag: &str, value: &str) -> Result<(), Diagnostic> {
        let refuse = |expected: &str| {
            Diagnostic::error(format!("--{flag} cannot be `{value}`")).hint(expected)
        };
        let time = || value.parse::<Tick>().map_err(|error| refuse(&error.to_string()));
        let rate = || {
            let rate = value.trim().parse().ok().filter(|rate| (0.0..1.0).contains(rate));
            rate.ok_or_else(|| refuse("give a probability of at least 0, and less than 1"))
        };
        match flag {
            "tolerance" => self.tolerance = time()?,
            "until" => {
                self.until =
                    Some(value.parse::<Until>().map_err(|error| refuse(&error.to_string()))?)
            }
            "missed" => self.missed = Some(rate()?),
            "slips" => self.slips = Some(rate()?),
            "each" => self.each = true,
            "timing" if value == "clock" => self.timing = Timing::Clock,
            "timing" if value == "order" => self.timing = Timing::Order,
            "timing" => return Err(refuse("give `clock` or `order`")),
            "max-runs" => {
                let count = value.trim().parse().ok().filter(|&count| count > 0);
                self.max_runs = count.ok_or_else(|| refuse("give a whole number, from 1"))?;
            }
            _ => return Err(Diagnostic::error(format!("there is no flag --{flag}"))),
        }
        Ok(())
    }

    pub(crate) fn is_by_machine(&self) -> bool {
        self.tolerance == Tick::ZERO
    }

    pub(crate) fn is_by_order(&self) -> bool {
        self.timing == Timing::Order
    }

    /// How far the times of rows may be off. By order they are taken as written.
    pub(crate) fn slack(&self) -> Tick {
        if self.is_by_order() { Tick::ZERO } else { self.tolerance }
    }

    pub(crate) fn missed_rate(&self) -> f64 {
        self.missed.unwrap_or(0.1)
    }

    pub(crate) fn slip_rate(&self) -> f64 {
        self.slips.unwrap_or(if self.is_by_machine() { 0.0 } else { Self::USUAL_SLIPS })
    }
}
