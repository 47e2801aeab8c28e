//! `bind`: giving a `system(N)` a meaning, and naming those that have none.

use std::collections::BTreeSet;

use kennel_dog::Dog;
use kennel_ir::{Binding, EventName};
use kennel_text::Diagnostic;
use serde::Serialize;

use crate::Reply;

/// What follows `bind`.
#[derive(Clone, Debug)]
pub enum Rebinding {
    /// Binds a condition.
    Add(Binding),
    /// Takes back the session's bindings of this condition.
    Clear(EventName),
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "bindings")]
struct Listing {
    bindings: Vec<Binding>,
    unbound: Vec<&'static str>,
}

impl Rebinding {
    pub(crate) fn parse(text: &str) -> Result<Self, Diagnostic> {
        let text = text.trim_matches(['"', '\'']);
        let parsed = match text.split_once('=').map(|(name, to)| (name.trim(), to.trim())) {
            Some((name, "")) => name.parse().map(Self::Clear),
            _ => text.parse().map(Self::Add),
        };
        parsed.map_err(|error| Diagnostic::error(error.to_string()))
    }

    pub(crate) fn apply(self, bindings: &mut Vec<Binding>) -> Result<(), Diagnostic> {
        match self {
            Self::Add(binding) if bindings.contains(&binding) => {}
            Self::Add(binding) => bindings.push(binding),
            Self::Clear(name) if bindings.iter().any(|binding| binding.condition == name) => {
                bindings.retain(|binding| binding.condition != name);
            }
            Self::Clear(name) => {
                return Err(Diagnostic::error(format!(
                    "neither `bind` nor --bind has bound {name}"
                )));
            }
        }
        Ok(())
    }
}

/// The bindings of the session, and the conditions that still have none.
pub(crate) fn list(dog: &Dog, bindings: &[Binding]) -> Reply {
    let program = dog.program();
    let unbound = by_number(program.nodes().flat_map(|node| program.unbound(node)));
    let listing = Listing { bindings: bindings.to_vec(), unbound };
    let mut reply = Reply::new(&listing);
    reply.row("bound", bindings.iter().map(Binding::to_string));
    reply.row("unbound", listing.unbound.iter().map(|&name| name.to_owned()));
    match reply.lines.is_empty() {
        true => reply.with_line("No file waits for an unbound system(N)."),
        false => reply,
    }
}

/// A sentence on the unbound conditions that the present states wait for, if there are any.
pub(crate) fn awaited(dog: &Dog) -> Option<String> {
    let (engine, mut first) = (dog.engine(), None);
    let active = dog.tables().files().filter(|&(file, _)| engine.is_active(file));
    let waits = Vec::from_iter(active.filter_map(|(file, table)| {
        let names = by_number(engine.setup().program().unbound(engine.node(file)));
        first.get_or_insert(*names.first()?);
        Some(format!("{} waits for the unbound {}", table.name, names.join(" or ")))
    }));
    Some(format!("{}. Try `bind {}=DONE`.", waits.join("; "), first?))
}

fn by_number(conditions: impl Iterator<Item = EventName>) -> Vec<&'static str> {
    let sorted = BTreeSet::from_iter(conditions.map(|name| (name.name().len(), name.name())));
    sorted.into_iter().map(|(_, name)| name).collect()
}
