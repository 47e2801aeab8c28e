//! The open session, played again with edited files.

use kennel_debugger::Reply;
use kennel_dog::file_name::{portable, role};
use kennel_dog::history::Difference;
use kennel_dog::{Files, MemoryFiles};
use serde_json::{Value, json};

use crate::room::{Room, Setup};
use crate::scene::News;

impl Room {
    /// If the files have errors, the last good ones go on running.
    pub(crate) fn rerun(&mut self, setup: Setup, files: MemoryFiles) -> Result<Value, String> {
        let (reply, difference) =
            self.debugger.rerun(setup.spec()?, &files).map_err(|error| error.to_string())?;
        self.files = files;
        self.forget_recording();
        let mut answer = self.answer(Reply::default(), &reply.warnings, News::default());
        answer["difference"] = json!(difference.map(described));
        answer["needs_restart"] = json!(kennel_editor::needs_restart());
        Ok(answer)
    }

    /// The folder of the pet's pack, unless that is built in, and the files that run: the main one,
    /// and then the largest first.
    pub(crate) fn sources(&self) -> Value {
        let (dog, real) = (self.dog(), |path| portable(&self.files.real(path)));
        let mut running = Vec::from_iter(dog.tables().files());
        running.sort_by_key(|(_, table)| {
            (role(table.name.name()) != "b_at", std::cmp::Reverse(table.arcs().count()))
        });
        let running =
            running.iter().map(|&(file, _)| real(dog.repertoire().source(file).name().as_ref()));
        json!({"pack": dog.pack().and_then(|pack| pack.folder()).map(real), "running": Vec::from_iter(running)})
    }
}

fn described(difference: Difference) -> Value {
    let Difference { tick, before, after, place, .. } = difference;
    json!({"tick": tick, "before": before, "after": after, "place": place})
}
