//! A verdict in plain words.

use kennel_text::counted;

use super::{Surprise, Verdict};
use crate::text::{list, percent, table};
use crate::{FileState, Mismatch, Play, Slip};

impl Verdict {
    /// What `kennel match` prints, a line each. The lines hold names as users wrote them.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.interrupted.then(|| {
            let read = counted(self.mistakes.notes, "observation");
            format!("Interrupted: this is the answer so far, for {read} of {}.", self.observations)
        }));
        match &self.first_failure {
            _ if self.consistent => lines.extend(self.success()),
            Some(failure) if !self.passes() => lines.extend(failure.lines(self.exact)),
            _ => {}
        }
        if !self.consistent && self.mistakes.notes > 0 {
            lines.extend((!lines.is_empty()).then(String::new));
            lines.extend(self.plausibility());
            lines.extend(slip_lines(&self.slips));
        }
        lines.extend(self.doubts.iter().cloned());
        lines.extend(self.hints.iter().filter(|_| !self.passes()).cloned());
        lines.extend(self.is_sampled.then(|| {
            "This is approximate: where a whole dog was after [unseen] can only be sampled.".into()
        }));
        if self.was_crowded && (self.consistent || !self.plausible) {
            lines.push(format!(
                "More runs fitted than --max-runs {} allows, so only the likeliest were followed.",
                self.options.max_runs
            ));
        }
        lines.extend(self.advice().map(str::to_owned));
        if self.consistent && !self.least_likely.is_empty() {
            lines.extend([String::new(), "The least likely observations:".to_owned()]);
            let rows = self.least_likely.iter().map(Surprise::row);
            lines.extend(table(["chance", "action", "time", "line"], rows));
        }
        lines
    }

    fn success(&self) -> Vec<String> {
        let count = counted(self.mistakes.notes, "observation");
        let of = if self.options.is_by_order() { " of the likeliest explanation" } else { "" };
        let about = if self.exact { "" } else { "about " };
        let figure = self
            .log_likelihood
            .map(|figure| format!("The log likelihood{of} is {about}{figure:.3}."));
        [format!("Consistent: the tables explain {count}.")].into_iter().chain(figure).collect()
    }

    fn plausibility(&self) -> Vec<String> {
        let (options, mistakes) = (self.options, self.mistakes);
        let mut lines = vec![format!(
            "{}: the likeliest explanation has {} in {}, and {} of {} unnoted.",
            if self.plausible { "Plausible" } else { "Not plausible" },
            counted(mistakes.slips, "slip"),
            counted(mistakes.rows, "row"),
            mistakes.missed,
            counted(mistakes.played, "action"),
        )];
        let (missed, slips) = (options.missed_rate(), options.slip_rate());
        if !mistakes.are_misses_believable(missed) {
            lines.push(format!("That is far more misses than --missed {missed} allows."));
        }
        if !mistakes.are_slips_believable(slips) {
            lines.push(match options.slips {
                None if options.is_by_machine() => {
                    "With --tolerance 0 no slip is allowed, unless --slips says so.".to_owned()
                }
                _ => format!("That is far more slips than a rate of {} gives.", percent(slips)),
            });
        }
        lines
    }

    fn advice(&self) -> Option<&'static str> {
        match self.plausible {
            _ if self.passes() || self.interrupted => None,
            true => Some("With --slips 0.03, a plausible sheet passes."),
            false if self.options.is_by_order() || !self.hints.is_empty() => None,
            false => Some(
                "If only the times are off, try `kennel fit`, --timing order, or a wider --tolerance.",
            ),
        }
    }
}

pub(crate) fn slip_lines(slips: &[Slip]) -> Vec<String> {
    let row = |slip: &Slip| {
        [format!("{}:{}", slip.file, slip.line), slip.tick.clock(), slip.probably.clone()]
    };
    list("The likeliest slips", slips.iter().map(row))
}

impl Surprise {
    fn row(&self) -> [String; 4] {
        let chance = match self.probability {
            0.001.. => format!("{:.1}%", self.probability * 100.0),
            tiny => format!("{tiny:.1e}"),
        };
        [chance, self.action.clone(), self.tick.clock(), format!("{}:{}", self.file, self.line)]
    }
}

impl Mismatch {
    pub(crate) fn lines(&self, is_exact: bool) -> Vec<String> {
        let verdict = match is_exact {
            true => "Impossible: nothing explains",
            false => "Not found: no run that was followed explains",
        };
        let mut lines = vec![match (&self.file, self.line, &self.action) {
            (Some(file), Some(line), Some(action)) => {
                format!("{verdict} {file}:{line}, {action} at {}.", self.tick.clock())
            }
            _ => format!("{verdict} that no line notes an action at {}.", self.tick.clock()),
        }];
        let state = |state: &FileState| {
            let name = state.name.map_or(state.state.to_string(), str::to_owned);
            let line = state.line.map(|line| format!(":{line}")).unwrap_or_default();
            [format!("state {name} of {}", state.file), format!("{}{line}", state.source)]
        };
        let arc = |play: &Play| {
            let Play { action, tick, condition, source, line } = play;
            [format!("{action}, on {condition} at {}", tick.clock()), format!("{source}:{line}")]
        };
        lines.extend(list("The dog could have been in", self.states.iter().map(state)));
        lines.extend(list("It could have played", self.arcs.iter().map(arc)));
        lines.extend(list("It would have played what no line notes", self.unnoted.iter().map(arc)));
        if self.arcs.is_empty() && self.action.is_some() {
            lines.push("It could have played nothing then.".to_owned());
        }
        lines.extend(self.hint.clone());
        lines
    }
}
