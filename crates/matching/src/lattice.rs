//! How the runs came to be: a graph in which they share their past.

mod reweighing;

use std::rc::Rc;

use kennel_ir::{Action, FileId, StateId, Symbol, Tick};

pub(crate) use self::reweighing::Reweighing;
use crate::dog_copy::EngineMove;

/// Links are swept once there are a quarter more than the last sweep left, and this many again.
const SWEEP_EVERY: usize = 300_000;
/// With more links than this left, unlikely ways are dropped ever more readily.
const MOST_LINKS: usize = 2_000_000;

/// A place in a [`Lattice`].
pub(crate) type LinkId = u32;

/// One thing that happened in a run. Rows and events are given by their places in the sheet.
#[derive(Clone, Debug)]
pub(crate) enum Fact {
    /// A session begins, whose dog has drawn these ranges.
    Start(Rc<EngineMove>),
    /// Another way leads here too, and has this share of the probability.
    Join { other: LinkId, share: f64 },
    /// It is evidence of meanings unless it rests on a stimulus that nobody noted.
    Moved { moved: Rc<EngineMove>, is_evidence: bool },
    /// A noted stimulus came. If the row is a slip, another event did, or none.
    Stimulus { row: u32, event: Option<u32> },
    /// A stimulus came that no row notes.
    Unnoted { event: u32, is_watched: bool },
    /// An action began, and a row notes it.
    Noted { file: FileId, action: Action, row: u32, is_misnamed: bool },
    /// An action began while somebody watched, and no row notes it.
    Missed(Action),
    /// A row notes an action, and none began.
    Imagined { row: u32 },
    /// The dog is put into another state: after a gap, or else just after this row.
    Jumped { lost_at: Option<u32> },
    /// Just before this tick, a gauge is put at other points than the run has led to.
    Shifted { gauge: Symbol, to: u8, is_slip: bool },
    /// It has jumped to this state of its one file, and nothing else of it has changed.
    Placed(StateId),
}

pub(crate) struct Link {
    /// The link before it on the likeliest way. The first link comes from itself.
    from: LinkId,
    pub(crate) tick: Tick,
    pub(crate) fact: Fact,
}

/// Each link comes after all that lead to it.
#[derive(Default)]
pub(crate) struct Lattice {
    links: Vec<Link>,
    swept: usize,
}

impl Lattice {
    pub(crate) fn add(&mut self, from: LinkId, tick: Tick, fact: Fact) -> LinkId {
        self.links.push(Link { from, tick, fact });
        self.links.len() as LinkId - 1
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.links.shrink_to_fit();
    }

    pub(crate) fn needs_sweeping(&self) -> bool {
        self.links.len() > self.swept + self.swept / 4 + SWEEP_EVERY
    }

    /// Keeps the likeliest way to each of `ends`, and every other that has a probability of at
    /// least `least` for some of them. Returns whether that was every way.
    pub(crate) fn sweep(&mut self, ends: &mut [&mut LinkId], mut least: f64) -> bool {
        let mut is_whole = true;
        loop {
            is_whole &= self.sweep_once(ends, least);
            if self.links.len() <= MOST_LINKS || least > 1.0 {
                self.swept = self.links.len();
                return is_whole;
            }
            least = (least * 100.0).max(1e-9);
        }
    }

    fn sweep_once(&mut self, ends: &mut [&mut LinkId], least: f64) -> bool {
        const UNUSED: f32 = -1.0;
        let (mut flows, mut is_whole) = (vec![UNUSED; self.links.len()], true);
        let add = |flow: &mut f32, more: f64| *flow = (flow.max(0.0) + more as f32).min(1.0);
        ends.iter().for_each(|end| flows[**end as usize] = 1.0);
        let mut places = vec![0; self.links.len()];
        for (at, link) in self.links.iter().enumerate().rev() {
            let mut flow = f64::from(flows[at]);
            if flow < 0.0 {
                continue;
            }
            if let Fact::Join { other, share } = link.fact {
                if flow * share >= least {
                    add(&mut flows[other as usize], flow * share);
                    flow *= 1.0 - share;
                } else {
                    (flows[at], is_whole) = (UNUSED, false);
                }
            }
            add(&mut flows[link.from as usize], flow);
        }
        // A join that is dropped stands for the link before it.
        let (mut at, mut kept) = (0, 0);
        self.links.retain_mut(|link| {
            let is_kept = flows[at] != UNUSED;
            link.from = places[link.from as usize];
            if let Fact::Join { other, .. } = &mut link.fact {
                *other = places[*other as usize];
            }
            places[at] = if is_kept { kept } else { link.from };
            (at, kept) = (at + 1, kept + LinkId::from(is_kept));
            is_kept
        });
        ends.iter_mut().for_each(|end| **end = places[**end as usize]);
        is_whole
    }

    /// The likeliest way to `end`, from the start.
    pub(crate) fn likeliest(&self, end: LinkId) -> Vec<&Link> {
        let ids =
            std::iter::successors(Some(end), |&id| (id > 0).then(|| self.links[id as usize].from));
        let links = ids.map(|id| &self.links[id as usize]);
        let mut links =
            Vec::from_iter(links.filter(|link| !matches!(link.fact, Fact::Join { .. })));
        links.reverse();
        links
    }
}
