//! Long streams of random events, thrown at every built-in personality.

use std::collections::BTreeSet;

use kennel_dog::{Dog, Repertoire};
use kennel_ir::{
    Action, Event, EventName, Field, FileId, Power, Step, StepKind, Symbol, Tick, TimedEvent,
};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::diary::{Diary, dog, event, everyone};

/// What an owner does all day. Without a bias to these, the dog would hardly ever be on its feet.
const EVERYDAY: &str = "PAT LONGPAT HIT CLICK LOUD BALL BALL_LOST OBSTACLE SAFE MOVE_OBJ NEAR_OBJ \
                        RISE OFF_STATION";

/// A seeded source of events.
struct Storm {
    rng: ChaCha8Rng,
    everyday: Vec<Event>,
    anything: Vec<Event>,
}

impl Storm {
    fn new(dog: &Dog, seed: u64) -> Self {
        let triggers = dog.repertoire().triggers().into_iter();
        let heeded = triggers.filter_map(|it| it.name().parse::<EventName>().ok()).map(Event::from);
        let size = Field { name: Symbol::new("size"), value: 400.0 };
        let odd = [Event::with_fields(event("BALL").name, vec![size]), event("SCMD_UNHEARD_OF")];
        let named = crate::named_events().into_iter().map(Event::from);
        Self {
            rng: ChaCha8Rng::seed_from_u64(seed),
            everyday: EVERYDAY.split_whitespace().map(event).collect(),
            anything: heeded.chain(named).chain(odd).collect(),
        }
    }

    /// Events come in the same tick, in quick succession, after lulls, and now and then after a sleep.
    fn next(&mut self, dog: &Dog) -> TimedEvent {
        let longest_gap = match self.rng.random_ratio(1, 100) {
            true => 2 * Tick::HOUR.0,
            false => *[1, 10, 60, 60, 200, 1200].choose(&mut self.rng).unwrap(),
        };
        let tick = dog.now() + Tick(self.rng.random_range(0..longest_gap));
        let pool = if self.rng.random_bool(0.5) { &self.everyday } else { &self.anything };
        let event = match wake_up_call(dog) {
            Some(call) if self.rng.random_bool(0.3) => event(call),
            _ => pool.choose(&mut self.rng).unwrap().clone(),
        };
        TimedEvent { tick, event }
    }
}

fn wake_up_call(dog: &Dog) -> Option<&'static str> {
    match dog.engine().power() {
        Power::Running => None,
        Power::Paused => Some("KEYSW_ON"),
        Power::Off => Some("POWER_ON"),
    }
}

/// Follows the steps of one dog after another, and checks what must always hold.
#[derive(Default)]
struct Watch {
    on_the_body: Option<(FileId, Action)>,
    reached: BTreeSet<(&'static str, u32)>,
}

impl Watch {
    fn run(&mut self, name: &str, seed: u64, events: u32) -> Dog {
        let mut dog = dog(name, seed);
        let mut storm = Storm::new(&dog, seed);
        self.on_the_body = None;
        for _ in 0..events {
            let next = storm.next(&dog);
            while dog.step(next.tick, &mut |step, files| self.follow(step, files)) {
                check_body_and_mood(&dog, name, seed);
            }
            dog.play(&next, &mut |step, files| self.follow(step, files));
            check_body_and_mood(&dog, name, seed);
        }
        dog
    }

    fn follow(&mut self, step: &Step, files: &Repertoire) {
        let needs_body = |action: &Action| files.catalog().unwrap().get(*action).body;
        match &step.kind {
            StepKind::Transition(transition) => {
                let file = files.tables().file(transition.file).name.name();
                self.reached.extend([(file, transition.from.0), (file, transition.to.0)]);
                if let Some(action) = transition.played().filter(needs_body) {
                    let other = self.on_the_body.replace((transition.file, action));
                    assert_eq!(other, None, "two actions have the body: {step:?}");
                }
            }
            StepKind::ActionEnded { action, .. } if needs_body(action) => {
                let playing = self.on_the_body.take().map(|(_, action)| action);
                assert_eq!(playing, Some(*action), "this did not have the body: {step:?}");
            }
            _ => {}
        }
    }
}

fn check_body_and_mood(dog: &Dog, name: &str, seed: u64) {
    let (engine, catalog) = (dog.engine(), dog.repertoire().catalog().unwrap());
    let place = || format!("{name}, seed {seed}, tick {}", dog.now().0);
    assert!(
        engine.numbers().all(|(word, points)| !word.is_gauge() || points <= 100),
        "{}",
        place()
    );
    if let Some(playing) = engine.playing().filter(|playing| playing.has_begun)
        && let Some(needs) = catalog.get(playing.action).posture
    {
        assert_eq!(engine.posture(), Some(needs), "{playing:?} in {}", place());
        assert!(!engine.has_fallen(), "{playing:?} in {}", place());
    }
}

#[test]
fn long_storms_keep_the_invariants_and_reach_every_state() {
    let mut watch = Watch::default();
    let mut states = BTreeSet::new();
    for name in everyone() {
        for (_, table) in dog(name, 0).tables().files() {
            // Nothing enters `State *`.
            let shared = table.shared().map(|state| state.id);
            let entered = table.states.iter().filter(|state| Some(state.id) != shared);
            states.extend(entered.map(|state| (table.name.name(), state.id.0)));
        }
        // A reboot may change an ERS-210's personality, so many dogs do better than one.
        for seed in 0..8 {
            watch.run(name, seed, 500);
        }
    }
    assert_eq!(Vec::from_iter(states.difference(&watch.reached)), Vec::<&(&str, u32)>::new());
}

#[test]
fn life_resumes_wherever_a_storm_leaves_the_dog() {
    for name in everyone() {
        for seed in 100..130 {
            let mut dog = Watch::default().run(name, seed, 40);
            // The owner does the least that is needed. The ball, the wall or the station may remain.
            let mut diary = Diary::default();
            wake_up_call(&dog).into_iter().for_each(|call| diary.send(&mut dog, call));
            diary.wait(&mut dog, 120);
            if dog.engine().has_fallen() {
                assert!(diary.count("help") > 0, "{name}, seed {seed}, neither got up nor cried");
                diary.send(&mut dog, "RISE");
            }
            let is_docked = dog.engine().is_docked();
            let main_file = if is_docked { "b_st" } else { "b_at" };

            let mut calm = Diary::default();
            calm.wait(&mut dog, 30 * 60);
            let own_ideas = calm.0.iter().filter(|it| it.file.starts_with(main_file)).count();
            assert!(own_ideas >= 10, "{name}, seed {seed}: {main_file} played {own_ideas} actions");
            let pauses = calm.0.windows(2).map(|pair| pair[1].tick.0 - pair[0].tick.0);
            let longest = if is_docked { 3 * Tick::MINUTE.0 } else { Tick::MINUTE.0 };
            assert!(pauses.max() < Some(longest), "{name}, seed {seed}, stood still");
        }
    }
}
