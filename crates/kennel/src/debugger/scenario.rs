//! Retells a run as a scenario, which expects what came of it.
//!
//! The scenario's own steps are played on a fresh dog, so what it expects is what `kennel test` finds.

use std::path::Path;

use kennel_dog::history::{History, Input};
use kennel_dog::{Dog, Repertoire, Summary};
use kennel_ir::{Event, Step, StepKind, Tick};
use kennel_testing::{Recorder, Scenario, Subject};
use kennel_text::{Diagnostic, Source};

use super::origin::Origin;
use super::status;
use crate::failure::Result;
use crate::subject::SubjectArgs;

/// The text, and a warning if it does not repeat the run.
pub(super) fn write(
    history: &History,
    origin: &Origin,
    path: &Path,
) -> Result<(String, Option<Diagnostic>)> {
    let recorder = Recorder::new(&subject(&origin.subject), path);
    let mut teller = Teller { dog: origin.fresh_dog(None)?, notes: Notes::new(recorder) };
    let mut past = history.past().peekable();
    while let Some((tick, input)) = past.next() {
        match input {
            Input::Event(event) => {
                // A scenario offers an event to all files at once, so it must force an arc beforehand.
                let force = past.next_if(|(at, next)| match next {
                    Input::Force { after, .. } if *at == tick => {
                        teller.is_for_event(tick, &event, *after)
                    }
                    _ => false,
                });
                if let Some((_, Input::Force { arc, .. })) = force {
                    teller.reach(tick, u64::MAX);
                    teller.force(arc);
                }
                teller.send(tick, &event);
            }
            Input::Force { arc, after } => {
                teller.reach(tick, after);
                teller.force(arc);
            }
            _ => {}
        }
    }
    teller.reach(history.dog().now(), history.transitions_this_tick());
    let is_faithful =
        outcome(&teller.dog, &teller.notes.summary) == outcome(history.dog(), history.summary());
    let warning = (!is_faithful).then(|| {
        Diagnostic::warning("the scenario passes, but its run differs from this one").hint(
            "it runs the files as they are now, has no dates, \
             and cannot force an arc between two choices of one event",
        )
    });
    let text = format!("{}.\n{}", super::save::MARK, teller.notes.recorder.finish(&teller.dog));
    // A run can be longer than a scenario may be.
    Scenario::parse(&Source::new(path.display().to_string(), &text))?;
    Ok((text, warning))
}

fn subject(args: &SubjectArgs) -> Subject {
    let mut subject = Subject::default();
    subject.behavior.clone_from(&args.behavior);
    subject.dog.clone_from(&args.dog);
    subject.pack.clone_from(&args.source.pack);
    subject.model.clone_from(&args.model);
    subject.personality.clone_from(&args.personality);
    (subject.seed, subject.after, subject.options) = (args.seed, args.after, args.options());
    subject
}

/// The states and the actions, once the present tick is over.
fn outcome(dog: &Dog, summary: &Summary) -> impl PartialEq + use<> {
    let (mut dog, mut summary) = (dog.clone(), summary.clone());
    dog.advance(dog.now(), &mut |step, _| summary.observe(step));
    (status::states(&dog), summary.actions())
}

struct Teller {
    dog: Dog,
    notes: Notes,
}

struct Notes {
    recorder: Recorder,
    summary: Summary,
    /// The ticks of the latest transitions, which are all the same one.
    latest: Vec<Tick>,
}

impl Notes {
    fn new(recorder: Recorder) -> Self {
        Self { recorder, summary: Summary::default(), latest: Vec::new() }
    }

    fn observer(&mut self) -> impl FnMut(&Step, &Repertoire) {
        |step, _| {
            self.recorder.observe(step);
            self.summary.observe(step);
            if let StepKind::Transition(_) = step.kind {
                self.latest.retain(|&tick| tick == step.tick);
                self.latest.push(step.tick);
            }
        }
    }

    fn transitions_in(&self, tick: Tick) -> usize {
        self.latest.iter().filter(|&&it| it == tick).count()
    }
}

impl Teller {
    fn send(&mut self, tick: Tick, event: &Event) {
        self.notes.recorder.send(tick, event);
        self.dog.advance(tick, &mut self.notes.observer());
        self.dog.send(event, &mut self.notes.observer());
    }

    fn force(&mut self, arc: usize) {
        self.notes.recorder.force(arc);
        self.dog.force(Some(arc));
    }

    fn seek(&mut self, tick: Tick) {
        if tick > self.dog.now() || self.dog.next_deadline() <= tick {
            self.notes.recorder.seek(tick);
            self.dog.advance(tick, &mut self.notes.observer());
        }
    }

    /// Goes on to just after so many transitions of `tick`, or to its end if it has no more.
    fn reach(&mut self, tick: Tick, transitions: u64) {
        let wanted = usize::try_from(transitions).unwrap_or(usize::MAX);
        let coming = self.foresee(tick, None).len();
        if coming == 0 || self.notes.transitions_in(tick) + coming <= wanted {
            return self.seek(tick);
        }
        if tick > self.dog.now() {
            self.seek(tick - Tick(1));
        }
        while self.notes.transitions_in(tick) < wanted {
            self.notes.recorder.next_transition();
            self.dog.step(tick, &mut self.notes.observer());
        }
    }

    /// Whether an arc that was forced `after` so many transitions of its tick went to a choice
    /// that this event led to.
    fn is_for_event(&self, tick: Tick, event: &Event, after: u64) -> bool {
        let before = (after as usize).saturating_sub(self.notes.transitions_in(tick));
        self.foresee(tick, Some(event)).iter().skip(before).any(|&is_choice| is_choice)
    }

    /// For each transition that is to come in `tick`, whether it is a choice.
    fn foresee(&self, tick: Tick, event: Option<&Event>) -> Vec<bool> {
        let (mut dog, mut choices) = (self.dog.clone(), Vec::new());
        let mut note = |step: &Step, _: &Repertoire| match step.kind {
            StepKind::Transition(it) if step.tick == tick => choices.push(it.draw.is_choice()),
            _ => {}
        };
        dog.advance(tick, &mut note);
        event.into_iter().for_each(|event| dog.send(event, &mut note));
        choices
    }
}
