//! Watches one life.

use std::sync::Arc;

use foldhash::HashSet;
use kennel_dog::{Dog, Repertoire, StateTimes, is_bookkeeping_action};
use kennel_ir::{
    Action, ArcId, EventName, FileId, Origin, Outcome, Power, StateName, Step, StepKind, Symbol,
    Tick, Weight,
};
use kennel_runtime::Setup;

use super::occasions::Exposure;
use super::{Checkup, CollapsedChoice};

/// Gauges move between steps, so they are read at even intervals, about this often in a life.
const SAMPLES: u64 = 20_000;

pub(crate) struct Monitor {
    checkup: Checkup,
    times: StateTimes,
    personality: Option<Symbol>,
    pub(crate) next_sample: Tick,
    interval: Tick,
    /// Those of each personality that it has had.
    setups: Vec<Arc<Setup>>,
    exposure: Exposure,
    /// The state of each file that listens.
    states: Vec<(Symbol, StateName)>,
    /// The action that has the body, and since when.
    playing: Option<(FileId, Action)>,
    playing_since: Tick,
    /// Since when the dog has run without an action.
    idle_since: Option<Tick>,
}

impl Monitor {
    pub(crate) fn new(dog: &Dog, span: Tick) -> Self {
        let engine = dog.engine();
        let playing = engine.playing().map(|playing| (playing.file, playing.action));
        let is_idle = playing.is_none() && engine.power() == Power::Running;
        // An interval that ends in 1 does not keep time with a pet's round timeouts.
        let interval = Tick(span.0 / SAMPLES / 10 * 10 + 1);
        let levels = engine.levels().events(dog.vocabulary());
        let events = levels.chain([EventName::DONE, EventName::TIMEOVER]).collect();
        let mut monitor = Self {
            checkup: Checkup { dogs: 1, ..Checkup::default() },
            times: StateTimes::default(),
            personality: None,
            next_sample: dog.now(),
            interval,
            setups: Vec::new(),
            exposure: Exposure { events, ..Exposure::default() },
            states: Vec::new(),
            playing,
            playing_since: dog.now(),
            idle_since: is_idle.then_some(dog.now()),
        };
        monitor.look(dog);
        monitor
    }

    pub(crate) fn see(&mut self, step: &Step, repertoire: &Repertoire) {
        match step.kind {
            StepKind::Sensed { event, .. } => {
                self.states.iter().for_each(|&state| self.exposure.meet(state, event));
                self.exposure.events.insert(event);
            }
            StepKind::Transition(ref transition) => {
                let tables = repertoire.tables();
                let file = tables.file(transition.file);
                self.exposure.fired.add((file.name, tables.pattern(transition.pattern).span), 1);
                if !matches!(transition.origin, Origin::Log | Origin::Body) {
                    self.exposure
                        .meet((file.name, file.name_of(transition.from)), transition.event);
                }
                self.exposure.events.insert(transition.event);
                if let Some(action) = transition.played() {
                    self.count(step.tick, transition.file, action, repertoire);
                }
            }
            StepKind::NextAction { file, action, outcome: Outcome::Played { .. } } => {
                self.count(step.tick, file, action, repertoire);
            }
            StepKind::ActionEnded { file, action, .. } if self.playing == Some((file, action)) => {
                self.change_action(step.tick, None);
                self.end_stretch(step.tick, true);
            }
            StepKind::Power { to, .. } => {
                // An action stands still in a pause.
                if to == Power::Paused {
                    self.change_action(step.tick, self.playing);
                }
                self.playing_since = step.tick;
                self.end_stretch(step.tick, to == Power::Running);
            }
            _ => {}
        }
    }

    /// Notes that the owner praises or scolds an action.
    pub(crate) fn answer(&mut self, action: Action) {
        self.checkup.answered.insert(action);
    }

    fn count(&mut self, now: Tick, file: FileId, action: Action, repertoire: &Repertoire) {
        if is_bookkeeping_action(action, repertoire) {
            return;
        }
        self.checkup.plays.add(action, 1);
        if repertoire.catalog().is_none_or(|catalog| catalog.get(action).body) {
            self.change_action(now, Some((file, action)));
        }
        self.end_stretch(now, true);
    }

