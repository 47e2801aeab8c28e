//! Logs as their users have them, read through the public interface.

mod bags;
mod doubts;
mod flags;
mod json;
mod layouts;
mod limits;
mod recordings;
mod rows;
mod sessions;
mod streams;
mod tables;
mod text;
mod times;
#[cfg(feature = "workbooks")]
mod workbooks;

use std::io::Cursor;
use std::path::Path;

use kennel_eventlog::{Input, Log, Options};

/// What reading came to: the events with `; ` between them, and the messages as they are printed.
#[derive(Debug, Default, PartialEq)]
struct ReadResult {
    events: String,
    warnings: String,
    error: String,
}

fn input(bytes: impl AsRef<[u8]>) -> Input {
    Input::new("log", Cursor::new(bytes.as_ref().to_vec()))
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/formats").join(name))
        .unwrap()
}

fn options(set: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    set(&mut options);
    options
}

fn read_all(inputs: impl IntoIterator<Item = Input>, options: &Options) -> ReadResult {
    let mut log = match Log::open(inputs, options.clone()) {
        Ok(log) => log,
        Err(error) => return ReadResult { error: error.to_string(), ..ReadResult::default() },
    };
    let (mut events, mut error) = (Vec::new(), String::new());
    for event in log.by_ref() {
        match event {
            Ok(event) => events.push(event.to_string()),
            Err(diagnostic) => error += &diagnostic.to_string(),
        }
    }
    ReadResult { events: events.join("; "), warnings: log.take_warnings().to_string(), error }
}

fn read_with(bytes: impl AsRef<[u8]>, options: &Options) -> ReadResult {
    read_all([input(bytes)], options)
}

/// With flags as the command takes them, parted by `;`.
fn flagged(flags: &str) -> Options {
    options(|options| {
        for flag in flags.split(';').map(str::trim).filter(|flag| !flag.is_empty()) {
            let (name, value) = flag.split_once(' ').unwrap_or((flag, ""));
            options.set(name, value).unwrap();
        }
    })
}

fn read_as(bytes: impl AsRef<[u8]>, flags: &str) -> ReadResult {
    read_with(bytes, &flagged(flags))
}

fn read(bytes: impl AsRef<[u8]>) -> ReadResult {
    read_with(bytes, &Options::default())
}

impl ReadResult {
    /// These events, and not a word about them.
    #[track_caller]
    fn is(&self, events: &str) {
        assert_eq!(self, &Self { events: events.to_owned(), ..Self::default() });
    }

    #[track_caller]
    fn warns(&self, events: &str, warning: &str) {
        assert_eq!((self.events.as_str(), self.error.as_str()), (events, ""));
        assert!(self.warnings.contains(warning), "no {warning:?} in {self:#?}");
    }

    #[track_caller]
    fn fails(&self, words: &str) -> &Self {
        assert!(self.error.contains(words), "no {words:?} in {self:#?}");
        self
    }
}

/// The events of `walk.log`, which every fixture holds.
fn walk() -> String {
    String::from_utf8(fixture("walk.log")).unwrap().trim().replace('\n', "; ")
}

#[test]
fn every_format_gives_the_same_walk() {
    for name in [
        "walk.log",
        "excel.csv",
        "pandas.csv",
        "walk.jsonl",
        "unchunked.mcap",
        "plain.mcap",
        "lz4.mcap",
        "zstd.mcap",
        "ros2.mcap",
    ] {
        read(fixture(name)).is(&walk());
    }
}
