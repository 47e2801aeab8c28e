//! What stays the same while a pet keeps its files.

use std::cmp::Reverse;

use kennel_dog::{Dog, Files, Options, Pack};
use kennel_ir::Symbol;
use kennel_pack::file_name::{portable, role};
use serde::Serialize;

use crate::controls::{self, Body, Control, in_words};
use crate::failure::Result;

page_types! {
    #[derive(Serialize)]
    pub(crate) struct Pet {
        /// Its personality's, or its one file's name.
        title: String,
        model: Option<&'static str>,
        personality: Option<&'static str>,
        /// Changes with what its pack means.
        digest: Option<String>,
        /// Whether its pack is the built-in one, and so is not among the files.
        is_built_in: bool,
        /// The paths of the files that run: the main one, and then the largest first.
        running: Vec<String>,
        models: Vec<Model>,
        /// Whether its actions need postures. If not, its motions choose them.
        names_postures: bool,
        controls: Vec<Control>,
        body: Body,
        /// Whether it has AIBO's words, and so is drawn as a robot dog unless it has pictures.
        is_aibo: bool,
        /// The first that can be shown is the one for rest.
        pictures: Vec<Picture>,
    }

    #[derive(Serialize)]
    struct Picture {
        /// As the manifest has it.
        name: String,
        named_at: String,
        /// Its file, or where that should be.
        path: String,
        /// Why it cannot be shown, as `kennel check` says it.
        warning: Option<String>,
    }

    #[derive(Serialize)]
    pub(crate) struct Model {
        name: &'static str,
        title: &'static str,
        /// Each one's name and title.
        personalities: Vec<(&'static str, String)>,
    }
}

impl Pet {
    pub(crate) fn new(dog: &Dog, files: &dyn Files) -> Self {
        let (repertoire, pack) = (dog.repertoire(), dog.pack());
        let mut tables = Vec::from_iter(dog.tables().files());
        tables.sort_by_key(|(_, table)| {
            (role(table.name.name()) != "b_at", Reverse(table.arcs().count()))
        });
        let path = |file| portable(&files.real(repertoire.source(file).name().as_ref()));
        let needs_posture = |action| {
            repertoire.catalog().is_some_and(|catalog| catalog.get(action).posture.is_some())
        };
        let picture = |picture: kennel_pack::Picture| Picture {
            name: picture.name,
            named_at: picture.named_at,
            path: portable(&files.real(&picture.path)),
            warning: picture.warning.map(|warning| warning.to_string()),
        };
        let file_name = || tables.iter().map(|(_, table)| table.name.name()).collect();
        Self {
            title: repertoire.personality().map_or_else(file_name, |name| title(pack, name)),
            model: dog.growth().map(|growth| growth.model().name.name()),
            personality: repertoire.personality().map(Symbol::name),
            digest: pack.map(|pack| pack.id().digest.clone()),
            is_built_in: pack.is_some_and(|pack| pack.folder().is_none()),
            running: tables.iter().map(|&(file, _)| path(file)).collect(),
            models: pack.map(models).unwrap_or_default(),
            names_postures: dog.tables().arcs().flat_map(|arc| arc.actions()).any(needs_posture),
            controls: controls::all(dog),
            body: Body::of(dog),
            is_aibo: !dog.vocabulary().lists_all_fields,
            pictures: pack.iter().flat_map(|pack| pack.pictures(files)).map(picture).collect(),
        }
    }
}

pub(crate) fn built_in_models() -> Result<Vec<Model>> {
    Ok(models(&Pack::builtin(&Options::default())?))
}

fn models(pack: &Pack) -> Vec<Model> {
    let titled = |name: Symbol| (name.name(), title(Some(pack), name));
    let models = pack.rules().models().iter().map(|model| Model {
        name: model.name.name(),
        title: model.title.name(),
        personalities: model.personalities().map(titled).collect(),
    });
    models.collect()
}

/// What people call a personality.
pub(crate) fn title(pack: Option<&Pack>, personality: Symbol) -> String {
    let given = pack.and_then(|pack| pack.personality(personality)).map(|entry| &entry.title);
    let is_given = |title: &&String| !title.is_empty() && *title != personality.name();
    given.filter(is_given).cloned().unwrap_or_else(|| in_words(personality.name()))
}
