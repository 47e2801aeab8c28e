//! One pet's session: its files, and a debugger that a clock can move too.

use std::sync::Arc;

use kennel_debugger::{Command, Debugger, Effect, Motion, Reply, ReplyLine, Session};
use kennel_dog::{Dog, Files, Input, MemoryFiles, Reading, SavedDog};
use kennel_ir::Tick;
use kennel_pack::file_name::portable;
use kennel_report::Recording;
use kennel_session::RunSpec;
use kennel_session::history::{Bookmark, Difference, History, Stop};
use kennel_text::Diagnostics;
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};
use crate::files::{FileMap, Project, TextFile};
use crate::lessons::{self, Choice};
use crate::news::{News, NewsItem};
use crate::pet::Pet;
use crate::renaming;
use crate::request::Request;
use crate::scene::Scene;

/// The file of the dog with which a session began.
const START_DOG: &str = "start.dog";
/// After this long, a new session goes on from the dog as it is, so that none grows without bound.
const LONGEST_SESSION: Tick = Tick::HOUR;
/// A page that is hidden for this long counts as switched off.
const SHORTEST_ABSENCE: Tick = Tick(6000);
const TICK_MS: u64 = 100;

page_types! {
    /// With its files, all that it takes to return to a session.
    #[derive(Clone, Serialize, Deserialize)]
    pub(crate) struct Snapshot {
        spec: RunSpec,
        /// The text of the file that `spec.dog` names, unless that is among the files.
        dog: Option<String>,
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value", extend("tsType" = "object")))]
        session: Session,
        /// Whether the dog is the pet as it was last seen, so that nothing has to be played again.
        #[serde(default)]
        is_latest: bool,
    }

    #[derive(Deserialize)]
    pub(crate) struct Opening {
        snapshot: Snapshot,
        files: FileMap,
        /// What was done after the snapshot was taken.
        #[serde(default)]
        inputs: Vec<LateInput>,
        /// With this, a new session begins, and the pet was switched off for so long.
        away_ms: Option<u64>,
    }

    #[derive(Deserialize)]
    struct LateInput {
        /// Ticks from the snapshot to the input.
        after: u64,
        request: Request,
    }

    #[derive(Serialize)]
    pub(crate) struct Answer {
        scene: Scene,
        news: Vec<NewsItem>,
        /// If it may have changed.
        pet: Option<Pet>,
        /// If anything but time has changed: the way back to just this moment.
        replay: Option<Snapshot>,
        /// What to store: the pet at the furthest moment played.
        saved: Option<Snapshot>,
        /// All that it has learned. It comes with `saved`.
        learned: Option<Vec<Choice>>,
        /// Why the clock has to stop.
        halt: Option<Halt>,
        lines: Vec<ReplyLine>,
        notes: Vec<String>,
        warnings: String,
        /// Whether it has found a way that can be followed.
        has_way: bool,
        /// What `save` has made.
        file: Option<TextFile>,
    }

    #[derive(Serialize)]
    #[serde(rename_all = "snake_case")]
    enum Halt {
        Breakpoint,
        EndOfLog,
        Grown,
    }

    /// The session, played again with edited files.
    #[derive(Serialize)]
    pub(crate) struct Rerun {
        answer: Answer,
        difference: Option<Difference>,
        /// A sentence on each edited weight that a learned one overrides.
        overridden: Vec<String>,
        /// Whether the worker has met so many half-typed names that it should be replaced.
        needs_restart: bool,
    }
}

pub(crate) struct Room {
    pub(crate) files: MemoryFiles,
    pub(crate) debugger: Debugger,
    start_dog: Option<String>,
    /// The run for the report's views, with the revision and the frontier that it shows.
    recording: Option<((u64, Tick), Recording)>,
}

impl Room {
    pub(crate) fn open(opening: Opening) -> Result<(Self, Answer)> {
        let Opening { mut snapshot, files, inputs, away_ms } = opening;
        let mut away = away_ms.map(|ms| Tick((ms / TICK_MS).max(1)));
        if snapshot.is_latest && inputs.is_empty() {
            snapshot.spec.after = away.take();
        }
        let (mut room, welcome) = Self::load(snapshot, files.in_memory())?;
        let then = room.history().frontier();
        for LateInput { after, request } in inputs {
            let wait =
                Command::Move(Motion::Seek(room.history().frontier().max(then + Tick(after))));
            for command in [Some(wait), request.command(room.history()).unwrap_or(None)] {
                _ = command.map(|command| room.debugger.run(command, &room.files, &mut |_, _| {}));
            }
        }
        if away.is_some() {
            room.begin_new_session(away)?;
        }
        let answer = room.full_answer(welcome.warnings);
        Ok((room, answer))
    }

    fn load(snapshot: Snapshot, mut files: MemoryFiles) -> Result<(Self, Reply)> {
        let Snapshot { spec, dog: start_dog, session, .. } = snapshot;
        spec.dog.iter().zip(&start_dog).for_each(|(path, text)| files.insert(path, text));
        let (mut debugger, welcome) =
            Debugger::open(spec, &files).map_err(|error| Failure::in_files(error, &files))?;
        debugger.resume(session);
        Ok((Self { files, debugger, start_dog, recording: None }, welcome))
    }

    pub(crate) fn history(&self) -> &History {
        self.debugger.history()
    }

    pub(crate) fn dog(&self) -> &Dog {
        self.history().dog()
    }

