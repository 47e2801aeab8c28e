//! A table in other tools' formats. Names from users' files stay text in each of them.

mod dot;
mod mermaid;
#[cfg(feature = "odds")]
mod prism;
mod svg;

pub use dot::dot;
pub use mermaid::mermaid;
#[cfg(feature = "odds")]
pub use prism::prism;
pub use svg::svg;

fn join_lines(lines: Vec<String>) -> String {
    lines.join("\n") + "\n"
}
