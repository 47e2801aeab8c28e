//! Keeps weights near the dump's until the draws speak clearly against those.
//!
//! Each choice either is as its dump says, or has been trained to anything. The share of the choices
//! that were trained is estimated from them all, and a weight is its mean over both cases.

use libm::lgamma as log_gamma;

use super::Choice;

/// `likeliest` are the shares by the draws alone, and `draws` how many plain ones each is worth.
pub(super) fn shrink(
    choices: &[Choice],
    first: &[f64],
    likeliest: &[f64],
    draws: &[f64],
) -> Vec<f64> {
    let draws_of =
        |arcs: &Choice| arcs.iter().map(|&arc| draws[arc]).sum::<f64>() / arcs.len() as f64;
    // A trained choice has a Dirichlet prior around the dump, which is worth one draw for each arc.
    let odds_of_training = |arcs: &Choice| {
        let (worth, draws) = (arcs.len() as f64, draws_of(arcs));
        let of_arc = |&arc: &usize| {
            let (prior, count) = (worth * first[arc], draws * likeliest[arc]);
            log_gamma(prior + count) - log_gamma(prior) - count * first[arc].ln()
        };
        let log_odds =
            arcs.iter().map(of_arc).sum::<f64>() + log_gamma(worth) - log_gamma(worth + draws);
        log_odds.min(100.0).exp()
    };
    let odds = Vec::from_iter(choices.iter().map(odds_of_training));
    let is_trained = |share: f64, odds: f64| share * odds / (share * odds + 1.0 - share);
    let share_trained = (0..100).fold(0.5, |share, _| {
        let trained: f64 = odds.iter().map(|&odds| is_trained(share, odds)).sum();
        (trained + 1.0) / (odds.len() as f64 + 2.0)
    });
    let mut shares = first.to_vec();
    for (arcs, odds) in choices.iter().zip(odds) {
        let draws = draws_of(arcs);
        let pull = is_trained(share_trained, odds) * draws / (draws + arcs.len() as f64);
        arcs.iter().for_each(|&arc| shares[arc] += pull * (likeliest[arc] - first[arc]));
    }
    shares
}
