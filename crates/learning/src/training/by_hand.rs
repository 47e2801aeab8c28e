//! Setting a weight by hand.

use kennel_ir::{Action, ArcId, EventName, Tables, Tick, Weight};

use super::trainer::Trainer;
use super::words::pattern_naming;

/// How many arcs a message lists.
const LISTED: usize = 8;

/// Why a weight cannot be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WeightError(String);

impl Trainer {
    /// Sets a weight, in percent, as if it had been learned. The arc is named as `ACTION`,
    /// `FILE.ACTION` or `FILE:LINE`, after `WORD(platz).` for the weight of a word. An error changes nothing.
    pub fn set(
        &mut self,
        tables: &Tables,
        arc: &str,
        percent: &str,
        now: Tick,
    ) -> Result<(), WeightError> {
        let weight = percent.trim_end_matches('%').parse::<Weight>();
        let weight = weight.map_err(|error| WeightError(error.to_string()))?;
        let (word, name) = match arc.split_once(").") {
            Some((word, name)) => {
                let word = format!("{word})").parse::<EventName>();
                (Some(word.map_err(|error| WeightError(error.to_string()))?), name)
            }
            None => (None, arc),
        };
        let (id, running_time) = (find(tables, word, name)?, self.clock.read(now));
        // On a copy, since a new word may push out an old one.
        let mut changed = self.clone();
        let learned = match word.filter(|_| self.words.has(tables.pattern_of(id))) {
            Some(word) => changed.word_to_teach(tables, word),
            None => &mut changed.own,
        };
        learned.set(tables, id, weight, running_time).map_err(|range| {
            let (least, most) = range.into_inner();
            WeightError(format!("`{arc}` can weigh from {least}% to {most}%, and not {weight}%"))
        })?;
        *self = changed;
        self.advance(tables, now);
        Ok(())
    }
}

/// The one arc of this name, among those that training can move for `word`, or for no word.
fn find(tables: &Tables, word: Option<EventName>, name: &str) -> Result<ArcId, WeightError> {
    let (mut found, mut of_a_word) = (Vec::new(), None);
    for pattern in tables.patterns() {
        let trainable = || tables.arcs_of(pattern).filter(|(_, arc)| arc.instinct != Weight::ZERO);
        let file = tables.file(tables.file_of(pattern)).name;
        let (is_choice, condition) =
            (trainable().nth(1).is_some(), &tables.pattern(pattern).condition);
        let is_meant = match word {
            Some(word) if condition.is_per_argument() => {
                condition.keeps_weights_for(word) && pattern_naming(tables, word, pattern).is_none()
            }
            Some(word) => condition.triggers().any(|trigger| trigger == word.into()),
            None => !condition.is_per_argument(),
        };
        for (id, arc) in trainable().filter(|_| is_choice) {
            let line = format!("{file}:{}", arc.span.line);
            let is_named = |known: &str| known.eq_ignore_ascii_case(name);
            let plays = |it: Action| is_named(it.name()) || is_named(&format!("{file}.{it}"));
            let Some(place) = arc.actions().position(plays).or(is_named(&line).then_some(0)) else {
                continue;
            };
            if is_meant {
                found.push((id, place == 0, format!("{line} (if {condition})")));
            } else if of_a_word.is_none() {
                of_a_word = condition.triggers().find(|trigger| trigger.is_per_argument());
            }
        }
    }
    // An arc that begins with the action comes before a sequence that has it later.
    if found.iter().any(|&(_, begins_so, _)| begins_so) {
        found.retain(|&(_, begins_so, _)| begins_so);
    }
    let name = name.escape_debug();
    Err(WeightError(match &found[..] {
        [(only, ..)] => return Ok(*only),
        [] if let Some(trigger) = of_a_word => {
            format!("`{name}` has a weight for each word: give {}(hello).{name}", trigger.base())
        }
        [] if let Some(word) = word => format!("no choice keeps a weight of `{name}` for {word}"),
        [] => format!("no choice of this dog has an arc `{name}`: give ACTION or FILE:LINE"),
        _ => {
            let lines = Vec::from_iter(found.iter().take(LISTED).map(|(.., line)| line.as_str()));
            format!("`{name}` names {} arcs, so give FILE:LINE: {}", found.len(), lines.join(", "))
        }
    }))
}
