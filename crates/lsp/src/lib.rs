//! A language server for behavior files, manifests and scenarios.
//!
//! Every answer comes from [`kennel_editor`]. This crate keeps the unsaved text, and puts the
//! answers into the protocol's terms. One thread answers requests and another looks for problems, so
//! that checking a huge file holds up no request.
//!
//! Messages are written as the JSON that the specification shows. The few that kennel needs would
//! not repay the time that types for the whole protocol take to compile.

mod checker;
mod json;
mod lines;
mod requests;
mod roles;
mod server;
mod uri;
mod workspace;

pub use server::serve;
