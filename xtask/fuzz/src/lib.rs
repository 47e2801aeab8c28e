//! What the fuzz targets share. Beyond "no panic", each checks something that must hold of any input.

use std::fmt::Display;
use std::io::Cursor;

use kennel_dog::{Dog, MemoryFiles, Pack, parse_event};
use kennel_eventlog::{Input, Log, Options};
use kennel_ir::{Tick, TimedEvent};
use kennel_text::Source;

/// A message must be safe to print, whatever it quotes.
pub fn check_message(message: impl Display) {
    let text = message.to_string();
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
}

/// The value, or else a message that is safe to print.
pub fn checked<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(check_message).ok()
}

/// The bytes as a file of this name, if they are text.
pub fn source(name: &str, bytes: &[u8]) -> Option<Source> {
    checked(Source::decode(name, bytes))
}

/// Whatever a log gives is in order, and reads the same once it is written as a text log.
pub fn check_log(bytes: &[u8], options: Options) {
    let events = read_log(bytes, options);
    assert!(events.is_sorted_by_key(|event| event.tick));
    let text: String = events.iter().map(|event| format!("{event}\n")).collect();
    // Beyond ASCII, a name may change: full-width letters are tidied in text, but not in recordings.
    if !text.is_ascii() {
        return;
    }
    // The first line settles the format, however odd the names after it are.
    let again = read_log(format!("0 PAT\n{text}").as_bytes(), Options::default());
    assert_eq!(again[1..], events, "{text:?}");
}

fn read_log(bytes: &[u8], options: Options) -> Vec<TimedEvent> {
    let input = Input::new("log", Cursor::new(bytes.to_vec()));
    let Some(mut log) = checked(Log::open([input], options)) else { return Vec::new() };
    let events = log.by_ref().filter_map(checked).collect();
    check_message(log.take_warnings());
    assert_eq!(log.readings().len(), 1);
    events
}

/// A manifest that has the words of `seeds/dump/expressions`.
pub const MANIFEST: &str = include_str!("../seeds/manifest/pet.toml");

/// A pack that loads can make a dog, and that can live.
pub fn play_with_pack(manifest: &[u8], behavior: &[u8]) {
    let files = MemoryFiles::from_iter([("pet/pack.toml", manifest), ("pet/b_pet", behavior)]);
    let Some(pack) = checked(Pack::load(&files, "pet".as_ref(), &Default::default())) else {
        return;
    };
    if let Some(mut dog) = checked(Dog::new(&pack, None, None, 0)) {
        play_with(&mut dog);
    }
}

/// A dog that was loaded can also live.
pub fn play_with(dog: &mut Dog) {
    for line in ["BALL", "WORD(hop)", "PAT", "SONAR cm=0", "HIT", "BUMP", "ON_STATION"] {
        dog.advance(dog.now() + Tick(100), &mut |_, _| {});
        dog.send(&parse_event(line).unwrap(), &mut |_, _| {});
    }
}
