//! The engine as WebAssembly. `index.ts` is what users see; this only converts values.
//!
//! Steps cross as numbers. Any other structure crosses as JSON, and so does an error, which is thrown
//! as a string.
#![cfg(target_arch = "wasm32")]

pub mod records;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kennel_dog::{FileKind, Files, Record};
use kennel_session::bindings::{Caller, HostedDog, Refusal, RunFiles, Time, read_event};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, String>;

fn thrown(refusal: Refusal) -> String {
    refusal.to_json()
}

#[wasm_bindgen]
extern "C" {
    /// The `Disk` of `disk.ts`.
    pub type Disk;
    #[wasm_bindgen(method, catch)]
    fn read(this: &Disk, path: &str) -> std::result::Result<Vec<u8>, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn list(this: &Disk, path: &str) -> std::result::Result<Vec<String>, JsValue>;
    #[wasm_bindgen(method, js_name = kind)]
    fn kind_of(this: &Disk, path: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = real)]
    fn real_path(this: &Disk, path: &str) -> String;
    #[wasm_bindgen(method, js_name = isAbsolute)]
    fn is_absolute(this: &Disk, path: &str) -> bool;
}

fn io_error(thrown: JsValue) -> io::Error {
    io::Error::other(thrown.as_string().unwrap_or_default())
}

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(io::Cursor::new(Disk::read(self, &path.to_string_lossy()).map_err(io_error)?)))
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        Some(match self.kind_of(&path.to_string_lossy())?.as_str() {
            "file" => FileKind::File,
            "folder" => FileKind::Folder,
            _ => FileKind::Stream,
        })
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut names = self.list(&folder.to_string_lossy()).map_err(io_error)?;
        names.sort_unstable();
        Ok(names.iter().map(|name| folder.join(name)).collect())
    }

    fn real(&self, path: &Path) -> PathBuf {
        self.real_path(&path.to_string_lossy()).into()
    }

    /// Here, `C:/cat` would count as relative.
    fn join(&self, from: &Path, written: &Path) -> PathBuf {
        if self.is_absolute(&written.to_string_lossy()) {
            written.into()
        } else {
            from.join(written)
        }
    }
}

/// Hands over the files of the built-in pack, which a page with a pet of its own does without.
#[wasm_bindgen]
pub fn supply_builtin_pack(paths: Vec<String>, texts: Vec<String>) {
    kennel_behaviors::supply(paths.into_iter().zip(texts));
}

/// The JSON schema of what a dog gives.
#[cfg(feature = "schema")]
#[wasm_bindgen]
pub fn schema() -> String {
    kennel_session::bindings::schema()
}

/// An event that has been read, and can be sent any number of times.
#[wasm_bindgen]
pub struct Event(kennel_dog::Event);

#[wasm_bindgen]
impl Event {
    /// The event of this name, with these fields.
    pub fn read(name: &str, keys: Vec<String>, values: Vec<f64>) -> Result<Self> {
        read_event(name, &Vec::from_iter(keys.into_iter().zip(values))).map(Self).map_err(thrown)
    }
}

/// A pack or a bare file.
#[wasm_bindgen]
pub struct Source(RunFiles);

#[allow(missing_docs, reason = "each is the method of `RunFiles` of the same name")]
#[wasm_bindgen]
impl Source {
    pub fn builtin() -> Self {
        Self(RunFiles::builtin())
    }

    pub fn open_pack(disk: &Disk, folder: &str, lenient: bool) -> Result<Self> {
        RunFiles::open_pack(disk, folder.as_ref(), lenient).map(Self).map_err(thrown)
    }

    /// The files' bytes come end to end.
    pub fn pack_of(
        name: &str,
        paths: Vec<String>,
        sizes: &[u32],
        mut bytes: &[u8],
        lenient: bool,
    ) -> Result<Self> {
        let take = |&size: &u32| bytes.split_off(..size as usize).unwrap_or_default().to_vec();
        let files = paths.into_iter().zip(sizes.iter().map(take)).collect();
        RunFiles::pack_of(name, files, lenient).map(Self).map_err(thrown)
    }

