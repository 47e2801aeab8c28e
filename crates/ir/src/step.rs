use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    Action, ArcId, EventName, Fields, FileId, Formula, PatternId, StateId, Symbol, Tick, Weight,
};

/// One thing that happened in a run. Traces, learning, tests and reports all read this one stream.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// When.
    pub tick: Tick,
    /// What.
    pub kind: StepKind,
}

/// What happened.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StepKind {
    /// An event arrived from the log or from the body, and is about to be offered to the files.
    Sensed {
        /// The event.
        event: EventName,
        /// [`Origin::Log`] or [`Origin::Body`].
        origin: Origin,
        /// Whether it reports a level that already held.
        is_repeat: bool,
    },
    /// A pattern fired.
    Transition(Transition),
    /// No file reacted to an event of the log, or the dog has nothing that a host's line names.
    Ignored {
        /// The event.
        event: EventName,
        /// Unless the dog was running, no file saw it.
        power: Power,
    },
    /// A whole dog's action is over, or the host has finished that of a bare file.
    ActionEnded {
        /// The file that played it.
        file: FileId,
        /// The action.
        action: Action,
        /// How.
        ending: Ending,
    },
    /// The body's posture changed.
    Posture {
        /// Before.
        from: EventName,
        /// After.
        to: EventName,
    },
    /// The dog changed mode, and with it the files that are active.
    Mode {
        /// Before.
        from: Symbol,
        /// After.
        to: Symbol,
    },
    /// A file went back to state 0 because it became active, or the dog rebooted.
    Restarted {
        /// The file.
        file: FileId,
        /// Where it was.
        from: StateId,
    },
    /// The dog was paused, resumed, switched off or rebooted.
    Power {
        /// Its state now.
        to: Power,
        /// Whether this was a reboot.
        reboot: bool,
    },
    /// An event or an action moved the mood.
    Mood(Mood),
    /// Praise or scolding moved a weight.
    Learn(Lesson),
    /// The dog's personality changed.
    Evolve {
        /// Before.
        from: Symbol,
        /// After.
        to: Symbol,
        /// Whether it grew up, rather than changed within its stage at a reboot.
        new_stage: bool,
    },
    /// Praise or scolding taught nothing.
    NoLesson {
        /// The touch.
        event: EventName,
        /// The action that it was nearest to, and the file that played it.
        played: Option<(FileId, Action)>,
        /// Why.
        reason: NoLessonReason,
    },
    /// A whole dog's action really starts, after any change of posture.
    ActionBegan {
        /// The file that played it.
        file: FileId,
        /// The action.
        action: Action,
        /// Ticks until it ends by itself.
        ticks: u32,
        /// Whether it waits for the host to end it, in which case `ticks` is its `host_timeout`.
        waits_for_host: bool,
        /// Counts the actions of the dog's life, from 1.
        id: u64,
    },
    /// An arc of several actions goes on to its next.
    NextAction {
        /// The file that plays it.
        file: FileId,
        /// The action.
        action: Action,
        /// What became of it. Unless it plays, the rest is dropped.
        outcome: Outcome,
    },
    /// The arc that was just taken has set values.
    Set {
        /// The file of the arc.
        file: FileId,
        /// The arc.
        arc: ArcId,
        /// What each of them is now.
        values: Fields,
    },
    /// A formula gave no finite number, so its `set` changed nothing or its comparison was false.
    NotFinite {
        /// The file that has it.
        file: FileId,
        /// Its line there.
        line: u32,
        /// The formula.
        formula: Formula,
        /// The value that it was to set, if any.
        name: Option<Symbol>,
    },
    /// The body starts to move to the next posture. [`Posture`](Self::Posture) says when it is there.
    PostureBegan {
        /// Where it is.
        from: EventName,
        /// Where it is going.
        to: EventName,
        /// How long that takes.
        ticks: u32,
    },
}

/// The gauges after a change, each by its [`NumberId`](crate::NumberId).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mood {
    /// Whole points.
    pub values: SmallVec<[u8; 16]>,
    /// Whole points gained or lost.
    pub changes: SmallVec<[i8; 16]>,
}

/// A pattern fired, and why it went where it did.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Transition {
    /// The file that moved.
    pub file: FileId,
    /// The event that was offered: `DONE`, not a `system(3)` bound to it.
    pub event: EventName,
    /// Its fields.
    pub fields: Fields,
    /// Where the event came from.
    pub origin: Origin,
    /// The state left.
    pub from: StateId,
    /// The state entered.
    pub to: StateId,
    /// The first pattern that matched.
    pub pattern: PatternId,
    /// The arc taken.
    pub arc: ArcId,
    /// The arc's action.
    pub action: Option<Action>,
    /// How the arc was picked.
    pub draw: Draw,
    /// What became of the action.
    pub outcome: Outcome,
}

