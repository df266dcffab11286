//! Gradescope: a folder `submission_{n}` for each upload, and a file that says whose each one is.

use std::collections::BTreeMap;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::stamp;
use super::upload::{DownloadEntry, Upload, student};
use crate::discover::tree::{Content, Folder, composed};
use crate::model::{ByteSize, Site, Student};
use crate::text::{self, is_number};

pub const METADATA: &str = "submission_metadata.yml";
/// The file holds the autograder's output for every attempt.
const MAX_METADATA: ByteSize = ByteSize::mib(512);
const MAX_DEPTH: usize = 64;

pub fn is_submission(name: &str) -> bool {
    name.strip_prefix("submission_").is_some_and(is_number)
}

pub fn is_export(folder: &Folder) -> bool {
    folder.file(METADATA).is_some() && folder.folders.iter().any(|f| is_submission(&f.name))
}

/// What each of `names` is, and the submissions that the metadata lists but the folder lacks.
pub fn read(folder: &Folder, names: &[&str]) -> (Vec<DownloadEntry>, Vec<(String, Student)>) {
    let (mut uploads, fault) = match metadata_in(folder) {
        Ok(text) => (uploads_in(&text), "has no entry for it".into()),
        Err(cause) => (BTreeMap::new(), format!("is unusable ({cause})")),
    };
    let refusal = |fault: &str| {
        let reason = format!("{METADATA} {fault}, so its author is unknown; export again");
        DownloadEntry::Unowned(Content::refused(reason))
    };
    let entry = |&name: &&str| match uploads.remove(name) {
        Some(Some(upload)) => upload.into_entry(),
        Some(None) => refusal("has no single, readable list of its submitters"),
        None if is_submission(name) => refusal(&fault),
        None if name == METADATA => DownloadEntry::Unowned(Content::ignored("Gradescope's index")),
        None => DownloadEntry::Other,
    };
    let entries = names.iter().map(entry).collect();
    let absent = uploads.into_iter().filter_map(|(name, upload)| Some((name, upload?.student)));
    (entries, absent.collect())
}

fn metadata_in(folder: &Folder) -> Result<String, String> {
    let bytes = folder.file(METADATA).ok_or("missing")?.content.read_start(MAX_METADATA.0 + 1)?;
    if bytes.len() as u64 > MAX_METADATA.0 {
        return Err(format!("it may be {MAX_METADATA} at most"));
    }
    // A program's output may be in any encoding, which must not decide how names are read.
    let text = match text::unicode_encoding(&bytes) {
        Some(_) => text::decode(&bytes).into_owned(),
        None => String::from_utf8_lossy(&bytes).into_owned(),
    };
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

/// The upload in each folder, or None where its entry is unreadable or repeated.
///
/// Entries are parsed one by one, so that odd output in one student's cannot spoil the others.
fn uploads_in(text: &str) -> BTreeMap<String, Option<Upload>> {
    let mut entries: Vec<(&str, String)> = Vec::new();
    for line in text.lines() {
        match (line.split_once(':'), entries.last_mut()) {
            (Some((name, rest)), _) if is_submission(name) => {
                entries.push((name, format!("{}\n", rest.trim())));
            }
            (_, Some((_, body))) => body.extend([line, "\n"]),
            _ => {}
        }
    }
    let mut uploads = BTreeMap::new();
    for (name, body) in entries {
        let upload = if uploads.contains_key(name) { None } else { upload(name, &body) };
        uploads.insert(name.to_owned(), upload);
    }
    uploads
}

fn upload(name: &str, body: &str) -> Option<Upload> {
    let mut parser = Parser::new_from_str(body);
    while !matches!(parser.next_token().ok()?.0, Event::MappingStart(..)) {
        if matches!(parser.peek().ok()?.0, Event::StreamEnd) {
            return None;
        }
    }
    let mut fields = Vec::new();
    // What follows the submitters may be unreadable at no cost.
    while let Some(Some(key)) = next_value(&mut parser, 0)
        && let Some(Some(value)) = next_value(&mut parser, 0)
    {
        fields.extend([key, value]);
    }
    let entry = MetadataValue::Map(fields);
    let MetadataValue::List(submitters) = entry.get("submitters")? else { return None };
    let mut people = submitters.iter().map(submitter).collect::<Option<Vec<_>>>()?.into_iter();
    let first = people.next()?;
    let upload = Upload::new(Student { teammates: people.collect(), ..first }, "");
    let stamp = entry.text("created_at").and_then(stamp::of_ruby_time);
    Some(Upload { attempt: name.into(), stamp, ..upload })
}

fn submitter(person: &MetadataValue) -> Option<Student> {
    let id = person.text("sid").or(person.text("email"));
    Some(student(&composed(person.text("name").or(id)?), id, Site::Gradescope))
}

/// YAML with scalars as they were written, since a student number may begin with zeros.
enum MetadataValue {
    Text(String),
    List(Vec<Self>),
    /// Keys and values in turn.
    Map(Vec<Self>),
    /// A null, an alias or binary data.
    Unusable,
}

impl MetadataValue {
    /// The value of a key, which Ruby writes as the symbol `:key`.
    fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(fields) = self else { return None };
        let is_key = |value: &Self| matches!(value, Self::Text(t) if t.trim_matches(':') == key);
        fields.chunks_exact(2).find(|pair| is_key(&pair[0])).map(|pair| &pair[1])
    }

    fn text(&self, key: &str) -> Option<&str> {
        match self.get(key)? {
            Self::Text(text) if !text.trim().is_empty() => Some(text.trim()),
            _ => None,
        }
    }
}

/// The next value. The outer None is a syntax error, and the inner the end of a list or map.
fn next_value(parser: &mut Parser<std::str::Chars>, depth: usize) -> Option<Option<MetadataValue>> {
    let children = |parser: &mut Parser<std::str::Chars>| {
        let mut values = Vec::new();
        while let Some(value) = next_value(parser, depth + 1)? {
            values.push(value);
        }
        Some(values)
    };
    let value = match parser.next_token().ok()?.0 {
        _ if depth > MAX_DEPTH => return None,
        Event::Scalar(text, style, _, tag) => {
            let is_null = style == TScalarStyle::Plain && matches!(&*text, "~" | "null");
            let is_binary = tag.is_some_and(|tag| tag.suffix == "binary");
            if is_null || is_binary { MetadataValue::Unusable } else { MetadataValue::Text(text) }
        }
        Event::Alias(_) => MetadataValue::Unusable,
        Event::SequenceStart(..) => MetadataValue::List(children(parser)?),
        Event::MappingStart(..) => MetadataValue::Map(children(parser)?),
        _ => return Some(None),
    };
    Some(Some(value))
}
