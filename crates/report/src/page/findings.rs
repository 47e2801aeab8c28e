//! The page about what dogs did with their time.

use askama::Template;
use kennel_raise::Findings;

use super::words::{Figure, safe};
use super::{Page, assets};

/// A chart has this many bars, and the rest are folded away.
const UNFOLDED: usize = 12;

#[derive(Template)]
#[template(path = "findings.html")]
struct FindingsPage {
    title: &'static str,
    details: Vec<String>,
    figures: Vec<Figure>,
    concerns: Vec<String>,
    neglect: Vec<String>,
    never_played: Vec<String>,
    charts: Vec<Bars>,
    /// The files that never left one state.
    unmoved: Vec<String>,
}

struct Bars {
    heading: String,
    hint: &'static str,
    /// The largest first.
    unfolded: Vec<Bar>,
    folded: Vec<Bar>,
}

struct Bar {
    name: String,
    percent: f64,
}

impl Bars {
    fn new<'a>(
        heading: &str,
        hint: &'static str,
        shares: impl Iterator<Item = (String, &'a f64)>,
    ) -> Self {
        let bar = |(name, share): (String, &f64)| Bar { name: safe(name), percent: 100.0 * share };
        let mut unfolded = Vec::from_iter(shares.map(bar));
        unfolded.sort_by(|one, other| other.percent.total_cmp(&one.percent));
        let folded = unfolded.split_off(UNFOLDED.min(unfolded.len()));
        Self { heading: safe(heading), hint, unfolded, folded }
    }
}

impl Bar {
    /// What happened at all never reads as 0%.
    fn figure(&self) -> String {
        if self.percent < 0.05 { "<0.1%".to_owned() } else { format!("{:.1}%", self.percent) }
    }
}

impl Page {
    /// What `kennel raise --for` finds. `details` say which pet it was, and how it lived.
    pub fn of_findings(findings: &Findings, details: &[String]) -> Self {
        let actions = findings.actions.iter().map(|(action, share)| (action.to_string(), share));
        let pinned = (findings.pinned.iter())
            .map(|(gauge, share)| (format!("{gauge} at {}", findings.pinned_at[gauge]), share));
        let mut charts = vec![
            Bars::new("Actions", "The share of all that were played.", actions),
            Bars::new("Pinned gauges", "The share of the running time at 0 or 100.", pinned),
        ];
        let mut unmoved = Vec::new();
        for (file, states) in &findings.time_in_states {
            let shares = states.iter().map(|(state, share)| (format!("state {state}"), share));
            match &Vec::from_iter(states.keys())[..] {
                [only] => unmoved.push(safe(format_args!("{file} in {only}"))),
                _ => charts.push(Bars::new(file, "The share of its active time.", shares)),
            }
        }
        charts.retain(|bars| !bars.unfolded.is_empty());
        let longest = findings.longest_without_action_ticks;
        let page = FindingsPage {
            title: "How the pet spends its time",
            details: details.iter().map(safe).collect(),
            figures: vec![
                Figure::count(findings.dogs, "dog"),
                Figure::new(format!("{:.0}%", 100.0 * findings.running), "of the time running"),
                Figure::new(longest.to_string(), "longest without an action"),
            ],
            concerns: findings.concerns.iter().map(safe).collect(),
            neglect: findings.neglect.iter().map(safe).collect(),
            never_played: findings.never_played.iter().map(safe).collect(),
            charts,
            unmoved,
        };
        Self::render(&page, Vec::new())
    }
}
