//! A fit in plain words.

use kennel_text::{counted, joined};

use super::{ActionLength, Candidate, Fit, FittedWeight, Meaning};
use crate::text::{percent, table};
use crate::verdict::text::slip_lines;

/// How many weights are shown.
const WEIGHTS_SHOWN: usize = 30;

impl Fit {
    /// What `kennel fit` prints, a line each. The lines hold names as users wrote them.
    pub fn lines(&self) -> Vec<String> {
        let meanings = self.meanings.iter().map(|meaning| meaning.row(self));
        let mut parts = vec![self.summary(), table(["condition", "means", "evidence"], meanings)];
        let mut warnings = Vec::new();
        for meaning in
            self.meanings.iter().filter(|meaning| self.plausible && !meaning.advice.is_empty())
        {
            let Meaning { condition, advice, witnesses, .. } = meaning;
            let steps = advice.iter().map(|line| format!("  {line}"));
            parts.push([format!("To decide {condition}:")].into_iter().chain(steps).collect());
            warnings.extend((*witnesses > 0).then(|| {
                format!("{condition} stays unbound, so `match` will not explain this sheet without a --bind for it.")
            }));
        }
        let lengths = self.lengths.iter().map(ActionLength::row);
        let mut lengths = table(["action", "lasts", "measured", "if"], lengths);
        lengths.extend(self.timeout.map(|timeout| {
            format!("A state without a timeout of its own times out after {timeout}.")
        }));
        parts.extend([lengths, self.weight_lines(), slip_lines(&self.slips)]);
        parts.extend([self.doubts.clone(), warnings]);
        parts.retain(|part| !part.concat().is_empty());
        parts.join(&String::new())
    }

    fn summary(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(
            self.interrupted.then(|| "Interrupted: these are the estimates so far.".to_owned()),
        );
        if let Some(failure) = &self.first_failure {
            lines.extend(failure.lines(self.exact));
            lines.push(
                "With --slips 0.03, it goes on past a slip. The lines before it say this much."
                    .to_owned(),
            );
            return lines;
        }
        let (count, slips) =
            (counted(self.observations, "observation"), counted(self.slips.len(), "slip"));
        lines.push(match self.plausible {
            true if self.slips.is_empty() => format!("The tables explain {count}."),
            true => format!("The tables explain {count}, with {slips}."),
            false => format!("Not plausible: to explain {count}, the tables need too many slips or misses. Nothing is decided."),
        });
        let habits = self.observer;
        let (missed, slipped) = (percent(habits.missed), percent(habits.slips));
        lines.push(format!(
            "The observer missed {missed} of the actions, and slipped on {slipped} of the rows."
        ));
        lines.extend(habits.lag_ticks.zip(habits.lag_deviation_ticks).map(|(lag, deviation)| {
            let (lag, deviation, side) =
                (lag.abs() / 10.0, deviation / 10.0, if lag < 0.0 { "before" } else { "after" });
            format!(
                "An answer is noted {lag:.1} s {side} its stimulus, give or take {deviation:.1} s."
            )
        }));
        lines
    }

    /// The choices that were drawn most often, in the order of the files.
    fn weight_lines(&self) -> Vec<String> {
        let mut draws = Vec::from_iter(self.weights.iter().map(|weight| weight.draws));
        draws.sort_by(|a, b| b.total_cmp(a));
        let too_few =
            draws.get(WEIGHTS_SHOWN).filter(|&&few| few < draws[0]).map_or(0.5, |few| few.max(0.5));
        let shown = Vec::from_iter(self.weights.iter().filter(|weight| weight.draws > too_few));
        let heading = ["weight", "95% interval", "was", "draws", "action", "when", "where"];
        let mut lines = table(heading, shown.iter().map(|weight| weight.row()));
        lines.extend(self.weights.iter().any(|weight| weight.approximate).then(|| {
            "Weights marked ~ are approximate: learning moved them during the sheet, and fit undoes that only roughly.".to_owned()
        }));
        let others = self.weights.len() - shown.len();
        if others > 0 {
            let others = counted(others, "other weight");
            lines.push(format!("The logs say less of {others}. --format json has them all."));
        }
        lines
    }
}

impl Meaning {
    fn row(&self, fit: &Fit) -> [String; 3] {
        let allowed = Vec::from_iter(self.allowed().iter().map(Candidate::name));
        let evidence = match &self.candidates[..] {
            [best, ..] if fit.interrupted && !self.is_decided => {
                format!("not fully weighed; {} leads so far", best.name())
            }
            _ if allowed.len() == self.candidates.len() + self.ruled_out.len() => {
                "every candidate fits".to_owned()
            }
            [_] if self.is_decided => "nothing else fits".to_owned(),
            [best, next, ..] if self.is_decided => {
                let digits = (best.log_likelihood - next.log_likelihood) / std::f64::consts::LN_10;
                format!("10^{} times as likely as {}", digits.floor(), next.name())
            }
            [] => "no candidate fits".to_owned(),
            [best, ..] if allowed.len() == 1 && fit.plausible => {
                format!("{} fits best, but on too few lines", best.name())
            }
            _ => format!("these fit, best first: {}", allowed.join(", ")),
        };
        let means = if self.is_decided { allowed[0] } else { "undecided" };
        [self.condition.to_string(), means.to_owned(), evidence]
    }
}

impl FittedWeight {
    fn row(&self) -> [String; 7] {
        let name = |name: Option<&str>, number| name.map_or(format!("{number}"), str::to_owned);
        let goto = || format!("goto {}", name(self.goto_name, self.goto));
        [
            format!("{}{:.1}%", if self.approximate { "~" } else { "" }, self.weight),
            format!("{:.1} to {:.1}", self.low, self.high),
            format!("{}%", self.before),
            format!("{:.0}", self.draws),
            self.action.map_or_else(goto, |action| action.to_string()),
            format!("if {}", self.condition),
            format!("{}, state {}", self.file, name(self.state_name, self.state)),
        ]
    }
}

impl ActionLength {
    fn row(&self) -> [String; 4] {
        let assumes = joined(self.assumes.iter().map(|name| format!("{name} is DONE")));
        [self.action.to_string(), self.ticks.to_string(), counted(self.times, "time"), assumes]
    }
}
