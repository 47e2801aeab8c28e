use super::*;
use crate::{Field, Symbol};

fn word(name: &'static str) -> EventWord {
    EventWord { standing: Standing::Inherited, ..EventWord::default().named(Trigger::new(name)) }
}

fn level(name: &'static str, group: &str) -> EventWord {
    EventWord { level: Some(Symbol::new(group)), ..word(name) }
}

fn family(name: &'static str, members: &[&'static str]) -> EventWord {
    EventWord { any_of: members.iter().map(|name| EventName::new(name)).collect(), ..word(name) }
}

fn yard() -> Vocabulary {
    let call = EventWord {
        fields: vec![Symbol::new("db")],
        split_at: vec![60.0],
        ..family("CALL", &["MURMUR", "SHOUT"])
    };
    let events = vec![
        word("MURMUR"),
        word("SHOUT"),
        call,
        word("WORD_*"),
        EventWord { also: vec![EventName::new("MAIZE")], ..word("CORN") },
        level("DRY", "weather"),
        level("WET_RAIN", "weather"),
        level("WET_SNOW", "weather"),
        family("WET_*", &["WET_RAIN", "WET_SNOW"]),
    ];
    Vocabulary::new(events, vec![NumberWord::new(Symbol::new("Eggs"), NumberKind::Mood)])
}

#[test]
fn what_matches_what() {
    for (trigger, event, expected) in [
        ("CORN", "CORN(OLD)", true),
        ("CORN(OLD)", "CORN", false),
        ("CORN(OLD)", "corn(new)", false),
        ("MAIZE", "CORN", true),
        ("WORD_*", "WORD_SIT", true),
        ("WORD_SIT", "WORD_SIT(2)", true),
        ("WORD_SIT", "WORD_SITUP", false),
        ("CALL", "SHOUT", true),
        ("CALL", "CORN", false),
        ("WET_*", "WET_SNOW", true),
        ("WET_*", "WET_PAINT", false),
        ("system(?)", "system(?)", true),
        ("system(?)", "system(3)", false),
        ("WHISTLE", "WHISTLE(HIGH)", true),
        ("WHISTLE", "CLAP", false),
    ] {
        let (trigger, event) = (Trigger::new(trigger), EventName::new(event));
        let using = yard().using([trigger]);
        let by_id = using.matched_by(trigger).contains(&using.event_id(event));
        assert_eq!(
            (yard().matches(trigger, event), by_id),
            (expected, expected),
            "{trigger} against {event}"
        );
    }
}

#[test]
fn an_event_is_heard_by_its_true_name() {
    let heard = |name, value| {
        let event = Event::with_fields(
            EventName::new(name),
            vec![Field { name: Symbol::new("db"), value }],
        );
        yard().true_name(&event).map(EventName::name)
    };
    assert_eq!([heard("CALL", 59.9), heard("CALL", 60.0)], [Some("MURMUR"), Some("SHOUT")]);
    assert_eq!([heard("MAIZE(2)", 0.0), heard("CORN", 0.0)], [Some("CORN(2)"), None]);
}

#[test]
fn the_last_report_of_each_group_holds() {
    let (yard, mut levels) = (yard(), yard().first_levels());
    let repeats = ["DRY", "WET_RAIN(2)", "CORN", "WET_RAIN"]
        .map(|name| levels.follow(yard.event(EventName::new(name))));
    assert_eq!(repeats, [true, false, false, true]);
    assert_eq!(
        ["WET_*", "WET_RAIN", "DRY", "CORN"].map(|name| levels.holds(Trigger::new(name), &yard)),
        [true, true, false, false]
    );
    assert_eq!(
        ["WET_RAIN", "DRY"].map(|name| yard.opposite(EventName::new(name))),
        [Some(EventName::new("DRY")), None]
    );
}

#[test]
fn slips_are_told_from_events() {
    let known = yard().using(["DOOR(OPEN)", "WHISTLE", "WORD_SIT"].map(Trigger::new));
    for (text, knows, expects, can_meet) in [
        ("CORN", true, true, true),
        ("DOOR", false, false, true),
        ("DOOR(OPEN)", true, true, true),
        ("DOOR(SHUT)", false, false, false),
        ("WHISTLE(2)", true, true, true),
        ("WORD_SIT", true, true, true),
        ("WORD_SIR", true, false, true),
        ("DOO", false, false, false),
    ] {
        let event = EventName::new(text);
        let found = (known.knows(event), known.expects(event), known.can_meet(event.into()));
        assert_eq!(found, (knows, expects, can_meet), "{text}");
    }
    let meant = ["dor", "WORD_SIR", "CORM(1)", "zebra"].map(|typed| known.meant(typed));
    assert_eq!(meant, [Some("DOOR(OPEN)"), Some("WORD_SIT"), Some("CORN"), None]);
}

#[test]
fn a_pet_inherits_only_what_it_uses_and_does_not_declare() {
    let inherit = |own: &[&'static str], triggers: &[&'static str], levels: &[&'static str]| {
        let set = |names: &[&'static str]| names.iter().map(|name| Trigger::new(name)).collect();
        let uses = Uses { triggers: set(triggers), levels: set(levels), ..Uses::default() };
        let own = own.iter().map(|name| EventWord::default().named(Trigger::new(name))).collect();
        let pet = yard().extended(own, Vec::new(), Some(&uses));
        assert_eq!(pet.numbers().len(), 0);
        let names = pet.events()[3..].iter().map(|word| word.name.name());
        (Vec::from_iter(names).join(" "), pet.level_ids().count())
    };
    assert_eq!(inherit(&[], &["SHOUT"], &[]), ("MURMUR SHOUT CALL".into(), 0));
    assert_eq!(inherit(&["CALL"], &["CALL", "WORD_GO"], &[]), ("WORD_* CALL".into(), 0));
    assert_eq!(inherit(&["DRY"], &["DRY"], &[]), ("DRY".into(), 0));
    assert_eq!(inherit(&["DRY"], &[], &["DRY"]), ("DRY WET_RAIN WET_SNOW WET_*".into(), 1));
}
