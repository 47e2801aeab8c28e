//! One file in the engine. What needs a pack is tested in `kennel-dog`.

mod explaining;
mod properties;
mod restoring;
mod ticks;

use kennel_ir::{Event, Field, Step, StepKind, Symbol, Tick};
use kennel_parser::{Dialect, parse};
use kennel_runtime::{BareOptions, Chooser, Context, Engine, KeptOffer, Offer, Setup};
use kennel_text::Source;

fn setup(behavior: &str, options: &BareOptions) -> std::sync::Arc<Setup> {
    let (table, said) = parse(&Source::new("b_test", behavior), &Dialect::default());
    assert!(!said.has_errors(), "{said}");
    let options = BareOptions { vocabulary: kennel_behaviors::aibo().clone(), ..options.clone() };
    Setup::bare(table, &options).into()
}

/// `BALL size=3`
fn event(text: &str) -> Event {
    let mut words = text.split_whitespace();
    let name = words.next().unwrap().parse().unwrap();
    let field = |word: &str| {
        let (name, value) = word.split_once('=').unwrap();
        Field { name: Symbol::new(name), value: value.parse().unwrap() }
    };
    Event::with_fields(name, words.map(field).collect())
}

/// Plays `5 PAT, 9 HIT`, and on to `until`.
fn play(engine: &mut Engine, log: &str, until: u64) -> Vec<Step> {
    watch(engine, log, until, None)
}

/// Keeps the last offer.
#[derive(Default)]
struct LastOffer(Option<KeptOffer>);

impl Chooser for LastOffer {
    fn offered(&mut self, offer: &Offer<'_>) {
        self.0 = Some(offer.keep());
    }
}

fn watch(engine: &mut Engine, log: &str, until: u64, last: Option<&mut LastOffer>) -> Vec<Step> {
    let (weights, mut steps) = (engine.tables().weights(), Vec::new());
    let context =
        &mut Context { weights: &weights, steps: &mut steps, chooser: last.map(|it| it as _) };
    for (tick, rest) in log.split(", ").filter_map(|line| line.split_once(' ')) {
        engine.advance(Tick(tick.parse().unwrap()), context);
        engine.send(&event(rest), context);
    }
    engine.advance(Tick(until), context);
    steps
}

/// `5 PAT>1 WAG, 9 HIT ignored`
fn brief(steps: &[Step]) -> String {
    let word = |step: &Step| match &step.kind {
        StepKind::Transition(it) => {
            let action = it.action.map(|action| format!(" {action}")).unwrap_or_default();
            Some(format!("{} {}>{}{action}", step.tick.0, it.event, it.to))
        }
        StepKind::Ignored { event, .. } => Some(format!("{} {event} ignored", step.tick.0)),
        _ => None,
    };
    steps.iter().filter_map(word).collect::<Vec<_>>().join(", ")
}
