//! One dog's life.

use indexmap::IndexMap;
use kennel_ir::{Action, Symbol, Tick};
use kennel_learning::{Decision, Evolution, Growth, Model, TermStatus};
use kennel_raise::{Chapter, Life, Owner, Upbringing};
use kennel_text::{counted, joined};
use serde::Serialize;

use crate::failure::Result;
use crate::figures::{STAR_NOTE, day, duration, hours, star};
use crate::output::Output;

const ACTIONS_SHOWN: usize = 3;

pub(super) fn write(life: &Life, model: &Model, owner: &Owner, output: &mut Output) -> Result {
    let is_vowel = model.title.name().starts_with(|letter| "AEIOUaeiou".contains(letter));
    let article = if is_vowel { "An" } else { "A" };
    super::introduce(&format!("{article} {}", model.title), owner, output)?;
    let mut has_stars = false;
    for chapter in &life.chapters {
        output.heading(format!("Day {}: {}", day(chapter.began.elapsed), chapter.personality))?;
        for line in chapter.evolution.iter().filter_map(cause).chain(doings(chapter)) {
            has_stars |= line.ends_with('*');
            output.line(format!("  {line}"))?;
        }
    }
    let days = counted(day(life.age.elapsed) as usize, "day");
    let (on, play) = (duration(life.age.on), duration(life.age.play));
    let ending = match life.is_complete {
        true => "It grew up",
        false if life.dog.growth().is_some_and(Growth::is_held_back) => "It stopped growing",
        false if day(life.age.elapsed) > 365 * Upbringing::MAX_YEARS => "It had still not grown up",
        false => "It stopped growing, for want of play,",
    };
    writeln!(output, "\n{ending} after {days}: {on} switched on, with {play} of play.")?;
    if has_stars {
        writeln!(output, "{STAR_NOTE}")?;
    }
    Ok(())
}

/// Why a dog became what it did, where it could have become something else.
fn cause(Evolution { to, new_stage, decision, .. }: &Evolution) -> Option<String> {
    let stood = |it: &TermStatus| match it.term.other_measure() {
        Some(_) => format!("{} ({} to {})", it.term, it.value, it.against),
        None => format!("{} (it had {})", it.term, it.value),
    };
    let reasons = match decision.candidates.iter().find(|it| it.personality == *to) {
        Some(taken) => vec![format!("It met {}", joined(taken.terms.iter().map(|it| it.term)))],
        None => Vec::from_iter(decision.candidates.iter().map(|missed| {
            let unmet = joined(missed.terms.iter().filter(|it| !it.met).map(stood));
            format!("For {} it lacked {unmet}", missed.personality)
        })),
    };
    let occasion = if *new_stage { "" } else { "It changed at a reboot. " };
    (!reasons.is_empty())
        .then(|| format!("{occasion}{}.{}", reasons.join(". "), star(decision.basis)))
}

fn doings(chapter: &Chapter) -> Option<String> {
    let actions = joined(chapter.action_counts().iter().take(ACTIONS_SHOWN).map(|(name, _)| name));
    let (on, play) = (duration(chapter.lasted.on), duration(chapter.lasted.play));
    let lessons = counted(chapter.lessons as usize, "lesson");
    (!actions.is_empty())
        .then(|| format!("{on} on, {play} of play, {lessons}. Most often: {actions}."))
}

#[derive(Serialize)]
pub(super) struct LifeRecord<'a> {
    ticks: Tick,
    hours_on: f64,
    hours_of_play: f64,
    chapters: Vec<ChapterRecord<'a>>,
}

#[derive(Serialize)]
struct ChapterRecord<'a> {
    personality: Symbol,
    tick: Tick,
    day: u64,
    hours_on: f64,
    hours_of_play: f64,
    lessons: u64,
    decision: Option<&'a Decision>,
    actions: IndexMap<Action, u64>,
}

pub(super) fn record(life: &Life) -> LifeRecord<'_> {
    let chapters = life.chapters.iter().map(|chapter| ChapterRecord {
        personality: chapter.personality,
        tick: chapter.began.elapsed,
        day: day(chapter.began.elapsed),
        hours_on: hours(chapter.lasted.on),
        hours_of_play: hours(chapter.lasted.play),
        lessons: chapter.lessons,
        decision: chapter.evolution.as_ref().map(|evolution| &evolution.decision),
        actions: chapter.action_counts().into_iter().collect(),
    });
    LifeRecord {
        ticks: life.age.elapsed,
        hours_on: hours(life.age.on),
        hours_of_play: hours(life.age.play),
        chapters: chapters.collect(),
    }
}
