//! What the dog looks like at one moment: a [`Fact`] for each lane of the timeline.

use kennel_dog::Dog;
use kennel_ir::{Power, StateId, StepKind, Symbol};

use super::files::{ACTION_LANE, FileSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    Nothing,
    Word(&'static str),
    /// `file` is a place in [`RecordedFiles::files`](super::files::RecordedFiles::files).
    State {
        file: usize,
        state: StateId,
        is_active: bool,
    },
}

/// Fills `scene` with how the dog stands. `bare_action` is for a file that has no body to ask.
pub(super) fn look(
    dog: &Dog,
    file_set: &FileSet,
    bare_action: Option<&'static str>,
    scene: &mut [Fact],
) {
    let engine = dog.engine();
    let is_running = engine.power() == Power::Running;
    let personality = dog.repertoire().personality().map(|personality| personality.name());
    let mode = if is_running {
        engine.mode().map(|mode| mode.name())
    } else {
        Some(engine.power().into())
    };
    let posture = engine.posture().filter(|_| file_set.has_postures);
    let posture = posture.map(|posture| Symbol::new(&dog.vocabulary().label(posture)).name());
    let action = engine.playing().filter(|_| is_running).map(|playing| playing.action.name());

    scene.fill(Fact::Nothing);
    for (fact, word) in scene.iter_mut().zip([personality, mode, posture, action.or(bare_action)]) {
        *fact = word.map_or(Fact::Nothing, Fact::Word);
    }
    for ((id, _), slot) in dog.tables().files().zip(&file_set.slots) {
        let is_active = is_running && engine.is_active(id);
        scene[slot.lane] = Fact::State { file: slot.file, state: engine.state(id), is_active };
    }
}

/// The lanes that a step says all about, so that they need no rows of their own.
pub(crate) fn told_by(step: &StepKind, file_set: &FileSet) -> impl Iterator<Item = (usize, Fact)> {
    let state = match step {
        StepKind::Transition(transition) => {
            let slot = file_set.slots[transition.file.index()];
            Some((
                slot.lane,
                Fact::State { file: slot.file, state: transition.to, is_active: true },
            ))
        }
        _ => None,
    };
    state.into_iter().chain(step.played().map(|action| (ACTION_LANE, Fact::Word(action.name()))))
}
