//! rosbag2's `.db3`: a table of topics, and one of messages.

use std::collections::VecDeque;
use std::path::Path;

use kennel_text::Diagnostic;
use rusqlite::{Connection, OpenFlags};
use tempfile::TempPath;

use super::{Entry, Part, Stop};
use crate::input::Input;
use crate::limits;

/// How many messages one query takes. A cursor cannot be kept beside its connection.
const PAGE: usize = 512;

pub(super) struct Database {
    connection: Connection,
    /// Those that are still to be given out, and the channels of all.
    topics: VecDeque<Entry<'static>>,
    channels: Vec<i64>,
    /// The channel, the time and the data of the messages up to `last_row`.
    page: VecDeque<(i64, i64, Vec<u8>)>,
    last_row: i64,
    data: Vec<u8>,
    /// The file, if it had to be copied from a pipe or unpacked. It outlives the connection.
    _copy: Option<TempPath>,
}

impl Database {
    pub(super) fn open(mut input: Input) -> Result<Self, Diagnostic> {
        let (path, copy) = match input.path.take() {
            Some(path) => (path, None),
            None => {
                let copy = tempfile::NamedTempFile::new().and_then(|mut copy| {
                    std::io::copy(&mut input.bytes, &mut copy).map(|_| copy.into_temp_path())
                });
                let copy = copy.map_err(|cause| input.unreadable(cause))?;
                (copy.to_path_buf(), Some(copy))
            }
        };
        Self::at(&path, copy).map_err(|cause| {
            let message =
                format!("this SQLite database is no rosbag2 recording, or is damaged: {cause}");
            let hint = "a table of another database can be read once it is exported as CSV";
            input.error(message).hint(hint)
        })
    }

    fn at(path: &Path, _copy: Option<TempPath>) -> rusqlite::Result<Self> {
        // Even to read, SQLite would make files beside a bag, unless it is told that nothing
        // changes. But a recorder that was killed leaves its last messages in a journal.
        let journal = std::fs::metadata(path.with_extension("db3-wal"));
        let is_immutable = u8::from(!journal.is_ok_and(|journal| journal.len() > 0));
        let escaped = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}"));
        let uri = format!("file:{}?immutable={is_immutable}", String::from_iter(escaped));
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(uri, flags)?;
        let mut channels = Vec::new();
        let topics = connection
            .prepare("SELECT id, name, type, serialization_format FROM topics")?
            .query_map([], |row| {
                let (id, topic) = (*channels.push_mut(row.get(0)?), row.get(1)?);
                Ok(Entry::Channel { id, topic, message_type: row.get(2)?, encoding: row.get(3)? })
            })?
            .collect::<Result<_, _>>()?;
        let (page, data) = Default::default();
        Ok(Self { connection, topics, channels, page, last_row: i64::MIN, data, _copy })
    }

    /// Reads the next messages. Those of cameras and the like never leave the file.
    fn turn_page(&mut self, is_wanted: &dyn Fn(i64) -> bool) -> rusqlite::Result<()> {
        let wanted = self.channels.iter().filter(|&&id| is_wanted(id)).map(i64::to_string);
        let mut query = self.connection.prepare(&format!(
            "SELECT rowid, topic_id, timestamp, substr(data, 1, {}) FROM messages \
             WHERE rowid > ?1 AND topic_id IN ({}) ORDER BY rowid LIMIT {PAGE}",
            2 * limits::LINE_BYTES,
            Vec::from_iter(wanted).join(",")
        ))?;
        let mut rows = query.query([self.last_row])?;
        while let Some(row) = rows.next()? {
            self.last_row = row.get(0)?;
            let data = row.get::<_, Option<_>>(3)?.unwrap_or_default();
            self.page.push_back((row.get(1)?, row.get(2)?, data));
        }
        Ok(())
    }
}

impl Part for Database {
    fn next(&mut self, is_wanted: &dyn Fn(i64) -> bool) -> Result<Entry<'_>, Stop> {
        if let Some(topic) = self.topics.pop_front() {
            return Ok(topic);
        }
        if self.page.is_empty() {
            self.turn_page(is_wanted)?;
        }
        let (channel, nanos, data) = self.page.pop_front().ok_or(Stop::End)?;
        let nanos = nanos.try_into().map_err(|_| Stop::Damaged("a time is negative".to_owned()))?;
        self.data = data;
        Ok(Entry::Message { channel, nanos, data: &self.data })
    }
}
