//! Tests that run the real binary. They are one program, because each further one costs a link.

mod dog_edits;
mod dog_file;
mod dumps;
mod folders;
mod host;
mod live;
#[cfg(unix)]
mod live_screen;
#[cfg(unix)]
mod live_signals;
mod log;
mod lsp;
mod manual;
mod matching;
mod odds;
mod overwriting;
mod owners;
mod pack;
mod pets;
mod raising;
mod release;
mod replay;
mod report;
mod sandbox;
mod step;
#[cfg(unix)]
mod step_prompt;
mod step_save;
#[cfg(unix)]
mod terminal;
mod testing;
mod training;
mod unused_settings;
