//! Lengths of time that are drawn from a range. By the clock, a run branches into each.

use kennel_dog::{Assignment, Dog, Input};
use kennel_ir::{FileId, Tick};
use kennel_text::Diagnostic;

use super::{Follower, Run};
use crate::Timing;
use crate::deed::Deed;

/// Past the bound, a range is tried at about this many lengths, unless the tolerance asks for more.
const FEW_LENGTHS: u64 = 6;

impl Follower<'_, '_> {
    /// Whether the generator has decided a length that this run depends on.
    pub(super) fn has_drawn_length(&self, run: &Run) -> bool {
        self.study.options.timing == Timing::Clock && unforced_range(&run.dog).is_some()
    }

    /// `after` is what `act` made of `before`. Does it again with each length that it could have drawn.
    pub(super) fn each_length(
        &mut self,
        before: &Run,
        after: Box<Run>,
        act: &dyn Fn(&mut Dog),
        room: u64,
    ) -> Vec<Box<Run>> {
        let Some((least, most)) = unforced_range(&after.dog) else { return vec![after] };
        let count = (most - least).0 + 1;
        let sparse = (count / FEW_LENGTHS).min(self.study.options.tolerance.0);
        let stride =
            count.div_ceil(room.max(1)).max(if self.outcome.is_exact { 1 } else { sparse });
        self.outcome.is_exact &= stride == 1;
        let mut runs = Vec::new();
        for length in (least.0 + stride / 2..=most.0).step_by(stride as usize).map(Tick) {
            let mut forced = before.clone();
            forced.dog.steer().lengths.push_back(length);
            let deed = Deed::Input(
                forced.dog.now(),
                Input::Set(Assignment::named("length", &length.0.to_string())),
            );
            forced.trail.extend(deed, None, -(count as f64).ln());
            forced.trail.seal(&mut self.nodes);
            let mut after = Box::new(forced.clone());
            act(&mut after.dog);
            runs.extend(self.each_length(&forced, after, act, room / count.div_ceil(stride)));
        }
        runs
    }

    /// How many runs one move may branch into.
    pub(super) fn room(&self) -> u64 {
        4 * self.most_runs as u64
    }

    /// A fresh dog has drawn its first timeouts already, so its files enter their states again.
    pub(super) fn redraw_first_lengths(&mut self, mut runs: Vec<Box<Run>>) -> Vec<Box<Run>> {
        let dog = &self.sheet.session.dog;
        let (engine, program) = (dog.engine(), dog.engine().setup().program());
        let is_timed =
            |file: FileId| engine.timers(file).any(|it| it.0 == kennel_runtime::Timer::Timeover);
        let is_drawn =
            |file: FileId| is_timed(file) && program.timeout_range(engine.node(file)).is_some();
        let files =
            dog.tables().files().filter(|it| unforced_range(dog).is_some() && is_drawn(it.0));
        for (file, table) in files {
            let (file, state) = (dog.pack().map(|_| table.name), engine.state_name(file));
            let input = Input::Set(Assignment::State { file, state });
            let (act, room) = (
                |dog: &mut Dog| _ = dog.apply(&input, &mut |_, _| {}),
                self.room() / runs.len() as u64,
            );
            for mut run in std::mem::take(&mut runs) {
                run.dog.steer().unforced_range = None;
                run.trail.seal(&mut self.nodes);
                run.trail.extend(Deed::Input(Tick::ZERO, input.clone()), None, 0.0);
                run.trail.seal(&mut self.nodes);
                let mut after = run.clone();
                act(&mut after.dog);
                runs.extend(self.each_length(&run, after, &act, room));
            }
        }
        runs.iter_mut().for_each(|run| run.dog.steer().unforced_range = None);
        runs
    }

    /// A reboot or a new personality starts every file again, and those lengths are not branched on.
    pub(super) fn refuse_drawn_length(&self, run: &Run) -> Result<(), Diagnostic> {
        if !self.has_drawn_length(run) {
            return Ok(());
        }
        let (dog, engine) = (&run.dog, run.dog.engine());
        let message = format!(
            "at {}, a file starts again with a timeout that is drawn from a range",
            dog.now().clock()
        );
        let error = Diagnostic::error(message)
            .hint("--timing order can follow that, or --until can stop before it");
        let range =
            |(file, _)| Some((file, engine.setup().program().timeout_range(engine.node(file))?.2));
        let place = dog.tables().files().find_map(range);
        Err(place
            .into_iter()
            .fold(error, |error, (file, span)| error.at(dog.repertoire().source(file), span)))
    }
}

fn unforced_range(dog: &kennel_dog::Dog) -> Option<(Tick, Tick)> {
    dog.steering()?.unforced_range.map(|range| (range.least, range.most))
}
