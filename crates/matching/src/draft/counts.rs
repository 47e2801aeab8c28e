//! What followed in some spells, and the evidence that one set of rates explains it all.
//!
//! Evidence is a marginal likelihood, so each further state must pay for its own rates.

use std::collections::BTreeMap;

use libm::lgamma as log_gamma;

/// The ticks at which the rate of actions may change, for telling contexts apart.
const BINS: [u64; 9] = [0, 10, 20, 40, 80, 160, 320, 640, u64::MAX];
/// The prior of a rate is worth this many actions.
const RATE_PRIOR: f64 = 0.5;
/// That of the shares of names may be worth any of these: a state may have few names, or the usual mix.
const SHARE_PRIORS: [f64; 3] = [1.0, 12.0, 200.0];
/// How likely it is beforehand that a state answers a stimulus in a way of its own.
const OWN_ANSWERS: f64 = 0.02;

/// The time from one row to the next.
#[derive(Clone, Copy)]
pub(super) struct Spell {
    pub(super) ticks: u64,
    /// The stimulus that ends it.
    pub(super) stimulus: Option<usize>,
    /// The action that ends it or answers that stimulus. With neither, the watching ended.
    pub(super) action: Option<usize>,
}

/// How often each action came; `None` is no answer.
pub(super) type Tally = BTreeMap<Option<usize>, f64>;

#[derive(Clone, Default)]
pub(super) struct Counts {
    /// For each of the bins, the actions that came by themselves and the ticks that were waited.
    bins: [(f64, f64); BINS.len() - 1],
    actions: Tally,
    /// By stimulus.
    pub(super) answers: BTreeMap<usize, Tally>,
}

/// What is expected of any spell.
pub(super) struct Background {
    /// Actions in each tick.
    rate: f64,
    /// By action.
    pub(super) shares: Vec<f64>,
    /// By stimulus, its answers in all states.
    pub(super) answers: BTreeMap<usize, Tally>,
}

impl Spell {
    /// The action that ends it by itself.
    pub(super) fn unprompted(&self) -> Option<usize> {
        self.action.filter(|_| self.stimulus.is_none())
    }
}

pub(super) fn total(tally: &Tally) -> f64 {
    tally.values().sum()
}

pub(super) fn add(tally: &mut Tally, other: &Tally, times: f64) {
    other.iter().for_each(|(&action, count)| *tally.entry(action).or_default() += times * count);
}

impl Counts {
    pub(super) fn of<'a>(spells: impl IntoIterator<Item = &'a Spell>) -> Self {
        let mut counts = Self::default();
        for spell in spells {
            for ((actions, waited), &[from, to]) in counts.bins.iter_mut().zip(BINS.array_windows())
            {
                *waited += (spell.ticks + 1).min(to).saturating_sub(from) as f64;
                *actions +=
                    f64::from(spell.unprompted().is_some() && (from..to).contains(&spell.ticks));
            }
            let tally = match spell.stimulus {
                Some(stimulus) => counts.answers.entry(stimulus).or_default(),
                None if spell.action.is_some() => &mut counts.actions,
                None => continue,
            };
            *tally.entry(spell.action).or_default() += 1.0;
        }
        counts
    }

    /// With `times` of -1, it takes the others away.
    pub(super) fn plus(&self, other: &Self, times: f64) -> Self {
        let mut sum = self.clone();
        for (own, other) in sum.bins.iter_mut().zip(other.bins) {
            *own = (own.0 + times * other.0, own.1 + times * other.1);
        }
        add(&mut sum.actions, &other.actions, times);
        for (&stimulus, tally) in &other.answers {
            add(sum.answers.entry(stimulus).or_default(), tally, times);
        }
        sum
    }

    /// That of the answers counts from what they would have in any state.
    pub(super) fn evidence(&self, background: &Background) -> f64 {
        let times =
            self.bins.iter().map(|&(actions, waited)| background.rate_evidence(actions, waited));
        let answers = self.answers.iter().map(|(&stimulus, tally)| {
            let odds = background.log_odds_of_own_answers(stimulus, tally);
            (1.0 - OWN_ANSWERS).ln() + odds.max(0.0) + (-odds.abs()).exp().ln_1p()
        });
        times.chain(answers).sum::<f64>() + background.name_evidence(&self.actions)
    }
}

