//! The `cases` key of `suite.toml`: a folder, or patterns for inputs and answers.

use std::fmt;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess, Visitor};

#[derive(Debug)]
pub enum CaseLocation {
    /// Empty for the suite's own folder.
    Folder(String),
    Patterns(CasePatterns),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CasePatterns {
    pub input: NamePattern,
    pub answer: NamePattern,
}

/// A path with one `*`, which stands for the case's name.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct NamePattern {
    before: String,
    after: String,
}

impl NamePattern {
    pub fn case_of<'a>(&self, file: &'a str) -> Option<&'a str> {
        file.strip_prefix(&self.before)?.strip_suffix(&self.after).filter(|name| !name.is_empty())
    }

    pub fn file_of(&self, case: &str) -> String {
        format!("{}{case}{}", self.before, self.after)
    }
}

impl TryFrom<String> for NamePattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match path_in_suite(&text)?.split_once('*') {
            Some((before, after)) if !after.contains('*') => {
                Ok(Self { before: before.into(), after: after.into() })
            }
            _ => Err(format!("`{text}` needs exactly one `*`, for the case's name")),
        }
    }
}

/// The path as a suite's files are named, with single forward slashes and no `.`.
fn path_in_suite(text: &str) -> Result<String, String> {
    let parts: Vec<&str> =
        text.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    if text.starts_with(['/', '\\']) || parts.contains(&"..") {
        return Err(format!("`{text}` leaves the suite's folder"));
    }
    Ok(parts.join("/"))
}

// By hand, because an untagged enum would hide which key of the table is wrong.
impl<'de> Deserialize<'de> for CaseLocation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CaseLocationVisitor)
    }
}

struct CaseLocationVisitor;

impl<'de> Visitor<'de> for CaseLocationVisitor {
    type Value = CaseLocation;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a folder, or a table of `input` and `answer` patterns")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<CaseLocation, E> {
        path_in_suite(text).map(CaseLocation::Folder).map_err(E::custom)
    }

    fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<CaseLocation, M::Error> {
        let patterns = CasePatterns::deserialize(MapAccessDeserializer::new(map))?;
        if patterns.input == patterns.answer {
            return Err(de::Error::custom("`input` and `answer` are the same pattern"));
        }
        Ok(CaseLocation::Patterns(patterns))
    }
}
