//! Finds the columns that flags name, and says why it cannot.

use super::heading::as_member;
use crate::layout::find_headings;
use crate::options::Role;
use crate::record_error::{RecordError, RecordResult, listed, quoted};

/// The columns that have this heading, or else this number.
pub(super) fn named_columns(headings: &[&str], name: &str) -> Vec<usize> {
    let mut found = find_headings(headings, name);
    if let Some(member) = as_member(name).filter(|_| found.is_empty()) {
        found.extend((0..headings.len()).filter(|&at| {
            as_member(headings[at]).is_some_and(|other| other.eq_ignore_ascii_case(&member))
        }));
    }
    found.extend(column_number(name).filter(|&at| found.is_empty() && at < headings.len()));
    found
}

/// The one column that a flag names.
pub(super) fn one_named(headings: &[&str], role: Role, name: &str) -> RecordResult<usize> {
    let (name, flag) = (name.trim(), role.flag());
    let (message, hint) = match named_columns(headings, name)[..] {
        [at] => return Ok(at),
        [] if headings.iter().all(|text| text.is_empty()) => (
            format!("there is no column {}", quoted(name)),
            format!("this table has no header, so give {flag} a column's number, from 1"),
        ),
        [] => (
            format!("there is no {} among {}", quoted(name), all(headings)),
            format!("give its name or its number with {flag}"),
        ),
        ref several => return Err(several_columns(headings, role, several)),
    };
    Err(RecordError::error(message, "").hint(hint))
}

pub(super) fn not_plain(headings: &[&str], role: Role) -> RecordError {
    RecordError::error(format!("the {role} is not plain to see among {}", all(headings)), "")
        .hint(format!("give its name or its number with {}", role.flag()))
}

pub(super) fn several_columns(headings: &[&str], role: Role, found: &[usize]) -> RecordError {
    let names = listed(found.iter().map(|&at| headings[at]));
    let mut hint = format!("give its name or its number with {}", role.flag());
    if role == Role::Action {
        hint += ", once for each column that is to be read";
    }
    RecordError::doubt(format!("the {role} may be any of {names}"), "", hint)
}

fn all(headings: &[&str]) -> String {
    listed(headings.iter().filter(|text| !text.is_empty()))
}

/// The index of a column that the user gave by its number.
pub(super) fn column_number(text: &str) -> Option<usize> {
    text.trim().parse::<usize>().ok()?.checked_sub(1)
}

pub(super) fn cell<'a>(cells: &[&'a str], index: usize) -> &'a str {
    cells.get(index).copied().unwrap_or_default()
}
