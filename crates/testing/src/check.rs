//! What an expectation asks of a dog.

use std::collections::BTreeMap;

use kennel_dog::{Dog, Reading};
use kennel_ir::{Action, ArcId, EventName, FileId, NamePattern, StateName, Table, Tables};
use kennel_learning::Growth;
use kennel_text::{Diagnostic, counted, did_you_mean, some_of};

use crate::bound::Bound;
use crate::run::Run;

/// How often each action has been played since the last expectations.
pub(crate) type Played = BTreeMap<Action, u64>;

#[derive(Debug)]
pub(crate) struct Expectation {
    pub(crate) check: Check,
    pub(crate) is_negated: bool,
    /// In percent. Without one, it must hold in every run.
    pub(crate) chance: Option<Bound>,
}

#[derive(Debug)]
pub(crate) enum Check {
    State { file: Option<NamePattern>, id: StateName },
    Number(Quantity, Bound),
    Personality(NamePattern),
    Mode(NamePattern),
    Posture(EventName),
}

#[derive(Debug)]
pub(crate) enum Quantity {
    Plays(NamePattern),
    Weight(ArcFilter),
    /// The percent of a file's time so far that it has spent in a state.
    TimeIn {
        file: Option<NamePattern>,
        state: StateName,
    },
    /// A gauge, a counter or a total.
    Reading(Reading),
}

/// Picks out one arc.
#[derive(Debug)]
pub(crate) struct ArcFilter {
    pub(crate) action: NamePattern,
    pub(crate) file: Option<NamePattern>,
    pub(crate) state: Option<StateName>,
    pub(crate) trigger: Option<NamePattern>,
    /// As a behavior file writes them. The arc has at least these.
    pub(crate) guards: Vec<String>,
    pub(crate) target: Option<StateName>,
}

/// How often the actions of this name were played.
pub(crate) fn plays(name: &NamePattern, played: &Played) -> u64 {
    played.iter().filter(|(action, _)| name.matches(action.name())).map(|(_, count)| count).sum()
}

/// Why a line cannot be followed, or a question put to this dog.
pub(crate) type Result<T> = std::result::Result<T, Diagnostic>;

impl Expectation {
    pub(crate) fn is_about_time(&self) -> bool {
        matches!(self.check, Check::Number(Quantity::TimeIn { .. }, _))
    }

    pub(crate) fn holds(&self, run: &Run) -> Result<bool> {
        let dog = run.dog();
        let engine = dog.engine();
        let is_so = match &self.check {
            Check::State { file, id } => {
                let file = find_file(dog.tables(), file)?;
                Some(engine.state(file)) == dog.tables().file(file).id_of(*id)
            }
            Check::Number(quantity, bound) => bound.holds(quantity.read(run)?),
            Check::Personality(name) => name.matches(growth(dog)?.personality().name()),
            Check::Mode(name) => name.matches(mode(dog)?),
            Check::Posture(wanted) => {
                let (now, all) = (posture(dog)?, || dog.vocabulary().postures());
                if all().all(|known| known != *wanted) {
                    let error = Diagnostic::error(format!("`{wanted}` is not a posture"));
                    return Err(error.hint(format!("there are: {}", some_of(all()))));
                }
                now == *wanted
            }
        };
        Ok(is_so != self.is_negated)
    }

