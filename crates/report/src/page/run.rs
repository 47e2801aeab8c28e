//! The page about one run.

use askama::Template;
use kennel_dog::Dog;
use kennel_ir::{FileId, Tick};
use kennel_learning::{Evolution, Growth};
use kennel_text::printable;

use super::branches::Branch;
use super::chart::{Chart, PathShares};
use super::files::FileView;
use super::gauges::Samples;
use super::layouts::LayoutView;
use super::timeline::Timeline;
use super::words::{Figure, grouped, safe};
use super::{Page, assets, embed};
use crate::Recording;

/// With the samples, which take at most 1.3 MB, and the curves, these leave room for the rest under 10 MB.
const MOST_TIMELINE_BYTES: usize = 5_000_000;
const MOST_LAYOUT_BYTES: usize = 1_000_000;
/// An ERS-210 may change at every reboot. This many of those changes are explained.
const MOST_REBOOT_BRANCHES: usize = 24;
/// The one dog's way through the chart is as thick as that of this share of a population.
const PATH_SHARE: f64 = 0.3;

#[derive(Template)]
#[template(path = "run.html")]
struct RunPage<'a> {
    title: String,
    /// What ran, and on what.
    details: Vec<String>,
    figures: Vec<Figure>,
    notices: Vec<String>,
    omissions: &'a [String],
    growth: Option<GrowthSection>,
    /// The heading of the gauges, if there are any to show.
    gauges: Option<&'static str>,
    has_values: bool,
    timeline: String,
    files: String,
    layouts: String,
    samples: String,
}

/// A whole dog's part of the page.
struct GrowthSection {
    chart: Chart,
    branches: Vec<Branch>,
}

impl Recording {
    /// The run so far. `details` say what was played, and `notices` are shown above the timeline.
    pub fn page(&self, details: &[String], notices: &[String]) -> Page {
        let (timeline, timeline_json) = self.timeline();
        let mut omissions = Vec::from_iter(timeline.omission());
        omissions.extend(self.coarse_curves());
        let (pack, words) = (self.dog().pack(), self.dog().vocabulary());
        let heading = if words.lists_all_fields { "Gauges" } else { "Mood and battery" };
        let gauges = (pack.is_some() && words.gauges().next().is_some()).then_some(heading);
        let growth = self.dog().growth().filter(|_| pack.is_some_and(|pack| pack.grows()));
        let growth = growth.map(|it| GrowthSection::new(self.dog(), it, &mut omissions));
        let page = RunPage {
            title: self.title(),
            details: self.subject().iter().chain(details).map(safe).collect(),
            figures: self.figures(),
            notices: notices.iter().map(|notice| safe(self.without_folders(notice))).collect(),
            omissions: &omissions,
            growth,
            gauges,
            has_values: !self.recorder.values.curves.is_empty(),
            timeline: timeline_json,
            files: self.files_json(),
            layouts: self.layouts_json(),
            samples: embed::json(&Samples::new(self)),
        };
        Page::render(&page, omissions.clone())
    }

