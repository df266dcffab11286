//! `generated.lock`: the inputs that `gen` wrote, which are the only ones it may replace or remove.

use std::collections::BTreeMap;
use std::path::Path;

use crate::model::{Error, Result};
use crate::text;

pub const FILE_NAME: &str = "generated.lock";
const HEADER: &str =
    "# The inputs that `grader gen` wrote, by digest. Keep this file with the suite.\n";

/// The digest of each input, by case name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LockFile(pub BTreeMap<String, String>);

impl LockFile {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        match std::fs::read(&path) {
            Ok(bytes) => Self::parse(&text::decode(&bytes)).map_err(|error| error.in_file(path)),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(Error::reading(&path)(error)),
        }
    }

    fn parse(text: &str) -> Result<Self> {
        let lines = text.lines().map(str::trim).zip(1..);
        let entries = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
        let entry = |(line, number): (&str, usize)| match line.split_once(' ') {
            Some((digest, name)) if digest.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                Ok((name.trim().to_owned(), digest.to_owned()))
            }
            _ => Err(Error::input("expected a digest and a case's name")
                .at_line(number)
                .with_remedy("mend or delete the file")),
        };
        entries.map(entry).collect::<Result<_>>().map(Self)
    }

    pub fn to_text(&self) -> String {
        let lines = self.0.iter().map(|(name, digest)| format!("{digest} {name}\n"));
        HEADER.to_owned() + &lines.collect::<String>()
    }
}
