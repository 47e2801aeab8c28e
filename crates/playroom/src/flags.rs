//! The command's flags, as a user types them into the page.

use crate::failure::Result;

/// A name without its dashes, and a value unless it is a switch.
pub(crate) type Flag = (String, Option<String>);

pub(crate) fn parse(text: &str) -> Result<Vec<Flag>> {
    let mut flags = Vec::<Flag>::new();
    for word in shlex::split(text).ok_or("a quote in the flags is not closed")? {
        match (word.strip_prefix("--"), flags.last_mut()) {
            (Some(flag), _) => flags.push(match flag.split_once('=') {
                Some((name, value)) => (name.to_owned(), Some(value.to_owned())),
                None => (flag.to_owned(), None),
            }),
            (None, Some((_, value @ None))) => *value = Some(word),
            (None, _) => {
                let hint = "write `--name value`, and put a value with spaces in quotes";
                return Err(format!("`{word}` is not a flag: {hint}").into());
            }
        }
    }
    Ok(flags)
}