    pub(crate) fn request(&mut self, request: Request) -> Result<Answer> {
        let (mut news, before) = (News::of(self.dog()), Arc::clone(self.dog().repertoire()));
        let command = request.command(self.history())?;
        if let Some(Command::Move(Motion::Apply(Input::Event(event)))) = &command {
            news.expect(event, self.dog());
        }
        let observer: kennel_dog::Observer = &mut |step, files| news.observe(step, files);
        let reply = match (&request, command) {
            (Request::Line { line }, _) => self.debugger.execute(line, &self.files, observer)?,
            (_, Some(command)) => self.debugger.run(command, &self.files, observer)?,
            (_, None) => Reply::default(),
        };
        let (mut halt, mut is_only_time, mut wants_save) = (None, false, true);
        match request {
            Request::Clock { is_fast, wants_save: wanted, .. } => {
                halt = match reply.stop {
                    Some(Stop::Hit(_)) => Some(Halt::Breakpoint),
                    Some(Stop::End) => Some(Halt::EndOfLog),
                    _ => (is_fast && news.has_grown).then_some(Halt::Grown),
                };
                let is_due = halt.is_none() && self.dog().now() >= LONGEST_SESSION;
                is_only_time = halt.is_none() && !(is_due && self.renew(None)?);
                wants_save = wanted || !is_only_time;
            }
            Request::Return { away_ms } if Tick(away_ms / TICK_MS) >= SHORTEST_ABSENCE => {
                self.renew(Some(Tick(away_ms / TICK_MS)))?;
            }
            _ => {}
        }
        let has_new_files = !Arc::ptr_eq(&before, self.dog().repertoire());
        Ok(Answer {
            news: news.into_items(),
            pet: has_new_files.then(|| Pet::new(self.dog(), &self.files)),
            replay: (!is_only_time).then(|| self.replay()),
            saved: wants_save.then(|| self.save()),
            learned: wants_save.then(|| lessons::learned(self.dog())),
            halt,
            ..self.answer(reply)
        })
    }

    /// If the files have errors, the last good ones go on running.
    pub(crate) fn rerun(&mut self, Project { spec, files }: Project) -> Result<Rerun> {
        let (mut files, before) = (files.in_memory(), self.history().first_dog().clone());
        let start_dog =
            self.start_dog.clone().map(|dog| renaming::follow(dog, &self.files, &files));
        spec.dog.iter().zip(&start_dog).for_each(|(path, text)| files.insert(path, text));
        let (reply, difference) =
            self.debugger.rerun(spec, &files).map_err(|error| Failure::in_files(error, &files))?;
        (self.files, self.start_dog) = (files, start_dog);
        Ok(Rerun {
            overridden: lessons::overridden(&before, self.history().first_dog()),
            answer: self.full_answer(reply.warnings),
            difference,
            needs_restart: kennel_editor::needs_restart(),
        })
    }

    /// The run as far as it has been played.
    pub(crate) fn recording(&mut self) -> &Recording {
        let version = (self.history().revision(), self.history().frontier());
        self.recording.take_if(|(shown, _)| *shown != version);
        let record = |history: &History| {
            let mut recording = Recording::new(history.first_dog().clone());
            history.moves().iter().flatten().for_each(|next| recording.make(next));
            (version, recording)
        };
        &self.recording.get_or_insert_with(|| self.debugger.at_frontier(record)).1
    }

    /// Begins a new session, unless the past is shown. Returns whether it did.
    fn renew(&mut self, away: Option<Tick>) -> Result<bool> {
        Ok(!self.history().is_behind() && self.begin_new_session(away)?)
    }

    fn begin_new_session(&mut self, away: Option<Tick>) -> Result<bool> {
        let Some(mut latest) = self.latest() else { return Ok(false) };
        latest.spec.after = away;
        *self = Self::load(latest, self.files.clone())?.0;
        Ok(true)
    }

    pub(crate) fn replay(&self) -> Snapshot {
        let (spec, session) = (self.debugger.spec().clone(), self.debugger.session());
        Snapshot { spec, dog: self.start_dog.clone(), session, is_latest: false }
    }

    fn save(&mut self) -> Snapshot {
        self.latest().unwrap_or_else(|| self.replay())
    }

    /// A bare file has no dog to go on from, and a log has to be played out first.
    fn latest(&mut self) -> Option<Snapshot> {
        if self.history().log().end().is_some_and(|end| self.history().frontier() < end) {
            return None;
        }
        let look = |history: &History| (SavedDog::new(history.dog()), history.waiting_force());
        let pack = self.dog().pack()?.folder().map(|folder| self.files.real(folder));
        let (dog, force) = self.debugger.at_frontier(look);
        let mut options = self.debugger.spec().options.clone();
        // A gauge that was set at the start would be set again.
        options.settings.retain(|setting| Reading::find(&setting.key(), self.dog()).is_err());
        let spec = RunSpec { pack, dog: Some(START_DOG.into()), options, ..RunSpec::default() };
        let session = Session { bookmark: Bookmark::at_start(force), ..self.debugger.session() };
        let dog = dog?.kept_at(&self.files, START_DOG.as_ref()).to_text();
        Some(Snapshot { spec, dog: Some(dog), session, is_latest: true })
    }

    fn full_answer(&mut self, warnings: Diagnostics) -> Answer {
        Answer {
            pet: Some(Pet::new(self.dog(), &self.files)),
            replay: Some(self.replay()),
            saved: Some(self.save()),
            learned: Some(lessons::learned(self.dog())),
            ..self.answer(Reply { warnings, ..Reply::default() })
        }
    }

    fn answer(&self, reply: Reply) -> Answer {
        let file = match reply.effect {
            Effect::Write { path, text, .. } => Some(TextFile { path: portable(&path), text }),
            _ => None,
        };
        Answer {
            scene: Scene::new(&self.debugger),
            news: Vec::new(),
            pet: None,
            replay: None,
            saved: None,
            learned: None,
            halt: None,
            lines: reply.lines,
            notes: reply.notes,
            warnings: reply.warnings.to_string(),
            has_way: reply.has_way,
            file,
        }
    }
}
