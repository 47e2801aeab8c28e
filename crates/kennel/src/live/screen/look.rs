//! How a dog looks: its pose and its feeling, read from its body, its action's tags and its mood.

use kennel_dog::{Dog, Gauge};
use kennel_ir::{Action, Outcome, Power, Step, StepKind, Symbol, Tick};

/// An emotion shows on the face from this many points.
const SHOWS_FROM: u64 = 25;
/// Joy rests higher than the others, so it counts for this much less.
const RESTING_JOY: u64 = 25;

/// The events for which a hand is drawn.
const TOUCHES: [&str; 4] = ["CLICK", "HIT", "PAT", "LONGPAT"];

/// How long the hand stays in the picture after a touch, and after lifting.
const TOUCH_LASTS: Tick = Tick(12);
const LIFT_LASTS: Tick = Tick(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Pose {
    Standing,
    #[strum(to_string = "on the move")]
    Walking,
    Sitting,
    #[strum(to_string = "sitting")]
    Waving,
    Lying,
    #[strum(to_string = "on its station")]
    Docked,
    #[strum(to_string = "fallen over")]
    Fallen,
    Lifted,
    Limp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Feeling {
    Calm,
    Happy,
    Sad,
    Angry,
    Surprised,
    Afraid,
    Grumpy,
    Puzzled,
    Asleep,
}

/// The tags by which an action shows a feeling, whatever the mood.
const ACTED: [(&str, Feeling); 9] = [
    ("sleep", Feeling::Asleep),
    ("sad", Feeling::Sad),
    ("tantrum", Feeling::Angry),
    ("scared", Feeling::Afraid),
    ("dislike", Feeling::Grumpy),
    ("disobey", Feeling::Grumpy),
    ("puzzled", Feeling::Puzzled),
    ("greet", Feeling::Happy),
    ("like", Feeling::Happy),
];

/// What shows for a while, and what the engine does not keep.
#[derive(Default)]
pub(super) struct Impressions {
    touch: Option<(Tick, &'static str)>,
    lifted: Option<Tick>,
    /// A bare file has no body to ask: its latest action, and when that ends.
    action: Option<(Tick, Action)>,
}

impl Impressions {
    pub(super) fn observe(&mut self, step: &Step) {
        match &step.kind {
            StepKind::Sensed { event, .. } if TOUCHES.contains(&event.base().name()) => {
                self.touch = Some((step.tick + TOUCH_LASTS, event.base().name()));
            }
            StepKind::Sensed { event, .. } if event.base().name() == "LIFT" => {
                self.lifted = Some(step.tick + LIFT_LASTS);
            }
            StepKind::Transition(it) => {
                self.action = match it.outcome {
                    Outcome::Played { ticks, .. } => {
                        Some(step.tick + Tick(ticks.into())).zip(it.action)
                    }
                    _ => None,
                };
            }
            _ => {}
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Look {
    pub(super) pose: Pose,
    pub(super) feeling: Feeling,
    pub(super) power: Power,
    pub(super) action: Option<Action>,
    /// Whether that action is a sound.
    pub(super) is_vocal: bool,
    pub(super) touch: Option<&'static str>,
    /// The levels that hold, such as `BALL`.
    pub(super) sees: Vec<&'static str>,
}

impl Look {
    pub(super) fn of(dog: &Dog, impressions: &Impressions) -> Self {
        let (engine, catalog) = (dog.engine(), dog.repertoire().catalog());
        let lasts = |end: Tick| dog.now() < end;
        let action = match catalog {
            Some(_) => engine.playing().map(|playing| playing.action),
            None => impressions.action.filter(|&(end, _)| lasts(end)).map(|(_, action)| action),
        };
        let begun = engine.playing().filter(|playing| playing.has_begun).zip(catalog);
        let tags = begun.map_or(&[][..], |(playing, catalog)| &catalog.get(playing.action).tags);
        let acted = ACTED.iter().find(|(tag, _)| has(tags, &[tag]));
        Self {
            pose: pose(dog, tags, impressions.lifted.is_some_and(lasts)),
            feeling: acted.map_or_else(|| strongest_emotion(dog), |&(_, feeling)| feeling),
            power: engine.power(),
            action,
            is_vocal: has(tags, &["sound"]),
            touch: impressions.touch.filter(|&(end, _)| lasts(end)).map(|(_, kind)| kind),
            sees: engine.levels().events(dog.vocabulary()).map(|level| level.name()).collect(),
        }
    }

    /// As in "sitting, happy".
    pub(super) fn describe(&self) -> String {
        match self.power {
            Power::Running => format!("{}, {}", self.pose, self.feeling),
            stopped => format!("{}, {stopped}", self.pose),
        }
    }
}

fn has(tags: &[Symbol], any_of: &[&str]) -> bool {
    tags.iter().any(|tag| any_of.contains(&tag.name()))
}

fn pose(dog: &Dog, tags: &[Symbol], is_lifted: bool) -> Pose {
    match dog.posture().map_or("STD", |posture| posture.name()) {
        _ if dog.engine().is_docked() => Pose::Docked,
        _ if is_lifted => Pose::Lifted,
        _ if dog.engine().has_fallen() => Pose::Fallen,
        _ if dog.engine().mode().is_some_and(|mode| mode.name() == "limp") => Pose::Limp,
        "STD" if has(tags, &["walk", "kick", "play", "perform", "trick"]) => Pose::Walking,
        "SIT" if has(tags, &["trick", "beg", "greet", "perform"]) => Pose::Waving,
        "SIT" => Pose::Sitting,
        "SLP" => Pose::Lying,
        "STA" => Pose::Docked,
        _ => Pose::Standing,
    }
}

fn strongest_emotion(dog: &Dog) -> Feeling {
    let points = |name| dog.vocabulary().find_number(name).map_or(0, |id| dog.engine().number(id));
    let emotions = [
        (points(Gauge::Discontent), Feeling::Grumpy),
        (points(Gauge::Joy).saturating_sub(RESTING_JOY), Feeling::Happy),
        (points(Gauge::Sadness), Feeling::Sad),
        (points(Gauge::Anger), Feeling::Angry),
        (points(Gauge::Fear), Feeling::Afraid),
        (points(Gauge::Surprise), Feeling::Surprised),
    ];
    let showing = emotions.into_iter().filter(|&(points, _)| points >= SHOWS_FROM);
    showing.max_by_key(|&(points, _)| points).map_or(Feeling::Calm, |(_, feeling)| feeling)
}
