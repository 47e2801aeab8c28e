//! What a built-in dog did, and under which tags: the means by which personalities are compared.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use kennel_dog::{Dog, Options, Pack, Repertoire};
use kennel_ir::{ActionSpec, Event, EventName, Step, StepKind, Symbol, Tick};

/// Weights are frozen, so that a pat in a test changes the mood and nothing else.
pub(crate) static PACK: LazyLock<Pack> = LazyLock::new(|| {
    let mut options = Options::default();
    options.freeze_weights();
    Pack::builtin(&options).unwrap()
});

/// All the personalities of all the models, each once.
pub(crate) fn everyone() -> BTreeSet<&'static str> {
    let models = PACK.rules().models().iter();
    models.flat_map(|model| model.personalities()).map(Symbol::name).collect()
}

pub(crate) fn dog(personality: &str, seed: u64) -> Dog {
    Dog::new(&PACK, None, Some(personality), seed).unwrap()
}

pub(crate) fn event(name: &str) -> Event {
    name.parse::<EventName>().unwrap().into()
}

/// The actions that were played, in order.
#[derive(Default)]
pub(crate) struct Diary(pub(crate) Vec<Entry>);

pub(crate) struct Entry {
    pub(crate) tick: Tick,
    pub(crate) file: &'static str,
    /// The event that it answered.
    pub(crate) cause: &'static str,
    pub(crate) action: &'static str,
    pub(crate) spec: ActionSpec,
}

impl Entry {
    pub(crate) fn is(&self, tag: &str) -> bool {
        self.spec.tags.iter().any(|it| it.name() == tag)
    }
}

impl Diary {
    /// The same routine, lived by eight dogs. Each round is a list of events, each with the seconds
    /// that follow it.
    pub(crate) fn of(personality: &str, rounds: u32, round: &[(&str, u64)]) -> Self {
        let mut diary = Self::default();
        for seed in 0..8 {
            let mut dog = dog(personality, seed);
            for (name, seconds) in (0..rounds).flat_map(|_| round) {
                diary.send(&mut dog, name);
                diary.wait(&mut dog, *seconds);
            }
        }
        diary
    }

    /// Eight dogs that are left to themselves.
    pub(crate) fn alone(personality: &str, minutes: u64) -> Self {
        Self::of(personality, 1, &[("SAFE", minutes * 60)])
    }

    pub(crate) fn send(&mut self, dog: &mut Dog, name: &str) {
        dog.send(&event(name), &mut |step, files| self.note(step, files));
    }

    pub(crate) fn wait(&mut self, dog: &mut Dog, seconds: u64) {
        let until = dog.now() + Tick(seconds * Tick::SECOND.0);
        dog.advance(until, &mut |step, files| self.note(step, files));
    }

    fn note(&mut self, step: &Step, files: &Repertoire) {
        if let StepKind::Transition(transition) = &step.kind
            && let Some(action) = transition.played()
        {
            self.0.push(Entry {
                tick: step.tick,
                file: files.tables().file(transition.file).name.name(),
                cause: transition.event.name(),
                action: action.name(),
                spec: files.catalog().unwrap().get(action).clone(),
            });
        }
    }

    pub(crate) fn tagged<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Entry> {
        self.0.iter().filter(move |entry| entry.is(tag))
    }

    pub(crate) fn count(&self, tag: &str) -> usize {
        self.tagged(tag).count()
    }

    /// The share of its actions' time that went to those with this tag.
    pub(crate) fn share(&self, tag: &str) -> f64 {
        let ticks = |entry: &Entry| entry.spec.ticks.0 as f64;
        self.tagged(tag).map(ticks).sum::<f64>() / self.0.iter().map(ticks).sum::<f64>()
    }

    /// Of the actions with either tag, the share that have the first.
    pub(crate) fn odds(&self, tag: &str, against: &str) -> f64 {
        self.count(tag) as f64 / (self.count(tag) + self.count(against)) as f64
    }

    /// Only the direct answers to events whose names begin like this.
    pub(crate) fn answers_to(mut self, cause: &str) -> Self {
        self.0.retain(|entry| entry.cause.starts_with(cause) && entry.spec.body);
        self
    }

    /// The different actions that moved its body.
    pub(crate) fn variety(&self) -> BTreeSet<&'static str> {
        self.0.iter().filter(|entry| entry.spec.body).map(|entry| entry.action).collect()
    }
}
