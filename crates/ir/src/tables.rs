use std::ops::Range;

use crate::{Arc, Pattern, State, Table, Weight};

id! {
    /// A file's place in its [`Tables`].
    FileId
}
id! {
    /// A pattern's place among all patterns of its [`Tables`], in file order.
    PatternId
}
id! {
    /// An arc's place among all arcs of its [`Tables`], in file order.
    ArcId
}

/// Behavior files that run together, with their patterns and arcs numbered through.
///
/// The numbers let weights, coverage and counts be plain arrays. They change when a file is edited,
/// so nothing that is stored uses them. Methods panic on a number from other tables.
#[derive(Clone, Debug, Default)]
pub struct Tables {
    files: Vec<Table>,
    patterns: Vec<PatternPlace>,
    /// Each pattern's first arc, and at the end the number of arcs.
    first_arcs: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct PatternPlace {
    file: FileId,
    state: u32,
    pattern: u32,
}

impl Tables {
    /// Numbers these files.
    pub fn new(files: Vec<Table>) -> Self {
        let (mut patterns, mut first_arcs, mut arcs) = (Vec::new(), vec![0], 0);
        for (file, table) in (0..).map(FileId).zip(&files) {
            for (state, written) in (0..).zip(&table.states) {
                for (pattern, written) in (0..).zip(&written.patterns) {
                    arcs += written.arcs.len() as u32;
                    patterns.push(PatternPlace { file, state, pattern });
                    first_arcs.push(arcs);
                }
            }
        }
        Self { files, patterns, first_arcs }
    }

    /// Every file.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (FileId, &Table)> {
        (0..self.files.len() as u32).map(FileId).zip(&self.files)
    }

    /// One file.
    #[inline]
    pub fn file(&self, file: FileId) -> &Table {
        &self.files[file.index()]
    }

    /// The file of this name, in any letter case.
    pub fn find(&self, name: &str) -> Option<FileId> {
        self.files()
            .find(|(_, table)| table.name.name().eq_ignore_ascii_case(name))
            .map(|(file, _)| file)
    }

    /// Every pattern of every file.
    pub fn patterns(&self) -> impl ExactSizeIterator<Item = PatternId> + use<> {
        (0..self.patterns.len() as u32).map(PatternId)
    }

    /// The patterns of one file, in the order of [`Table::patterns`].
    pub fn patterns_of(&self, file: FileId) -> impl ExactSizeIterator<Item = PatternId> + use<> {
        let start = self.patterns.partition_point(|place| place.file < file);
        let end = self.patterns.partition_point(|place| place.file <= file);
        (start as u32..end as u32).map(PatternId)
    }

    /// The file that a pattern is in.
    #[inline]
    pub fn file_of(&self, pattern: PatternId) -> FileId {
        self.patterns[pattern.index()].file
    }

    /// The state that a pattern is in.
    #[inline]
    pub fn state_of(&self, pattern: PatternId) -> &State {
        let place = self.patterns[pattern.index()];
        &self.file(place.file).states[place.state as usize]
    }

    /// One pattern.
    #[inline]
    pub fn pattern(&self, pattern: PatternId) -> &Pattern {
        &self.state_of(pattern).patterns[self.patterns[pattern.index()].pattern as usize]
    }

    /// Where a pattern's arcs lie in an array by [`ArcId`].
    #[inline]
    pub fn arc_range(&self, pattern: PatternId) -> Range<usize> {
        self.first_arcs[pattern.index()] as usize..self.first_arcs[pattern.index() + 1] as usize
    }

    /// A pattern's arcs.
    pub fn arcs_of(&self, pattern: PatternId) -> impl Iterator<Item = (ArcId, &Arc)> {
        self.arc_range(pattern).map(|index| ArcId(index as u32)).zip(&self.pattern(pattern).arcs)
    }

    /// The pattern that an arc is in.
    pub fn pattern_of(&self, arc: ArcId) -> PatternId {
        PatternId(self.first_arcs.partition_point(|&first| first <= arc.0) as u32 - 1)
    }

    /// One arc.
    pub fn arc(&self, arc: ArcId) -> &Arc {
        let pattern = self.pattern_of(arc);
        &self.pattern(pattern).arcs[arc.index() - self.arc_range(pattern).start]
    }

    /// Every arc of every file, by [`ArcId`].
    pub fn arcs(&self) -> impl Iterator<Item = &Arc> {
        self.files.iter().flat_map(Table::arcs)
    }

    /// The weights as the files give them, by [`ArcId`].
    pub fn weights(&self) -> Vec<Weight> {
        self.arcs().map(Arc::weight).collect()
    }
}

impl From<Table> for Tables {
    fn from(table: Table) -> Self {
        Self::new(vec![table])
    }
}
