//! What a name in a download says, whichever site gave it.

use crate::discover::tree::Content;
use crate::model::{Site, Student};

/// What one file or folder at the top of a download is.
#[derive(Clone)]
pub enum DownloadEntry {
    Upload(Box<Upload>),
    /// A site's index, or a file whose author cannot be told. The content has the reason.
    Unowned(Content),
    /// Not named by the site.
    Other,
}

/// A file or folder that a student handed in.
#[derive(Clone)]
pub struct Upload {
    pub student: Student,
    /// The name that the student gave it. Empty for a folder that the site made.
    pub original: String,
    pub late: bool,
    /// Tells the student's attempts apart, even when it cannot be put in order.
    pub attempt: String,
    /// Sorts as text in the order of attempts.
    pub stamp: Option<String>,
    /// Canvas's attachment id, which grows with time.
    pub sequence: Option<u64>,
    /// Blackboard's name of the assignment.
    pub assignment: String,
    /// Why it is ignored, when the site wrote it.
    pub generated: Option<&'static str>,
}

impl Upload {
    pub fn new(student: Student, original: &str) -> Self {
        Self {
            student,
            original: original.into(),
            late: false,
            attempt: String::new(),
            stamp: None,
            sequence: None,
            assignment: String::new(),
            generated: None,
        }
    }

    pub fn into_entry(self) -> DownloadEntry {
        DownloadEntry::Upload(Box::new(self))
    }
}

pub fn student(name: &str, id: Option<&str>, site: Site) -> Student {
    Student { name: name.trim().into(), id: id.map(String::from), site, teammates: Vec::new() }
}

/// The longest text that several names begin with, up to and including a `separator`.
pub fn shared_prefix<'a>(names: &[&'a str], separator: char) -> &'a str {
    let Some(first) = names.first().filter(|first| names.iter().any(|name| name != *first)) else {
        return "";
    };
    let prefixes = first.rmatch_indices(separator).map(|(at, _)| &first[..=at]);
    let mut shared = prefixes.filter(|p| names.iter().all(|n| n.starts_with(p) && n != p));
    shared.next().unwrap_or_default()
}
