//! Holds a stream of any length without holding it in memory.

use std::fs::File;
use std::io::{self, Read, Write};

use super::files::storage_error;
use crate::model::{Blob, Result};
use crate::runner::Sandbox;

const IN_MEMORY: u64 = 1 << 20;

/// A stream's contents. A long one is a temporary file, which lasts as long as this value.
#[derive(Debug)]
pub struct Captured(Blob);

impl Captured {
    pub fn blob(&self) -> &Blob {
        &self.0
    }
}

impl Drop for Captured {
    fn drop(&mut self) {
        if let Some(path) = self.0.path() {
            let _ = std::fs::remove_file(path);
        }
    }
}

pub fn capture(sandbox: &Sandbox, mut stream: impl Read) -> Result<Captured> {
    let mut start = Vec::new();
    stream.by_ref().take(IN_MEMORY).read_to_end(&mut start).map_err(storage_error)?;
    if (start.len() as u64) < IN_MEMORY {
        return Ok(Captured(Blob::memory(start)));
    }
    let path = sandbox.temporary_path();
    let mut file = File::create_new(&path).map_err(storage_error)?;
    let captured = Captured(Blob::file(path));
    let mut rest = io::BufReader::with_capacity(1 << 17, stream);
    file.write_all(&start).and_then(|()| io::copy(&mut rest, &mut file)).map_err(storage_error)?;
    Ok(captured)
}
