//! The editor's calls. They need no open pet: all that they read comes with the call.

use std::path::{Path, PathBuf};

use kennel_dog::{MemoryFiles, Options, Strictness};
use kennel_editor::Editor;
use serde::Deserialize;
use serde_json::{Value, json};

/// How far from the position words are highlighted. A huge file need not be sent whole.
const REACH: usize = 100_000;

#[derive(Deserialize)]
pub(crate) struct Question {
    path: PathBuf,
    #[serde(default)]
    position: usize,
    #[serde(default)]
    lenient: bool,
}

pub(crate) fn answer(name: &str, question: Question, files: &MemoryFiles) -> Result<Value, String> {
    let Question { path, position, lenient } = question;
    let editor = Editor::open(files, Path::new(&path)).map_err(|error| error.to_string())?;
    let mut options = Options::default();
    options.strictness = if lenient { Strictness::Lenient } else { Strictness::Strict };
    Ok(match name {
        "text" => json!(editor.text()),
        "outline" => {
            let mut tokens = editor.tokens();
            tokens.retain(|token| token.from.abs_diff(position) < REACH);
            json!({"tokens": tokens, "states": editor.states()})
        }
        "problems" => {
            json!({"problems": editor.problems(&options), "needs_restart": kennel_editor::needs_restart()})
        }
        "complete" => json!(editor.complete(position)),
        "hover" => json!(editor.hover(position)),
        "definition" => json!(editor.definition(position)),
        "format" => json!(editor.format(&options).map_err(|errors| errors.to_string())?),
        _ => return Err(format!("the editor has no call `{name}`")),
    })
}
