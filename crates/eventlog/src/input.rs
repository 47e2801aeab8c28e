use std::io::{self, Read};

use kennel_text::Diagnostic;

/// A stream of bytes in any of the log formats, and the name by which messages call it.
pub struct Input {
    pub(crate) name: String,
    pub(crate) bytes: Box<dyn Read + Send>,
}

impl Input {
    /// It needs no buffering.
    pub fn new(name: impl Into<String>, bytes: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), bytes: Box::new(bytes) }
    }

    /// Reads what is there, waiting only if that is nothing. Zero means the end.
    pub(crate) fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Diagnostic> {
        loop {
            match self.bytes.read(buffer) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                result => {
                    return result.map_err(|cause| self.error(format!("cannot read: {cause}")));
                }
            }
        }
    }

    /// Reads the first bytes for as long as they could be one of `signatures`, and puts them back.
    pub(crate) fn starts_with_any(
        &mut self,
        signatures: &[&[u8]],
    ) -> Result<Option<usize>, Diagnostic> {
        let (mut start, mut byte) = (Vec::new(), [0]);
        let could_be = |start: &[u8], signature: &[u8]| {
            signature.len() > start.len() && signature.starts_with(start)
        };
        while signatures.iter().any(|signature| could_be(&start, signature))
            && self.read(&mut byte)? > 0
        {
            start.extend(byte);
        }
        let found = signatures.iter().position(|signature| start == *signature);
        let rest = std::mem::replace(&mut self.bytes, Box::new(io::empty()));
        self.bytes = Box::new(io::Cursor::new(start).chain(rest));
        Ok(found)
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).in_file(&self.name)
    }
}