    /// What the page's views read, but for the layouts, as one JSON object. It is for a page that
    /// follows a run while it goes on.
    pub fn views_json(&self) -> String {
        let (timeline, files) = (self.timeline().1, self.files_json());
        let samples = embed::json(&Samples::new(self));
        format!(r#"{{"timeline":{timeline},"files":{files},"samples":{samples}}}"#)
    }

    /// Where the parts of each file's graph go. This is slow, and only changes with the files.
    pub fn layouts_json(&self) -> String {
        let files = &self.recorder.recorded.files;
        let layouts = |halvings| {
            Vec::from_iter(files.iter().map(|file| LayoutView::new(file.table(), halvings)))
        };
        embed::fit(MOST_LAYOUT_BYTES, layouts).1
    }

    fn timeline(&self) -> (Timeline, String) {
        embed::fit(MOST_TIMELINE_BYTES, |halvings| Timeline::new(self, halvings))
    }

    fn files_json(&self) -> String {
        embed::json(&Vec::from_iter(self.recorder.recorded.files.iter().map(FileView::new)))
    }

    /// A page gets passed on, so it calls a behavior file by its name and not by its path.
    fn without_folders(&self, notice: &str) -> String {
        self.recorder.recorded.files.iter().fold(notice.to_owned(), |notice, file| {
            let path = printable(file.source().name());
            notice.replace(&*path, path.rsplit(['/', '\\']).next().unwrap_or_default())
        })
    }

    fn title(&self) -> String {
        let first = self.recorder.recorded.file_sets[0].repertoire.personality();
        match first.zip(self.dog().repertoire().personality()) {
            None => safe(self.dog().tables().file(FileId(0)).name),
            Some((first, last)) if first == last => safe(first),
            Some((first, last)) => safe(format_args!("{first} → {last}")),
        }
    }

    fn subject(&self) -> [String; 2] {
        let what = match self.dog().growth().zip(self.dog().pack()) {
            Some((_, pack)) if pack.vocabulary().lists_all_fields => {
                format!("{} pack", pack.id().name)
            }
            Some((growth, pack)) => format!("{}, {} pack", growth.model().title, pack.id().name),
            None => "one bare file".to_owned(),
        };
        [what, format!("seed {}", self.dog().engine().seed())]
    }

    fn figures(&self) -> Vec<Figure> {
        let (summary, running) = (self.summary(), self.recorder.running_time);
        let uses = || self.recorder.recorded.files.iter().flat_map(|file| &file.uses);
        let [used, arcs] = [uses().filter(|&&uses| uses > 0).count(), uses().count()];
        let actions = summary.actions().iter().map(|(_, times)| times).sum();
        let [used, arcs] = [used, arcs].map(|count| grouped(count as u64));
        let mut figures = vec![Figure::new(length(self.dog().now()), "long")];
        figures
            .extend((running != self.dog().now()).then(|| Figure::new(length(running), "running")));
        figures.extend([
            Figure::count(self.dog().events(), "event"),
            Figure::count(summary.transitions(), "transition"),
            Figure::count(actions, "action"),
            Figure::count(summary.lessons(), "lesson"),
            Figure::new(format!("{used} of {arcs}"), "arcs taken"),
        ]);
        figures
    }

    fn coarse_curves(&self) -> impl Iterator<Item = String> {
        let (mood, weights) = (Tick(self.mood.stride), Tick(self.recorder.recorded.budget.stride));
        let mood =
            (mood > Tick::SECOND).then(|| format!("Mood and battery are sampled every {mood}."));
        let weights = (weights > Tick::ZERO)
            .then(|| format!("Learning curves have at most one point in {weights}."));
        let values = Tick(self.recorder.values.budget.stride);
        let values =
            (values > Tick::ZERO).then(|| format!("Values have at most one point in {values}."));
        mood.into_iter().chain(weights).chain(values)
    }
}

fn length(time: Tick) -> String {
    match time.0 / Tick::HOUR.0 {
        0 => time.to_string(),
        1..48 => Tick(time.0 - time.0 % Tick::MINUTE.0).to_string(),
        hours => format!("{}h", grouped(hours)),
    }
}

impl GrowthSection {
    fn new(dog: &Dog, growth: &Growth, omissions: &mut Vec<String>) -> Self {
        let in_run = |evolution: &Evolution| evolution.tick - (dog.clock() - dog.now());
        let first = growth.evolutions().first().map_or(growth.personality(), |it| it.from);
        let (mut path_shares, mut branches, mut reboots) = (PathShares::default(), Vec::new(), 0);
        path_shares.reached.insert(first, "at the start".to_owned());
        for evolution @ Evolution { from, to, new_stage, decision, .. } in growth.evolutions() {
            let tick = in_run(evolution);
            path_shares.reached.entry(*to).or_insert_with(|| format!("at {}", length(tick)));
            path_shares.taken.insert((*from, *to), PATH_SHARE);
            reboots += usize::from(!new_stage);
            if *new_stage || reboots <= MOST_REBOOT_BRANCHES {
                let heading =
                    format!("{from} → {to}{}", if *new_stage { "" } else { ", at a reboot" });
                let mut branch = Branch::of_decision(heading, Some(tick), decision);
                branch.is_unfolded &= *new_stage;
                branches.push(branch);
            }
        }
        if reboots > MOST_REBOOT_BRANCHES {
            omissions.push(format!(
                "Of {reboots} changes of personality at a reboot, the first {MOST_REBOOT_BRANCHES} \
                 are explained."
            ));
        }
        let status = dog.growth_status().into_iter();
        for (when, decision) in
            status.flat_map(|it| [("grew up", it.next), ("rebooted", it.at_reboot)])
        {
            branches.extend(decision.map(|decision| {
                let heading = format!("If it {when} at the end of the run: {}", decision.becomes);
                Branch::of_decision(heading, None, &decision)
            }));
        }
        Self { chart: Chart::new(growth.model(), &path_shares), branches }
    }
}
