//! The playroom's side of the engine. Each call takes one serialisable type and gives another, and
//! the page's TypeScript types are generated from those. Every rule is in the other crates.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]

/// Lets types cross to the page, and puts them in the schema.
macro_rules! page_types {
    ($($(#[$attribute:meta])* $visibility:vis $keyword:ident $name:ident $body:tt)*) => {$(
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        $(#[$attribute])*
        $visibility $keyword $name $body
    )*};
}

mod controls;
mod editing;
mod export;
mod failure;
mod files;
mod flags;
mod growth;
mod lessons;
mod matching;
mod news;
mod pet;
mod renaming;
mod request;
mod room;
mod scene;
mod testing;
#[cfg(target_arch = "wasm32")]
mod wasm;

#[cfg(target_arch = "wasm32")]
pub use wasm::*;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::JsValue;

use crate::failure::Result;
use crate::room::{Answer, Room};

/// What one worker of the page has open.
#[derive(Default)]
struct Calls {
    room: Option<Room>,
}

impl Calls {
    fn room(&mut self) -> Result<&mut Room> {
        Ok(self.room.as_mut().ok_or("no pet is running")?)
    }
}

/// Declares each call once: as a function, as a method for the page, and as an entry of the schema.
macro_rules! calls {
    ($this:ident; $($name:ident($value:tt: $argument:ty) -> $result:ty = $body:expr;)*) => {
        impl Calls {
            $(fn $name(&mut $this, $value: $argument) -> Result<$result> { $body })*
        }

        #[cfg(target_arch = "wasm32")]
        #[wasm_bindgen::prelude::wasm_bindgen]
        impl Playroom {
            $(
                /// Throws a `Failure`, and then leaves what was open as it was.
                pub fn $name(&mut self, argument: JsValue) -> Result<JsValue, JsValue> {
                    wasm::respond(argument, |argument| self.0.$name(argument))
                }
            )*
        }

        /// Each call's argument, result and failure.
        #[cfg(feature = "schema")]
        #[derive(schemars::JsonSchema)]
        #[schemars(rename = "Calls")]
        #[expect(dead_code)]
        struct Signatures {
            $($name: ($argument, $result, failure::Failure),)*
        }
    };
}

calls! {
    self;

    open(opening: room::Opening) -> Answer = {
        let (room, answer) = Room::open(opening)?;
        self.room = Some(room);
        Ok(answer)
    };
    request(request: request::Request) -> Answer = self.room()?.request(request);
    rerun(edited: files::Project) -> room::Rerun = self.room()?.rerun(edited);
    views(_: ()) -> String = Ok(self.room()?.recording().views_json());
    layouts(_: ()) -> String = Ok(self.room()?.recording().layouts_json());
    cues(_: ()) -> Vec<growth::Cue> = Ok(growth::cues(self.room()?.dog()));
    scenario(paths: export::ScenarioPaths) -> String = self.room()?.scenario(&paths);
    transcript(name: String) -> export::Transcript = self.room()?.transcript(&name);

    kinds(files: files::FileMap) -> Vec<files::SortedFile> = Ok(files::sort(&files));
    mentions(renaming: renaming::Renaming) -> Vec<files::TextFile> = Ok(renaming::mentions(renaming));
    template(name: files::Template) -> Vec<files::TextFile> = Ok(name.files());
    models(_: ()) -> Vec<pet::Model> = pet::built_in_models();
    flags(text: String) -> Vec<flags::Flag> = flags::parse(&text);
    test(tests: testing::Tests) -> testing::TestReport = testing::run(tests);
    explain(sheets: matching::Sheets) -> matching::Explanation = matching::explain(sheets);

    text(question: editing::Question) -> String = question.ask(|editor| editor.text().to_owned());
    outline(question: editing::Question) -> editing::Outline = question.outline();
    problems(question: editing::Question) -> editing::Problems = question.problems();
    complete(question: editing::Question) -> kennel_editor::Completions =
        question.ask(|editor| editor.complete(question.position));
    hover(question: editing::Question) -> Option<kennel_editor::Hover> =
        question.ask(|editor| editor.hover(question.position));
    definition(question: editing::Question) -> Option<kennel_editor::Location> =
        question.ask(|editor| editor.definition(question.position));
    format(question: editing::Question) -> String = question.format();
}
