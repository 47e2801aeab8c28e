//! The records of a recording, in and out of chunks.
//!
//! The `mcap` crate parses each record, but its own readers drop a chunk that is cut off, and a short
//! recording is one chunk. So the nine bytes that frame a record are read here.

use std::io::{self, BufReader, Read};

use mcap::records::{ChunkHeader, Record, op};
use mcap::{MAGIC, McapError};

use super::unpack::unpack;
use crate::limits;

/// An opcode and a length.
const FRAME_BYTES: usize = 9;

/// Why there are no more records.
#[derive(Debug, thiserror::Error)]
pub(super) enum Stop {
    #[error("the recording is complete")]
    End,
    #[error("the recording was cut off, and is read as far as it goes")]
    CutOff,
    #[error("a chunk or message of {0} bytes is larger than the limit of {limit} MiB", limit = limits::CHUNK_BYTES >> 20)]
    TooLarge(u64),
    #[error("chunks are compressed with {0}, and only zstd and lz4 can be read")]
    UnknownCompression(String),
    #[error("the recording is damaged: {0}")]
    Damaged(String),
    #[error("cannot read: {0}")]
    Io(#[from] io::Error),
}

impl From<McapError> for Stop {
    fn from(error: McapError) -> Self {
        Self::Damaged(error.to_string())
    }
}

pub(super) struct Records {
    file: BufReader<Box<dyn Read + Send>>,
    is_started: bool,
    is_cut_off: bool,
    body: Vec<u8>,
    chunk: io::Cursor<Vec<u8>>,
}

impl Records {
    pub(super) fn new(file: Box<dyn Read + Send>) -> Self {
        let (file, chunk) = (BufReader::new(file), io::Cursor::default());
        Self { file, is_started: false, is_cut_off: false, body: Vec::new(), chunk }
    }

    /// The next schema, channel or message.
    pub(super) fn next(&mut self) -> Result<Record<'_>, Stop> {
        if !std::mem::replace(&mut self.is_started, true) {
            let mut magic = Vec::new();
            self.file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut magic)?;
            if !MAGIC.starts_with(&magic) {
                return Err(Stop::Damaged("it does not begin as MCAP does".to_owned()));
            }
        }
        loop {
            let in_chunk = self.chunk.position() < self.chunk.get_ref().len() as u64;
            let source: &mut dyn Read = if in_chunk { &mut self.chunk } else { &mut self.file };
            match (read_record(source, &mut self.body)?, in_chunk) {
                ((opcode @ (op::SCHEMA | op::CHANNEL | op::MESSAGE), true), _) => {
                    return Ok(mcap::parse_record(opcode, &self.body)?);
                }
                ((op::CHUNK, is_whole), false) => self.open_chunk(is_whole)?,
                ((op::FOOTER, true), false) => return Err(self.after_footer()),
                ((_, true), _) => {}
                ((_, false), true) if !self.is_cut_off => {
                    return Err(Stop::Damaged("a chunk ends within a record".to_owned()));
                }
                ((_, false), _) => return Err(Stop::CutOff),
            }
        }
    }

    fn after_footer(&mut self) -> Stop {
        let mut rest = Vec::new();
        match self.file.by_ref().take(2 * MAGIC.len() as u64).read_to_end(&mut rest) {
            Err(cause) => cause.into(),
            Ok(_) if rest.len() < MAGIC.len() => Stop::CutOff,
            Ok(_) if rest == [MAGIC, MAGIC].concat() => {
                Stop::Damaged("another recording is joined to its end".to_owned())
            }
            Ok(_) => Stop::End,
        }
    }

    fn open_chunk(&mut self, is_whole: bool) -> Result<(), Stop> {
        self.is_cut_off = !is_whole;
        if !is_whole
            && let Err(McapError::BadChunkLength { available, .. }) =
                mcap::parse_record(op::CHUNK, &self.body)
        {
            // The length of the data stands just before it. With what is left for that, it parses.
            let start = self.body.len() - available as usize;
            self.body[start - 8..start].copy_from_slice(&available.to_le_bytes());
        }
        let records = match mcap::parse_record(op::CHUNK, &self.body) {
            Ok(Record::Chunk { header, data }) => checked(&header, &data, is_whole)?,
            Err(error) if is_whole => return Err(error.into()),
            _ => return Err(Stop::CutOff),
        };
        self.chunk = io::Cursor::new(records);
        Ok(())
    }
}

/// Reads a record into `body`, or past it if it is of no use. Returns its opcode and whether it is whole.
fn read_record(source: &mut dyn Read, body: &mut Vec<u8>) -> Result<(u8, bool), Stop> {
    let mut frame = [0; FRAME_BYTES];
    match source.read_exact(&mut frame) {
        Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => return Ok((0, false)),
        result => result?,
    }
    let [opcode, length @ ..] = frame;
    let length = u64::from_le_bytes(length);
    body.clear();
    let read = match opcode {
        // What a crash leaves: zeros that were never written over, or a length that was to be filled in.
        0 => return Ok((0, false)),
        op::CHUNK if length == u64::MAX => return Ok((0, false)),
        op::SCHEMA | op::CHANNEL | op::MESSAGE | op::CHUNK => {
            within_limit(length)?;
            source.take(length).read_to_end(body)? as u64
        }
        _ => io::copy(&mut source.take(length), &mut io::sink())?,
    };
    Ok((opcode, read == length))
}

fn within_limit(length: u64) -> Result<usize, Stop> {
    usize::try_from(length)
        .ok()
        .filter(|&length| length <= limits::CHUNK_BYTES)
        .ok_or(Stop::TooLarge(length))
}

/// The records in a chunk. If it is whole, they must have its size and its checksum.
fn checked(header: &ChunkHeader, data: &[u8], is_whole: bool) -> Result<Vec<u8>, Stop> {
    let size = within_limit(header.uncompressed_size)?;
    let records = unpack(&header.compression, data, size)
        .ok_or_else(|| Stop::UnknownCompression(crate::fault::quoted(&header.compression)))?;
    if is_whole && records.len() != size {
        return Err(Stop::Damaged("a chunk does not unpack to its stated size".to_owned()));
    }
    // Zero stands for no checksum.
    if is_whole
        && header.uncompressed_crc != 0
        && header.uncompressed_crc != crc32fast::hash(&records)
    {
        return Err(Stop::Damaged("a chunk fails its checksum".to_owned()));
    }
    Ok(records)
}
