//! The commands that move.

use kennel_dog::{Observer, Repertoire};
use kennel_ir::{Step, StepKind, Tick};
use kennel_session::history::{Breakpoint, Change, History, Stop};
use kennel_text::{Diagnostic, Diagnostics};

use crate::breakpoints::Breakpoints;
use crate::{Motion, Reply, force, stop};

/// Moves, and says where to.
pub(crate) fn reply(
    history: &mut History,
    motion: Motion,
    breakpoints: &Breakpoints,
    observer: Observer<'_>,
) -> Result<Reply, Diagnostic> {
    let mut warnings = Diagnostics::default();
    let is_for_next_choice = |change: &Change| matches!(change, Change::Input(_));
    let forced = history.waiting_force().filter(is_for_next_choice);
    let forced = forced.filter(|_| !matches!(motion, Motion::Run));
    let mut forced = forced.map(|change| force::describe_force(&change, history.dog()));
    let trace = &mut |step: &Step, repertoire: &Repertoire| {
        if let StepKind::Transition(transition) = &step.kind
            && let Some(arc) = forced.take_if(|_| transition.draw.is_choice())
            && transition.draw.roll.is_some()
        {
            let (tick, arc) = (step.tick.0, arc.trim_start_matches("the "));
            let message = format!("the choice in tick {tick} has no {arc}, so it was drawn");
            warnings.push(Diagnostic::warning(message));
        }
        observer(step, repertoire);
    };
    let enabled = breakpoints.enabled().map(|(_, breakpoint)| breakpoint).collect();
    let stop = travel(history, motion, enabled, trace)?;
    let mut reply = Reply { warnings, ..stop::reply(history, stop, breakpoints) };
    if let (Stop::End | Stop::AtRest | Stop::OutOfReach { .. }, Some(change)) =
        (stop, history.waiting_force())
    {
        let arc = force::describe_force(&change, history.dog());
        reply.notes.push(format!("{arc} is forced, and has not come up"));
    }
    Ok(reply)
}

fn travel(
    history: &mut History,
    motion: Motion,
    breakpoints: Vec<Breakpoint>,
    trace: Observer<'_>,
) -> Result<Stop, Diagnostic> {
    let now = history.dog().now();
    Ok(match motion {
        Motion::Apply(input) => history.apply(input.into(), trace).map(|()| Stop::Arrived)?,
        Motion::NextAfter(input) => history.step_after(input, trace)?,
        Motion::Tick(ticks) => history.advance(now + ticks, trace),
        Motion::Clock { ticks, stops_at_evolution } => {
            run_clock(history, ticks, breakpoints, stops_at_evolution, trace)
        }
        Motion::Until(tick) if tick < now => {
            let error = Diagnostic::error(format!("tick {} is in the past", tick.0));
            return Err(error.hint("`seek` goes both ways"));
        }
        Motion::Until(tick) => history.advance(tick, trace),
        Motion::Next(count) => history.step(count, trace),
        Motion::Continue => history.run(&breakpoints, trace),
        Motion::Run => {
            history.rewind();
            history.run(&breakpoints, trace)
        }
        Motion::Back(count) => history.back(count),
        Motion::Reverse => history.reverse(&breakpoints),
        Motion::Restart => history.rewind(),
        Motion::Seek(tick) => history.seek(tick),
        Motion::SeekStep(tick, count, counted) => history.seek_step(tick, count, counted),
        Motion::SeekEnd => history.seek(history.end()),
        Motion::SeekLater(ticks) => history.seek(now + ticks),
        Motion::SeekEarlier(ticks) => history.seek(now - ticks),
    })
}

fn run_clock(
    history: &mut History,
    ticks: Tick,
    mut breakpoints: Vec<Breakpoint>,
    stops_at_evolution: bool,
    trace: Observer<'_>,
) -> Stop {
    let (now, own) = (history.dog().now(), breakpoints.len());
    breakpoints.extend(stops_at_evolution.then_some(Breakpoint::Evolution));
    let log_end = history.log().end().filter(|&end| now < end && end <= now + ticks);
    match history.advance_or_break(log_end.unwrap_or(now + ticks), &breakpoints, trace) {
        Stop::Hit(index) if index == own => history.advance(history.dog().now(), trace),
        Stop::Arrived if log_end.is_some() => Stop::End,
        stop => stop,
    }
}
