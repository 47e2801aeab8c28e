//! A table in other tools' formats. Names from users' files stay text in each of them.

mod dot;
mod mermaid;
mod prism;
mod svg;

pub use dot::dot;
pub use mermaid::mermaid;
pub use prism::prism;
pub use svg::svg;

/// `text` with the characters that mean something in XML, or that it forbids, replaced.
fn escape_xml(text: &str) -> String {
    kennel_text::printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn join_lines(lines: Vec<String>) -> String {
    lines.join("\n") + "\n"
}
