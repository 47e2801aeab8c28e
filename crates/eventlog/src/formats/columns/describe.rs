//! How each column was understood, for `log stats`.

use super::Columns;
use crate::formats::spare::Column;
use crate::options::Role;
use crate::reading::{ColumnUse, Reading};

const NOT_READ: &str = "not read";

impl Columns {
    pub(in crate::formats) fn describe(&self, reading: &mut Reading) {
        let role_of = |at: usize| match (self.roles.of(at), &self.columns[at]) {
            (_, Column { has_fields: true, has_values: false, .. }) => "field".to_owned(),
            (Some(Role::Value), Column { has_values: false, .. }) => NOT_READ.to_owned(),
            (None, _) if self.roles.subjects.contains(&at) => Role::Subject.to_string(),
            (None | Some(Role::Ignore), _) => NOT_READ.to_owned(),
            (Some(Role::Where), _) => "--where".to_owned(),
            (Some(role), _) => role.to_string(),
        };
        let exists = |&at: &usize| at < self.widest_row || !self.columns[at].heading.is_empty();
        let column = |at: usize| ColumnUse { name: self.columns[at].name(), role: role_of(at) };
        let columns = Vec::from_iter((0..self.width()).filter(exists).map(column));
        let with = |role: &str| {
            let found = columns.iter().filter(|column| column.role == role);
            Vec::from_iter(found.map(|column| column.name.clone()))
        };
        let joined = |role: Role| {
            Some(with(&role.to_string()).join(" and ")).filter(|names| !names.is_empty())
        };
        (reading.time_column, reading.end_column) = (joined(Role::Time), joined(Role::End));
        (reading.event_column, reading.value_column) = (joined(Role::Event), joined(Role::Value));
        (reading.action_column, reading.unused) = (joined(Role::Action), with(NOT_READ));
        reading.columns = columns;
    }
}
