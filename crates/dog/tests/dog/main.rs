//! Tests of whole dogs. They are one program, because each further one costs a link.

mod diary;
mod growing;
mod history;
mod host;
mod personalities;
mod pets;
mod reloading;
mod remembering;
mod repeatability;
mod short_cuts;
mod simulation;
mod training;
mod whole;

/// A gauge or a counter.
fn number(dog: &kennel_dog::Dog, name: &str) -> u64 {
    kennel_dog::Reading::find(name, dog).unwrap().count(dog).unwrap()
}

/// One of each of an AIBO's events.
fn named_events() -> Vec<kennel_ir::EventName> {
    let words = kennel_behaviors::aibo().events().iter();
    let is_plain = |word: &&kennel_ir::EventWord| {
        !word.is_family() && word.key.is_none_or(|key| !key.is_ascii_digit())
    };
    words
        .filter(is_plain)
        .filter_map(|word| word.name.event())
        .filter(|name| !name.is_system())
        .collect()
}
