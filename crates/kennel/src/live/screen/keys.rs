//! What the keys do to the pet. Its vocabulary says, and the help is drawn from the same list.

use kennel_dog::Dog;
use kennel_ir::{Effect, EventName, EventWord, Standing, Vocabulary};

/// A key that works the pet's sensors.
pub(super) struct Key {
    pub(super) letter: char,
    /// It sends these in turn, if they are levels.
    events: Vec<EventName>,
    /// What it does, in a word or two.
    pub(super) meaning: String,
    /// Whether it comes with an AIBO's words.
    pub(super) is_inherited: bool,
}

/// Every key. The levels of a group share one, unless each is given its own.
pub(super) fn all(dog: &Dog) -> Vec<Key> {
    let vocabulary = dog.vocabulary();
    let mut words =
        Vec::from_iter(vocabulary.outside_events().map(|event| vocabulary.event(event)));
    words.sort_by_key(|word| word.standing != Standing::Declared);
    let mut taken = Vec::from_iter(words.iter().filter_map(|word| word.key).chain(['q', 'Q']));
    let mut spare =
        words.iter().filter(|word| word.key.is_none() && word.standing == Standing::Undeclared);
    let mut keys = Vec::<Key>::new();
    for &word in &words {
        if let Some(letter) = word.key.filter(|_| word.standing == Standing::Inherited) {
            // A command that no file knows gives its key to one that has none.
            let family = open_family(word, vocabulary);
            let is_kin =
                |other: &&&EventWord| family.is_some() && open_family(other, vocabulary) == family;
            let word = (family.is_some() && !word.is_used)
                .then(|| spare.find(is_kin))
                .flatten()
                .unwrap_or(&word);
            let meaning = family.map_or_else(
                || vocabulary.label(word.event()),
                |family| word.name.name()[family.len()..].to_owned(),
            );
            let events =
                [word.event()].into_iter().chain(vocabulary.opposite(word.event())).collect();
            keys.push(Key { letter, events, meaning: meaning.to_lowercase(), is_inherited: true });
        } else if word.standing == Standing::Declared
            || (vocabulary.lists_all_fields && word.does != Some(Effect::SwitchOff))
        {
            add_own(word, vocabulary, &mut keys, &mut taken);
        }
    }
    keys
}

/// The beginning that an event shares with others, such as `SCMD_`.
fn open_family(word: &EventWord, vocabulary: &Vocabulary) -> Option<&'static str> {
    let is_open =
        |&family: &_| vocabulary.word(family).is_some_and(|family| family.any_of.is_empty());
    word.triggers().filter(is_open).find_map(|family| family.prefix())
}

fn add_own(word: &EventWord, vocabulary: &Vocabulary, keys: &mut Vec<Key>, taken: &mut Vec<char>) {
    let level = word.level.filter(|_| word.standing == Standing::Declared);
    let is_sibling = |key: &&mut Key| {
        word.level_id().is_some() && vocabulary.event(key.events[0]).level_id() == word.level_id()
    };
    if let Some(key) = keys.iter_mut().find(is_sibling).filter(|_| word.key.is_none()) {
        key.meaning = level.map_or(key.meaning.clone(), |level| level.name().replace('_', " "));
        return key.events.push(word.event());
    }
    let name = level.map_or(word.name.name(), |level| level.name()).to_lowercase();
    let spare = ('1'..='9').chain('a'..='z').chain('A'..='Z');
    let mut letters = name.chars().filter(char::is_ascii_lowercase).chain(spare);
    if let Some(letter) = word.key.or_else(|| letters.find(|letter| !taken.contains(letter))) {
        taken.push(letter);
        let meaning = vocabulary.label(word.event()).to_lowercase();
        keys.push(Key { letter, events: vec![word.event()], meaning, is_inherited: false });
    }
}

/// Whether some pattern keeps weights for each argument of an event, as `if WORD(*)` does.
pub(super) fn takes_a_word(event: EventName, dog: &Dog) -> bool {
    let mut triggers = dog.tables().files().flat_map(|(_, table)| table.triggers());
    triggers.any(|trigger| trigger.is_per_argument() && trigger.base() == event.into())
}

/// The event that a key sends to this pet.
pub(super) fn event(letter: char, dog: &Dog) -> Option<EventName> {
    let (vocabulary, events) =
        (dog.vocabulary(), all(dog).into_iter().find(|key| key.letter == letter)?.events);
    let level = vocabulary.event(events[0]).level_id();
    let holding = level.map(|level| vocabulary[dog.engine().levels().holding(level)].event());
    let place = events.iter().position(|&event| Some(event) == holding);
    let next = place.map(|at| events[(at + 1) % events.len()]);
    let ending = || vocabulary.opposite(holding?).filter(|ending| events.contains(ending));
    next.or_else(ending).or(events.first().copied())
}
