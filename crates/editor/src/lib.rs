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
//! assert!(editor.complete(16).options.iter().any(|option| option.label == "PAT"));
//! assert!(editor.problems(&Options::default())[0].message.contains("expected `then`"));
//! # Ok::<(), kennel_dog::LoadError>(())
//! ```
//!
//! The real parsers keep every name that they meet. [`Editor::problems`], [`Editor::format`] and
//! [`Editor::rename`] run them, and completion and hover read the manifest. A host that is short of
//! memory checks in a worker that holds nothing else, and starts that afresh when [`needs_restart`] says so.

mod behavior;
mod completion;
mod document;
mod editor;
mod fixes;
mod format;
mod glossary;
mod hover;
mod manifest;
mod mentions;
mod outline;
mod positions;
mod problems;
mod project;
mod references;
mod scenario;
mod word;

pub use completion::{Completion, Completions};
pub use document::{Edit, Language, Location};
pub use editor::{Editor, Token};
pub use hover::Hover;
pub use mentions::with_file_renamed;
pub use outline::OutlineItem;
pub use problems::{Problem, affects, needs_restart};
pub use word::Role;
