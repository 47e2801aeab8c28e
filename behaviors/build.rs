//! Cargo notices when an embedded file changes, but not when one is added.

fn main() -> std::io::Result<()> {
    use std::io::Write;
    writeln!(std::io::stdout(), "cargo::rerun-if-changed=pack")
}
