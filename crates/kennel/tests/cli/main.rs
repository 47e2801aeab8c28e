//! Tests that run the real binary. They are one program, because each further one costs a link.

mod dog_file;
mod log;
mod pack;
mod raising;
mod replay;
mod sandbox;
#[cfg(unix)]
mod terminal;
