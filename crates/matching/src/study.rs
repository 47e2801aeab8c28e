//! A dog, what was done to it, and what it was seen to play.

use std::cmp::Reverse;

use indexmap::IndexMap;
use kennel_dog::{Dog, Files, LoadError, Setting};
use kennel_ir::{Binding, EventName, Tick};
use kennel_session::{Loaded, RunSpec};
use kennel_text::{Diagnostic, Diagnostics};

use crate::Options;
use crate::dog_copy::longest_action;
use crate::sheet::Sheet;

/// How often an event that no row notes is taken to have come, for the sake of its rate.
const NEVER_NOTED: f64 = 0.3;

/// What runs, and its logs with their observations, in memory.
#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) spec: RunSpec,
    pub(crate) options: Options,
    pub(crate) sheet: Sheet,
    /// One for each of the sheet's sessions, before its tick 0.
    pub(crate) dogs: Vec<Dog>,
    /// All that may have been done to the dog, the commonest first.
    pub(crate) kinds: Vec<StimulusKind>,
    pub(crate) watched_ticks: f64,
    /// The longest that a file can be kept waiting for `DONE`, by the dog's own figures.
    pub(crate) longest_action: Tick,
    warnings: Diagnostics,
}

/// The stimuli of one name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StimulusKind {
    pub(crate) name: EventName,
    /// The first of them, by its place among the sheet's events.
    pub(crate) event: u32,
    pub(crate) per_tick: f64,
    pub(crate) is_noted: bool,
}

impl Study {
    /// Loads the dog and reads its logs. It fails if they hold no observation.
    pub fn open(spec: &RunSpec, files: &dyn Files, options: Options) -> Result<Self, LoadError> {
        let Loaded { dog, mut warnings, .. } = spec.load(files, RunSpec::open_pack)?;
        let mut sheet = Sheet::read(spec, files, &options, &mut warnings, |spec| {
            spec.read_sessions(files, &dog)
        })?;
        let kinds = kinds(&mut sheet, &dog);
        let dogs = resumed(&dog, spec, &sheet)?;
        let (spec, watched_ticks) = (spec.clone(), sheet.watched_ticks());
        let longest_action = longest_action(&dog);
        Ok(Self { spec, options, sheet, dogs, kinds, watched_ticks, longest_action, warnings })
    }

    /// What the user should know of the dog and the logs.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The dog before tick 0 of the first run.
    pub fn dog(&self) -> &Dog {
        &self.dogs[0]
    }

    /// How many observations there are.
    pub fn observations(&self) -> usize {
        self.sheet.notes.len()
    }

    /// How many runs of the dog the logs hold.
    pub fn runs(&self) -> usize {
        self.dogs.len()
    }

    /// The session and the tick of an observation, if there are so many.
    pub(crate) fn moment_of_note(&self, note: usize) -> Option<(usize, Tick)> {
        let session =
            self.sheet.sessions.iter().position(|session| session.notes.contains(&note))?;
        Some((session, self.sheet.notes[note].tick))
    }

    pub(crate) fn has_gaps(&self) -> bool {
        self.sheet
            .sessions
            .iter()
            .any(|session| session.gaps.iter().any(|gap| gap.to <= session.end))
    }

    /// The same, with more bindings, and perhaps another default timeout.
    pub(crate) fn assuming(
        &self,
        more: &[Binding],
        timeout: Option<Tick>,
        files: &dyn Files,
    ) -> Result<Self, LoadError> {
        let mut study = self.clone();
        study.spec.options.settings.extend(timeout.map(|Tick(ticks)| Setting {
            path: vec!["timers".into(), "timeout_ticks".into()],
            value: (ticks as i64).into(),
        }));
        if !more.is_empty() || timeout.is_some() {
            study.spec.options.bindings.extend_from_slice(more);
            let dog = study.spec.load(files, RunSpec::open_pack)?.dog;
            study.dogs = resumed(&dog, &study.spec, &study.sheet)?;
        }
        Ok(study)
    }
}

fn resumed(dog: &Dog, spec: &RunSpec, sheet: &Sheet) -> Result<Vec<Dog>, Diagnostic> {
    let dogs = sheet.sessions.iter().map(|session| {
        let mut dog = dog.clone();
        dog.resume(spec.after, session.date.as_ref()).map(|()| dog)
    });
    dogs.collect()
}

fn kinds(sheet: &mut Sheet, dog: &Dog) -> Vec<StimulusKind> {
    let mut counts = IndexMap::<_, _, foldhash::fast::FixedState>::default();
    for row in &sheet.stimuli {
        let event = &sheet.events[row.name as usize];
        if !event.name.is_order() {
            counts.entry(event.name).or_insert((row.name, 0_usize)).1 += 1;
        }
    }
    // Any other would only part runs by levels that nothing reads.
    let (vocabulary, triggers) = (dog.vocabulary(), dog.repertoire().triggers());
    let guarded = Vec::from_iter(dog.program().guarded_events());
    let is_awaited = |name: &EventName| {
        guarded.contains(name) || triggers.iter().any(|&trigger| vocabulary.matches(trigger, *name))
    };
    for name in vocabulary.outside_events().filter(is_awaited) {
        counts.entry(name).or_insert_with(|| (sheet.number_of(&name.into()), 0));
    }
    counts.sort_by_key(|_, &(_, count)| Reverse(count));
    // A few seconds say little of any rate.
    let watched = sheet.watched_ticks().max(Tick::MINUTE.0 as f64);
    let kind = |(name, (event, count)): (EventName, (u32, usize))| {
        let per_tick = (count as f64).max(NEVER_NOTED) / watched;
        StimulusKind { name, event, per_tick, is_noted: count > 0 }
    };
    counts.into_iter().map(kind).collect()
}
