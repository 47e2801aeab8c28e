//! The playroom's side of the engine. The page sends a call's name and JSON, and gets JSON back;
//! `web/calls.ts` has the types. Every rule is in the other crates.
#![cfg(target_arch = "wasm32")]

mod editing;
mod opening;
mod rerun;
mod room;
mod scene;
mod testing;

use kennel_dog::MemoryFiles;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::room::Room;

/// JSON, or a message for the user.
type Answer = Result<String, String>;

/// The one object that the page's worker holds.
#[wasm_bindgen]
#[derive(Default)]
pub struct Playroom {
    /// The files that come with the next call.
    staged: MemoryFiles,
    room: Option<Room>,
}

#[wasm_bindgen]
impl Playroom {
    /// One with nothing open.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file to those of the next call.
    pub fn stage(&mut self, path: &str, bytes: &[u8]) {
        self.staged.insert(path, bytes);
    }

    /// Carries out a call. One that fails leaves what was open as it was.
    pub fn call(&mut self, name: &str, argument: &str) -> Answer {
        let files = std::mem::take(&mut self.staged);
        if name == "open" {
            let (room, answer) = Room::open(read(argument)?, files)?;
            self.room = Some(room);
            return Ok(answer.to_string());
        }
        let answer = match name {
            _ if let Some(name) = name.strip_prefix("editor.") => {
                editing::answer(name, read(argument)?, &files)?
            }
            "kinds" => opening::kinds(&read::<Vec<_>>(argument)?, &files),
            "template" => opening::template(&read::<String>(argument)?)?,
            "match" => testing::match_sheet(read(argument)?, &files)?,
            "test" => testing::run(&read::<Vec<_>>(argument)?, files)?,
            _ => return self.call_room(name, argument, files),
        };
        Ok(answer.to_string())
    }

    fn call_room(&mut self, name: &str, argument: &str, files: MemoryFiles) -> Answer {
        let room = self.room.as_mut().ok_or("no pet is open")?;
        let answer = match name {
            "rerun" => room.rerun(read(argument)?, files)?,
            "sources" => room.sources(),
            "advance" => room.advance(read(argument)?),
            "command" => room.command(&read::<String>(argument)?),
            "pet" => scene::pet(room.dog()),
            "keepsake" => room.keepsake(),
            "views" => return Ok(room.recording().views_json()),
            "layouts" => return Ok(room.recording().layouts_json()),
            _ => return Err(format!("there is no call `{name}`")),
        };
        Ok(answer.to_string())
    }
}

fn read<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| error.to_string())
}
