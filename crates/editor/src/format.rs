//! The tidy form of a file. It keeps the meaning and the comments.

use kennel_dog::{Files, Options};
use kennel_pack::{EnclosingPack, document};
use kennel_testing::Scenario;
use kennel_text::{Diagnostics, Source};

use crate::document::{Document, Language};
use crate::manifest::{self, Piece};

const INDENT: &str = "    ";

pub(crate) fn of(
    edited: &Document,
    files: &dyn Files,
    options: &Options,
) -> Result<String, Diagnostics> {
    let source = &Source::new(files.name(&edited.path), &edited.text);
    match edited.language {
        Language::Behavior => {
            let dialect = EnclosingPack::dialect_of(files, &edited.path, options.strictness);
            kennel_parser::format(source, &dialect, |_| {})
        }
        Language::Manifest => {
            document::read::<toml::Table>(source).map(|_| spaced(source.text())).map_err(Into::into)
        }
        Language::Scenario => Scenario::parse(source).map(|_| indented(source.text())),
    }
}

/// Indents the lines of each `test` and `repeat`, and leaves one blank line where there were several.
fn indented(text: &str) -> String {
    let lines = Vec::from_iter(text.trim().lines().map(str::trim));
    let keyword =
        |line: &str| line.split([' ', '\t', ':']).next().unwrap_or_default().to_lowercase();
    let (mut tidy, mut depth) = (String::new(), 0_usize);
    for (index, line) in lines.iter().enumerate() {
        // A comment goes with the statement below it.
        let statement = lines[index..]
            .iter()
            .find(|below| below.is_empty() || Scenario::comment_start(below) > 0);
        let indent = match (statement.map(|code| keyword(code)).as_deref(), keyword(line).as_str())
        {
            _ if line.is_empty() => 0,
            (Some("test"), _) => 0,
            (_, "end") => depth.saturating_sub(1),
            _ => depth,
        };
        if matches!(keyword(line).as_str(), "test" | "repeat" | "end") {
            depth = indent + usize::from(keyword(line) != "end");
        }
        if !(line.is_empty() && tidy.ends_with("\n\n")) {
            tidy += &format!("{}{line}\n", INDENT.repeat(indent));
        }
    }
    tidy
}

/// Puts the usual spaces around signs. Line breaks stay, and so does the gap before a comment.
fn spaced(text: &str) -> String {
    let (mut tidy, mut depth) = (String::new(), 0_usize);
    let (mut last, mut last_end) = (Piece::Sign('\n'), 0);
    for (bytes, piece) in manifest::pieces(text) {
        depth = depth.saturating_sub(usize::from(matches!(piece, Piece::Sign(']' | '}'))));
        let gap = &text[last_end..bytes.start];
        tidy += &match (last, piece) {
            (_, Piece::Sign('\n')) if tidy.is_empty() || tidy.ends_with("\n\n") => {
                last_end = bytes.end;
                continue;
            }
            (_, Piece::Sign('\n' | ',')) | (Piece::Sign('{'), Piece::Sign('}')) => String::new(),
            (Piece::Sign('\n'), _) => INDENT.repeat(depth),
            (_, Piece::Comment) => " ".repeat(gap.chars().count().max(1)),
            (Piece::Sign('['), _) | (_, Piece::Sign(']')) => String::new(),
            (Piece::Sign(_), _) | (_, Piece::Sign(_)) => " ".to_owned(),
            _ => " ".repeat(gap.len().min(1)),
        };
        let written = &text[bytes.clone()];
        tidy += if piece == Piece::Comment { written.trim_end() } else { written };
        depth += usize::from(matches!(piece, Piece::Sign('[' | '{')));
        (last, last_end) = (piece, bytes.end);
    }
    tidy.trim_end().to_owned() + "\n"
}
