//! A model's evolution chart: a row of personalities for each stage, and the ways between them.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use kennel_ir::Symbol;
use kennel_learning::Model;

use super::words::safe;

const CHARACTER_WIDTH: f64 = 6.6;
const SMALLEST_BOX: f64 = 76.0;
const BOX_HEIGHT: f64 = 34.0;
/// Between the boxes of a row.
const GAP: f64 = 14.0;
/// From one row to the next, with a choice between them and without.
const PITCH: (f64, f64) = (84.0, 52.0);
/// Left of the boxes, for the names of the stages.
const GUTTER: f64 = 52.0;
const MARGIN: f64 = 4.0;

/// Who went where.
#[derive(Default)]
pub(super) struct PathShares {
    /// The personalities that were reached, each with what its box says about that.
    pub(super) reached: IndexMap<Symbol, String>,
    /// The ways that were taken, each with the share of the dogs that took it.
    pub(super) taken: BTreeMap<(Symbol, Symbol), f64>,
}

pub(super) struct Chart {
    pub(super) width: f64,
    pub(super) height: f64,
    /// Each stage's title, and the middle of its row.
    pub(super) stages: Vec<(String, f64)>,
    pub(super) boxes: Vec<ChartNode>,
    /// Those that were taken come last, to be drawn on top.
    pub(super) ways: Vec<ChartEdge>,
}

/// A personality, by the middle of its box.
pub(super) struct ChartNode {
    personality: Symbol,
    pub(super) name: String,
    pub(super) caption: Option<String>,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: f64,
    pub(super) height: f64,
}

pub(super) struct ChartEdge {
    pub(super) title: String,
    pub(super) path: String,
    /// `None` if no dog took it.
    pub(super) thickness: Option<f64>,
}

impl Chart {
    pub(super) fn new(model: &Model, path_shares: &PathShares) -> Self {
        let longest = model.personalities().map(|name| safe(name).chars().count()).max();
        let box_width =
            SMALLEST_BOX.max(longest.unwrap_or(0) as f64 * CHARACTER_WIDTH + 6.0).ceil();
        let widest = model.stages.iter().map(|stage| stage.personalities.len()).max().unwrap_or(1);
        let room = widest as f64 * (box_width + GAP) - GAP + MARGIN;
        let (mut stages, mut boxes, mut y) = (Vec::new(), Vec::new(), MARGIN + BOX_HEIGHT / 2.0);
        for (index, stage) in model.stages.iter().enumerate() {
            let count = stage.personalities.len();
            if index > 0 {
                y += if count > 1 { PITCH.0 } else { PITCH.1 };
            }
            stages.push((safe(stage.title), y));
            let first = GUTTER + (room - (count - 1) as f64 * (box_width + GAP)) / 2.0;
            boxes.extend((0..).zip(&stage.personalities).map(|(column, &personality)| ChartNode {
                personality,
                name: safe(personality),
                caption: path_shares.reached.get(&personality).cloned(),
                x: first + f64::from(column) * (box_width + GAP),
                y,
                width: box_width,
                height: BOX_HEIGHT,
            }));
        }
        let ways = ways(model, path_shares, &boxes);
        Self { width: GUTTER + room, height: y + BOX_HEIGHT + MARGIN, stages, boxes, ways }
    }

    /// How much larger it can be drawn without the names of the stages.
    pub(super) fn zoom_without_gutter(&self) -> f64 {
        self.width / (self.width - GUTTER)
    }
}

fn ways(model: &Model, path_shares: &PathShares, boxes: &[ChartNode]) -> Vec<ChartEdge> {
    let possible = model.personalities().flat_map(|from| {
        let outcomes = model.exit_rule(from).into_iter().flat_map(|rule| rule.outcomes());
        outcomes.map(move |to| (from, to))
    });
    let untaken = possible.filter(|ends| !path_shares.taken.contains_key(ends));
    let place = |personality| boxes.iter().find(|place| place.personality == personality);
    let way = |(from, to)| {
        let thickness = path_shares.taken.get(&(from, to)).map(|share| 1.5 + 6.0 * share);
        let (from, to) = (place(from)?, place(to)?);
        Some(ChartEdge {
            title: format!("{} → {}", from.name, to.name),
            path: path(from, to),
            thickness,
        })
    };
    untaken.chain(path_shares.taken.keys().copied()).filter_map(way).collect()
}

fn path(from: &ChartNode, to: &ChartNode) -> String {
    let start = from.y + BOX_HEIGHT / 2.0;
    if from.y == to.y {
        // A change at a reboot dips below its row, beside the ways that lead on.
        let inward = (to.x - from.x).signum() * from.width / 4.0;
        let (x1, x2, dip) = (from.x + inward, to.x - inward, start + BOX_HEIGHT / 2.0);
        return format!("M{x1} {start}C{x1} {dip} {x2} {dip} {x2} {start}");
    }
    let end = to.y - BOX_HEIGHT / 2.0;
    let (x1, x2, middle) = (from.x, to.x, (start + end) / 2.0);
    format!("M{x1} {start}C{x1} {middle} {x2} {middle} {x2} {end}")
}
