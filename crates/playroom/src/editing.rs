//! The editor's calls. They need no open pet: all that they read comes with the call.

use std::path::PathBuf;

use kennel_editor::{Editor, OutlineItem, Problem, Role, Token};
use kennel_session::RunSpec;
use serde::{Deserialize, Serialize};

use crate::failure::Result;
use crate::files::FileMap;

/// How far from the position words are highlighted. A huge file need not be sent whole.
const REACH: usize = 100_000;

page_types! {
    /// About one place of one file. Positions count UTF-16 code units, as CodeMirror does.
    #[derive(Deserialize)]
    pub(crate) struct Question {
        spec: RunSpec,
        files: FileMap,
        path: PathBuf,
        pub(crate) position: usize,
    }

    #[derive(Serialize)]
    pub(crate) struct Outline {
        tokens: Vec<Token>,
        states: Vec<OutlineItem>,
    }

    #[derive(Serialize)]
    pub(crate) struct Problems {
        problems: Vec<Problem>,
        /// Whether the worker has met so many half-typed names that it should be replaced.
        needs_restart: bool,
    }
}

impl Question {
    pub(crate) fn ask<T>(&self, look: impl FnOnce(&Editor) -> T) -> Result<T> {
        let files = self.files.in_memory();
        Ok(look(&Editor::open(&files, &self.path)?))
    }

    pub(crate) fn outline(&self) -> Result<Outline> {
        self.ask(|editor| {
            let mut tokens = editor.tokens();
            tokens.retain(|token| token.from.abs_diff(self.position) < REACH);
            let mut states = editor.outline();
            states.retain(|item| item.role == Role::State);
            Outline { tokens, states }
        })
    }

    pub(crate) fn problems(&self) -> Result<Problems> {
        let problems = self.ask(|editor| editor.problems(&self.spec.options))?;
        Ok(Problems { problems, needs_restart: kennel_editor::needs_restart() })
    }

    pub(crate) fn format(&self) -> Result<String> {
        Ok(self.ask(|editor| editor.format(&self.spec.options))??)
    }
}
