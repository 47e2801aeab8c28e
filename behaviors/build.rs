//! Cargo notices when an embedded file changes, but not when one is added.

fn main() -> std::io::Result<()> {
    use std::io::Write;
    let watch = |folder| writeln!(std::io::stdout(), "cargo::rerun-if-changed={folder}");
    ["pack", "starter", "cat"].into_iter().try_for_each(watch)
}
