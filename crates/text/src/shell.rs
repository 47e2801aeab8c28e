use std::borrow::Cow;

/// A shell for which a command is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    /// sh, bash or zsh.
    Posix,
    /// The cmd.exe of Windows.
    Cmd,
}

impl Shell {
    /// The usual one on this system.
    pub const NATIVE: Self = if cfg!(windows) { Self::Cmd } else { Self::Posix };

    /// Text as one argument, which reaches the program unchanged.
    pub fn quote(self, text: &str) -> Cow<'_, str> {
        let is_plain = |c: char| {
            c.is_alphanumeric() || "_-./=:+".contains(c) || (self, c) == (Self::Cmd, '\\')
        };
        // zsh expands a word that begins with `=`.
        if !text.is_empty() && !text.starts_with('=') && text.chars().all(is_plain) {
            return text.into();
        }
        match self {
            Self::Posix if text.contains(['"', '$', '`', '\\', '!']) => {
                format!("'{}'", text.replace('\'', r"'\''"))
            }
            Self::Posix => format!("\"{text}\""),
            // cmd.exe expands `%NAME%` even in quotes, and only escapes a `%` outside them.
            Self::Cmd => Vec::from_iter(text.split('%').map(in_windows_quotes)).join("^%"),
        }
        .into()
    }
}

/// A quote is doubled, and so are the backslashes just before any quote.
fn in_windows_quotes(text: &str) -> String {
    let before_quote = |part: &str| part.to_owned() + &part[part.trim_end_matches('\\').len()..];
    format!("\"{}\"", Vec::from_iter(text.split('"').map(before_quote)).join("\"\""))
}
