//! The pictures that a manifest names. Only a host shows them, so a faulty one stops no run.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use kennel_text::{Diagnostic, Source, did_you_mean};
use quick_xml::NsReader;
use quick_xml::events::Event;
use quick_xml::name::{Namespace, ResolveResult};

use super::Pack;
use crate::Files;
use crate::file_name::{folder_of, has_extension, is_picture, portable};

/// A page holds every picture of its pet.
const MAX_PICTURE_MIB: u64 = 8;
const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";

/// A picture that a manifest names.
#[derive(Clone, Debug)]
pub struct Picture {
    /// As it is written there.
    pub name: String,
    /// Where it is first written: `pack.toml:12`.
    pub named_at: String,
    /// Its file, or where that should be.
    pub path: PathBuf,
    /// Why it cannot be shown.
    pub warning: Option<Diagnostic>,
}

impl Pack {
    /// Each picture once: the one for rest, and then those of the actions.
    pub fn pictures(&self, files: &dyn Files) -> Vec<Picture> {
        let Some(folder) = self.folder() else { return Vec::new() };
        let (manifest, overlay) = (&self.0.manifest, &self.0.overlay);
        let of_rest = manifest.picture.iter().map(|name| (vec!["picture"], name.as_str().into()));
        let of_actions = manifest.actions.iter().filter_map(|(action, entry)| {
            let value = entry.data.as_ref()?.0.get("picture")?;
            Some((vec!["actions", action, "data", "picture"], value.clone()))
        });
        let picture = |(key, value): (Vec<&str>, serde_json::Value)| {
            let name = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let path = files.follow(folder, name.as_ref());
            let path = path.unwrap_or_else(|| folder.join(name.replace('\\', "/")));
            let warning = check(files, &name, &path).err().map(|why| overlay.blame(&key, why));
            Picture { name, named_at: overlay.file_and_line(&key), path, warning }
        };
        let mut seen = HashSet::new();
        let is_new = |(_, value): &(_, serde_json::Value)| seen.insert(value.to_string());
        of_rest.chain(of_actions).filter(is_new).map(picture).collect()
    }
}

fn check(files: &dyn Files, name: &str, path: &Path) -> Result<(), Diagnostic> {
    let warning = |what: &str| Diagnostic::warning(format!("the picture `{name}` {what}"));
    let example = "give its path from the manifest's folder, such as \"pictures/eat.svg\"";
    let climbs = name.split(['/', '\\']).any(|part| part == "..");
    if climbs || name.starts_with(['/', '\\']) || name.contains(':') {
        return Err(warning("is not in the pack").hint(example));
    }
    if !is_picture(path) {
        return Err(warning("is no .svg, .png or .gif file").hint(example));
    }
    if !files.is_file(path) {
        let beside = files.entries(folder_of(path)).unwrap_or_default();
        let beside = Vec::from_iter(beside.iter().map(|other| {
            portable(&Path::new(name).with_file_name(other.file_name().unwrap_or_default()))
        }));
        let meant = did_you_mean(name, beside.iter().map(String::as_str));
        return Err(warning("is missing").hint(meant.unwrap_or_else(|| example.to_owned())));
    }
    let (mut bytes, limit) = (Vec::new(), MAX_PICTURE_MIB << 20);
    let read = files.open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    if read.map_err(|error| warning(&format!("cannot be read: {error}")))? as u64 > limit {
        return Err(warning(&format!("is larger than the limit of {MAX_PICTURE_MIB} MiB")));
    }
    let checked = if has_extension(path, "svg") { check_svg(&bytes) } else { check_bitmap(&bytes) };
    checked.map_err(|why| warning(&format!("cannot be shown: {why}")))
}

/// Browsers go by a bitmap's first bytes, so a GIF may be called `.png`.
fn check_bitmap(bytes: &[u8]) -> Result<(), String> {
    if bytes.starts_with(b"\x89PNG\r\n\x1a\n") {
        let has_end = bytes.windows(4).rev().any(|chunk| chunk == b"IEND");
        return if has_end { Ok(()) } else { Err("the file is cut short".into()) };
    }
    let is_gif = bytes.starts_with(b"GIF87a") || bytes.starts_with(b"GIF89a");
    if is_gif { Ok(()) } else { Err("what it holds is neither PNG nor GIF".into()) }
}

/// As an image, an SVG has to be sound XML and to name its namespace. One within a page need not.
fn check_svg(bytes: &[u8]) -> Result<(), String> {
    let source = Source::decode("", bytes).map_err(|_| "an SVG is text, and this is not")?;
    let mut reader = NsReader::from_str(source.text());
    let (mut depth, mut has_root) = (0_usize, false);
    loop {
        let start = reader.buffer_position() as usize;
        let at_line = |why: &dyn std::fmt::Display| {
            let before = source.text().bytes().take(start);
            format!("in its line {}, {why}", 1 + before.filter(|&byte| byte == b'\n').count())
        };
        let (namespace, event) = reader.read_resolved_event().map_err(|error| at_line(&error))?;
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                tag.attributes()
                    .try_for_each(|pair| pair.map(drop).map_err(|why| at_line(&why)))?;
                if depth == 0 && tag.local_name().as_ref() != "svg" {
                    return Err(at_line(&"an <svg> was expected"));
                }
                // A name in the header's own entities, as Illustrator writes, is not looked up.
                let is_svg = |name: &str| name == SVG_NAMESPACE || name.starts_with('&');
                if depth == 0
                    && !matches!(namespace, ResolveResult::Bound(Namespace(name)) if is_svg(name))
                {
                    return Err(format!("its <svg> lacks xmlns=\"{SVG_NAMESPACE}\""));
                }
                (depth, has_root) = (depth + usize::from(matches!(event, Event::Start(_))), true);
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if !has_root => return Err("it has no <svg>".into()),
            Event::Eof if depth > 0 => return Err("the file is cut short".into()),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
