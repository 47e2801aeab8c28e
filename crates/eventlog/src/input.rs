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

    pub(crate) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).in_file(&self.name)
    }
}
