use kennel_dog::{Dog, MemoryFiles, Options, Pack};
use kennel_ir::{NamePattern, Tick};
use kennel_matching::{Finding, Goal, Preference, find, unwatched};
use kennel_session::RunSpec;
use kennel_text::Source;

use crate::assert_near;
use crate::simulator::{Dice, SyntheticDog};

fn bare(dump: &str) -> Dog {
    Dog::bare(Source::new("b_dog", dump), &Options::default(), 0).unwrap()
}

fn to_state(dog: &Dog, state: impl ToString, preference: Preference) -> Finding {
    find(dog, &Goal::State(state.to_string()), preference, &mut unwatched).unwrap()
}

/// By state, the fewest events and the best odds, from relaxing every arc until nothing changes.
fn by_relaxation(dog: &SyntheticDog) -> Vec<(usize, f64)> {
    let mut best = vec![(usize::MAX, 0.0); dog.states.len()];
    best[0] = (0, 1.0);
    for (from, patterns) in dog.states.iter().enumerate().cycle().take(dog.states.len().pow(2)) {
        for pattern in patterns {
            for arc in &pattern.arcs {
                let alike = pattern.arcs.iter().filter(|it| it.target == arc.target);
                let chance =
                    alike.map(|it| f64::from(it.weight) / 100.0).sum::<f64>() * best[from].1;
                let events = best[from]
                    .0
                    .saturating_add((!["DONE", "TIMEOVER"].contains(&pattern.means)).into());
                best[arc.target] = (best[arc.target].0.min(events), chance.max(best[arc.target].1));
            }
        }
    }
    best
}

#[test]
fn routes_are_the_best_and_their_seeds_work() {
    for seed in 0..10 {
        let mut planted = SyntheticDog::new(25, 1, 0, &mut Dice(seed));
        planted
            .states
            .iter_mut()
            .flatten()
            .flat_map(|it| &mut it.arcs)
            .for_each(|arc| arc.action = Some(0));
        let dog = bare(&planted.dump(true));
        for (state, (events, chance)) in by_relaxation(&planted).into_iter().enumerate() {
            let [fewest, likeliest] = [Preference::FewestEvents, Preference::Likeliest]
                .map(|it| to_state(&dog, state, it));
            assert!(fewest.is_proof && likeliest.is_proof);
            assert_eq!(fewest.route.as_ref().map_or(usize::MAX, |it| it.log.len()), events);
            assert_near(likeliest.route.map_or(0.0, |it| it.probability), chance, 1e-9);
            if let Some(route) = fewest.route.filter(|route| route.probability > 0.01) {
                let mut replay = dog.clone();
                replay.reseed(route.seed(&dog, &mut unwatched).unwrap().0);
                route.log.iter().for_each(|event| replay.play(event, &mut |_, _| {}));
                replay.advance(route.end, &mut |_, _| {});
                assert_eq!(replay.engine().state(kennel_ir::FileId(0)).0, state as u32);
            }
        }
    }
}

#[test]
fn guards_and_the_race_of_timers_are_allowed_for() {
    let steps = |dump: &str| {
        let finding = to_state(&bare(dump), 9, Preference::FewestEvents);
        assert_eq!(finding.is_proof, !dump.contains("system("), "{dump}");
        finding.route.map(|it| Vec::from_iter(it.log.iter().map(ToString::to_string)).join(", "))
    };
    for (dump, expected) in [
        ("if LOUD and BALL and not SIT then goto 9", Some("0 BALL, 0 LOUD")),
        (
            "if BALL and size > 5 then goto 1\nif BALL and size > 4.5 and size != 5 then goto 9",
            Some("0 BALL size=4.75"),
        ),
        ("if DONE and BALL then goto 1\nif TIMEOVER and BALL then goto 9", Some("1 BALL")),
        ("if DONE then goto 1\nif TIMEOVER then goto 9", None),
        ("if TOUCH then goto 1\nif PAT then goto 9", None),
        ("if LOUD and joy > 60 then goto 9", None),
        ("if LOUD then\n [0%] goto 9\n [100%] goto 1", None),
        ("if system(3) then goto 9", None),
        ("if LOUD then\n [50%] if FAV then goto 9\n [50%] goto 0", Some("0 FAV, 0 LOUD")),
    ] {
        assert_eq!(steps(dump).as_deref(), expected, "{dump}");
    }
}

#[test]
fn a_whole_dog_is_brought_to_kick_without_its_bodys_own_events() {
    let dog = Dog::new(&Pack::builtin(&Options::default()).unwrap(), None, Some("rumble-child"), 0)
        .unwrap();
    let finding = find(
        &dog,
        &Goal::Action(NamePattern::new("KICK*")),
        Preference::FewestEvents,
        &mut unwatched,
    )
    .unwrap();
    let log = finding.route.unwrap().log;
    assert_eq!((finding.is_proof, log.len(), log[0].event.name.name()), (false, 1, "BALL"));
}

#[test]
fn a_folder_of_dumps_is_sent_the_news_that_it_has_no_body_to_give() {
    for event in ["ENERGY_LOW", "SIT", "ACT_ON"] {
        let dump = format!("State 0:\n if {event} then goto 1\nState 1:");
        let spec = RunSpec { pack: Some("dumps".into()), ..RunSpec::default() };
        let dog = spec
            .load(&MemoryFiles::from_iter([("dumps/b_at_c2", &dump[..])]), RunSpec::open_pack)
            .unwrap()
            .dog;
        let route = to_state(&dog, 1, Preference::FewestEvents).route.unwrap();
        assert_eq!(route.log_text(Tick::ZERO), format!("0 {event}\n"));
    }
}

#[test]
fn the_binding_that_is_suggested_can_fire() {
    for above in ["", "if DONE then goto 0\n", "if DONE then goto 0\nif TOUCH then goto 0\n"] {
        let dump = format!("{above}if system(9) then goto 9");
        let lines =
            to_state(&bare(&dump), 9, Preference::FewestEvents).lines(&Goal::State("9".into()));
        let mut options = Options::default();
        options.bindings.push(lines[1].split('"').nth(1).unwrap().parse().unwrap());
        let bound = Dog::bare(Source::new("b_dog", &dump[..]), &options, 0).unwrap();
        assert!(to_state(&bound, 9, Preference::FewestEvents).route.is_some(), "{lines:?}");
    }
}
