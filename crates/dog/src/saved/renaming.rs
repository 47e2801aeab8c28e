//! A dog file speaks of behavior files by name, so it has to be told when one gets another.

use kennel_pack::{LoadError, document};
use kennel_text::Source;
use toml::{Table, Value};

use super::SavedDog;

impl SavedDog {
    /// The same dog, with all that it has learned and is doing in the file `old` moved to `new`.
    pub fn with_file_renamed(&self, old: &str, new: &str) -> Result<Self, LoadError> {
        let mut tree = document::parse(&Source::new(self.name(), &self.to_text()))?;
        rename(&mut tree, old, new);
        Self::parse(&Source::new(self.name(), &tree.to_string()), &self.path)
    }
}

/// Every part of a dog names a file as the value of `file`, or as a key of `files`.
fn rename(table: &mut Table, old: &str, new: &str) {
    for (key, value) in table {
        match value {
            Value::String(name) if key == "file" && name == old => new.clone_into(name),
            Value::Table(files) if key == "files" => {
                let moved = files.remove(old);
                files.extend(moved.map(|file| (new.to_owned(), file)));
            }
            Value::Table(part) => rename(part, old, new),
            Value::Array(parts) => {
                let parts = parts.iter_mut().filter_map(Value::as_table_mut);
                parts.for_each(|part| rename(part, old, new));
            }
            _ => {}
        }
    }
}