/// How an arc was picked. The pattern's arcs share `0..total` in order, each as much as its weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Draw {
    /// The weight that the arc had.
    pub weight: Weight,
    /// The sum of the pattern's weights.
    pub total: Weight,
    /// Where the generator landed. `None` if there was nothing to choose, or the arc was forced.
    pub roll: Option<Weight>,
}

impl Draw {
    /// Whether two or more arcs could have been taken.
    pub fn is_choice(self) -> bool {
        self.weight != self.total
    }
}

/// What became of a transition's action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The arc has none.
    NoAction,
    /// It plays.
    Played {
        /// Ticks until it begins, spent in changing posture.
        lead_ticks: u32,
        /// Ticks from its beginning to its end, unless it is cut short or the host finishes it.
        ticks: u32,
    },
    /// Suppressed: a file of higher priority has the body.
    Outranked {
        /// That file.
        by: FileId,
        /// How long it would have lasted, which its file still waits.
        ticks: u32,
    },
    /// Suppressed: a pet that has fallen, or is on or off its dock, cannot reach the posture.
    WrongPosture {
        /// The posture that the action needs.
        needs: EventName,
        /// How long it would have lasted, which its file still waits.
        ticks: u32,
    },
}

impl StepKind {
    /// The action that it plays, as an arc's first or a later one, unless that was suppressed.
    pub fn played(&self) -> Option<Action> {
        match self {
            Self::Transition(transition) => transition.played(),
            &Self::NextAction { action, outcome: Outcome::Played { .. }, .. } => Some(action),
            _ => None,
        }
    }
}

impl Transition {
    /// The action, unless it was suppressed.
    #[inline]
    pub fn played(&self) -> Option<Action> {
        self.action.filter(|_| matches!(self.outcome, Outcome::Played { .. }))
    }
}

/// Praise or scolding, and the arc that it went to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lesson {
    /// The file of the arc.
    pub file: FileId,
    /// The touch.
    pub event: EventName,
    /// The pattern whose weights moved.
    pub pattern: PatternId,
    /// The arc that earned it.
    pub arc: ArcId,
    /// That arc's action.
    pub action: Action,
    /// Its weight before.
    pub before: Weight,
    /// Its weight after.
    pub after: Weight,
    /// The event whose own weights these are, in a pattern such as `if WORD(*)`.
    pub word: Option<EventName>,
    /// Whether the arc was not drawn, but its action was brought about just after the cue.
    pub is_lured: bool,
}

/// Why praise or scolding taught nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum NoLessonReason {
    /// The action was the only one that could be played.
    NoChoice,
    /// The action ended too long ago.
    TooLate,
    /// The action has only just begun.
    TooEarly,
    /// The pet has played nothing that could earn it.
    NothingDone,
    /// The performance has had all that it can earn.
    Repeated,
    /// The weight can go no further.
    AtLimit,
    /// The arc is outside training.
    NoInstinct,
    /// The weights are frozen.
    LearningOff,
}

impl NoLessonReason {
    /// In words, about the action that is called so.
    pub fn explain(self, action: &str) -> String {
        match self {
            Self::NoChoice => format!("{action} was no choice"),
            Self::TooLate => format!("too late for {action}"),
            Self::TooEarly => format!("too early for {action}"),
            Self::NothingDone => "it has chosen no action".into(),
            Self::Repeated => format!("this {action} has had all that it can earn"),
            Self::AtLimit => format!("the weight of {action} can go no further"),
            Self::NoInstinct => format!("{action} has no instinct"),
            Self::LearningOff => "learning is off".into(),
        }
    }
}

/// Where an event came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Origin {
    /// A sensor.
    Log,
    /// The file's own `DONE`, `TIMEOVER`, `INTERRUPTED` or `FAILED`.
    Timer,
    /// A level or a comparison that already held.
    Held,
    /// A comparison that has become true.
    Comparison,
    /// A posture, the battery or a finished action.
    Body,
}

/// How an action ended.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display, strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Ending {
    /// It was played to its end.
    Finished,
    /// It was interrupted.
    Cut,
    /// It was interrupted while the body was still changing posture for it.
    NeverBegun,
    /// The host could not play it.
    Failed,
}

/// Whether time passes for the dog.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Default,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Power {
    /// It does.
    #[default]
    Running,
    /// It stands still until the dog is resumed.
    Paused,
    /// It stands still until the dog is rebooted.
    Off,
}
