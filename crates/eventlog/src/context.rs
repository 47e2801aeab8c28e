//! What is known of one input while it is read.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashMap;
use kennel_text::{Diagnostic, Diagnostics};

use crate::layout::{Layout, layout_names};
use crate::names::Names;
use crate::number::Numbers;
use crate::options::{Options, RowKind, Settings};
use crate::record_error::{RecordError, RecordResult, with_advice};
use crate::row::{Meaning, Record, Signal};
use crate::rules::{Rules, Target};
use crate::skipped::Skipped;
use crate::spelling::observed_action;
use crate::time::{Bare, Clock, Time, UnitConflict};

#[derive(Default)]
pub(crate) struct Context {
    pub(crate) settings: Settings,
    pub(crate) layout: Option<Layout>,
    /// Advice, if it looks like the file of a tool that has no signature.
    pub(crate) suggestion: Option<String>,
    pub(crate) names: Names,
    pub(crate) clock: Clock,
    pub(crate) numbers: Numbers,
    pub(crate) wants_observations: bool,
    pub(crate) has_other_inputs: bool,
    /// Whether lines are played as they come, so that a raw press stays raw.
    pub(crate) is_live: bool,
    pub(crate) is_text_log: bool,
    pub(crate) has_raw_presses: bool,
    /// Whether on- or off-words have followed names. Until then, another word there is a slip.
    pub(crate) has_values: bool,
    /// Whether any row can be dropped by the rules.
    is_choosy: bool,
    /// Read, and not yet delivered.
    pub(crate) records: VecDeque<Record>,
    earliest: Option<Time>,
    pub(crate) has_rows: bool,
    /// Whether any row has been more than [`Signal::Nothing`].
    pub(crate) has_signals: bool,
    /// The positions of the last row that had a new name, and of the last header among the rows.
    pub(crate) last_new_name: u32,
    pub(crate) last_header: u32,
    pub(crate) sessions: Sessions,
    pub(crate) skipped: Skipped,
    pub(crate) warnings: Diagnostics,
}

/// The sessions that an input has shown so far.
#[derive(Default)]
pub(crate) struct Sessions {
    pub(crate) column: String,
    pub(crate) names: Vec<String>,
    numbers: HashMap<String, u32>,
    present: u32,
}

impl Context {
    pub(crate) fn new(
        options: &Options,
        layout: Option<&Layout>,
        has_other_inputs: bool,
    ) -> Result<Self, Diagnostic> {
        let settings = options.settings(layout)?;
        let rules = Rules::new(&settings.rules, settings.match_case)?;
        let mut names = Names::new(rules, Arc::new(options.lexicon.clone()));
        let has_a_table = layout.is_some_and(Layout::is_of_a_table);
        names.has_labels = has_a_table || settings.rows == Some(RowKind::Frames);
        let mut clock = Clock::new(&settings);
        clock.unit_conflict = match options.has("time-unit") && !has_other_inputs {
            true if has_a_table => UnitConflict::FlagWins,
            true => UnitConflict::Doubt,
            false => UnitConflict::HeadingWins,
        };
        Ok(Self {
            layout: layout.cloned(),
            names,
            clock,
            numbers: Numbers::new(settings.decimal_mark, false),
            wants_observations: options.observations,
            has_other_inputs,
            is_choosy: settings.only_mapped
                || settings.rules.iter().any(|rule| rule.to == Target::Dropped),
            skipped: Skipped::new(settings.skip_bad),
            settings,
            ..Self::default()
        })
    }

    /// Whether the input is read by the built-in layout of a tool.
    pub(crate) fn is_of_a_tool(&self) -> bool {
        let is_built_in = |layout: &Layout| layout_names().any(|name| name == layout.name);
        self.names.has_labels && self.layout.as_ref().is_some_and(is_built_in)
    }

    pub(crate) fn with_suggestion(&self, error: Diagnostic) -> Diagnostic {
        self.suggestion.iter().fold(error, |error, advice| with_advice(error, advice))
    }

    pub(crate) fn time(&mut self, text: &str, bare: Bare) -> RecordResult<Time> {
        self.clock.read(text, bare, &mut self.numbers)
    }

    /// Whether the rules leave out a row with this name and value. Its time is then not read.
    pub(crate) fn drops(&mut self, text: &str, value: Option<&str>, is_sample: bool) -> bool {
        self.has_rows = true;
        if !self.is_choosy {
            return false;
        }
        let text = text.trim();
        // A sensor must be seen to leave a state, before its return can be news.
        let is_sample = is_sample || self.settings.rows == Some(RowKind::Samples);
        if is_sample && self.names.rules.opens_a_rule(text) {
            return false;
        }
        let is_dropped = match self.names.rule_for(text, value) {
            Some(target) => target == Target::Dropped,
            None if text.starts_with('[') => false,
            None => {
                let is_observed = !self.names.has_labels && observed_action(text).is_some();
                self.settings.only_mapped && !is_observed
            }
        };
        if is_dropped {
            self.skipped.dropped(text);
        }
        is_dropped
    }

    pub(crate) fn push(&mut self, time: Time, position: u32, mut signal: Signal) {
        if matches!(signal, Signal::Point(Meaning::Observation(_))) && !self.wants_observations {
            (signal, self.skipped.has_observations) = (Signal::Nothing, true);
        }
        let is_first = self.earliest.is_none_or(|first| self.settings.sort && time < first);
        if is_first {
            self.earliest = Some(time);
        }
        let is_signal = !matches!(signal, Signal::Nothing);
        self.has_signals |= is_signal;
        if is_signal || is_first {
            let session = self.sessions.present;
            self.records.push_back(Record { time, position, session, signal });
        }
    }

    /// Says which session the next rows belong to. A blank name continues the one above it.
    pub(crate) fn enter_session(&mut self, column: &str, name: &str) {
        let Sessions { names, numbers, present, .. } = &mut self.sessions;
        if name.is_empty() || names.get(*present as usize).is_some_and(|above| above == name) {
            return;
        }
        *present = *numbers.entry(name.to_owned()).or_insert_with(|| {
            names.push(name.to_owned());
            names.len() as u32 - 1
        });
        if names.len() > 1 {
            self.clock.restart();
            self.earliest = None;
        }
        column.clone_into(&mut self.sessions.column);
    }

    /// Gives the warnings about the row that was read last their place.
    pub(crate) fn place_warnings(&mut self, locate: impl Fn(RecordError) -> Diagnostic) {
        for warning in self.names.warnings.drain(..) {
            self.warnings.push_with(warning.diagnostic.severity(), || locate(warning));
        }
    }
}
