//! The page about many dogs of one owner.

use askama::Template;
use indexmap::IndexSet;
use kennel_ir::Symbol;
use kennel_learning::{Candidate, Rule, Term};
use kennel_raise::{Population, Share, Spread};

use super::branches::{Branch, Choice, TermRow};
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
    outcomes: Vec<ShareRow>,
    /// Each way through the stages, with its dogs and their share.
    paths: Vec<[String; 3]>,
    /// For each stage: its title, and the dogs, days and hours switched on until it.
    stages: Vec<[String; 4]>,
}

struct ShareRow {
    personality: String,
    dogs: String,
    percent: String,
    interval: String,
}

impl Page {
    /// A population on its model's evolution chart. `details` say how it was raised.
    pub fn of_population(population: &Population, details: &[String]) -> Self {
        let (model, path_shares) = (population.model(), path_shares(population));
        let outcomes: Vec<_> = population.personalities().into_iter().map(ShareRow::new).collect();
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
        let path = |(names, share): (&[Symbol], Share)| {
            let names = Vec::from_iter(names.iter().map(safe)).join(" → ");
            [names, grouped(share.count), percent(share.fraction())]
        };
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
            paths: population.paths().into_iter().map(path).collect(),
            stages: stages.collect(),
        };
        Self::render(&page, Vec::new())
    }
}

/// Changes at a reboot count too, since a dog grows up from whatever they have made of it.
fn path_shares(population: &Population) -> PathShares {
    let caption = |(name, share): (Symbol, Share)| (name, percent(share.fraction()));
    let fraction = |(ends, share): (_, Share)| (ends, share.fraction());
    let mut shares = PathShares::default();
    shares.reached.extend(population.personalities_had().into_iter().map(caption));
    shares.taken.extend(population.changes().into_iter().map(fraction));
    shares
}

/// The choices that any dog had before it, with how often each term stood in the way.
fn branches(population: &Population, path_shares: &PathShares) -> Vec<Branch> {
    let (model, obstacles) = (population.model(), population.obstacles());
    let changes = population.changes();
    let took = |from, to| {
        changes.iter().find(|(ends, _)| *ends == (from, to)).map_or(0, |(_, share)| share.count)
    };
    let branch = |from| {
        let rule @ Rule { basis, candidates, otherwise, .. } = model.exit_rule(from)?;
        let came: u64 =
            IndexSet::<_>::from_iter(rule.outcomes()).iter().map(|&to| took(from, to)).sum();
        let count = |to| format!("{} of {}", grouped(took(from, to)), grouped(came));
        let row = |to, term: &Term| {
            let text = term.to_string();
            let obstacle =
                obstacles.iter().find(|it| (it.from, it.missed, &it.term) == (from, to, &text));
            let (failed, of) =
                obstacle.map_or((0, took(from, *otherwise)), |it| (it.share.count, it.share.of));
            let value = match of {
                0 => "none failed".to_owned(),
                _ => format!("{} of {} failed", grouped(failed), grouped(of)),
            };
            let meaning = safe(model.meaning(term.measure));
            TermRow { is_met: None, term: text, meaning, value }
        };
        let choice = |it: &Candidate| Choice {
            personality: safe(it.personality),
            terms: it.terms.iter().map(|term| row(it.personality, term)).collect(),
            count: count(it.personality),
        };
        (!candidates.is_empty()).then(|| Branch {
            heading: safe(format_args!("From {from}")),
            tick: None,
            is_unfolded: true,
            basis: *basis,
            options: candidates.iter().map(choice).collect(),
            otherwise: safe(otherwise),
            otherwise_count: count(*otherwise),
        })
    };
    let reached = model.personalities().filter(|name| path_shares.reached.contains_key(name));
    reached.filter_map(branch).collect()
}

fn percent(fraction: f64) -> String {
    format!("{}%", (fraction * 1000.0).round() / 10.0)
}

impl ShareRow {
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
