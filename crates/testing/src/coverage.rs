//! Which states, patterns and arcs the tests reached.

mod hits;
mod lcov;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use kennel_dog::Files;
use kennel_ir::{StateId, StateName, Table};
use kennel_pack::file_name::portable;
use kennel_text::{Diagnostic, Diagnostics};
use serde::Serialize;

pub(crate) use self::hits::Hits;
use crate::paths;

/// What tests reached, file by file.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// By whether it is built in, and by name.
    files: BTreeMap<(bool, String), FileCoverage>,
}

/// What tests reached in one behavior file.
#[derive(Clone, Debug)]
pub struct FileCoverage {
    /// The file's path.
    pub name: String,
    table: Table,
    /// In the order of [`Table::arcs`].
    arcs: Vec<u64>,
    /// The states that it was found in on becoming active.
    starts: BTreeSet<StateId>,
}

/// What a behavior file is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Part {
    /// A state, which is reached when it is entered.
    State,
    /// A pattern, which is reached when it fires.
    Pattern,
    /// An arc, which is reached when it is taken.
    Arc,
}

/// How many parts were reached, of how many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// Reached.
    pub reached: usize,
    /// All.
    pub total: usize,
}

/// A part that no test reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Gap {
    /// What it is.
    pub part: Part,
    /// Its source line.
    pub line: u32,
    /// Its place and what it says: `state 0, if PAT, play WAG; goto 11`.
    pub text: String,
}

/// One part of a file, and how often it was reached.
struct Entry<'a> {
    part: Part,
    line: u32,
    hits: u64,
    state: StateName,
    pattern: Option<&'a kennel_ir::Pattern>,
    arc: Option<&'a kennel_ir::Arc>,
}

impl Coverage {
    /// The user's files by name, or the built-in ones if no test touched any other.
    pub fn files(&self) -> impl Iterator<Item = &FileCoverage> {
        let is_builtin = self.files.keys().all(|key| key.0);
        self.files.iter().filter(move |(key, _)| key.0 == is_builtin).map(|(_, file)| file)
    }

    /// The total over all [`files`](Self::files).
    pub fn tally(&self, part: Part) -> Tally {
        Tally::of(self.files().flat_map(|file| file.hits(part)))
    }

    /// An error for each such part that no test reached.
    pub fn require(&self, part: Part) -> Diagnostics {
        let error = |file: &FileCoverage, gap: Gap| {
            Diagnostic::error(format!("no test reaches {}", gap.text))
                .in_file(format!("{}:{}", file.name, gap.line))
        };
        let gaps = self.files().flat_map(|file| file.gaps().map(move |gap| (file, gap)));
        gaps.filter(|(_, gap)| gap.part == part).map(|(file, gap)| error(file, gap)).collect()
    }

    /// A file's counts, which begin at zero.
    pub(crate) fn file(
        &mut self,
        files: &dyn Files,
        name: &str,
        is_builtin: bool,
        table: &Table,
    ) -> &mut FileCoverage {
        let name =
            if is_builtin { name.to_owned() } else { portable(&paths::near(files, name.as_ref())) };
        self.files.entry((is_builtin, name.clone())).or_insert_with(|| FileCoverage {
            name,
            table: table.clone(),
            arcs: vec![0; table.arcs().count()],
            starts: BTreeSet::new(),
        })
    }
}

impl FileCoverage {
    /// How many of its states, patterns or arcs were reached.
    pub fn tally(&self, part: Part) -> Tally {
        Tally::of(self.hits(part))
    }

    fn hits(&self, part: Part) -> impl Iterator<Item = u64> {
        self.entries().into_iter().filter(move |entry| entry.part == part).map(|entry| entry.hits)
    }

    /// All that was not reached, from the top of the file.
    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
        self.entries().into_iter().filter(|entry| entry.hits == 0).map(|entry| {
            let mut text = format!("state {}", entry.state);
            text.extend(entry.pattern.map(|pattern| format!(", if {}", pattern.condition)));
            text.extend(entry.arc.map(|arc| format!(", {arc}")));
            Gap { part: entry.part, line: entry.line, text }
        })
    }

    fn entries(&self) -> Vec<Entry<'_>> {
        let mut entered: HashMap<_, u64> = self.starts.iter().map(|&state| (state, 1)).collect();
        for (arc, hits) in self.table.arcs().zip(&self.arcs) {
            *entered.entry(arc.target).or_default() += hits;
        }
        let (mut entries, mut arcs) = (Vec::new(), &self.arcs[..]);
        for state in &self.table.states {
            let mut push = |part, line, hits, pattern, arc| {
                entries.push(Entry { part, line, hits, state: state.name, pattern, arc });
            };
            if state.name != StateName::Any {
                let hits = entered.get(&state.id).copied().unwrap_or(0);
                push(Part::State, state.span.line, hits, None, None);
            }
            for pattern in &state.patterns {
                let hits = arcs.split_off(..pattern.arcs.len()).unwrap_or_default();
                push(Part::Pattern, pattern.span.line, hits.iter().sum(), Some(pattern), None);
                for (arc, &hits) in pattern.arcs.iter().zip(hits) {
                    push(Part::Arc, arc.span.line, hits, Some(pattern), Some(arc));
                }
            }
        }
        entries
    }
}

impl Tally {
    fn of(hits: impl Iterator<Item = u64>) -> Self {
        hits.fold(Self::default(), |tally, hits| Self {
            reached: tally.reached + usize::from(hits > 0),
            total: tally.total + 1,
        })
    }
}
