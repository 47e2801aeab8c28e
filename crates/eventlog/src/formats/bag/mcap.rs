//! The records of an MCAP file, in and out of chunks.
//!
//! The `mcap` crate parses each record, but its own readers drop a chunk that is cut off, and a short
//! recording is one chunk. So the nine bytes that frame a record are read here.

use std::borrow::Cow;

use std::io::{self, BufReader, Read};

use foldhash::HashMap;
use mcap::records::{ChunkHeader, Record, op};
use mcap::{MAGIC, McapError};

use super::unpack::unpack;
use super::{Entry, Part, Stop};
use crate::limits;

/// An opcode and a length.
const FRAME_BYTES: usize = 9;

pub(super) struct Records {
    file: BufReader<Box<dyn Read + Send>>,
    is_started: bool,
    is_cut_off: bool,
    body: Vec<u8>,
    chunk: io::Cursor<Vec<u8>>,
    /// The names of the types of messages, by their numbers.
    schemas: HashMap<u16, String>,
}

impl Part for Records {
    fn next(&mut self, _: &dyn Fn(i64) -> bool) -> Result<Entry<'_>, Stop> {
        Ok(match mcap::parse_record(self.read_next()?, &self.body)? {
            Record::Message { header, data: Cow::Borrowed(data) } => {
                Entry::Message { channel: header.channel_id.into(), nanos: header.log_time, data }
            }
            Record::Schema { header, .. } => {
                let name = &header.name[..header.name.floor_char_boundary(limits::NAME_BYTES)];
                self.schemas.insert(header.id, name.to_owned());
                Entry::Other
            }
            Record::Channel(channel) => Entry::Channel {
                id: channel.id.into(),
                message_type: self.schemas.get(&channel.schema_id).cloned().unwrap_or_default(),
                topic: channel.topic,
                encoding: channel.message_encoding,
            },
            _ => Entry::Other,
        })
    }
}

impl Records {
    pub(super) fn new(file: Box<dyn Read + Send>) -> Self {
        let (is_started, is_cut_off, body, chunk, schemas) = Default::default();
        Self { file: BufReader::new(file), is_started, is_cut_off, body, chunk, schemas }
    }

    /// Reads the next schema, channel or message into `body`, and returns its opcode.
    fn read_next(&mut self) -> Result<u8, Stop> {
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
                    return Ok(opcode);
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
    let records = unpack(&header.compression, data, size).ok_or_else(|| {
        Stop::UnknownCompression(crate::record_error::quoted(&header.compression))
    })?;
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
