//! A language server for behavior files, manifests and scenarios.
//!
//! Every answer comes from [`kennel_editor`]. This crate keeps the unsaved text, and puts the
//! answers into the protocol's terms. One thread answers requests and another looks for problems, so
//! that checking a huge file holds up no request.

mod checker;
mod lines;
mod requests;
mod roles;
mod server;
mod uri;
mod workspace;

pub use server::serve;
