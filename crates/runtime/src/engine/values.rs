//! Values, and the three things that change them: a reading, an arc and a host.

use kennel_ir::{ArcId, Event, EventId, Field, FileId, PatternId, StepKind, ValueId};

use super::Engine;
use super::turn::Turn;

impl Engine {
    /// Every value, by [`ValueId`].
    pub fn values(&self) -> &[f64] {
        &self.state.values
    }

    /// Sets a value, unless `value` is not finite.
    pub fn set_value(&mut self, id: ValueId, value: f64) {
        if value.is_finite() {
            self.state.set_value(id, value);
            self.state.reschedule();
        }
    }
}

impl super::State {
    pub(crate) fn set_value(&mut self, id: ValueId, value: f64) {
        // Adding zero makes one number of 0 and -0.
        self.values[id.index()] = value + 0.0;
        self.look_again();
    }
}

impl Turn<'_> {
    /// Keeps the readings that an event brings.
    #[cold]
    pub(super) fn keep_readings(&mut self, event: &Event, id: EventId) {
        for &(value, field) in &self.setup.responses[id.index()].readings {
            event.field(field).into_iter().for_each(|reading| self.state.set_value(value, reading));
        }
        self.state.look_again();
    }

    /// Does what the `set`s of an arc say, one after another.
    pub(super) fn assign(&mut self, file: FileId, arc: ArcId, event: &Event) {
        let (setup, written) = (self.setup, self.setup.tables().arc(arc));
        let mut values = Vec::<Field>::new();
        for &(name, formula) in written.sets() {
            let result = setup.program.value(formula, event, self.state);
            let Some((id, result)) = setup.vocabulary().value_id(name).zip(result) else {
                let (line, name) = (written.span.line, Some(name));
                self.record(|| StepKind::NotFinite { file, line, formula, name });
                continue;
            };
            self.state.set_value(id, result);
            values.retain(|earlier| earlier.name != name);
            values.push(Field { name, value: self.state.values[id.index()] });
        }
        if !values.is_empty() {
            self.record(|| StepKind::Set { file, arc, values: values.into() });
        }
    }

    /// Reports the guards that gave no finite number as a file was offered `event`.
    #[cold]
    pub(super) fn report_guards(&mut self, file: FileId, event: &Event, fired: Option<PatternId>) {
        let program = &self.setup.program;
        for pattern in program.patterns(self.state.machines[file.index()].node) {
            for (formula, line) in program.not_finite(pattern, event, self) {
                self.record(|| StepKind::NotFinite { file, line, formula, name: None });
            }
            if Some(pattern) == fired {
                return;
            }
        }
    }
}
