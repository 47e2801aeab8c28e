//! The way to a state or an action.

mod events;
mod novelty;
mod route;
mod search;

use std::fmt;

use kennel_dog::Dog;
use kennel_ir::{Action, EventName, FileId, NamePattern, StateId, Symbol, Tick};
use kennel_runtime::Engine;
use kennel_text::{Diagnostic, counted, did_you_mean, joined};
use serde::Serialize;

pub use self::route::{Instruction, Route};
use crate::OnProgress;
use crate::branch::chosen_arc;
use crate::progress::Meter;
use crate::script::{self, Entry};

/// A whole dog's mood and battery move with time, so it is also left alone for this long first.
const RESTS: [Tick; 4] = [Tick(3_000), Tick(18_000), Tick(36_000), Tick(108_000)];

/// How hard to look.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    Full,
    /// For advice, which is of use without a route.
    Brief,
}

/// Where to go.
#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    /// A state, by its number or name, alone or after `FILE:`.
    State(String),
    /// An action that is played, and not suppressed.
    Action(NamePattern),
}

/// What makes one route better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preference {
    /// The fewest events, and then the best odds. Waiting is free.
    #[default]
    FewestEvents,
    /// The best odds, and then the fewest events.
    Likeliest,
}

/// What [`find`] found.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    /// The best way that was found.
    pub route: Option<Route>,
    /// Whether all that the dog can do was tried, so that no route is better, or there is none.
    pub is_proof: bool,
    /// Whether the caller stopped the search.
    pub is_interrupted: bool,
    searched: Searched,
    /// The unbound conditions that it met, which no person can send.
    pub unbound: Vec<EventName>,
    /// A meaning with which one of those could fire.
    binding_to_try: Option<(EventName, EventName)>,
}

/// A [`Goal`], looked up in a dog's files.
#[derive(Clone, Debug)]
pub(crate) enum Target {
    /// Any of these.
    States(Vec<(Symbol, StateId)>),
    Actions(Vec<Action>),
}

/// What `kennel find --format json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct FindingRecord<'a> {
    found: bool,
    events: Option<usize>,
    probability: Option<f64>,
    seed: Option<u64>,
    ticks: Option<Tick>,
    steps: &'a [Instruction],
    proof: bool,
    interrupted: bool,
    searched: Searched,
    unbound: &'a [EventName],
}

/// How far a search went.
#[derive(Clone, Copy, Debug, Default, Serialize)]
struct Searched {
    /// How many different ones were tried.
    situations: usize,
    /// The most events that any of those took.
    events: usize,
    /// The longest time that any took.
    ticks: Tick,
}

/// Finds what a person can do to `dog`, from where it is now, to bring it to `goal`. It fails if the
/// dog has no such state or action.
pub fn find(
    dog: &Dog,
    goal: &Goal,
    preference: Preference,
    on_progress: OnProgress,
) -> Result<Finding, Diagnostic> {
    let meter = &mut Meter::new(on_progress, "searching");
    Ok(find_target(dog, &Target::of(goal, dog)?, preference, Effort::Full, meter))
}

pub(crate) fn find_target(
    dog: &Dog,
    target: &Target,
    preference: Preference,
    effort: Effort,
    meter: &mut Meter,
) -> Finding {
    let mut finding = Finding::default();
    // The search runs the engine alone, so a saved dog must have booted.
    let must_boot = dog.next_deadline() <= dog.now() && dog.engine().next_deadline() > dog.clock();
    let rests =
        RESTS.into_iter().filter(|_| dog.pack().is_some() && effort == Effort::Full).map(Some);
    for rest in [must_boot.then_some(Tick::ZERO)].into_iter().chain(rests) {
        let (mut rested, mut entries, mut is_there) = (dog.clone(), Vec::new(), false);
        rested.force(None);
        while !is_there
            && let Some(end) = rest.map(|rest| dog.now() + rest)
            && (rested.now() < end || rested.next_deadline() <= end)
        {
            // A sequence goes on with no transition, so it is stopped at each deadline.
            let until = rested.next_deadline().min(end);
            let (stepped, tick) = (script::step(&mut rested, until), rested.now());
            is_there = target.is_reached(rested.engine(), &stepped.played);
            if stepped.has_moved {
                let arc = stepped.transition.and_then(|made| chosen_arc(&made, rested.tables()));
                entries.push(Entry::Move { tick, arc, as_good: Vec::new() });
            } else if is_there {
                entries.push(Entry::Wait(tick));
            }
        }
        finding.searched.ticks = finding.searched.ticks.max(rested.now() - dog.now());
        let rest_of_way = match is_there {
            true => Some(Vec::new()),
            false => search::search(&rested, target, (preference, effort), &mut finding, meter),
        };
        if let Some(rest_of_way) = rest_of_way {
            entries.extend(rest_of_way);
            finding.route = Route::new(dog, target, &entries);
        }
        if finding.route.is_some() || meter.is_interrupted {
            break;
        }
    }
    finding.unbound.sort_by_key(crate::census::by_number);
    // A real dog may take the arcs of those conditions, which the search could not.
    finding.is_proof &= finding.unbound.is_empty();
    Finding { is_interrupted: meter.is_interrupted, ..finding }
}

