//! Whole lives on the built-in pack.

mod claims;
mod owners;
mod plans;

use std::sync::LazyLock;

use kennel_dog::{Dog, Options, Pack};
use kennel_ir::TimedEvent;
use kennel_raise::{Owner, Upbringing};

static PACK: LazyLock<Pack> = LazyLock::new(|| pack_with(&[]));

fn pack_with(settings: &[&str]) -> Pack {
    let options = Options {
        settings: settings.iter().map(|setting| setting.parse().unwrap()).collect(),
        ..Options::default()
    };
    Pack::builtin(&options).unwrap()
}

/// A fresh dog: `ers-210`, or `ers-110 baby`, or `ers-110 baby G_LIFT=1`.
fn dog_of(pack: &Pack, words: &str) -> Dog {
    let mut words = words.split(' ');
    let mut dog = Dog::new(pack, words.next(), words.next(), 0).unwrap();
    dog.set(&Vec::from_iter(words.map(|change| change.parse().unwrap()))).unwrap();
    dog
}

fn dog(words: &str) -> Dog {
    dog_of(&PACK, words)
}

fn upbringing(words: &str, owner: &str) -> Upbringing {
    Upbringing::new(dog(words), &Owner::builtin(owner).unwrap()).unwrap()
}

fn replayed(mut dog: Dog, log: &[TimedEvent]) -> Dog {
    log.iter().for_each(|event| dog.play(event, &mut |_, _| {}));
    dog
}
