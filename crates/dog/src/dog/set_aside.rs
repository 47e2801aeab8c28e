//! What a dog has learned or gathered, and its pack has no place for today.

use std::fmt::Display;
use std::sync::Arc;

use indexmap::IndexMap;
use kennel_ir::Symbol;
use kennel_learning::SetAsideWeight;
use kennel_pack::{LoadError, Setting};
use kennel_text::{Diagnostic, counted};
use serde::Serialize;

use super::Dog;
use crate::saved::SavedOptions;

/// A few megabytes of a dog file, and more than an owner can teach in years.
const MOST_WEIGHTS: usize = 10_000;
/// Of gauges, of counters and of values: twice what a pack can declare.
const MOST_NUMBERS: usize = 2000;
/// How many a run names in its warnings.
const NAMED: usize = 10;

/// What a dog holds only for its next save.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stored {
    pub(crate) options: SavedOptions,
    /// Those that are set aside, the latest first.
    pub(crate) gauges: IndexMap<Symbol, f64>,
    pub(crate) counters: IndexMap<Symbol, u64>,
    pub(crate) values: IndexMap<Symbol, f64>,
    /// Whether the file that it came from holds something that it no longer does.
    pub(crate) needs_backup: bool,
}

/// All that waits in a dog's file for its place to return.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SetAside {
    /// Learned weights.
    pub weights: Vec<SetAsideWeight>,
    /// Gauges, with their values.
    pub gauges: IndexMap<Symbol, f64>,
    /// Counters, with their counts.
    pub counters: IndexMap<Symbol, u64>,
    /// Values.
    pub values: IndexMap<Symbol, f64>,
}

impl SetAside {
    /// A sentence for each.
    pub fn describe(&self) -> Vec<String> {
        let number = |kind, name: &Symbol, value: &dyn Display| {
            format!("the {kind} {name} ({value}): its pack no longer has it")
        };
        let gauges = self.gauges.iter().map(|(name, value)| number("gauge", name, &value.round()));
        let counters = self.counters.iter().map(|(name, count)| number("counter", name, count));
        let values = self.values.iter().map(|(name, value)| number("value", name, value));
        let weights =
            self.weights.iter().map(|weight| format!("the weight of {weight}: {}", weight.reason));
        gauges.chain(counters).chain(values).chain(weights).collect()
    }
}

impl Dog {
    /// The weights, gauges, counters and values that its pack has no place for.
    pub fn set_aside(&self) -> SetAside {
        let stored = self.life.as_ref().map(|life| Arc::clone(&life.stored)).unwrap_or_default();
        let Stored { gauges, counters, values, .. } = Arc::unwrap_or_clone(stored);
        SetAside { weights: self.trainer.set_aside(), gauges, counters, values }
    }

    /// Keeps what is set aside within its bounds, and says what there is.
    pub(crate) fn review_set_aside(&mut self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let Some(life) = &mut self.life else { return warnings };
        let stored = Arc::make_mut(&mut life.stored);
        let dropped = self.trainer.limit_set_aside(MOST_WEIGHTS)
            + stored.gauges.drain(MOST_NUMBERS.min(stored.gauges.len())..).len()
            + stored.counters.drain(MOST_NUMBERS.min(stored.counters.len())..).len()
            + stored.values.drain(MOST_NUMBERS.min(stored.values.len())..).len();
        if dropped > 0 {
            stored.needs_backup = true;
            let message =
                format!("more is set aside than a dog keeps, so a save drops the oldest {dropped}");
            let hint = format!(
                "the limits are {MOST_WEIGHTS} weights, and {MOST_NUMBERS} each of gauges, counters and values; a file is backed up first"
            );
            warnings.push(Diagnostic::warning(message).hint(hint));
        }
        let all = self.set_aside().describe();
        let more = (all.len() > NAMED).then(|| counted(all.len() - NAMED, "more value"));
        let mut lines = all.into_iter().take(NAMED).chain(more).peekable();
        while let Some(line) = lines.next() {
            let hint = "each stays in the dog file until its place returns; `kennel dog weights` lists them";
            let warning = Diagnostic::warning(format!("set aside {line}"));
            warnings.push(if lines.peek().is_none() { warning.hint(hint) } else { warning });
        }
        warnings
    }

    /// Obeys `set_aside=drop`, or `set_aside.NAME=drop` for an action, a file, a gauge, a counter or a value.
    pub(super) fn drop_set_aside(&mut self, order: &Setting) -> Result<(), LoadError> {
        let refuse =
            |message: String, hint| Err(LoadError::Request(Diagnostic::error(message).hint(hint)));
        if !order.value_text().eq_ignore_ascii_case("drop") {
            let hint = "write set_aside=drop, or set_aside.NAME=drop";
            return refuse(format!("`{}` takes only `drop`", order.key()), hint);
        }
        let name = order.path[1..].join(".");
        let picks = |known: &str| name.is_empty() || known.eq_ignore_ascii_case(&name);
        let mut dropped = self.trainer.drop_set_aside(|weight| {
            let is_its =
                |action| picks(&format!("{action}")) || picks(&format!("{}.{action}", weight.file));
            picks(weight.file.name()) || weight.action.is_some_and(is_its)
        });
        if let Some(life) = &mut self.life {
            let stored = Arc::make_mut(&mut life.stored);
            dropped += stored.gauges.extract_if(.., |name, _| picks(name.name())).count();
            dropped += stored.counters.extract_if(.., |name, _| picks(name.name())).count();
            dropped += stored.values.extract_if(.., |name, _| picks(name.name())).count();
            stored.needs_backup |= dropped > 0;
        }
        if dropped == 0 && !name.is_empty() {
            let hint = "`kennel dog weights` lists what is";
            return refuse(format!("nothing called `{name}` is set aside"), hint);
        }
        Ok(())
    }
}
