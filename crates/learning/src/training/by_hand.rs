//! Setting a weight by hand.

use kennel_ir::{ArcId, Tables, Tick, Weight};

use super::trainer::Trainer;

/// How many arcs a message lists.
const LISTED: usize = 8;

/// Why a weight cannot be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WeightError(String);

impl Trainer {
    /// Sets a weight, in percent, as if it had been learned. The arc is named as `ACTION`,
    /// `FILE.ACTION` or `FILE:LINE`. An error changes nothing.
    pub fn set(
        &mut self,
        tables: &Tables,
        arc: &str,
        percent: &str,
        now: Tick,
    ) -> Result<(), WeightError> {
        let weight = percent.trim_end_matches('%').parse::<Weight>();
        let weight = weight.map_err(|error| WeightError(error.to_string()))?;
        self.own.set(tables, find(tables, arc)?, weight, self.clock.read(now)).map_err(
            |range| {
                let (least, most) = range.into_inner();
                WeightError(format!(
                    "`{arc}` can weigh from {least}% to {most}%, and not {weight}%"
                ))
            },
        )?;
        self.advance(tables, now);
        Ok(())
    }
}

/// The one arc of this name, among those that training can move. A word's weights are only taught.
fn find(tables: &Tables, name: &str) -> Result<ArcId, WeightError> {
    let mut found = Vec::new();
    for pattern in tables.patterns() {
        let trainable = || tables.arcs_of(pattern).filter(|(_, arc)| arc.instinct != Weight::ZERO);
        let file = tables.file(tables.file_of(pattern)).name;
        let is_choice = trainable().nth(1).is_some()
            && !tables.pattern(pattern).condition.trigger.is_per_argument();
        for (id, arc) in trainable().filter(|_| is_choice) {
            let line = format!("{file}:{}", arc.span.line);
            let actions = arc.action.iter().flat_map(|it| [it.to_string(), format!("{file}.{it}")]);
            if actions.chain([line.clone()]).any(|known| known.eq_ignore_ascii_case(name)) {
                found.push((id, format!("{line} (if {})", tables.pattern(pattern).condition)));
            }
        }
    }
    let name = name.escape_debug();
    Err(WeightError(match &found[..] {
        [(only, _)] => return Ok(*only),
        [] => format!("no choice of this dog has an arc `{name}`: give ACTION or FILE:LINE"),
        _ => {
            let lines = Vec::from_iter(found.iter().take(LISTED).map(|(_, line)| line.as_str()));
            format!("`{name}` names {} arcs, so give FILE:LINE: {}", found.len(), lines.join(", "))
        }
    }))
}