impl Background {
    pub(super) fn new<'a>(spells: impl Iterator<Item = &'a Spell> + Clone, actions: usize) -> Self {
        let mut shares = vec![0.5; actions];
        spells.clone().filter_map(|spell| spell.action).for_each(|action| shares[action] += 1.0);
        let (count, ticks) =
            (shares.iter().sum::<f64>(), spells.clone().map(|spell| spell.ticks + 1).sum::<u64>());
        shares.iter_mut().for_each(|share| *share /= count);
        Self { rate: count / ticks.max(1) as f64, shares, answers: Counts::of(spells).answers }
    }

    /// The evidence for so many actions in so many ticks, at one rate.
    pub(super) fn rate_evidence(&self, actions: f64, ticks: f64) -> f64 {
        let prior_ticks = RATE_PRIOR / self.rate;
        log_gamma(RATE_PRIOR + actions) - log_gamma(RATE_PRIOR) + RATE_PRIOR * prior_ticks.ln()
            - (RATE_PRIOR + actions) * (prior_ticks + ticks).ln()
    }

    /// The evidence for these names, at one set of shares.
    pub(super) fn name_evidence(&self, actions: &Tally) -> f64 {
        share_evidence(actions, |action| action.map_or(1.0, |action| self.shares[action]))
    }

    /// The evidence for all answers, if each comes within `window` ticks and no state has its own.
    pub(super) fn answer_evidence(&self, window: u64) -> f64 {
        let ticks = window as f64 + 1.0;
        let of_stimulus = |tally: &Tally| {
            let answered = total(tally) - tally.get(&None).unwrap_or(&0.0);
            let prior =
                |action: Option<usize>| action.map_or(0.5, |action| 0.5 * self.shares[action]);
            share_evidence(tally, prior) - answered * ticks.ln()
        };
        self.answers.values().map(of_stimulus).sum()
    }

    /// The log of the odds that these answers to a stimulus are not drawn as all others are.
    pub(super) fn log_odds_of_own_answers(&self, stimulus: usize, tally: &Tally) -> f64 {
        let (all, count) = (&self.answers[&stimulus], total(&self.answers[&stimulus]));
        let share = |action| all[&action] / count;
        let as_usual: f64 = tally.iter().map(|(&action, count)| count * share(action).ln()).sum();
        share_evidence(tally, share) - as_usual + (OWN_ANSWERS / (1.0 - OWN_ANSWERS)).ln()
    }
}

/// For each of the Dirichlet priors whose mean is `share`, the evidence.
fn evidence_by_prior(tally: &Tally, share: impl Fn(Option<usize>) -> f64) -> [f64; 3] {
    SHARE_PRIORS.map(|worth| {
        let of_action = |(&action, &count): (&Option<usize>, &f64)| {
            log_gamma(worth * share(action) + count) - log_gamma(worth * share(action))
        };
        let seen = tally.iter().filter(|&(_, &count)| count > 0.0);
        seen.map(of_action).sum::<f64>() + log_gamma(worth) - log_gamma(worth + total(tally))
    })
}

fn share_evidence(tally: &Tally, share: impl Fn(Option<usize>) -> f64) -> f64 {
    let each = evidence_by_prior(tally, share);
    let top = each.into_iter().fold(f64::MIN, f64::max);
    top + (each.iter().map(|evidence| (evidence - top).exp()).sum::<f64>() / each.len() as f64).ln()
}

/// By action, the probability that it is the next after these.
pub(super) fn predicted(mut tally: Tally, background: &Background) -> Vec<f64> {
    tally.remove(&None);
    let share = |action: Option<usize>| action.map_or(1.0, |action| background.shares[action]);
    let (all, count) = (share_evidence(&tally, share), total(&tally));
    let beliefs =
        evidence_by_prior(&tally, share).map(|own| (own - all).exp() / SHARE_PRIORS.len() as f64);
    let chance = |(action, share): (usize, &f64)| {
        let seen = tally.get(&Some(action)).unwrap_or(&0.0);
        let under =
            |(belief, worth): (&f64, f64)| belief * (seen + worth * share) / (count + worth);
        beliefs.iter().zip(SHARE_PRIORS).map(under).sum()
    };
    background.shares.iter().enumerate().map(chance).collect()
}

/// Joins the two items that gain most by it, for as long as any do. `gain` is `None` for two that
/// must stay apart. Returns what is left, and each item's place in that.
pub(super) fn join_alike<T>(
    items: Vec<T>,
    gain: impl Fn(&T, &T) -> Option<f64>,
    join: impl Fn(&T, &T) -> T,
) -> (Vec<T>, Vec<usize>) {
    let (count, mut items) = (items.len(), Vec::from_iter(items.into_iter().map(Some)));
    let (mut places, mut gains) = (Vec::from_iter(0..count), BTreeMap::new());
    let mut untried =
        Vec::from_iter((0..count).flat_map(|late| (0..late).map(move |early| (early, late))));
    loop {
        for (early, late) in untried.drain(..) {
            let gain =
                items[early].as_ref().zip(items[late].as_ref()).and_then(|(a, b)| gain(a, b));
            gains.extend(gain.filter(|&gain| gain > 0.0).map(|gain| ((early, late), gain)));
        }
        let Some((&(early, late), _)) = gains.iter().max_by(|a, b| a.1.total_cmp(b.1)) else {
            break;
        };
        items[early] =
            items[late].take().zip(items[early].take()).map(|(late, early)| join(&early, &late));
        gains.retain(|&(a, b), _| ![early, late].iter().any(|&gone| gone == a || gone == b));
        let others = (0..count).filter(|&other| other != early);
        untried.extend(others.map(|other| (other.min(early), other.max(early))));
        places.iter_mut().filter(|place| **place == late).for_each(|place| *place = early);
    }
    let places = places.into_iter().map(|place| items[..place].iter().flatten().count()).collect();
    (items.into_iter().flatten().collect(), places)
}
