//! The page about many dogs of one owner.

use askama::Template;
use kennel_ir::Symbol;
use kennel_learning::{Candidate, Rule, Term};
use kennel_raise::{Population, Share, Spread};

use super::branches::{Branch, Choice, TermRow, Verdict};
use super::chart::{Chart, PathShares};
use super::words::{Figure, grouped, safe};
use super::{Page, assets};

#[derive(Template)]
#[template(path = "population.html")]
struct PopulationPage {
    title: String,
    details: Vec<String>,
    figures: Vec<Figure>,
    chart: Chart,
    branches: Vec<Branch>,
    why_no_branches: &'static str,
    outcomes: Vec<Outcome>,
    /// For each stage: its title, and the dogs, days and hours switched on until it.
    stages: Vec<[String; 4]>,
}

struct Outcome {
    personality: String,
    dogs: String,
    percent: String,
    interval: String,
}

impl Page {
    /// A population on its model's evolution chart. `details` say how it was raised.
    pub fn of_population(population: &Population, details: &[String]) -> Self {
        let (model, path_shares) = (population.model(), path_shares(population));
        let outcomes: Vec<_> = population.personalities().into_iter().map(Outcome::new).collect();
        let figures = vec![
            Figure::count(population.dogs(), "dog"),
            Figure::new(percent(population.complete().fraction()), "grew up"),
            Figure::count(outcomes.len() as u64, "outcome"),
            Figure::count(population.paths().len() as u64, "path"),
        ];
        let spread = |it: Spread| format!("{:.1} ({:.1} to {:.1})", it.mean, it.min, it.max);
        let stages = population.stages().into_iter().map(|stage| {
            [safe(stage.title), grouped(stage.dogs), spread(stage.days), spread(stage.hours_on)]
        });
        let page = PopulationPage {
            title: format!("A population of the {}", safe(model.title)),
            details: details.iter().map(safe).collect(),
            figures,
            chart: Chart::new(model, &path_shares),
            branches: branches(population, &path_shares),
            why_no_branches: match population.complete().count {
                0 => "No dog grew up, or came to a choice of personality.",
                _ => "No dog had a choice of personality left to make.",
            },
            outcomes,
            stages: stages.collect(),
        };
        Self::render(&page, Vec::new())
    }
}

/// Changes at a reboot count too, since a dog grows up from whatever they have made of it.
fn path_shares(population: &Population) -> PathShares {
    let caption = |(name, share): (Symbol, Share)| (name, percent(share.fraction()));
    let fraction = |(ends, share): (_, Share)| (ends, share.fraction());
    PathShares {
        reached: population.personalities_had().into_iter().map(caption).collect(),
        taken: population.changes().into_iter().map(fraction).collect(),
    }
}

/// The choices that any dog had before it, with how often each term stood in the way.
fn branches(population: &Population, path_shares: &PathShares) -> Vec<Branch> {
    let (model, obstacles) = (population.model(), population.obstacles());
    let row = |from, to, term: &Term| {
        let text = term.to_string();
        let obstacle =
            obstacles.iter().find(|it| (it.from, it.missed, &it.term) == (from, to, &text));
        let value = obstacle.map_or_else(String::new, |it| {
            format!("{} of {} failed", grouped(it.share.count), grouped(it.share.of))
        });
        let meaning = safe(model.meaning(term.measure));
        TermRow { verdict: Verdict::Counted, term: text, meaning, value }
    };
    let branch = |from| {
        let Rule { basis, candidates, otherwise, .. } = model.exit_rule(from)?;
        let choice = |it: &Candidate| Choice {
            personality: safe(it.personality),
            terms: it.terms.iter().map(|term| row(from, it.personality, term)).collect(),
        };
        (!candidates.is_empty()).then(|| Branch {
            heading: safe(format_args!("From {from}")),
            tick: None,
            is_unfolded: true,
            basis: *basis,
            options: candidates.iter().map(choice).collect(),
            otherwise: safe(otherwise),
        })
    };
    let reached = model.personalities().filter(|name| path_shares.reached.contains_key(name));
    reached.filter_map(branch).collect()
}

fn percent(fraction: f64) -> String {
    format!("{}%", (fraction * 1000.0).round() / 10.0)
}

impl Outcome {
    fn new((personality, share): (Symbol, Share)) -> Self {
        let (low, high) = share.interval();
        Self {
            personality: safe(personality),
            dogs: grouped(share.count),
            percent: percent(share.fraction()),
            interval: format!("{} to {}", percent(low), percent(high)),
        }
    }
}
