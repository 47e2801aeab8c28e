//! Turns a dog's steps, and how it stands between them, into the journal and the recorded files.

use kennel_dog::{Dog, Repertoire, StepText, Summary};
use kennel_ir::{
    Effect, Ending, Fields, Origin, Outcome, Power, Step, StepKind, Tick, Transition, Weight,
};
use kennel_session::Watcher;

use super::files::RecordedFiles;
use super::journal::{Entry, Journal};
use super::scene::{self, Fact};
use super::values::Values;

#[derive(Clone, Debug)]
pub(crate) struct Recorder {
    pub(crate) journal: Journal,
    pub(crate) recorded: RecordedFiles,
    pub(crate) values: Values,
    pub(crate) summary: Summary,
    /// For how long the dog was neither off nor paused.
    pub(crate) running_time: Tick,
    running_since: Option<Tick>,
    /// What the journal has said so far, by lane.
    shown: Vec<Fact>,
    /// Only kept for its allocation.
    scene: Vec<Fact>,
    /// A bare file's action and its end, of which no step tells.
    bare_action: Option<(&'static str, Tick)>,
    /// When the weights would next drift, as of when they were last read. `None` if they are stale.
    drift: Option<u64>,
    /// The tick, and the row within it, from which the weights that are read next have held.
    weights_since: (Tick, usize),
    /// The tick of the last look, and how many rows it had then.
    last_look: (Tick, usize),
}

impl Recorder {
    pub(super) fn new(dog: &Dog) -> Self {
        let mut recorder = Self {
            journal: Journal::new(),
            recorded: RecordedFiles::new(dog),
            values: Values::new(dog),
            summary: Summary::default(),
            running_time: Tick::ZERO,
            running_since: None,
            shown: Vec::new(),
            scene: Vec::new(),
            bare_action: None,
            drift: None,
            weights_since: (dog.now(), 0),
            last_look: (dog.now(), 0),
        };
        recorder.look(dog);
        recorder
    }

    /// When the scene changes although the dog does nothing.
    pub(super) fn next_deadline(&self) -> Tick {
        self.bare_action.map_or(Tick::NEVER, |(_, end)| end)
    }

    /// Notes that the step which is about to be written has changed the weights.
    fn expect_new_weights(&mut self, now: Tick) {
        (self.drift, self.weights_since) = (None, (now, self.journal.rows_in(now)));
    }

    /// Notes what a step says of the lanes.
    fn follow(&mut self, step: &Step, place: usize) {
        let file_set = &self.recorded.file_sets[place];
        self.shown.resize(self.recorded.lanes.len(), Fact::Nothing);
        scene::told_by(&step.kind, file_set).for_each(|(lane, fact)| self.shown[lane] = fact);
        if let StepKind::Transition(Transition { action: Some(action), outcome, .. })
        | StepKind::NextAction { action, outcome, .. } = step.kind
            && let Outcome::Played { ticks, .. } = outcome
            && file_set.repertoire.personality().is_none()
        {
            self.bare_action = Some((action.name(), step.tick + Tick(ticks.into())));
        }
    }
}

impl Watcher for Recorder {
    fn step(&mut self, step: &Step, repertoire: &Repertoire) {
        self.summary.observe(step);
        let (file_set, mut kind) =
            (self.recorded.file_set_of(repertoire, step.tick), step.kind.clone());
        self.follow(step, file_set);
        match &mut kind {
            StepKind::Transition(transition) => {
                self.recorded.count_use(file_set, transition.file, transition.arc);
                // The page gives the odds. With its roll and its fields, no draw would equal another.
                transition.fields = Fields::default();
                transition.draw.roll = transition.draw.roll.map(|_| Weight::ZERO);
            }
            StepKind::Learn(_) | StepKind::Evolve { new_stage: false, .. } => {
                self.expect_new_weights(step.tick);
            }
            StepKind::Evolve { .. } => {
                self.expect_new_weights(step.tick);
                self.journal.pin();
            }
            _ if !is_journaled(step, repertoire) => return,
            _ => {}
        }
        self.journal.write(step.tick, Entry::Step { file_set, kind });
    }

    /// Writes down whatever has changed that the steps did not say.
    fn look(&mut self, dog: &Dog) {
        let now = dog.now();
        let file_set = self.recorded.file_set_of(dog.repertoire(), now);
        self.running_time += now - self.running_since.unwrap_or(now);
        self.running_since = (dog.engine().power() == Power::Running).then_some(now);

        let row_in_tick = |(since, row)| if since == now { row } else { 0 };
        self.values.look_at(dog, row_in_tick(self.last_look));
        let drift = dog.trainer().revision();
        if self.drift.replace(drift) != Some(drift) {
            self.recorded.weigh(file_set, dog.weights(), now, row_in_tick(self.weights_since));
        }

        self.bare_action.take_if(|&mut (_, end)| end <= now);
        let bare_action = self.bare_action.map(|(action, _)| action);
        self.scene.resize(self.recorded.lanes.len(), Fact::Nothing);
        self.shown.resize(self.scene.len(), Fact::Nothing);
        scene::look(dog, &self.recorded.file_sets[file_set], bare_action, &mut self.scene);
        let is_new_stretch = self.journal.turn_page();
        for (lane, (shown, &fact)) in self.shown.iter_mut().zip(&self.scene).enumerate() {
            if std::mem::replace(shown, fact) != fact || is_new_stretch {
                self.journal.write(now, Entry::Shows { lane, fact });
            }
        }
        self.last_look = (now, self.journal.rows_in(now));
        self.weights_since = self.last_look;
    }
}

/// Whether a step has a line in a page's list of steps.
pub fn is_listed(step: &Step, repertoire: &Repertoire) -> bool {
    is_journaled(step, repertoire) && StepText::of(step, repertoire).is_some()
}

/// The lanes and the curves show the others.
fn is_journaled(step: &Step, repertoire: &Repertoire) -> bool {
    match step.kind {
        StepKind::Mood { .. }
        | StepKind::ActionBegan { .. }
        | StepKind::PostureBegan { .. }
        | StepKind::Posture { .. }
        | StepKind::Restarted { .. }
        | StepKind::ActionEnded { ending: Ending::Finished, .. } => false,
        StepKind::Sensed { origin: Origin::Body, event, .. } => {
            repertoire.vocabulary().event(event).does != Some(Effect::Posture)
        }
        _ => true,
    }
}
