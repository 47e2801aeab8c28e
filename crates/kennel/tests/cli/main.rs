//! Tests that run the real binary. They are one program, because each further one costs a link.

mod log;
mod sandbox;
#[cfg(unix)]
mod terminal;
