use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Error, Result};

/// File contents, wherever they live. Cheap to clone.
#[derive(Clone, Debug)]
pub enum Blob {
    File(Arc<Path>),
    Memory(Arc<[u8]>),
    Embedded(&'static [u8]),
}

impl Blob {
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::File(path.into().into())
    }

    pub fn memory(bytes: impl Into<Vec<u8>>) -> Self {
        Self::Memory(bytes.into().into())
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Memory(_) | Self::Embedded(_) => None,
        }
    }

    pub fn size(&self) -> Result<u64> {
        match self {
            Self::File(path) => Ok(path.metadata().map_err(Error::reading(path))?.len()),
            Self::Memory(bytes) => Ok(bytes.len() as u64),
            Self::Embedded(bytes) => Ok(bytes.len() as u64),
        }
    }

    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::File(path) => std::fs::read(path).map(Cow::Owned).map_err(Error::reading(path)),
            Self::Memory(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::Embedded(bytes) => Ok(Cow::Borrowed(bytes)),
        }
    }

    /// Its first `count` bytes, or fewer if a read fails: that is reported when it is used.
    pub fn start(&self, count: u64) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        let _ = self.open_unbuffered()?.take(count).read_to_end(&mut start);
        Ok(start)
    }

    /// For a reader that takes little, or brings its own buffer.
    pub fn open_unbuffered(&self) -> Result<Box<dyn Read + Send + '_>> {
        match self {
            Self::File(path) => Ok(Box::new(File::open(path).map_err(Error::reading(path))?)),
            Self::Memory(_) | Self::Embedded(_) => Ok(self.open()?),
        }
    }

    pub fn open(&self) -> Result<Box<dyn BufRead + Send + '_>> {
        Ok(match self {
            Self::File(path) => {
                let file = File::open(path).map_err(Error::reading(path))?;
                Box::new(BufReader::with_capacity(1 << 17, file))
            }
            Self::Memory(bytes) => Box::new(Cursor::new(&bytes[..])),
            Self::Embedded(bytes) => Box::new(*bytes),
        })
    }
}