    pub fn open_file(disk: &Disk, path: &str, lenient: bool) -> Result<Self> {
        RunFiles::open_file(disk, path.as_ref(), lenient).map(Self).map_err(thrown)
    }

    pub fn file_of(name: &str, bytes: &[u8], lenient: bool) -> Result<Self> {
        RunFiles::file_of(name, bytes, lenient).map(Self).map_err(thrown)
    }

    pub fn describe(&self) -> Result<String> {
        self.0.describe().map_err(thrown)
    }
}

/// A dog. A call that moves it returns the address of its records.
#[wasm_bindgen]
pub struct Dog(HostedDog);

#[allow(missing_docs, reason = "each is the method of `HostedDog` of the same name")]
#[wasm_bindgen]
impl Dog {
    pub fn new(source: &Source, options: &str) -> Result<Self> {
        HostedDog::new(source.0.clone(), options).map(Self).map_err(thrown)
    }

    pub fn load(disk: &Disk, text: &str, options: &str) -> Result<Self> {
        HostedDog::load(disk, text, None, options).map(Self).map_err(thrown)
    }

    pub fn load_into(disk: &Disk, text: &str, pack: &Source, options: &str) -> Result<Self> {
        HostedDog::load(disk, text, Some(pack.0.clone()), options).map(Self).map_err(thrown)
    }

    pub fn advance(&mut self, ticks: f64, text: Option<String>) -> Result<usize> {
        steps(|caller| self.0.advance(time(ticks, &text), caller))
    }

    pub fn skip(&mut self, ticks: f64, text: Option<String>) -> Result<()> {
        self.0.skip(time(ticks, &text), &mut Warnings::default()).map_err(thrown)
    }

    pub fn send(&mut self, event: &Event) -> Result<usize> {
        steps(|caller| self.0.send(&event.0, caller))
    }

    pub fn send_all(&mut self, items: &str) -> Result<usize> {
        steps(|caller| self.0.send_all(items, caller))
    }

    pub fn finish(&mut self, id: Option<f64>, failed: bool) -> Result<usize> {
        steps(|caller| self.0.finish(id, failed, caller))
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<usize> {
        steps(|caller| self.0.set(key, value, caller))
    }

    pub fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn save(&self) -> Result<String> {
        self.0.save().map_err(thrown)
    }

    pub fn log(&self) -> Result<String> {
        self.0.log().map_err(thrown)
    }

    pub fn tick(&self) -> f64 {
        self.0.dog().now().0 as f64
    }

    pub fn next_deadline(&self) -> Option<f64> {
        self.0.next_deadline().map(|tick| tick.0 as f64)
    }

    pub fn posture(&self) -> Option<String> {
        self.0.posture().map(str::to_owned)
    }

    pub fn action(&self) -> String {
        self.0.action()
    }

    pub fn state(&self) -> String {
        self.0.state()
    }

    pub fn weights(&self) -> String {
        self.0.weights()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }
}

fn time(ticks: f64, text: &Option<String>) -> Time<'_> {
    text.as_deref().map_or(Time::Ticks(ticks), Time::Text)
}

/// JavaScript shows them once the call is over, and has no way to interrupt one.
#[derive(Default)]
struct Warnings(Vec<String>);

impl Caller for Warnings {
    fn warn(&mut self, warning: String) {
        self.0.push(warning);
    }

    fn goes_on(&mut self) -> bool {
        true
    }
}

fn steps(
    call: impl FnOnce(&mut Warnings) -> std::result::Result<Vec<Record>, Refusal>,
) -> Result<usize> {
    let mut warnings = Warnings::default();
    let records = call(&mut warnings).map_err(thrown)?;
    Ok(records::write(&records, warnings.0))
}
