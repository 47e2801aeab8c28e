use kennel_pack::MemoryFiles;

use super::*;

struct Patient;

impl Caller for Patient {
    fn warn(&mut self, _: String) {}

    fn goes_on(&mut self) -> bool {
        true
    }
}

fn adult() -> HostedDog {
    HostedDog::new(RunFiles::builtin(), r#"{"personality": "adult-2", "settings": {"joy": 99}}"#)
        .unwrap()
}

fn after_a_night() -> HostedDog {
    let saved = adult().save().unwrap();
    HostedDog::load(&MemoryFiles::default(), &saved, None, r#"{"after": "8h"}"#).unwrap()
}

#[test]
fn a_replay_that_keeps_pace_stays_in_the_tick_of_its_records() {
    let files = MemoryFiles::from_iter([("day.log", "0 BALL\n70 PAT\n70 LOUD\n9000 HIT\n")]);
    for make in [adult, after_a_night] {
        let mut twin = make();
        let items = r#"["BALL", 70, "PAT", "LOUD", 8930, "HIT", 21000]"#;
        let expected = twin.send_all(items, &mut Patient).unwrap();
        for keeps_pace in [true, false] {
            let (mut dog, until) = (make(), Some(Time::Ticks(30_000.0)));
            let mut replay = dog.open_logs(&files, vec!["day.log".into()], until, &[]).unwrap();
            let (mut all, mut records, mut has_more) = (Vec::new(), Vec::new(), true);
            while has_more {
                has_more =
                    dog.play_some(&mut replay, keeps_pace, &mut Patient, &mut records).unwrap();
                assert!(!keeps_pace || records.iter().all(|record| record.tick == dog.dog().now()));
                all.append(&mut records);
            }
            assert_eq!(format!("{all:?}"), format!("{expected:?}"));
            assert_eq!(dog.state(), twin.state());
        }
    }
}

#[test]
fn a_dog_that_was_off_shows_its_state_after_that_time() {
    let look = |dog: &HostedDog| (dog.state(), dog.posture(), dog.action(), dog.weights());
    let mut dog = after_a_night();
    let seen = look(&dog);
    assert_ne!(seen.0, to_json(&kennel_dog::DogState::of(dog.dog())));
    assert!(!dog.advance(Time::Ticks(0.0), &mut Patient).unwrap().is_empty());
    assert_eq!(seen, look(&dog));
}
