//! One session: the files, and a debugger that a clock can move too.

use std::path::PathBuf;

use kennel_debugger::{Debugger, Effect, Reply};
use kennel_dog::history::{History, Stop};
use kennel_dog::{Dog, MemoryFiles, RunSpec, SavedDog};
use kennel_ir::Tick;
use kennel_report::Recording;
use kennel_text::Diagnostics;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::scene::{self, News};

/// What runs. Each field is the `kennel` flag of the same name.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Setup {
    behavior: Option<PathBuf>,
    dog: Option<PathBuf>,
    pack: Option<PathBuf>,
    model: Option<String>,
    personality: Option<String>,
    seed: Option<u64>,
    after: Option<Tick>,
    lenient: bool,
    logs: Vec<PathBuf>,
    /// The flags for reading logs, each a name and a value.
    reading: Vec<(String, String)>,
}

impl Setup {
    pub(crate) fn spec(self) -> Result<RunSpec, String> {
        let mut spec = RunSpec::default();
        (spec.behavior, spec.dog, spec.pack) = (self.behavior, self.dog, self.pack);
        (spec.model, spec.personality) = (self.model, self.personality);
        (spec.seed, spec.after, spec.logs) = (self.seed, self.after, self.logs);
        if self.lenient {
            spec.options.strictness = kennel_dog::Strictness::Lenient;
        }
        for (flag, value) in &self.reading {
            spec.reading.set(flag, value).map_err(|error| error.to_string())?;
        }
        Ok(spec)
    }
}

pub(crate) struct Room {
    pub(crate) files: MemoryFiles,
    pub(crate) debugger: Debugger,
    /// The run for the report's views, which keeps the future while the present is moved back.
    recording: Option<Recording>,
}

impl Room {
    pub(crate) fn open(setup: Setup, files: MemoryFiles) -> Result<(Self, Value), String> {
        let (debugger, welcome) =
            Debugger::open(setup.spec()?, &files).map_err(|error| error.to_string())?;
        let room = Self { files, debugger, recording: None };
        let answer = room.answer(Reply::default(), &welcome.warnings, News::default());
        Ok((room, answer))
    }

    pub(crate) fn history(&self) -> &History {
        self.debugger.history()
    }

    pub(crate) fn dog(&self) -> &Dog {
        self.history().dog()
    }

    /// Lets time pass, as far as a breakpoint.
    pub(crate) fn advance(&mut self, ticks: Tick) -> Value {
        let (numbers, breakpoints): (Vec<_>, Vec<_>) = self.debugger.breakpoints().unzip();
        let (until, mut news) = (self.dog().now() + ticks, News::default());
        let history = self.debugger.history_mut();
        let stop = history
            .advance_or_break(until, &breakpoints, &mut |step, files| news.observe(step, files));
        let mut answer = self.answer(Reply::default(), &Diagnostics::default(), news);
        if let Stop::Hit(index) = stop {
            answer["hit"] =
                json!(format!("Breakpoint {} hit: {}", numbers[index], breakpoints[index]));
        }
        answer
    }

    /// Carries out a line of the debugger.
    pub(crate) fn command(&mut self, line: &str) -> Value {
        let (mut news, ahead) = (News::default(), self.history().edits_ahead());
        let (now, inputs) = (self.dog().now(), self.inputs());
        let reply =
            self.debugger.execute(line, &self.files, &mut |step, files| news.observe(step, files));
        // An input in the past begins another future.
        let is_input = self.inputs() > inputs && self.dog().now() == now;
        if is_input || (ahead > 0 && self.history().edits_ahead() == 0) {
            self.forget_recording();
        }
        match reply {
            Ok(mut reply) => {
                let warnings = std::mem::take(&mut reply.warnings);
                self.answer(reply, &warnings, news)
            }
            Err(error) => {
                let mut answer = self.answer(Reply::default(), &error.into(), news);
                answer["failed"] = json!(true);
                answer
            }
        }
    }

    fn inputs(&self) -> usize {
        self.history().inputs()
    }

    /// Call it when the past has changed.
    pub(crate) fn forget_recording(&mut self) {
        self.recording = None;
    }

    pub(crate) fn answer(&self, reply: Reply, messages: &Diagnostics, news: News) -> Value {
        let breakpoints =
            self.debugger.breakpoints().map(|(number, it)| json!([number, it.to_string()]));
        let mut answer = json!({
            "scene": scene::scene(self.history(), news),
            "breakpoints": Vec::from_iter(breakpoints),
            "lines": reply.lines,
            "notes": reply.notes,
            "messages": messages.to_string(),
        });
        if let Effect::Write { path, text, .. } = reply.effect {
            answer["file"] = json!({"name": path, "text": text});
        }
        answer
    }

    /// The dog as a file, unless it is a bare one, and the commands that lead from the start to here.
    pub(crate) fn keepsake(&self) -> Value {
        let dog = SavedDog::new(self.dog())
            .map(|dog| dog.kept_at(&self.files, "pet.dog".as_ref()).to_text());
        let moves = self.history().moves().unwrap_or_default();
        let mut spec = self.debugger.spec().clone();
        (spec.logs, spec.reading) = (vec!["session.log".into()], Default::default());
        json!({
            "dog": dog,
            "moves": Vec::from_iter(moves.iter().map(ToString::to_string)),
            "replay": spec.command("replay", &[]),
        })
    }

    /// The run as far as it has ever been played.
    pub(crate) fn recording(&mut self) -> &Recording {
        let history = self.debugger.history();
        self.recording.take_if(|recording| recording.dog().now() <= history.dog().now());
        self.recording.get_or_insert_with(|| {
            let mut recording = Recording::new(history.first_dog().clone());
            history.moves().iter().flatten().for_each(|next| recording.make(next));
            recording
        })
    }
}
