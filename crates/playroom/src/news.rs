//! What has just happened, in an owner's words.

use std::collections::VecDeque;

use kennel_dog::{Dog, Pack, Repertoire};
use kennel_ir::{Action, Event, FileId, Lesson, NoLessonReason, Origin, Power, Step, StepKind};
use serde::Serialize;

use crate::controls::{self, in_words};
use crate::pet::title;
use crate::scene::NamedAction;

/// More steps than this in one frame are nothing that a person could follow.
const MOST_NEWS: usize = 16;

page_types! {
    #[derive(Serialize)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub(crate) enum NewsItem {
        Event { event: &'static str, text: String },
        /// It has learned to do something more often.
        Praised { text: String },
        Scolded { text: String },
        /// Praise or scolding has taught nothing.
        Untaught { text: String },
        Grown { text: String },
        /// An action that needs no body is over at once, so no scene would show it.
        Gesture { action: NamedAction },
    }
}

/// The latest steps that show in the room.
#[derive(Default)]
pub(crate) struct News {
    pack: Option<Pack>,
    items: VecDeque<NewsItem>,
    pub(crate) has_grown: bool,
    /// Why the event that was sent teaches nothing, until a step says what it did.
    unexplained: Option<String>,
}

impl News {
    pub(crate) fn of(dog: &Dog) -> Self {
        Self { pack: dog.pack().cloned(), ..Self::default() }
    }

    /// Notes what an event that is about to be sent would teach. Bare files and older packs make no
    /// step for most praise that teaches nothing, and nor does a pet that is off.
    pub(crate) fn expect(&mut self, event: &Event, dog: &Dog) {
        let name = dog.vocabulary().true_name(event).unwrap_or(event.name);
        let feedback = dog.vocabulary().event(name).teaches;
        let lesson = |feedback| dog.trainer().foresee(dog.tables(), dog.clock(), name, feedback);
        self.unexplained = match (feedback.and_then(lesson), dog.engine().power()) {
            (Some(StepKind::NoLesson { played, reason, .. }), Power::Running) => {
                Some(why_untaught(played, reason))
            }
            (Some(_), power @ (Power::Off | Power::Paused)) => Some(format!("it is {power}")),
            _ => None,
        };
    }

    pub(crate) fn observe(&mut self, step: &Step, files: &Repertoire) {
        let item = match step.kind.clone() {
            StepKind::Sensed { event, origin: Origin::Log, .. } => {
                NewsItem::Event { event: event.name(), text: controls::label(event, files) }
            }
            StepKind::Learn(Lesson { arc, before, after, word, is_lured, .. }) => {
                self.unexplained = None;
                let who = if is_lured { "Lured, it" } else { "It" };
                let what = controls::arc_in_words(files.tables().arc(arc));
                let cue = word.map(|word| format!(" for {}", controls::quoted_word(word)));
                let cue = cue.unwrap_or_default();
                let text =
                    |how| format!("{who} learns “{what}” {how} often{cue}: {before}% → {after}%");
                match after < before {
                    true => NewsItem::Scolded { text: text("less") },
                    false => NewsItem::Praised { text: text("more") },
                }
            }
            StepKind::NoLesson { played, reason, .. } => {
                self.unexplained = None;
                untaught(why_untaught(played, reason))
            }
            StepKind::Evolve { to, new_stage, .. } => {
                self.has_grown = true;
                let verb = if new_stage { "has grown into" } else { "has become" };
                NewsItem::Grown { text: format!("It {verb} {}", title(self.pack.as_ref(), to)) }
            }
            kind if let Some((action, catalog)) = kind.played().zip(files.catalog())
                && !catalog.get(action).body
                && !kennel_dog::is_bookkeeping(step, files) =>
            {
                NewsItem::Gesture { action: NamedAction::new(action, files) }
            }
            _ => return,
        };
        if self.items.len() == MOST_NEWS {
            self.items.pop_front();
        }
        self.items.push_back(item);
    }

    pub(crate) fn into_items(self) -> Vec<NewsItem> {
        self.items.into_iter().chain(self.unexplained.map(untaught)).collect()
    }
}

fn untaught(why: String) -> NewsItem {
    NewsItem::Untaught { text: format!("It learns nothing: {why}") }
}

fn why_untaught(played: Option<(FileId, Action)>, reason: NoLessonReason) -> String {
    let action = played.map(|(_, action)| format!("“{}”", in_words(action.name())));
    reason.explain(&action.unwrap_or_default())
}