    fn change_action(&mut self, now: Tick, next: Option<(FileId, Action)>) {
        let lasted = now - std::mem::replace(&mut self.playing_since, now);
        if let Some((_, action)) = std::mem::replace(&mut self.playing, next) {
            self.checkup.action_ticks.add(action, lasted.0);
        }
    }

    fn end_stretch(&mut self, now: Tick, is_running: bool) {
        let longest = &mut self.checkup.longest_without_action;
        *longest = (*longest).max(now - self.idle_since.unwrap_or(now));
        self.idle_since = (is_running && self.playing.is_none()).then_some(now);
    }

    /// Must be shown the dog after each transition and each event, and at [`Self::next_sample`].
    pub(crate) fn look(&mut self, dog: &Dog) {
        self.times.look(dog);
        let engine = dog.engine();
        let listens = |&(file, _): &_| engine.power() == Power::Running && engine.is_active(file);
        let files = dog.tables().files().filter(listens);
        self.states.clear();
        self.states.extend(files.map(|(file, table)| (table.name, engine.state_name(file))));
        let checkup = &mut self.checkup;
        if self.personality != dog.repertoire().personality() {
            self.personality = dog.repertoire().personality();
            self.setups.push(Arc::clone(dog.repertoire().setup()));
            let is_seen = |&action: &Action| !is_bookkeeping_action(action, dog.repertoire());
            for action in dog.repertoire().actions().into_iter().filter(is_seen) {
                checkup.plays.add(action, 0);
            }
            for (_, table) in dog.tables().files() {
                checkup.first_states.insert(table.name, table.name_of(Default::default()));
            }
        }
        if dog.now() < self.next_sample {
            return;
        }
        self.next_sample = dog.now() + self.interval;
        checkup.samples += 1;
        if dog.engine().power() == Power::Running {
            checkup.running_samples += 1;
            for (word, value) in dog.engine().numbers().take_while(|(word, _)| word.is_gauge()) {
                if value == 0 || value == 100 {
                    checkup.pinned.add((word.name, value), 1);
                }
            }
        }
    }

    pub(crate) fn finish(mut self, dog: &Dog) -> Checkup {
        self.times.look(dog);
        self.end_stretch(dog.now(), false);
        for (file, states) in self.times.ticks() {
            states.iter().for_each(|(&state, time)| self.checkup.ticks.add((file, state), time.0));
        }
        if dog.engine().power() == Power::Running {
            self.change_action(dog.now(), None);
        }
        self.setups.iter().for_each(|setup| self.checkup.note_occasions(setup, &self.exposure));
        let own = dog.trainer().wordless_weights(dog.tables());
        let words = dog.trainer().words().map(|(word, weights)| (Some(word.name()), weights));
        // Two arcs on one line may read alike, and are then one choice of this dog.
        let mut choices = HashSet::default();
        for (word, weights) in [(None, &*own)].into_iter().chain(words) {
            choices.extend(collapsed_arcs(dog, weights).map(|arc| describe(dog, arc, word)));
        }
        choices.into_iter().for_each(|choice| self.checkup.collapsed.add(choice, 1));
        self.checkup
    }
}

/// The arcs that have taken over half of the weight that their file gives the others.
fn collapsed_arcs(dog: &Dog, weights: &[Weight]) -> impl Iterator<Item = ArcId> {
    let tables = dog.tables();
    tables.patterns().flat_map(move |pattern| {
        let total: Weight = weights[tables.arc_range(pattern)].iter().copied().sum();
        tables.arcs_of(pattern).filter_map(move |(id, arc)| {
            (2 * (total.0 - weights[id.index()].0) < total.0 - arc.weight().0).then_some(id)
        })
    })
}

fn describe(dog: &Dog, arc: ArcId, word: Option<&str>) -> CollapsedChoice {
    let (tables, pattern) = (dog.tables(), dog.tables().pattern_of(arc));
    CollapsedChoice {
        file: tables.file(tables.file_of(pattern)).name.name(),
        line: tables.arc(arc).span.line,
        state: tables.state_of(pattern).name.to_string(),
        condition: word
            .map_or_else(|| tables.pattern(pattern).condition.to_string(), str::to_owned),
        action: tables.arc(arc).action.map(Action::name),
        dogs: 0,
    }
}
