//! Where manifests and scenarios name a file, for when it gets another name.

use std::path::Path;

use kennel_dog::Files;
use kennel_pack::file_name::{folder_of, is_dump, stem};

use crate::document::{Document, Language};
use crate::project::{self, Project};
use crate::word::{Role, Word, is_same_name};

/// The new text of the manifest or scenario at `path`, if it mentions the file `old`, which is about
/// to be called `new_name` in the same folder.
pub fn with_file_renamed(
    files: &dyn Files,
    path: &Path,
    old: &Path,
    new_name: &str,
) -> Option<String> {
    if Language::of(path) == Language::Behavior {
        return None;
    }
    let document = Document::new(path, files.read_dump(path).ok()?.text());
    let (old, old_stem, new_stem) = (files.real(old), stem(old), stem(new_name.as_ref()));
    let project = Project::around(&document, files, 0);

    let runs_it = project.own_documents().any(|file| file.path == old);
    // A key of `[roles]` speaks of every file whose name begins with it.
    let is_role_of_others = project
        .own_documents()
        .any(|file| is_dump(&file.path) && stem(&file.path).starts_with(&format!("{old_stem}_")));
    let home =
        project::pack_folder(files, path).filter(|_| document.language == Language::Manifest);
    let home = home.as_deref().unwrap_or(folder_of(path));

    let replacement = |word: &Word| {
        let written = document.spelling(word);
        let is_role = word.key.first().is_some_and(|table| table == "roles");
        match word.role {
            Role::File | Role::State
                if runs_it && is_dump(&old) && is_same_name(written, &old_stem) =>
            {
                let is_bare = is_role && !document.text[..word.bytes.start].ends_with(['"', '\'']);
                let is_plain =
                    |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
                let quote = if is_bare && !new_stem.chars().all(is_plain) { "\"" } else { "" };
                (!(is_role && is_role_of_others)).then(|| format!("{quote}{new_stem}{quote}"))
            }
            Role::Path if files.real(&files.follow(home, written.as_ref())?) == old => {
                let whole = &document.text[word.bytes.clone()];
                let (before, after) = whole.rsplit_once(written.rsplit(['/', '\\']).next()?)?;
                Some(format!("{before}{new_name}{after}"))
            }
            _ => None,
        }
    };
    let mut text = document.text.clone();
    for word in document.words().iter().rev() {
        if let Some(replacement) = replacement(word) {
            text.replace_range(word.bytes.clone(), &replacement);
        }
    }
    (text != document.text).then_some(text)
}
