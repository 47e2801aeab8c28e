//! How a dog looks: its pose and its feeling, read from its body, its action's tags and its mood.

use kennel_dog::Dog;
use kennel_ir::{
    Action, EventKind, EventKinds, Gauge, Level, Outcome, Posture, Power, Step, StepKind, Symbol,
    Tick,
};

/// An emotion shows on the face from this many points.
const SHOWS_FROM: u8 = 25;
/// Joy rests higher than the others, so it counts for this much less.
const RESTING_JOY: u8 = 25;

/// How long the hand stays in the picture after a touch, and after lifting.
const TOUCH_LASTS: Tick = Tick(12);
const LIFT_LASTS: Tick = Tick(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pose {
    Standing,
    Walking,
    Sitting,
    Waving,
    Lying,
    Docked,
    Fallen,
    Lifted,
    Limp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    touch: Option<(Tick, EventKind)>,
    lifted: Option<Tick>,
    /// A bare file has no body to ask: its latest action, and when that ends.
    action: Option<(Tick, Action)>,
}

impl Impressions {
    pub(super) fn observe(&mut self, step: &Step) {
        match step.kind {
            StepKind::Sensed { event, .. } if EventKinds::TOUCHES.contains(event.kind()) => {
                self.touch = Some((step.tick + TOUCH_LASTS, event.kind()));
            }
            StepKind::Sensed { event, .. } if event.kind() == EventKind::Lift => {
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

#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    pub(super) pose: Pose,
    pub(super) feeling: Feeling,
    pub(super) power: Power,
    pub(super) action: Option<Action>,
    /// Whether that action is a sound.
    pub(super) is_vocal: bool,
    pub(super) touch: Option<EventKind>,
    /// The levels that hold, such as `BALL`.
    pub(super) sees: EventKinds,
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
            sees: engine.levels().kinds(),
        }
    }

    /// As in "sitting, happy".
    pub(super) fn describe(&self) -> String {
        let pose = match self.pose {
            Pose::Standing => "standing",
            Pose::Walking => "on the move",
            Pose::Sitting | Pose::Waving => "sitting",
            Pose::Lying => "lying",
            Pose::Docked => "on its station",
            Pose::Fallen => "fallen over",
            Pose::Lifted => "lifted",
            Pose::Limp => "limp",
        };
        let feeling = match self.feeling {
            _ if self.power != Power::Running => self.power.name(),
            Feeling::Calm => "calm",
            Feeling::Happy => "happy",
            Feeling::Sad => "sad",
            Feeling::Angry => "angry",
            Feeling::Surprised => "surprised",
            Feeling::Afraid => "afraid",
            Feeling::Grumpy => "grumpy",
            Feeling::Puzzled => "puzzled",
            Feeling::Asleep => "asleep",
        };
        format!("{pose}, {feeling}")
    }
}

fn has(tags: &[Symbol], any_of: &[&str]) -> bool {
    tags.iter().any(|tag| any_of.contains(&tag.name()))
}

fn pose(dog: &Dog, tags: &[Symbol], is_lifted: bool) -> Pose {
    let levels = dog.engine().levels();
    match levels.posture() {
        _ if levels.kinds().contains(EventKind::OnStation) => Pose::Docked,
        _ if is_lifted => Pose::Lifted,
        _ if levels.holds(Level::FALLEN) => Pose::Fallen,
        _ if dog.engine().mode().is_some_and(|mode| mode.name() == "limp") => Pose::Limp,
        Posture::Standing if has(tags, &["walk", "kick", "play", "perform", "trick"]) => {
            Pose::Walking
        }
        Posture::Standing => Pose::Standing,
        Posture::Sitting if has(tags, &["trick", "beg", "greet", "perform"]) => Pose::Waving,
        Posture::Sitting => Pose::Sitting,
        Posture::Lying => Pose::Lying,
        Posture::Docked => Pose::Docked,
    }
}

fn strongest_emotion(dog: &Dog) -> Feeling {
    let points = dog.engine().gauges();
    let emotions = [
        (points[Gauge::Discontent], Feeling::Grumpy),
        (points[Gauge::Joy].saturating_sub(RESTING_JOY), Feeling::Happy),
        (points[Gauge::Sadness], Feeling::Sad),
        (points[Gauge::Anger], Feeling::Angry),
        (points[Gauge::Fear], Feeling::Afraid),
        (points[Gauge::Surprise], Feeling::Surprised),
    ];
    let showing = emotions.into_iter().filter(|&(points, _)| points >= SHOWS_FROM);
    showing.max_by_key(|&(points, _)| points).map_or(Feeling::Calm, |(_, feeling)| feeling)
}
