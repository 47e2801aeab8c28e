//! Whether the tables could have done what was seen.

use std::collections::{BTreeMap, BTreeSet};

use kennel_dog::Dog;
use kennel_ir::{Action, FileId, StateId, Symbol, Tick, Transition};
use kennel_session::Move;
use serde::Serialize;

use crate::follow::guesses::Guesses;
use crate::follow::{Outcome, Query, follow};
use crate::progress::Meter;
use crate::{Error, Progress, Study, Timing, deed};

/// How many of the least likely observations are named.
const SURPRISES: usize = 5;

/// What [`explain`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether some run explains every observation.
    pub consistent: bool,
    /// Whether every run was followed. If not, the likelihood is a lower bound, and a failure means
    /// "not found" rather than "impossible".
    pub exact: bool,
    /// How many observations there are.
    pub observations: usize,
    /// The natural log of the probability of noting just these. Under [`Timing::Order`], that of the
    /// likeliest explanation.
    pub log_likelihood: Option<f64>,
    /// The least likely observations, the least likely first.
    pub least_likely: Vec<Surprise>,
    /// The first line that nothing explains.
    pub first_failure: Option<Mismatch>,
    /// The likeliest explanation, if there is just one run to explain.
    #[serde(skip)]
    pub explanation: Option<Vec<Move>>,
}

/// An observation that was less than certain.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Surprise {
    /// Its log.
    pub file: String,
    /// Its line.
    pub line: u32,
    /// Its time.
    pub tick: Tick,
    /// As it was written.
    pub action: String,
    /// How likely it was, given the observations before it.
    pub probability: f64,
}

/// Where the tables and the observations part.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// The log of the observation. There is none if all were explained, but the dog would then have
    /// played something that no line notes.
    pub file: Option<String>,
    /// Its line.
    pub line: Option<u32>,
    /// Its time, or else that of the action that no line notes.
    pub tick: Tick,
    /// As it was written.
    pub action: Option<String>,
    /// Says so if no file plays that action at all, and what may have been meant.
    pub hint: Option<String>,
    /// The actions that the dog could have played then, in alphabetical order.
    pub could_play: Vec<Action>,
    /// The states that it could have been in.
    pub states: Vec<Place>,
    /// The arcs of [`could_play`](Self::could_play).
    pub arcs: Vec<Play>,
    /// What it would have played earlier, which no line notes. Empty unless no action may be missed.
    pub unnoted: Vec<Play>,
}

/// A state of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The file's name.
    pub file: Symbol,
    /// The state.
    pub state: StateId,
    /// Its name, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'static str>,
    /// The file's path.
    pub source: String,
    /// The state's line, unless it is not defined.
    pub line: Option<u32>,
}

/// An arc that plays an action.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Play {
    /// The action.
    pub action: Action,
    /// When it could first have been played.
    pub tick: Tick,
    /// The condition of its pattern.
    pub condition: String,
    /// The file's path.
    pub source: String,
    /// The arc's line.
    pub line: u32,
}

/// What the runs did about the observation that none explains.
#[derive(Default)]
pub(crate) struct Sightings {
    states: BTreeMap<(Symbol, StateId), Place>,
    /// By whether it was in time for the observation, and by its arc.
    plays: BTreeMap<(bool, Action, Symbol, u32), Play>,
}

impl Place {
    pub(crate) fn of(dog: &Dog, file: FileId, state: StateId) -> Self {
        let (table, source) = (dog.tables().file(file), dog.repertoire().source(file));
        let line = table.state(state).map(|state| state.span.line);
        Self {
            file: table.name,
            state,
            name: table.name_of(state).word(),
            source: source.name().to_owned(),
            line,
        }
    }
}

impl Sightings {
    pub(crate) fn see_states(&mut self, dog: &Dog) {
        for (file, table) in dog.tables().files().filter(|it| dog.engine().is_active(it.0)) {
            let state = dog.engine().state(file);
            self.states.entry((table.name, state)).or_insert_with(|| Place::of(dog, file, state));
        }
    }

    pub(crate) fn see_play(&mut self, dog: &Dog, transition: &Transition, is_in_time: bool) {
        let (tables, Some(action)) = (dog.tables(), transition.action) else { return };
        let (file, line) =
            (tables.file(transition.file).name, tables.arc(transition.arc).span.line);
        self.plays.entry((is_in_time, action, file, line)).or_insert_with(|| Play {
            action,
            tick: dog.now(),
            condition: tables.pattern(transition.pattern).condition.to_string(),
            source: dog.repertoire().source(transition.file).name().to_owned(),
            line,
        });
    }
}

