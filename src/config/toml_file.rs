//! Reads a TOML file so that every mistake gets its file, line and nearest right spelling.

use std::fs::File;
use std::io::Read;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::model::{Error, Result};
use crate::text;

const MAX_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
pub struct TomlFile {
    path: PathBuf,
    text: String,
}

impl TomlFile {
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MAX_BYTES {
            return Err(Error::input("a settings file may be 1 MiB at most").in_file(path));
        }
        let text = text::decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { path: path.into(), text })
    }

    /// The file's path, or None when there is no file.
    pub fn path(&self) -> Option<&Path> {
        Some(self.path.as_path()).filter(|path| !path.as_os_str().is_empty())
    }

    /// Reads the file at `path`, which messages call `shown`.
    pub fn read(path: &Path, shown: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|f| f.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map_err(Error::reading(shown))?;
        Self::new(shown, &bytes)
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|own| own == word)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|problem| {
            let cause = problem.message().trim().replace("unknown field", "unknown key");
            let cause = cause.replace(
                "invalid type: map, expected a sequence",
                "expected a list; each table of one starts with two brackets, as `[[name]]`",
            );
            let error = match problem.span() {
                Some(span) => self.error_at(span, cause),
                None => Error::input(cause).in_file(&self.path),
            };
            Error { remedy: nearest_choice(&error.cause), ..error }
        })
    }

    /// An error about the value at `span`, which comes from a `toml::Spanned`.
    pub fn error_at(&self, span: Range<usize>, cause: impl Into<String>) -> Error {
        Error::input(cause).in_file(&self.path).at_line(self.line_at(span.start))
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }

    /// The file's lines that the string at `span` covers. A line break that opens it is not its own.
    pub fn lines_of_string(&self, span: Range<usize>) -> RangeInclusive<usize> {
        let opens_below = self.text[span.clone()].trim_start_matches(['"', '\'']).starts_with('\n');
        self.line_at(span.start) + usize::from(opens_below)..=self.line_at(span.end)
    }
}

/// Suggests the nearest of the choices in serde's "unknown key `a`, expected `b` or `c`".
fn nearest_choice(cause: &str) -> Option<String> {
    let mut quoted = cause.strip_prefix("unknown ")?.split('`').skip(1).step_by(2);
    text::did_you_mean(quoted.next()?, quoted)
}
