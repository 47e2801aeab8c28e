//! What an editor needs for behavior files, manifests and scenarios, which may be half typed.
//!
//! Positions count UTF-16 code units from the start of the text, as most editors do.
//!
//! ```
//! use kennel_dog::{MemoryFiles, Options};
//! use kennel_editor::Editor;
//!
//! let files = MemoryFiles::from_iter([("b_demo", "State 0:\n  if PA")]);
//! let editor = Editor::open(&files, "b_demo".as_ref())?;
//! assert!(editor.complete(16).options.iter().any(|it| it.label == "PAT"));
//! assert!(editor.problems(&Options::default())[0].message.contains("expected `then`"));
//! # Ok::<(), kennel_dog::LoadError>(())
//! ```
//!
//! Only [`Editor::problems`] and [`Editor::format`] run the real parsers, which keep every name that
//! they meet. A host that calls them at each keystroke does so in a process or a worker that holds
//! nothing else, and starts that afresh when [`needs_restart`] says so.

mod behavior;
mod completion;
mod document;
mod editor;
mod format;
mod glossary;
mod hover;
mod manifest;
mod positions;
mod problems;
mod project;
mod scenario;
mod word;

pub use completion::{Completion, Completions};
pub use document::Language;
pub use editor::{Editor, Location, StateHeading, Token};
pub use hover::Hover;
pub use problems::{Problem, needs_restart};
pub use word::Role;
