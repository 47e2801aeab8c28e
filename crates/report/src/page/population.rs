//! The page about many dogs of one owner.

use std::collections::BTreeMap;

use askama::Template;
use kennel_ir::Symbol;
use kennel_learning::Term;
use kennel_raise::{Population, Share, Spread};

use super::branches::Branch;
use super::chart::{Chart, Traffic};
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
        let (model, traffic) = (population.model(), traffic(population));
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
            chart: Chart::new(model, &traffic),
            branches: branches(population, &traffic),
            outcomes,
            stages: stages.collect(),
        };
        Self::render(&page, Vec::new())
    }
}

fn traffic(population: &Population) -> Traffic {
    let (mut traffic, mut reached) = (Traffic::default(), BTreeMap::<_, f64>::new());
    for (path, share) in population.paths() {
        path.iter().for_each(|&name| *reached.entry(name).or_default() += share.fraction());
        for pair in path.windows(2) {
            *traffic.taken.entry((pair[0], pair[1])).or_default() += share.fraction();
        }
    }
    traffic.reached = reached.into_iter().map(|(name, share)| (name, percent(share))).collect();
    traffic
}

/// The rules that any dog met, with how often each term stood in the way.
fn branches(population: &Population, traffic: &Traffic) -> Vec<Branch> {
    let (model, obstacles) = (population.model(), population.obstacles());
    let was_met = |from: &Symbol| {
        traffic.reached.contains_key(from) || obstacles.iter().any(|it| it.from == *from)
    };
    let branch = |from| {
        Branch::of_rule(model, from, |to, term: Term| {
            let key = (from, to, &term.to_string());
            let obstacle = obstacles.iter().find(|it| (it.from, it.missed, &it.term) == key);
            obstacle.map_or_else(String::new, |it| {
                format!("{} of {} failed", grouped(it.share.count), grouped(it.share.of))
            })
        })
    };
    model.personalities().filter(was_met).filter_map(branch).collect()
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
