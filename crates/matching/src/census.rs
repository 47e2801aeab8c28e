//! Where each undeciphered condition stands in the tables.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use kennel_dog::Dog;
use kennel_ir::{Binding, EventName, Table, Trigger};
use serde::Serialize;

/// How one `system(N)` is used. Each list has the commonest first.
#[derive(Clone, Debug, Serialize)]
pub struct ConditionUse {
    /// The condition.
    pub condition: EventName,
    /// How many patterns wait for it.
    pub count: usize,
    /// What it is bound to.
    pub bound_to: Vec<kennel_ir::Condition>,
    /// The files of those patterns.
    pub files: Vec<Tally>,
    /// The other triggers of their states.
    pub beside: Vec<Tally>,
    /// How many are the only pattern of their state.
    pub alone: usize,
    /// The actions of the arcs that lead into their states.
    pub after: Vec<Tally>,
}

/// A name, and how often it was met.
#[derive(Clone, Debug, Serialize)]
pub struct Tally {
    /// The name.
    pub name: &'static str,
    /// How often.
    pub count: usize,
}

#[derive(Default)]
struct Counts {
    count: usize,
    alone: usize,
    lists: [BTreeMap<&'static str, usize>; 3],
}

/// Sorts `system(3)` before `system(20)`.
pub(crate) fn by_number(name: &EventName) -> (usize, &'static str) {
    (name.name().len(), name.name())
}

/// Every `system(N)` of a pack's own files, or else of the files that `dog` runs. `bindings` are a
/// bare file's.
pub fn census(dog: &Dog, bindings: &[Binding]) -> Vec<ConditionUse> {
    let mut tables = Vec::from_iter(dog.pack().iter().flat_map(|it| it.dumps()).map(|it| it.1));
    if tables.is_empty() {
        tables.extend(dog.tables().files().map(|(_, table)| table));
    }
    let mut counts = HashMap::default();
    tables.into_iter().for_each(|table| count(table, &mut counts));
    let bindings = dog.pack().map_or(bindings.to_vec(), |pack| pack.bindings());
    let tallies = |counts: BTreeMap<_, _>| {
        let mut list =
            Vec::from_iter(counts.into_iter().map(|(name, count)| Tally { name, count }));
        list.sort_by_key(|tally| Reverse(tally.count));
        list
    };
    let describe = |(condition, Counts { count, alone, lists })| {
        let [files, beside, after] = lists.map(tallies);
        let own = bindings.iter().filter(|binding| binding.condition == condition);
        let bound_to = own.map(|binding| binding.to.clone()).collect();
        ConditionUse { condition, count, bound_to, files, beside, alone, after }
    };
    let mut all = Vec::from_iter(counts.into_iter().map(describe));
    all.sort_by_key(|it| by_number(&it.condition));
    all
}

fn count(table: &Table, counts: &mut HashMap<EventName, Counts>) {
    let mut leading_to = HashMap::<_, Vec<_>>::default();
    for arc in table.arcs() {
        leading_to.entry(arc.target).or_default().extend(arc.action);
    }
    for state in &table.states {
        let triggers = || state.patterns.iter().map(|pattern| pattern.condition.trigger);
        let (distinct, mut seen) = (BTreeSet::from_iter(triggers()), BTreeSet::new());
        for condition in triggers().filter_map(Trigger::system) {
            let Counts { count, alone, lists: [files, beside, after] } =
                counts.entry(condition).or_default();
            *count += 1;
            *alone += usize::from(state.patterns.len() == 1);
            *files.entry(table.name.name()).or_default() += 1;
            if seen.insert(condition) {
                let others = distinct.iter().filter(|&&it| it != condition.into());
                others.for_each(|other| *beside.entry(other.name()).or_default() += 1);
                let actions = leading_to.get(&state.id).into_iter().flatten();
                actions.for_each(|action| *after.entry(action.name()).or_default() += 1);
            }
        }
    }
}
