//! A recording against a plain dog, which plays the same events without stopping for anything.

use kennel_dog::{Options, Pack};
use kennel_ir::{EventName, FileId};
use kennel_text::Source;

use super::curve::Curve;
use super::journal::Entry;
use super::scene::{self, Fact};
use super::*;

fn value_at<T: Clone + PartialEq>(curve: &Curve<T>, tick: Tick) -> T {
    let points = curve.points();
    points[points.partition_point(|&(at, _)| at <= tick).saturating_sub(1)].1.clone()
}

/// What the journal alone says that the lanes show at the end of a tick.
fn lanes_at(Recorder { journal, recorded, .. }: &Recorder, tick: Tick) -> Vec<Fact> {
    let mut lanes = vec![Fact::Nothing; recorded.lanes.len()];
    let rows = journal.stretches(1).flat_map(|stretch| &stretch.rows);
    for &(_, entry) in rows.take_while(|&&(at, _)| at <= tick) {
        match journal.entries[entry].clone() {
            Entry::Shows { lane, fact } => lanes[lane] = fact,
            Entry::Step { file_set, kind } => {
                let told = scene::told_by(&kind, &recorded.file_sets[file_set]);
                told.for_each(|(lane, fact)| lanes[lane] = fact);
            }
        }
    }
    lanes
}

#[test]
fn a_recording_holds_what_a_plain_dog_does() {
    let pack = Pack::builtin(&Options::default()).unwrap();
    let mut dog = Dog::new(&pack, None, Some("baby"), 3).unwrap();
    dog.set(&["quality_ticks=294000".parse().unwrap()]).unwrap();
    let names = "PAT PAT BALL PAT HIT BALL_LOST KEYSW_ON KEYSW_ON PAT POWER_OFF POWER_ON";
    let at = |(place, name): (u64, _)| TimedEvent {
        tick: Tick(place * 197),
        event: EventName::new(name).into(),
    };
    let events: Vec<_> = (1..150).zip(names.split(' ').cycle()).map(at).collect();
    let mut recording = Recording::new(dog.clone());
    events.iter().for_each(|event| recording.play(event));
    recording.advance(Tick::HOUR);

    let (recorder, mut summary) = (&mut recording.recorder, Summary::default());
    for event in &events {
        dog.play(event, &mut |step, _| summary.observe(step));
        if !matches!(event.event.name.name(), "POWER_OFF" | "KEYSW_ON") {
            assert_eq!(value_at(&recording.mood.curve, event.tick), mood::gauges(&dog));
        }
        let tick = event.tick + Tick(90);
        dog.advance(tick, &mut |step, _| summary.observe(step));
        let file_set = recorder.recorded.file_set_of(dog.repertoire(), tick);
        let (file_set, mut expected) =
            (&recorder.recorded.file_sets[file_set], lanes_at(recorder, tick));
        scene::look(&dog, file_set, None, &mut expected);
        assert_eq!(lanes_at(recorder, tick), expected, "at {tick}");
        for pattern in dog.tables().patterns() {
            for (id, written) in dog.tables().arcs_of(pattern) {
                let (file, arc) = file_set.place(dog.tables().file_of(pattern), id);
                let curve = recorder.recorded.files[file].curves.get(&arc);
                let weight = curve.map_or(written.instinct, |curve| value_at(curve, tick).value);
                assert_eq!(weight, dog.weights()[id.index()], "at {tick}");
            }
        }
    }
    dog.advance(Tick::HOUR, &mut |step, _| summary.observe(step));
    let uses: u64 = recorder.recorded.files.iter().flat_map(|file| &file.uses).sum();
    assert_eq!((uses, recorder.summary.actions()), (summary.transitions(), summary.actions()));
    assert!(
        summary.lessons() > 10 && recorder.recorded.file_sets.len() == 2,
        "it learned and grew up"
    );
}

#[test]
fn a_bare_action_ends_when_its_time_is_up() {
    let source =
        Source::new("b_demo", "if PAT then play WAG; goto 1\nState 1:\n if DONE then goto 0");
    let mut recording = Recording::new(Dog::bare(source, &Options::default(), 0).unwrap());
    recording.play(&TimedEvent { tick: Tick(5), event: EventName::new("PAT").into() });
    let (_, left) = recording.dog().engine().timers(FileId(0)).next().unwrap();
    recording.advance(Tick::YEAR);
    let plays = |tick| lanes_at(&recording.recorder, Tick(tick)).contains(&Fact::Word("WAG"));
    assert_eq!([4, 5, 4 + left.0, 5 + left.0].map(plays), [false, true, true, false]);
}