/// Follows every draw that fits a study's observations.
pub fn explain(study: &Study, progress: Progress) -> Result<Verdict, Error> {
    let (meter, guesses) = (&mut Meter::new(progress, "matching"), Guesses::default());
    let query = Query::default();
    let outcome = follow(study, &guesses, &query, meter)?;
    let trail = outcome.ends.first().map(|(_, trail)| trail);
    let explanation = match (trail, &study.sessions[..]) {
        (Some(trail), [only]) => {
            let deeds = trail.deeds();
            let last =
                deeds.last().map(|(deed::Deed::Input(tick, _) | deed::Deed::Move(tick, _))| *tick);
            // Where timers are free, none has to fire after the last line.
            let end = if study.options.timing == Timing::Order { last } else { Some(only.end) };
            Some(deed::moves(&deeds, Tick::ZERO, end.unwrap_or_default()))
        }
        _ => None,
    };
    Ok(Verdict {
        consistent: trail.is_some(),
        exact: outcome.is_exact,
        observations: study.observations(),
        // Adding 0 turns the -0 of a certainty into 0.
        log_likelihood: trail.map(|trail| trail.likelihood(study.options.timing) + 0.0),
        least_likely: if trail.is_some() { surprises(study, &outcome.reached) } else { Vec::new() },
        first_failure: mismatch(study, &guesses, &query, &outcome, meter)?,
        explanation,
    })
}

fn surprises(study: &Study, reached: &[f64]) -> Vec<Surprise> {
    let observations = study.sessions.iter().flat_map(|session| &session.observations);
    let costs =
        reached.iter().zip([&0.0].into_iter().chain(reached)).map(|(now, before)| before - now);
    // That the action was noted at all is no surprise.
    let noted = -(-study.options.missed).ln_1p();
    let mut ranked = Vec::from_iter(observations.zip(costs).filter(|it| it.1 > noted + 1e-9));
    ranked.sort_by_key(|it| std::cmp::Reverse((it.1 * 1e6).round() as i64));
    let surprise = |(seen, cost): (&kennel_eventlog::Observation, f64)| Surprise {
        file: seen.file.clone(),
        line: seen.line,
        tick: seen.tick,
        action: seen.action.clone(),
        probability: (-cost).exp(),
    };
    ranked.into_iter().take(SURPRISES).map(surprise).collect()
}

/// If no run came to the end, follows them again and looks at where the foremost stopped.
pub(crate) fn mismatch(
    study: &Study,
    guesses: &Guesses,
    query: &Query,
    outcome: &Outcome,
    meter: &mut Meter,
) -> Result<Option<Mismatch>, Error> {
    if !outcome.ends.is_empty() {
        return Ok(None);
    }
    let focus = outcome.reached.len();
    let query = Query { focus: Some(focus), width: Some(outcome.width), ..query.clone() };
    let Sightings { states, plays } = follow(study, guesses, &query, meter)?.sightings;
    let (arcs, unnoted): (Vec<_>, Vec<_>) = plays.into_iter().partition(|(key, _)| key.0);
    let [arcs, unnoted] = [arcs, unnoted].map(|all| Vec::from_iter(all.into_iter().map(|it| it.1)));
    let seen = study.sessions[..=outcome.session].iter().flat_map(|it| &it.observations).nth(focus);
    let tick = seen.map(|it| it.tick).or(unnoted.iter().map(|it| it.tick).min());
    Ok(Some(Mismatch {
        file: seen.map(|it| it.file.clone()),
        line: seen.map(|it| it.line),
        tick: tick.unwrap_or_default(),
        action: seen.map(|it| it.action.clone()),
        hint: seen.and_then(|it| unknown_action(study.dog(), &it.action)),
        could_play: BTreeSet::from_iter(arcs.iter().map(|it| it.action)).into_iter().collect(),
        states: states.into_values().collect(),
        arcs,
        unnoted,
    }))
}

fn unknown_action(dog: &Dog, written: &str) -> Option<String> {
    let (actions, name) = (dog.repertoire().actions(), kennel_ir::NamePattern::new(written));
    let names = || actions.iter().map(|action| action.name());
    let meant =
        kennel_text::did_you_mean(written, names()).map_or(".".to_owned(), |it| format!(": {it}"));
    (!names().any(|it| name.matches(it))).then(|| format!("No file plays {written}{meant}"))
}
