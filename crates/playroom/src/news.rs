//! What has just happened, in an owner's words.

use std::collections::VecDeque;

use kennel_dog::{Dog, Pack, Repertoire};
use kennel_ir::{Origin, Step, StepKind};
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
pub(crate) struct News {
    pack: Option<Pack>,
    items: VecDeque<NewsItem>,
    has_grown: bool,
}

impl News {
    pub(crate) fn of(dog: &Dog) -> Self {
        Self { pack: dog.pack().cloned(), items: VecDeque::new(), has_grown: false }
    }

    pub(crate) fn observe(&mut self, step: &Step, files: &Repertoire) {
        let item = match step.kind.clone() {
            StepKind::Sensed { event, origin: Origin::Log, .. } => {
                NewsItem::Event { event: event.name(), text: controls::label(event, files) }
            }
            StepKind::Learn(lesson) => {
                let (action, before, after) =
                    (in_words(lesson.action.name()), lesson.before, lesson.after);
                let text = |how| format!("It learns “{action}” {how} often: {before}% → {after}%");
                match after < before {
                    true => NewsItem::Scolded { text: text("less") },
                    false => NewsItem::Praised { text: text("more") },
                }
            }
            StepKind::NoLesson { played, reason, .. } => {
                let action = played.map(|(_, action)| format!("“{}”", in_words(action.name())));
                let why = reason.explain(&action.unwrap_or_default());
                NewsItem::Untaught { text: format!("It learns nothing: {why}") }
            }
            StepKind::Evolve { to, new_stage, .. } => {
                self.has_grown = true;
                let verb = if new_stage { "has grown into" } else { "has become" };
                NewsItem::Grown { text: format!("It {verb} {}", title(self.pack.as_ref(), to)) }
            }
            StepKind::Transition(transition)
                if let Some((action, catalog)) = transition.played().zip(files.catalog())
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

    pub(crate) fn has_grown(&self) -> bool {
        self.has_grown
    }

    pub(crate) fn into_items(self) -> Vec<NewsItem> {
        self.items.into()
    }
}
