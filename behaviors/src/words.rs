//! Reads `aibo.toml`.

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use kennel_ir::{
    Counting, EventWord, NumberKind, NumberWord, Sender, Standing, Symbol, Trigger, Vocabulary,
};
use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize)]
struct Words {
    events: IndexMap<Trigger, EventWord>,
    mood: IndexMap<Symbol, IgnoredAny>,
    battery: Option<IgnoredAny>,
    counters: IndexMap<Symbol, Counter>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Counter {
    on: Vec<Trigger>,
    counts: Counting,
}

/// Every word of an AIBO.
pub fn aibo() -> &'static Arc<Vocabulary> {
    static WORDS: LazyLock<Arc<Vocabulary>> = LazyLock::new(|| {
        let words: Words =
            toml::from_str(include_str!("../aibo.toml")).expect("aibo.toml is sound");
        let standing = Standing::Inherited;
        let events = words.events.into_iter().map(|(name, mut word)| {
            (word.name, word.standing) = (name, standing);
            word
        });
        let mood = words.mood.into_keys().map(|name| (name, NumberKind::Mood));
        let battery = words.battery.map(|_| (Symbol::new("battery"), NumberKind::Battery));
        let counters = words
            .counters
            .into_iter()
            .map(|(name, Counter { on, counts })| (name, NumberKind::Counter { on, counts }));
        let numbers = mood.chain(battery).chain(counters).map(|(name, kind)| NumberWord {
            name,
            kind,
            standing,
        });
        Vocabulary::new(events.collect(), numbers.collect()).into()
    });
    &WORDS
}

/// The words of a file that runs bare. All that a body would raise comes from its log, and it has
/// none of the counters by which an AIBO grows.
pub fn without_body(vocabulary: &Vocabulary) -> Vocabulary {
    let numbers = vocabulary.numbers().map(|(_, number)| number.clone());
    let numbers =
        numbers.filter(|number| number.is_gauge() || number.standing != Standing::Inherited);
    let bare = Vocabulary::new(vocabulary.events().to_vec(), numbers.collect());
    let mut bare = bare.with_values(vocabulary.values());
    bare.lists_all_fields = vocabulary.lists_all_fields;
    bare.with_events(|word| {
        if matches!(word.from, Sender::Body | Sender::Action) {
            word.from = Sender::Outside;
        }
    })
}