    /// What is the case, in words.
    pub(crate) fn finding(&self, run: &Run) -> Result<String> {
        let (dog, played) = (run.dog(), &run.played);
        Ok(match &self.check {
            Check::State { file, id } => {
                let file = find_file(dog.tables(), file)?;
                let (table, state) = (dog.tables().file(file), dog.engine().state_name(file));
                let meant = did_you_mean(&id.to_string(), table.state_words());
                let meant = meant.map(|meant| format!("; {meant}")).unwrap_or_default();
                match table.id_of(*id) {
                    Some(_) => format!("{} is in state {state}", table.name),
                    None => format!("{} has no state {id}{meant}", table.name),
                }
            }
            Check::Number(Quantity::Plays(_), _) if played.is_empty() => {
                "nothing was played".into()
            }
            Check::Number(Quantity::Plays(name), _) => {
                let (times, all) = (counted(plays(name, played) as usize, "time"), played.keys());
                match name.text() {
                    "*" => format!("actions were played {times}: {}", some_of(all)),
                    _ => format!("{name} was played {times}; the dog played {}", some_of(all)),
                }
            }
            Check::Number(quantity @ Quantity::Weight(_), _) => {
                format!("the weight is {}%", quantity.read(run)?)
            }
            Check::Number(quantity @ Quantity::TimeIn { state, .. }, _) => {
                format!("it spent {:.1}% of the time in {state}", quantity.read(run)?)
            }
            Check::Number(quantity, _) => format!("it is {}", quantity.read(run)?),
            Check::Personality(_) => format!("the personality is {}", growth(dog)?.personality()),
            Check::Mode(_) => format!("the mode is {}", mode(dog)?),
            Check::Posture(_) => format!("the posture is {}", posture(dog)?),
        })
    }
}

impl Quantity {
    fn read(&self, run: &Run) -> Result<f64> {
        let (dog, played) = (run.dog(), &run.played);
        Ok(match self {
            Self::Plays(name) => plays(name, played) as f64,
            Self::Weight(filter) => filter.weight(dog)?.percent(),
            Self::TimeIn { file, state } => time_in(run, file, *state)?,
            Self::Reading(reading) => match reading.read(dog) {
                Some(value) => value,
                None => Reading::find(reading.name(), dog)?.read(dog).unwrap_or_default(),
            },
        })
    }
}

fn time_in(run: &Run, file: &Option<NamePattern>, state: StateName) -> Result<f64> {
    let tables = run.dog().tables();
    let mut owners = tables.files().filter(|(_, table)| table.id_of(state).is_some());
    let table = match (file, owners.next(), owners.next()) {
        (None, Some((_, only)), None) => only,
        (None, None, _) => {
            return Err(no_such_state(state, tables.files().map(|(_, table)| table)));
        }
        _ => tables.file(find_file(tables, file)?),
    };
    let id = table.id_of(state).filter(|&id| table.states.iter().any(|known| known.id == id));
    let state = table.name_of(id.ok_or_else(|| no_such_state(state, [table]))?);
    let ticks = run.times.as_ref().and_then(|times| times.ticks().remove(&table.name));
    let ticks = ticks.unwrap_or_default();
    match ticks.values().map(|time| time.0).sum::<u64>() {
        0 => Err(Diagnostic::error(format!("{} has not run for any time yet", table.name))),
        all => Ok(100.0 * ticks.get(&state).map_or(0, |time| time.0) as f64 / all as f64),
    }
}

fn no_such_state<'a>(state: StateName, tables: impl IntoIterator<Item = &'a Table>) -> Diagnostic {
    let words = tables.into_iter().flat_map(Table::state_words);
    Diagnostic::error(format!("there is no state {state}")).suggest(&state.to_string(), words)
}

impl ArcFilter {
    fn weight(&self, dog: &Dog) -> Result<kennel_ir::Weight> {
        let (tables, arc) = (dog.tables(), self.find(dog.tables())?);
        let Some(word) = self.word(tables, tables.pattern_of(arc)) else {
            return Ok(dog.weights()[arc.index()]);
        };
        let taught = dog.trainer().words().find(|&(known, _)| known == word);
        Ok(taught.map_or(tables.arc(arc).weight(), |(_, weights)| weights[arc.index()]))
    }

