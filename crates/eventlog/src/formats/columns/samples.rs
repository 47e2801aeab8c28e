//! Columns that each hold a sensor, or a label for every frame.

use super::{Columns, has_value};
use crate::context::Context;
use crate::formats::named::cell;
use crate::formats::spare::Column;
use crate::options::{Role, RowKind};
use crate::record_error::RecordResult;
use crate::row::{Row, key_of};

impl Columns {
    pub(super) fn read_samples<'a>(
        &mut self,
        cells: &[&'a str],
        mut row: Row<'a>,
        context: &mut Context,
    ) -> RecordResult {
        for &at in &self.spare {
            match cell(cells, at) {
                text if self.roles.of(at) != Some(Role::Field) => {
                    self.columns[at].pass_over(text, context)?
                }
                text if has_value(text) => self.columns[at].read(text, &mut row, context)?,
                _ => {}
            }
        }
        let has_samples = context.settings.rows != Some(RowKind::Events);
        let has_frames = context.settings.rows == Some(RowKind::Frames);
        let key = row.subject ^ self.roles.session.map_or(0, |at| key_of(cell(cells, at)));
        let (above, above_key) = &mut self.above;
        // Rows that are in order need not tell of a cell that has not changed.
        let is_next =
            std::mem::replace(above_key, key) == key && !above.is_empty() && !context.settings.sort;
        above.resize(self.roles.sensors.len(), String::new());
        for (&at, above) in self.roles.sensors.iter().zip(above) {
            let text = cell(cells, at);
            if !has_frames
                && has_value(text)
                && !context.drops(&self.columns[at].heading, None, true)
            {
                self.columns[at].note_sample(text, context);
            }
            let Column { heading, flag_name, .. } = &self.columns[at];
            if is_next && has_samples && above == text {
                continue;
            }
            text.clone_into(above);
            let is_action = self.roles.of(at) == Some(Role::Action);
            let sampled = has_samples.then(|| key_of(flag_name));
            let row = Row { is_action, sampled, fields: row.fields.clone(), ..row };
            if has_frames {
                let is_coded = has_value(text) && (is_action || !context.drops(text, None, false));
                let sampled = row.sampled.map(|key| key.wrapping_add(at as u64));
                context.add(Row { name: if is_coded { text } else { "" }, sampled, ..row })?;
            } else if has_value(text) && !context.drops(heading, Some(text), true) {
                let value_column = Some(flag_name.as_str());
                context.add(Row { name: heading, value: Some(text), value_column, ..row })?;
            }
        }
        Ok(())
    }
}