impl Target {
    fn of(goal: &Goal, dog: &Dog) -> Result<Self, Diagnostic> {
        match goal {
            Goal::State(text) => Self::state(text, dog).map(|state| Self::States(vec![state])),
            Goal::Action(name) => {
                let all = dog.repertoire().actions();
                let actions =
                    Vec::from_iter(all.iter().copied().filter(|it| name.matches(it.name())));
                if actions.is_empty() {
                    let error = Diagnostic::error(format!("no file that runs plays `{name}`"));
                    return Err(error.suggest(name.text(), all.iter().map(|it| it.name())));
                }
                Ok(Self::Actions(actions))
            }
        }
    }

    fn state(text: &str, dog: &Dog) -> Result<(Symbol, StateId), Diagnostic> {
        let tables = dog.tables();
        let (name, state) =
            text.rsplit_once(':').map_or((None, text), |it| (Some(it.0.trim()), it.1));
        let names =
            |files: &[FileId]| Vec::from_iter(files.iter().map(|&it| tables.file(it).name.name()));
        let mut files = Vec::from_iter(tables.files().map(|(file, _)| file));
        if let Some(name) = name {
            let all = || format!("the files are {}", joined(names(&files)));
            files = vec![tables.find(name).ok_or_else(|| {
                Diagnostic::error(format!("no file named `{name}` runs"))
                    .hint(did_you_mean(name, names(&files)).unwrap_or_else(all))
            })?];
        }
        let (state, program) = (state.trim(), dog.program());
        let id_in = |file| Some(program.state(program.node_named(file, state.parse().ok()?)?));
        let having = Vec::from_iter(files.iter().copied().filter(|&file| id_in(file).is_some()));
        let Some((file, id)) = having.first().and_then(|&file| Some((file, id_in(file)?))) else {
            let message = format!("there is no state `{state}` in {}", joined(names(&files)));
            let words = files.iter().flat_map(|&file| tables.file(file).state_words());
            return Err(Diagnostic::error(message).suggest(state, words));
        };
        let name = tables.file(file).name;
        if having.len() > 1 {
            let message = format!("several files have a state {state}: {}", joined(names(&having)));
            return Err(Diagnostic::error(message).hint(format!("name one, as in {name}:{state}")));
        }
        Ok((name, id))
    }

    /// Whether an engine is there, when it has just played these actions.
    pub(crate) fn is_reached(&self, engine: &Engine, played: &[Action]) -> bool {
        match self {
            Self::States(states) => engine.tables().files().any(|(file, table)| {
                engine.is_active(file) && states.contains(&(table.name, engine.state(file)))
            }),
            Self::Actions(actions) => played.iter().any(|action| actions.contains(action)),
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::State(state) => write!(f, "state {state}"),
            Self::Action(action) => action.fmt(f),
        }
    }
}

impl Finding {
    /// For JSON. `seed` is one with which the route replays.
    pub fn record(&self, seed: Option<u64>) -> FindingRecord<'_> {
        let route = self.route.as_ref();
        FindingRecord {
            found: route.is_some(),
            events: route.map(|route| route.log.len()),
            probability: route.map(|route| route.probability),
            seed,
            ticks: route.map(|route| route.end),
            steps: route.map_or(&[], |route| &route.steps),
            proof: self.is_proof,
            interrupted: self.is_interrupted,
            searched: self.searched,
            unbound: &self.unbound,
        }
    }

    /// In plain words, a line each: the route's steps and odds, or how sure it is that there is none.
    pub fn lines(&self, goal: &Goal) -> Vec<String> {
        if let Some(route) = &self.route {
            let remarks = [
                route.is_timed_by_chance.then_some(
                    "Some lengths of time are drawn. These waits and odds are for this seed's lengths.",
                ),
                self.is_interrupted.then_some("The search was interrupted, so there may be a better way."),
                (route.probability < 0.001).then_some("Other draws may lead there too, so it can be worth a try."),
            ];
            let mut lines = route.lines(goal);
            lines.extend(remarks.into_iter().flatten().map(str::to_owned));
            return lines;
        }
        let Searched { situations, events, ticks } = self.searched;
        let (situations, events) = (counted(situations, "situation"), counted(events, "event"));
        let mut lines = vec![match self.is_proof {
            true => format!("There is no way to {goal}: every event and every draw was tried."),
            false => format!(
                "No way to {goal} was found in {situations}, of up to {events} and {ticks}."
            ),
        }];
        lines.extend(self.is_interrupted.then(|| "The search was interrupted.".to_owned()));
        if !self.unbound.is_empty() {
            let names = Vec::from_iter(self.unbound.iter().map(|name| name.name()));
            let advice =
                self.binding_to_try.map(|(name, to)| format!(" Try --bind \"{name}={to}\"."));
            lines.push(format!(
                "This is no proof: the unbound {} might open a way.{}",
                names.join(" or "),
                advice.unwrap_or_default()
            ));
        }
        lines
    }
}
