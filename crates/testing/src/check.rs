//! What an expectation asks of a dog.

use std::collections::BTreeMap;
use std::fmt;

use kennel_dog::Dog;
use kennel_ir::{Action, ArcId, Counter, FileId, Gauge, Posture, StateId, Tables};
use kennel_learning::{Growth, Progress};
use kennel_text::{Diagnostic, counted};
use wildmatch::WildMatch;

use crate::bound::Bound;
use crate::scenario::Expectation;

/// How often each action has been played since the last expectations.
pub(crate) type Played = BTreeMap<Action, u64>;

/// One of growth's totals, by name.
pub(crate) type Total = (&'static str, fn(Progress) -> u64);

pub(crate) const TOTALS: &[Total] = &[
    ("quality_ticks", |it| it.quality_ticks),
    ("experience", |it| it.experience),
    ("real_seconds", |it| it.real_seconds),
    ("days", |it| it.days),
];

#[derive(Debug)]
pub(crate) enum Check {
    State { file: Option<Name>, id: StateId },
    Number(Quantity, Bound),
    Personality(Name),
    Mode(Name),
    Posture(Posture),
}

#[derive(Debug)]
pub(crate) enum Quantity {
    Plays(Name),
    Weight(ArcFilter),
    Counter(Counter),
    Total(&'static Total),
    Gauge(Gauge),
}

/// Picks out one arc.
#[derive(Debug)]
pub(crate) struct ArcFilter {
    pub(crate) action: Name,
    pub(crate) file: Option<Name>,
    pub(crate) state: Option<StateId>,
    pub(crate) trigger: Option<Name>,
    pub(crate) target: Option<StateId>,
}

/// A name as a scenario writes it. In quotes it is exact. Otherwise letter case does not count,
/// `*` is anything, and arguments may be left out.
#[derive(Debug)]
pub(crate) struct Name {
    text: String,
    is_exact: bool,
    wildcard: Option<WildMatch>,
}

impl Name {
    pub(crate) fn new(text: String, is_exact: bool) -> Self {
        let wildcard = text.contains('*').then(|| WildMatch::new_case_insensitive(&text));
        Self { text, is_exact, wildcard }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn matches(&self, name: &str) -> bool {
        fn letters(text: &str) -> impl Iterator<Item = char> {
            text.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase)
        }
        let is_same = |name| letters(name).eq(letters(&self.text));
        match &self.wildcard {
            _ if self.is_exact => name == self.text,
            Some(wildcard) => wildcard.matches(name),
            None => is_same(name) || name.split_once('(').is_some_and(|(base, _)| is_same(base)),
        }
    }

    pub(crate) fn plays(&self, played: &Played) -> u64 {
        played.iter().filter(|(action, _)| self.matches(action.name())).map(|it| it.1).sum()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The first few items, on one line.
pub(crate) fn some_of(items: impl IntoIterator<Item: fmt::Display>) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(12).map(|it| it.to_string()).collect();
    shown.extend(items.next().map(|_| "...".to_owned()));
    shown.join(", ")
}

/// Why a question cannot be put to this dog. It has no place yet.
type Result<T> = std::result::Result<T, Diagnostic>;

impl Expectation {
    pub(crate) fn holds(&self, dog: &Dog, played: &Played) -> Result<bool> {
        let engine = dog.engine();
        let is_so = match &self.check {
            Check::State { file, id } => engine.state(find_file(dog.tables(), file)?) == *id,
            Check::Number(quantity, bound) => bound.holds(quantity.read(dog, played)?),
            Check::Personality(name) => name.matches(growth(dog)?.personality().name()),
            Check::Mode(name) => name.matches(mode(dog)?),
            Check::Posture(posture) => engine.levels().posture() == *posture,
        };
        Ok(is_so != self.is_negated)
    }

    /// What is the case, in words.
    pub(crate) fn finding(&self, dog: &Dog, played: &Played) -> Result<String> {
        Ok(match &self.check {
            Check::State { file, .. } => {
                let file = find_file(dog.tables(), file)?;
                format!("{} is in state {}", dog.tables().file(file).name, dog.engine().state(file))
            }
            Check::Number(Quantity::Plays(_), _) if played.is_empty() => {
                "nothing was played".into()
            }
            Check::Number(Quantity::Plays(name), _) => {
                let (times, all) = (counted(name.plays(played) as usize, "time"), played.keys());
                match name.text() {
                    "*" => format!("actions were played {times}: {}", some_of(all)),
                    _ => format!("{name} was played {times}; the dog played {}", some_of(all)),
                }
            }
            Check::Number(quantity @ Quantity::Weight(_), _) => {
                format!("the weight is {}%", quantity.read(dog, played)?)
            }
            Check::Number(quantity, _) => format!("it is {}", quantity.read(dog, played)?),
            Check::Personality(_) => format!("the personality is {}", growth(dog)?.personality()),
            Check::Mode(_) => format!("the mode is {}", mode(dog)?),
            Check::Posture(_) => format!("the posture is {}", dog.engine().levels().posture()),
        })
    }
}

impl Quantity {
    fn read(&self, dog: &Dog, played: &Played) -> Result<f64> {
        Ok(match self {
            Self::Plays(name) => name.plays(played) as f64,
            Self::Weight(filter) => dog.weights()[filter.find(dog.tables())?.index()].percent(),
            Self::Counter(counter) => growth(dog)?.counter(*counter, dog.clock()) as f64,
            Self::Total((_, total)) => total(growth(dog)?.progress(dog.clock())) as f64,
            Self::Gauge(gauge) => dog.engine().gauges()[*gauge].into(),
        })
    }
}

impl ArcFilter {
    fn find(&self, tables: &Tables) -> Result<ArcId> {
        let fits = |name: &Option<Name>, text| name.as_ref().is_none_or(|it| it.matches(text));
        let patterns = tables.patterns().filter(|&pattern| {
            self.state.is_none_or(|id| id == tables.state_of(pattern).id)
                && fits(&self.file, tables.file(tables.file_of(pattern)).name.name())
                && fits(&self.trigger, tables.pattern(pattern).condition.trigger.name())
        });
        let arcs = patterns.flat_map(|pattern| tables.arcs_of(pattern)).filter(|(_, arc)| {
            arc.action.is_some_and(|action| self.action.matches(action.name()))
                && self.target.is_none_or(|id| id == arc.target)
        });
        let mut found: Vec<_> = arcs.map(|(id, _)| id).collect();
        // Only a choice can learn, so a lone arc with the same action is not what is meant.
        let is_choice = |arc: &ArcId| tables.arc_range(tables.pattern_of(*arc)).len() > 1;
        if found.iter().any(is_choice) {
            found.retain(is_choice);
        }
        match found[..] {
            [only] => Ok(only),
            [] => Err(Diagnostic::error(format!("no such arc plays {}", self.action))),
            _ => Err(Diagnostic::error(format!("{} arcs play {}", found.len(), self.action)).hint(
                format!("add one of: {}", some_of(found.iter().map(|&arc| place(tables, arc)))),
            )),
        }
    }
}

/// An arc's place, as an [`ArcFilter`] is written.
fn place(tables: &Tables, arc: ArcId) -> String {
    let pattern = tables.pattern_of(arc);
    let (file, state) = (tables.file(tables.file_of(pattern)).name, tables.state_of(pattern).id);
    let (trigger, target) = (tables.pattern(pattern).condition.trigger, tables.arc(arc).target);
    format!("`in {file} state {state} if {trigger} goto {target}`")
}

fn find_file(tables: &Tables, name: &Option<Name>) -> Result<FileId> {
    let is_meant = |file: &str| name.as_ref().is_none_or(|name| name.matches(file));
    let mut found = tables.files().filter(|(_, table)| is_meant(table.name.name()));
    let message = match (found.next(), found.next()) {
        (Some((only, _)), None) => return Ok(only),
        (None, _) => "the dog runs no such file",
        _ => "this must name one file, as in `state 10 in b_mode`",
    };
    let all = some_of(tables.files().map(|(_, table)| table.name));
    Err(Diagnostic::error(message).hint(format!("it runs {all}")))
}

fn needs_whole_dog() -> Diagnostic {
    Diagnostic::error("a bare behavior file has no personality, counters or modes")
        .hint("run a whole dog: replace `behavior` with `model`, `personality` or `pack`")
}

fn growth(dog: &Dog) -> Result<&Growth> {
    dog.growth().ok_or_else(needs_whole_dog)
}

fn mode(dog: &Dog) -> Result<&'static str> {
    dog.engine().mode().map(|mode| mode.name()).ok_or_else(needs_whole_dog)
}
