//! The engine as WebAssembly. `index.ts` is what users see; this only converts values.
//!
//! Steps cross as numbers. Any other structure crosses as JSON, and so does an error, which is thrown
//! as a string.
#![cfg(target_arch = "wasm32")]

pub mod records;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kennel_dog::{FileKind, Files, Record};
use kennel_session::bindings::{DogOptions, DogSource, HostedDog, Refusal, Time};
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
}

/// A pack or a bare file.
#[wasm_bindgen]
pub struct Source(DogSource);

#[allow(missing_docs, reason = "each is the method of `DogSource` of the same name")]
#[wasm_bindgen]
impl Source {
    pub fn builtin() -> Self {
        Self(DogSource::builtin())
    }

    pub fn open_pack(disk: &Disk, folder: &str, lenient: bool) -> Result<Self> {
        DogSource::open_pack(disk, folder.as_ref(), lenient).map(Self).map_err(thrown)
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
        DogSource::pack_of(name, files, lenient).map(Self).map_err(thrown)
    }

    pub fn open_file(disk: &Disk, path: &str, lenient: bool) -> Result<Self> {
        DogSource::open_file(disk, path.as_ref(), lenient).map(Self).map_err(thrown)
    }

    pub fn file_of(name: &str, bytes: &[u8], lenient: bool) -> Result<Self> {
        DogSource::file_of(name, bytes, lenient).map(Self).map_err(thrown)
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
        let dog = DogOptions::parse(options).and_then(|it| HostedDog::new(source.0.clone(), it));
        dog.map(Self).map_err(thrown)
    }

    pub fn load(disk: &Disk, text: &str, options: &str) -> Result<Self> {
        let dog = DogOptions::parse(options).and_then(|it| HostedDog::load(disk, text, None, it));
        dog.map(Self).map_err(thrown)
    }

    pub fn load_with(disk: &Disk, text: &str, pack: &Source, options: &str) -> Result<Self> {
        let load = |options| HostedDog::load(disk, text, Some(pack.0.clone()), options);
        DogOptions::parse(options).and_then(load).map(Self).map_err(thrown)
    }

    pub fn advance(&mut self, ticks: f64) -> Result<usize> {
        steps(|records| self.0.advance(Time::Ticks(ticks), records))
    }

    pub fn advance_by_text(&mut self, time: &str) -> Result<usize> {
        steps(|records| self.0.advance(Time::Text(time), records))
    }

    pub fn send(&mut self, event: &str) -> Result<usize> {
        steps(|records| self.0.send(event, &[], records))
    }

    pub fn send_with(&mut self, event: &str, keys: Vec<String>, values: Vec<f64>) -> Result<usize> {
        steps(|records| self.0.send(event, &Vec::from_iter(keys.into_iter().zip(values)), records))
    }

    pub fn finish(&mut self) -> Result<usize> {
        steps(|records| {
            self.0.finish(records);
            Ok(())
        })
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<usize> {
        steps(|records| self.0.set(key, value, records))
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

    pub fn posture(&self) -> String {
        self.0.dog().posture().to_string()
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

fn steps(call: impl FnOnce(&mut Vec<Record>) -> std::result::Result<(), Refusal>) -> Result<usize> {
    let mut records = Vec::new();
    call(&mut records).map_err(thrown)?;
    Ok(records::write(&records))
}
