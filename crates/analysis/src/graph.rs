use std::collections::BTreeSet;

use foldhash::HashSet;
use kennel_ir::{Arc, Pattern, StateId, Table, Weight};
use kennel_text::printable;

/// A table, or a part of one, as a picture shows it.
#[derive(Clone, Debug)]
pub struct Graph<'a> {
    pub(crate) table: &'a Table,
    /// The state that is shown whatever else is left out.
    pub(crate) focus: StateId,
    pub(crate) states: BTreeSet<StateId>,
    pub(crate) links: Vec<Link<'a>>,
    defined: HashSet<StateId>,
}

/// One arc of a [`Graph`].
#[derive(Clone, Copy, Debug)]
pub struct Link<'a> {
    /// Its place in [`Table::arcs`]. Added to the file's first `ArcId`, it gives the arc's.
    pub index: usize,
    /// The state that it leaves.
    pub from: StateId,
    /// Its pattern.
    pub pattern: &'a Pattern,
    /// The arc.
    pub arc: &'a Arc,
}

impl<'a> Graph<'a> {
    /// The whole table, with the states that arcs go to but nothing defines. `State *` is one more.
    pub fn new(table: &'a Table) -> Self {
        let arcs = table.patterns().flat_map(|(state, pattern)| {
            pattern.arcs.iter().map(move |arc| (state.id, pattern, arc))
        });
        let link = |(index, (from, pattern, arc))| Link { index, from, pattern, arc };
        let links = arcs.enumerate().map(link).collect();
        let defined: HashSet<_> = table.states.iter().map(|state| state.id).collect();
        let mut states: BTreeSet<_> = defined.iter().copied().collect();
        states.extend(table.arcs().map(|arc| arc.target).chain([table.start()]));
        Self { table, focus: table.start(), states, links, defined }
    }

    /// Only what lies within `depth` arcs of a state, in either direction. `None` if there is no
    /// such state.
    pub fn around(mut self, state: StateId, depth: u32) -> Option<Self> {
        self.focus = *self.states.get(&state)?;
        let mut inner = HashSet::from_iter([state]);
        let shared = self.table.shared().map(|shared| shared.id);
        for _ in 1..depth {
            let links = self.links.iter().filter(|link| link.touches(&inner));
            let outer: HashSet<_> = links.flat_map(Link::ends).collect();
            if outer.len() <= inner.len() {
                break;
            }
            inner = outer;
        }
        self.links.retain(|link| link.touches(&inner) || Some(link.from) == shared);
        self.states = self.links.iter().flat_map(Link::ends).chain([state]).collect();
        Some(self)
    }

    /// Its arcs, in file order.
    pub fn links(&self) -> &[Link<'a>] {
        &self.links
    }

    pub(crate) fn is_defined(&self, state: StateId) -> bool {
        self.defined.contains(&state)
    }
}

impl Link<'_> {
    pub(crate) fn ends(&self) -> [StateId; 2] {
        [self.from, self.arc.target]
    }

    fn touches(&self, states: &HashSet<StateId>) -> bool {
        self.ends().iter().any(|state| states.contains(state))
    }

    /// `PAT [50%→61%] / WAG`, without control characters.
    pub fn label(&self) -> String {
        let Arc { instinct, learned, continues, .. } = *self.arc;
        let weight = match learned {
            Some(learned) => format!(" [{instinct}%→{learned}%]"),
            None if instinct == Weight::FULL && self.pattern.arcs.len() == 1 => String::new(),
            None => format!(" [{instinct}%]"),
        };
        let sets = self.arc.sets().iter().map(|(name, formula)| format!("{name} = {formula}"));
        let deeds = sets.chain(self.arc.actions().map(|action| action.to_string()));
        let deeds = Vec::from_iter(deeds.chain(continues.then(|| "continue".to_owned())));
        let action =
            if deeds.is_empty() { String::new() } else { format!(" / {}", deeds.join("; ")) };
        let guard = self.arc.guard_text().map(|it| format!(" if {it}")).unwrap_or_default();
        printable(&format!("{}{weight}{guard}{action}", self.pattern.condition)).into_owned()
    }
}