    /// Its trigger, if that is a word for which a pattern such as `if WORD(*)` keeps weights.
    fn word(&self, tables: &Tables, pattern: kennel_ir::PatternId) -> Option<kennel_ir::EventName> {
        let word = self.trigger.as_ref()?.text().parse::<kennel_ir::Trigger>().ok()?;
        let word = word.event().filter(|_| !word.is_per_argument())?;
        tables.pattern(pattern).condition.keeps_weights_for(word).then_some(word)
    }

    fn find(&self, tables: &Tables) -> Result<ArcId> {
        let fits =
            |name: &Option<NamePattern>, text| name.as_ref().is_none_or(|name| name.matches(text));
        let patterns = tables.patterns().filter(|&pattern| {
            let state = tables.state_of(pattern);
            let mut triggers = tables.pattern(pattern).condition.triggers();
            self.state.is_none_or(|id| id == state.name || id == state.id.into())
                && fits(&self.file, tables.file(tables.file_of(pattern)).name.name())
                && (self.word(tables, pattern).is_some()
                    || triggers.any(|trigger| fits(&self.trigger, trigger.name())))
        });
        let arcs = patterns.flat_map(|pattern| tables.arcs_of(pattern)).filter(|(_, arc)| {
            arc.place_of(&self.action).is_some()
                && self.target.is_none_or(|id| id == arc.target_name || id == arc.target.into())
        });
        let mut found: Vec<_> = arcs.map(|(id, _)| id).collect();
        let has = |guards: &[String], wanted| {
            guards.iter().any(|guard| guard.eq_ignore_ascii_case(wanted))
        };
        found.retain(|&arc| self.guards.iter().all(|wanted| has(&guards(tables, arc), wanted)));
        // Only a choice can learn, so a lone arc with the same action is not what is meant.
        let is_choice = |arc: &ArcId| tables.arc_range(tables.pattern_of(*arc)).len() > 1;
        // `if BALL` means the pattern that says just that, if there is one.
        let is_as_written =
            |arc: &ArcId| self.trigger.is_some() && guards(tables, *arc).len() == self.guards.len();
        let begins_so = |arc: &ArcId| tables.arc(*arc).place_of(&self.action) == Some(0);
        for is_preferred in [&is_choice as &dyn Fn(&ArcId) -> bool, &is_as_written, &begins_so] {
            if found.iter().any(is_preferred) {
                found.retain(is_preferred);
            }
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

/// All that must hold for an arc to be taken.
fn guards(tables: &Tables, arc: ArcId) -> Vec<String> {
    let of_pattern = &tables.pattern(tables.pattern_of(arc)).condition.guards;
    of_pattern.iter().chain(&tables.arc(arc).guards).map(ToString::to_string).collect()
}

/// An arc's place, as an [`ArcFilter`] is written.
fn place(tables: &Tables, arc: ArcId) -> String {
    let pattern = tables.pattern_of(arc);
    let (file, state) = (tables.file(tables.file_of(pattern)).name, tables.state_of(pattern).name);
    let (trigger, target) =
        (tables.pattern(pattern).condition.trigger, tables.arc(arc).target_name);
    let guards = String::from_iter(guards(tables, arc).iter().map(|guard| format!(" and {guard}")));
    format!("`in {file} state {state} if {trigger}{guards} goto {target}`")
}

fn find_file(tables: &Tables, name: &Option<NamePattern>) -> Result<FileId> {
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

fn posture(dog: &Dog) -> Result<EventName> {
    dog.posture().ok_or_else(|| Diagnostic::error("this pet has no postures"))
}

fn growth(dog: &Dog) -> Result<&Growth> {
    dog.growth().ok_or_else(|| {
        Diagnostic::error("a bare behavior file has no personality, counters or modes")
            .hint("run a whole dog: replace `behavior` with `model`, `personality` or `pack`")
    })
}

fn mode(dog: &Dog) -> Result<&'static str> {
    growth(dog)?;
    let mode = dog.engine().mode().ok_or(Diagnostic::error("this pet's pack has no modes"))?;
    Ok(mode.name())
}
