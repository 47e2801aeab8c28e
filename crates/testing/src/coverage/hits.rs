use std::collections::BTreeSet;
use std::sync::Arc;

use kennel_dog::{Dog, Files, Repertoire};
use kennel_ir::{FileId, StateId, Step, StepKind, Symbol};
use kennel_session::Watcher;

use super::Coverage;
use crate::run::RunWatcher;

/// Counts what some runs reach, in plain arrays, for a [`Coverage`] to absorb afterwards.
#[derive(Debug, Default)]
pub(crate) struct Hits {
    /// The one in use is the last.
    counts: Vec<RepertoireHits>,
    mode: Option<Symbol>,
}

#[derive(Debug)]
struct RepertoireHits {
    repertoire: Arc<Repertoire>,
    /// By [`ArcId`](kennel_ir::ArcId).
    arcs: Vec<u64>,
    starts: BTreeSet<(FileId, StateId)>,
}

impl RunWatcher for Hits {}

impl Watcher for Hits {
    fn step(&mut self, step: &Step, repertoire: &Repertoire) {
        if let (StepKind::Transition(transition), Some(counts)) =
            (&step.kind, self.counts.last_mut())
        {
            counts.arcs[transition.arc.index()] += 1;
            // A file may become active and leave its first state between two looks.
            if transition.from == repertoire.tables().file(transition.file).start() {
                counts.starts.insert((transition.file, transition.from));
            }
        }
    }

    fn look(&mut self, dog: &Dog) {
        let (engine, repertoire) = (dog.engine(), dog.repertoire());
        let is_in_use = |counts: &RepertoireHits| Arc::ptr_eq(&counts.repertoire, repertoire);
        if self.counts.last().is_some_and(is_in_use) && self.mode == engine.mode() {
            return;
        }
        let mut counts = match self.counts.iter().position(is_in_use) {
            Some(index) => self.counts.remove(index),
            None => RepertoireHits {
                repertoire: Arc::clone(repertoire),
                arcs: vec![0; dog.weights().len()],
                starts: BTreeSet::new(),
            },
        };
        let active =
            dog.tables().files().map(|(file, _)| file).filter(|&file| engine.is_active(file));
        counts.starts.extend(active.map(|file| (file, engine.state(file))));
        self.counts.push(counts);
        self.mode = engine.mode();
    }
}

impl Coverage {
    pub(crate) fn absorb(&mut self, files: &dyn Files, hits: &Hits) {
        for RepertoireHits { repertoire, arcs, starts } in &hits.counts {
            let mut arcs = arcs.iter();
            for (id, table) in repertoire.tables().files() {
                let (name, is_builtin) = (repertoire.source(id).name(), repertoire.is_builtin(id));
                let file = self.file(files, name, is_builtin, table);
                file.arcs.iter_mut().zip(&mut arcs).for_each(|(sum, hits)| *sum += hits);
                file.starts.extend(
                    starts.iter().filter(|&&(started, _)| started == id).map(|&(_, state)| state),
                );
            }
        }
    }
}
