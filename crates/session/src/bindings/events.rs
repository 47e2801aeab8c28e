//! Events as a host names them.

use std::cell::RefCell;
use std::fmt::Write;

use kennel_eventlog::parse_event;
use kennel_ir::Event;

use super::{Refusal, Result};

const REMEMBERED_EVENTS: usize = 256;

/// Reads the line that a log would have, so that the same rules and limits hold.
pub fn read_event(name: &str, fields: &[(String, f64)]) -> Result<Event> {
    thread_local!(static READ: RefCell<foldhash::HashMap<Box<str>, Event>> = RefCell::default());
    if !fields.is_empty() {
        return read_line(name, fields);
    }
    // Reading a name costs more than playing its event.
    READ.with_borrow_mut(|read| {
        if let Some(event) = read.get(name) {
            return Ok(event.clone());
        }
        let event = read_line(name, fields)?;
        if read.len() < REMEMBERED_EVENTS {
            read.insert(name.into(), event.clone());
        }
        Ok(event)
    })
}

fn read_line(name: &str, fields: &[(String, f64)]) -> Result<Event> {
    if name.contains(['\n', '\r', '#', '[']) || name.contains(" //") {
        return Err(Refusal::with_hint(
            format!("{name:?} is not an event"),
            "write one such as PAT",
        ));
    }
    let mut line = name.to_owned();
    for (key, value) in fields {
        if key.is_empty() || key.contains(|c: char| c.is_whitespace() || "=#/".contains(c)) {
            return Err(Refusal::new(format!("{key:?} is not the name of a field")));
        }
        if !value.is_finite() {
            return Err(Refusal::new(format!("the field `{key}` is not a finite number")));
        }
        _ = write!(line, " {key}={value}");
    }
    Ok(parse_event(&line)?)
}
