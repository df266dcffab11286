//! Keys: digests of everything that a record depends on.

use std::fmt;
use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use crate::model::{Blob, Error, Result};

/// The build script's digest of the source, so two builds of one release number share nothing
/// unless they are the same code.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("GRADER_SOURCE_DIGEST"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(pub(super) [u8; blake3::OUT_LEN]);

impl Key {
    /// As `of_reader`, with an error that names the file.
    pub fn of_blob(content: &Blob) -> Result<Self> {
        match content.path() {
            Some(path) => Self::of_reader(content.open_unbuffered()?).map_err(Error::reading(path)),
            // What is in memory needs no read buffer.
            None => Ok(Self(blake3::hash(&content.read()?).into())),
        }
    }

    /// The digest of some contents alone.
    pub fn of_reader(reader: impl Read) -> io::Result<Self> {
        Ok(Self(blake3::Hasher::new().update_reader(reader)?.finalize().into()))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&blake3::Hash::from(self.0).to_hex())
    }
}

/// Each ingredient goes in with its type and length, so no two lists of them give one key.
#[derive(Clone)]
pub struct KeyBuilder(blake3::Hasher);

impl KeyBuilder {
    pub fn new(kind: &str) -> Self {
        let mut builder = Self(blake3::Hasher::new());
        builder.text(VERSION).text(kind);
        builder
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.ingredient(b't', text.as_bytes())
    }

    pub fn number(&mut self, number: u64) -> &mut Self {
        self.ingredient(b'n', &number.to_le_bytes())
    }

    pub fn key(&mut self, key: &Key) -> &mut Self {
        self.ingredient(b'k', &key.0)
    }

    pub fn finish(&self) -> Key {
        Key(self.0.finalize().into())
    }

    fn ingredient(&mut self, tag: u8, bytes: &[u8]) -> &mut Self {
        self.0.update(&[tag]).update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
        self
    }
}
