//! The page about what dogs did with their time.

use askama::Template;
use kennel_raise::Findings;

use super::words::{Figure, safe};
use super::{Page, assets};

#[derive(Template)]
#[template(path = "findings.html")]
struct FindingsPage {
    title: &'static str,
    details: Vec<String>,
    figures: Vec<Figure>,
    concerns: Vec<String>,
    charts: Vec<Bars>,
    never_played: Vec<String>,
}

struct Bars {
    heading: String,
    /// Each with its percent, the largest first.
    rows: Vec<(String, String)>,
}

impl Bars {
    fn new<'a>(heading: String, shares: impl Iterator<Item = (String, &'a f64)>) -> Self {
        let mut shares = Vec::from_iter(shares);
        shares.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        let row = |(name, share): (String, &f64)| (safe(name), format!("{:.1}%", 100.0 * share));
        Self { heading: safe(heading), rows: shares.into_iter().map(row).collect() }
    }
}

impl Page {
    /// What `kennel raise --for` finds. `details` say how the dogs lived.
    pub fn of_findings(findings: &Findings, details: &[String]) -> Self {
        let states = findings.time_in_states.iter().map(|(file, states)| {
            let shares = states.iter().map(|(state, share)| (state.clone(), share));
            Bars::new(format!("Time in the states of {file}"), shares)
        });
        let actions = findings.actions.iter().map(|(action, share)| (action.to_string(), share));
        let pinned = (findings.pinned.iter())
            .map(|(gauge, share)| (format!("{gauge} at {}", findings.pinned_at[gauge]), share));
        let others = [
            Bars::new("Time at an end of a gauge".into(), pinned),
            Bars::new("Actions".into(), actions),
        ];
        let page = FindingsPage {
            title: "How the pet spends its time",
            details: details.iter().map(safe).collect(),
            figures: vec![
                Figure::count(findings.dogs, "dog"),
                Figure::new(format!("{:.0}%", 100.0 * findings.running), "running"),
                Figure::new(
                    findings.longest_without_action_ticks.to_string(),
                    "longest without an action",
                ),
            ],
            concerns: findings.concerns.iter().map(safe).collect(),
            charts: states.chain(others).filter(|bars| !bars.rows.is_empty()).collect(),
            never_played: findings.never_played.iter().map(safe).collect(),
        };
        Self::render(&page, Vec::new())
    }
}
