//! What a pet had occasion to do. What nobody gave it cause for is no fault of its own.

use foldhash::HashSet;
use kennel_ir::{Action, EventName, FileId, Guard, Trigger};
use kennel_runtime::Setup;

use super::Checkup;

impl Checkup {
    /// Notes what the files of `setup` could have done in a life that had these events.
    pub(super) fn note_occasions(&mut self, setup: &Setup, events: &HashSet<EventName>) {
        let vocabulary = setup.vocabulary();
        let came = |trigger| events.iter().any(|&event| vocabulary.matches(trigger, event));
        let active = HashSet::from_iter(self.ticks.by_key().iter().map(|&(&(file, _), _)| file));
        for (file, table) in setup.tables().files() {
            if active.contains(&table.name) {
                self.called_for.extend(reachable_actions(setup, file, &came));
            }
        }
        let Some(anatomy) = setup.anatomy() else { return };
        let actions = setup.tables().arcs().flat_map(|arc| arc.actions());
        let of_actions = actions
            .map(|action| (&anatomy.catalog.get(action).mood, self.called_for.contains(&action)));
        let of_events = anatomy.feelings.iter().map(|felt| (&felt.changes, came(felt.trigger)));
        for (changes, had_occasion) in of_actions.chain(of_events) {
            for &(gauge, points) in changes {
                let end = if points < 0 { 100 } else { 0 };
                *self.relief.entry((vocabulary[gauge].name, end)).or_default() |= had_occasion;
            }
        }
    }
}

/// The actions on every way through a file that needs no event but those that `came`.
fn reachable_actions(setup: &Setup, file: FileId, came: &dyn Fn(Trigger) -> bool) -> Vec<Action> {
    let program = setup.program();
    let may_hold = |guards: &[Guard]| {
        guards.iter().all(|&guard| match guard {
            Guard::Level { level, negated: false } => came(level),
            _ => true,
        })
    };
    let (mut waiting, mut actions) = (vec![program.start(file)], Vec::new());
    let mut met = HashSet::from_iter(waiting.clone());
    while let Some(node) = waiting.pop() {
        let may_fire = |&pattern: &_| {
            program.triggers(pattern).any(|trigger| trigger.is_comparison() || came(trigger))
                && may_hold(&setup.tables().pattern(pattern).condition.guards)
        };
        let patterns = program.patterns(node).filter(may_fire);
        let arcs = patterns.flat_map(|pattern| setup.tables().arcs_of(pattern));
        for (id, arc) in arcs.filter(|(_, arc)| may_hold(&arc.guards)) {
            actions.extend(arc.actions());
            waiting.extend(Some(program.target_from(node, id)).filter(|&next| met.insert(next)));
        }
    }
    actions
}
