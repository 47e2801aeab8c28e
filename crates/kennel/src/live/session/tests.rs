use std::fs;

use crossbeam_channel::{Sender, unbounded};
use kennel_dog::{Options, Pack, SavedDog};
use kennel_ir::{EventName, Origin, StepKind};

use kennel_dog::SaveLock;

use super::*;
use crate::live::clock::tests::TestClock;

/// A view that hands each scene to a closure, which may give orders and says whether there is room.
struct Script<F> {
    direct: F,
    orders: Sender<Request>,
    trace: Trace,
    /// The tick of each event that was sent.
    stamps: Vec<u64>,
    warnings: Vec<Diagnostic>,
}

impl<F: FnMut(&Scene, &Sender<Request>) -> bool> View for Script<F> {
    type Input = Request;

    fn interpret(&mut self, order: Request, _: &Scene) -> Option<Request> {
        Some(order)
    }

    fn trace(&mut self) -> &mut Trace {
        &mut self.trace
    }

    fn observe(&mut self, step: &Step, _: &Repertoire) {
        if let StepKind::Sensed { origin: Origin::Log, .. } = step.kind {
            self.stamps.push(step.tick.0);
        }
    }

    fn show(&mut self, scene: &Scene) -> Result<bool> {
        Ok((self.direct)(scene, &self.orders))
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.warnings.push(warning);
    }
}

/// A saved dog in a scratch folder, and a clock on which each turn of the loop takes one tick.
struct Fixture {
    folder: tempfile::TempDir,
    clock: TestClock,
    stop: Stop,
    dog: Dog,
}

impl Fixture {
    fn new() -> Self {
        let pack = Pack::builtin(&Options::default()).unwrap();
        let dog = Dog::new(&pack, None, Some("rumble-child"), 0).unwrap();
        let folder = tempfile::tempdir().unwrap();
        SavedDog::create(&dog, &folder.path().join("dog")).unwrap();
        Self { folder, clock: TestClock::late_by(0), stop: Stop::new(), dog }
    }

    fn run<F>(&self, until: Option<u64>, direct: F) -> (Tick, Result, Script<F>)
    where
        F: FnMut(&Scene, &Sender<Request>) -> bool,
    {
        let lock = Some(SaveLock::new(&self.folder.path().join("dog")).unwrap());
        let (files, speed) =
            (SessionFiles { lock, ..SessionFiles::default() }, "1".parse().unwrap());
        let ((orders, inputs), trace) = (unbounded(), Trace::default());
        let mut script = Script { direct, orders, trace, stamps: vec![], warnings: vec![] };
        let (mut dog, until) = (self.dog.clone(), until.map(Tick));
        let session = Session::new(&mut script, &self.stop, files, &self.clock, speed, until);
        let result = session.run(&mut dog, inputs);
        (dog.now(), result, script)
    }

    /// The tick with which the saved dog would go on.
    fn saved(&self) -> i64 {
        let text = fs::read_to_string(self.folder.path().join("dog")).unwrap();
        text.lines().find_map(|line| line.strip_prefix("next_tick = ")).unwrap().parse().unwrap()
    }
}

fn pat(orders: &Sender<Request>) {
    orders.send(Request::Send(EventName::new("PAT").into())).unwrap();
}

#[test]
fn it_saves_every_minute_and_at_the_end() {
    let (rig, mut saves) = (Fixture::new(), Vec::new());
    let (end, result, _) = rig.run(Some(1500), |scene, _| {
        saves.push((scene.elapsed.as_secs(), rig.saved()));
        true
    });
    saves.dedup_by_key(|(_, saved)| *saved);
    assert_eq!(saves, [(0, 0), (60, 601), (120, 1201)]);
    assert_eq!((end, result.is_ok(), rig.saved()), (Tick(1500), true, 1501));
}

#[test]
fn a_save_that_fails_is_reported_and_the_dog_runs_on() {
    let rig = Fixture::new();
    let (end, result, script) = rig.run(Some(700), |scene, _| {
        scene.dog.now() != Tick(5) || fs::write(rig.folder.path().join("dog"), "# edited").is_ok()
    });
    assert_eq!((end, result.is_err(), script.warnings.len()), (Tick(700), true, 1));
    assert!(script.warnings[0].message().contains("changed by another program"));
}

#[test]
fn a_flood_neither_starves_the_clock_nor_loses_an_event() {
    let (_, _, script) = Fixture::new().run(None, |scene, orders| {
        match scene.dog.now() {
            Tick(0) => (0..5 * WAITING_INPUTS).for_each(|_| pat(orders)),
            _ => orders.send(Request::Quit).unwrap(),
        }
        true
    });
    assert_eq!(script.stamps.len(), 5 * WAITING_INPUTS);
    assert!(script.stamps.is_sorted() && (1..=5).all(|tick| script.stamps.contains(&tick)));
}

#[test]
fn events_in_a_pause_share_its_tick_and_no_burst_follows() {
    let mut ticks = Vec::new();
    let (_, _, script) = Fixture::new().run(Some(30), |scene, orders| {
        match scene.elapsed.as_millis() {
            900 | 10_000 => orders.send(Request::TogglePause).unwrap(),
            2000 | 9000 | 11_000 => pat(orders),
            _ => {}
        }
        ticks.push(scene.dog.now().0);
        true
    });
    assert_eq!(script.stamps, [10, 10, 20]);
    ticks.dedup();
    assert_eq!(ticks, Vec::from_iter(0..=30));
}

#[test]
fn a_view_without_room_holds_the_dog_but_not_its_saves() {
    let (rig, mut saved_meanwhile) = (Fixture::new(), 0);
    let (end, result, _) = rig.run(None, |scene, _| {
        let has_room = scene.dog.now() < Tick(20);
        rig.clock.pass(if has_room { 0 } else { 1000 });
        if scene.elapsed > Duration::from_secs(70) {
            saved_meanwhile = rig.saved();
            rig.stop.give();
        }
        has_room
    });
    assert_eq!((saved_meanwhile, end, result.is_ok(), rig.saved()), (21, Tick(21), true, 22));
}
