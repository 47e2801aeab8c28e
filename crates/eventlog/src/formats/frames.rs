//! Tells a table that has a row for each frame of a video from one that has a row for each event.

use crate::record_error::{RecordError, RecordResult};

/// Times are rounded to hundredths of a second at worst.
const ROUNDING: f64 = 0.011;

/// A table that has gone so far with no blank cell is one of events.
const ROWS_WATCHED: u32 = 1000;

/// Watches a table for as long as its rows are evenly spaced, and at most one unit apart.
#[derive(Default)]
pub(super) struct FrameWatch {
    /// Whether its time is headed as Solomon Coder heads it.
    has_solomons_heading: bool,
    rows: u32,
    first_time: f64,
    last_time: f64,
    step: f64,
    last_name: String,
    /// How many rows in a run have had that name, and the most that any name has had.
    run: u32,
    longest_run: u32,
    has_blanks: bool,
}

impl FrameWatch {
    pub(super) fn new(time_heading: &str) -> Self {
        Self { has_solomons_heading: time_heading == "Time", ..Self::default() }
    }

    /// Takes a row's cells, and says whether the table may still be one of frames.
    pub(super) fn watch(&mut self, time: &str, name: &str) -> RecordResult<bool> {
        let Ok(time) = time.replace(',', ".").parse::<f64>() else { return Ok(false) };
        let step = time - std::mem::replace(&mut self.last_time, time);
        self.rows += 1;
        match self.rows {
            1 => self.first_time = time,
            2 if step > 0.0 && step <= 1.0 => self.step = step,
            3.. if (step - self.step).abs() <= ROUNDING => {}
            _ => return Ok(false),
        }
        self.has_blanks |= name.is_empty();
        self.run = if name == self.last_name && !name.is_empty() { self.run + 1 } else { 1 };
        self.longest_run = self.longest_run.max(self.run);
        name.clone_into(&mut self.last_name);
        let begins_as_solomon = self.has_solomons_heading && self.first_time == 0.0;
        if self.longest_run >= 3 && (self.has_blanks || (begins_as_solomon && self.step < 1.0))
            || self.longest_run >= 2 && self.has_blanks && self.has_solomons_heading
        {
            let message =
                "this table seems to have a row for each frame, so one bout would be many events";
            let hint = "--layout solomon or --rows frames reads each run of rows as one bout; \
                        --rows events reads each row as an event";
            return Err(RecordError::doubt(message, name, hint));
        }
        Ok(self.has_blanks || self.rows < ROWS_WATCHED)
    }
}
