use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use kennel_text::{Diagnostic, Source};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use crate::limits;

/// More than any sheet that a person writes.
const PREVIEW_BYTES: u64 = 16 << 20;

type Bytes = Box<dyn Read + Send>;

/// A stream of bytes in any of the log formats, and the name by which messages call it.
pub struct Input {
    pub(crate) name: String,
    pub(crate) bytes: Bytes,
    /// Where these very bytes are on the disk, since SQLite reads no stream.
    pub(crate) path: Option<PathBuf>,
    /// The files of a bag's folder, which has no bytes of its own.
    pub(crate) parts: Vec<Self>,
    /// The names of those that its `metadata.yaml` does not list, which are left out.
    pub(crate) unlisted: Vec<String>,
    /// Whether an unknown name among its events is a stimulus, even if the pet may play anything.
    pub(crate) has_only_stimuli: bool,
}

impl Input {
    /// It needs no buffering.
    pub fn new(name: impl Into<String>, bytes: impl Read + Send + 'static) -> Self {
        let (path, parts, unlisted, has_only_stimuli) = Default::default();
        Self { name: name.into(), bytes: Box::new(bytes), path, parts, unlisted, has_only_stimuli }
    }

    /// Says that the bytes are those of this file on the disk, which saves copying a `.db3`.
    pub fn stored_at(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    /// A rosbag2 folder with these `entries`. Its parts are one recording.
    pub fn bag(
        folder: &Path,
        entries: &[PathBuf],
        open: &dyn Fn(&Path) -> io::Result<Self>,
    ) -> io::Result<Self> {
        let file_name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
        let named = entries.iter().filter_map(|path| Some((file_name(path)?, path)));
        let mut parts: Vec<_> = (named.clone())
            .filter_map(|(name, path)| Some((part_name(&name)?, !name.ends_with(".zstd"), path)))
            .collect();
        // `bag_2` comes before `bag_10`. Playing a packed bag leaves unpacked copies beside its parts.
        parts.sort_unstable_by_key(|(name, is_plain, path)| {
            (name.len(), name.clone(), *is_plain, *path)
        });
        parts.dedup_by(|copy, part| copy.0 == part.0);
        let mut unlisted = Vec::new();
        for (_, index) in named.filter(|(name, _)| name == "metadata.yaml") {
            let mut bytes = Vec::new();
            open(index)?.bytes.take(limits::CHUNK_BYTES as u64).read_to_end(&mut bytes)?;
            let index = Source::decode("metadata.yaml", &bytes).map_err(io::Error::other)?;
            let is_there = |name: &&str| {
                part_name(name).is_some_and(|name| parts.iter().any(|part| part.0 == name))
            };
            if let Some(part) = listed_parts(index.text()).find(|name| !is_there(name)) {
                let message =
                    format!("its metadata.yaml lists the part `{part}`, which is missing");
                return Err(io::Error::new(io::ErrorKind::InvalidData, message));
            }
            let listed = Vec::from_iter(listed_parts(index.text()).filter_map(part_name));
            let strays =
                parts.extract_if(.., |part| !listed.is_empty() && !listed.contains(&part.0));
            unlisted.extend(strays.filter_map(|(.., path)| file_name(path)));
        }
        if parts.is_empty() {
            let message = "it is a directory, and not a rosbag2 recording";
            return Err(io::Error::new(io::ErrorKind::IsADirectory, message));
        }
        let parts = parts.into_iter().map(|(.., path)| open(path)).collect::<Result<_, _>>()?;
        Ok(Self { parts, unlisted, ..Self::new(folder.display().to_string(), io::empty()) })
    }

    /// Reads what is there, waiting only if that is nothing. Zero means the end.
    pub(crate) fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Diagnostic> {
        loop {
            match self.bytes.read(buffer) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                result => return result.map_err(|cause| self.unreadable(cause)),
            }
        }
    }

    /// Whether the bytes begin with `magic`. It reads only for as long as they could.
    pub(crate) fn starts_with(&mut self, magic: &[u8]) -> Result<bool, Diagnostic> {
        let (mut start, mut byte) = (Vec::new(), [0]);
        while start.len() < magic.len() && magic.starts_with(&start) && self.read(&mut byte)? > 0 {
            start.extend(byte);
        }
        let (is_found, rest) = (start == magic, self.take_bytes());
        self.bytes = Box::new(io::Cursor::new(start).chain(rest));
        Ok(is_found)
    }

    /// An input of the first bytes, which this one still has as well.
    pub(crate) fn preview(&mut self) -> Result<Self, Diagnostic> {
        let mut start = Vec::new();
        let read = self.bytes.by_ref().take(PREVIEW_BYTES).read_to_end(&mut start);
        read.map_err(|cause| self.unreadable(cause))?;
        self.bytes = Box::new(io::Cursor::new(start.clone()).chain(self.take_bytes()));
        Ok(Self::new(&self.name, io::Cursor::new(start)))
    }

    /// The same input, unpacked as it is read if it is in zstd.
    pub(crate) fn unpacked(mut self) -> Result<Self, Diagnostic> {
        if self.starts_with(ZSTD_MAGIC)? {
            let mut frames = Frames(None);
            frames
                .begin(BufReader::new(self.take_bytes()))
                .map_err(|cause| self.unreadable(cause))?;
            (self.bytes, self.path) = (Box::new(frames), None);
        }
        Ok(self)
    }

    fn take_bytes(&mut self) -> Bytes {
        std::mem::replace(&mut self.bytes, Box::new(io::empty()))
    }

    pub(crate) fn unreadable(&self, cause: impl std::fmt::Display) -> Diagnostic {
        self.error(format!("cannot read: {cause}"))
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).in_file(&self.name)
    }
}

pub(crate) const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";

/// The library's decoder ends with a frame, and a file may have several.
struct Frames(Option<StreamingDecoder<BufReader<Bytes>, FrameDecoder>>);

impl Frames {
    fn begin(&mut self, mut packed: BufReader<Bytes>) -> io::Result<()> {
        if !packed.fill_buf()?.is_empty() {
            self.0 = Some(StreamingDecoder::new(packed).map_err(io::Error::other)?);
        }
        Ok(())
    }
}

impl Read for Frames {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(frame) = &mut self.0 {
            let count = frame.read(buffer).map_err(|cause| {
                io::Error::other(format!("the zstd data is cut off or damaged ({cause})"))
            })?;
            match self.0.take_if(|_| count == 0 && !buffer.is_empty()) {
                Some(frame) => self.begin(frame.into_inner())?,
                None => return Ok(count),
            }
        }
        Ok(0)
    }
}

/// What a file of a bag's folder is called when it is not packed, if it is a part.
fn part_name(file: &str) -> Option<String> {
    let name = file.strip_suffix(".zstd").unwrap_or(file).to_lowercase();
    let is_part = !name.starts_with('.') && (name.ends_with(".mcap") || name.ends_with(".db3"));
    is_part.then_some(name)
}

/// The file names under `relative_file_paths`. Early versions put the folder before each.
fn listed_parts(metadata: &str) -> impl Iterator<Item = &str> {
    let mut lines = metadata.split_once("relative_file_paths:").unwrap_or_default().1.lines();
    let on_one_line = lines.next().unwrap_or_default().split(['[', ',', ']']);
    let paths = on_one_line.chain(lines.map_while(|line| line.trim_start().strip_prefix("- ")));
    let names =
        paths.filter_map(|path| path.trim_matches([' ', '"', '\'']).rsplit(['/', '\\']).next());
    names.filter(|name| !name.is_empty())
}
