//! One self-contained web page about a run, or about a population of dogs.
//!
//! A [`Recording`] plays a dog and keeps what it did, in bounded memory. Its [`Page`] only draws
//! that: no script in it knows how a behavior file works. Scripts put text into the page only
//! as text nodes. `cargo xtask browser` tests them, and with `--screenshots` remakes the manual's picture.
//!
//! ```
//! use kennel_dog::{Dog, Options, Pack};
//! use kennel_ir::{EventName, Tick, TimedEvent};
//! use kennel_report::Recording;
//!
//! let pack = Pack::builtin(&Options::default())?;
//! let mut recording = Recording::new(Dog::new(&pack, None, Some("rumble-child"), 7)?);
//! recording.play(&TimedEvent { tick: Tick::MINUTE, event: EventName::new("BALL").into() });
//! recording.advance(Tick(3000));
//!
//! let page = recording.page(&["five minutes with a ball".into()], &[]);
//! assert!(page.html.contains("rumble-child") && page.omissions.is_empty());
//! # Ok::<(), kennel_dog::LoadError>(())
//! ```

mod page;
mod recording;

pub use page::Page;
pub use recording::{Recording, is_listed};
