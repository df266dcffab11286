//! Canvas: `{name}[_LATE]_{user id}_{attachment id}_{file}`.
//!
//! A group's name may end in a number and a file's may begin with one, so a name with three numbers
//! in a row reads two ways, and the rest of the folder has to settle it.

use std::collections::{HashMap, HashSet};

use super::upload::{DownloadEntry, Upload, student};
use crate::discover::matching::Matcher;
use crate::discover::tree::Content;
use crate::discover::words::is_category;
use crate::language::stem;
use crate::model::{Site, Student};
use crate::text::is_number;

/// Groups are numbered below this, and attachments above it.
const SMALL: u64 = 100;
/// The attachment ids of one assignment are within this factor of each other.
const SPREAD: u64 = 10;

/// The ways to read a name: none, one, or the usual one and then that of a numbered group.
pub fn readings(name: &str) -> Vec<Upload> {
    let fields: Vec<&str> = name.split('_').collect();
    if let Some(at) = fields.iter().take(2).position(|&field| field == "anon") {
        let id_at = at + 1 + usize::from(fields.get(at + 1) == Some(&"LATE"));
        let mut upload = reading(&fields, id_at);
        if let Some(upload) = &mut upload {
            upload.student.name = format!("anon_{}", fields[id_at]);
        }
        return Vec::from_iter(upload);
    }
    let Some(first) = (1..fields.len()).find(|&at| is_number(fields[at])) else {
        return Vec::new();
    };
    let mut found = Vec::from_iter(reading(&fields, first));
    let second = first + 1 + usize::from(fields.get(first + 1) == Some(&"LATE"));
    // `LATE` follows the whole name, so no number after it belongs to the name.
    if fields[first - 1] != "LATE" && fields.get(second).is_some_and(|field| is_number(field)) {
        found.extend(reading(&fields, second));
    }
    found
}

fn reading(fields: &[&str], id_at: usize) -> Option<Upload> {
    let (id, mut rest) = fields.get(id_at..)?.split_first()?;
    let mut late = fields[..id_at].iter().any(|field| field.eq_ignore_ascii_case("late"));
    let person = fields[..(id_at - usize::from(late)).max(1)].join("_");
    if rest.first() == Some(&"LATE") {
        (late, rest) = (true, &rest[1..]);
    }
    let (sequence, original) = match rest {
        [entry @ ("text.html" | "link.html")] => (None, (*entry).into()),
        [attachment, original @ ..] if !original.is_empty() => {
            (Some(attachment.parse().ok()?), original.join("_"))
        }
        _ => return None,
    };
    let upload = Upload::new(student(&person, Some(id), Site::Canvas), &original);
    Some(Upload { late, sequence, ..upload })
}

/// Whether a folder is a download, given the readings of each name in it.
///
/// `dp_2240_2_fast.cpp` fits the pattern too, so most of the folder has to, with people's names.
pub fn is_download(names: &[Vec<Upload>]) -> bool {
    let usual = names.iter().filter_map(|readings| readings.first());
    let fitting: Vec<&Upload> = usual.filter(|upload| !is_category(&upload.student.name)).collect();
    let has_real_id = fitting.iter().any(|upload| upload.late || upload.sequence >= Some(SMALL));
    let has_several = fitting.iter().any(|upload| upload.student.name != fitting[0].student.name);
    fitting.len() * 2 >= names.len() && (has_real_id || has_several)
}

/// One reading of each name, or its refusal.
pub fn settle(names: &[Vec<Upload>], matcher: &Matcher) -> Vec<DownloadEntry> {
    let evidence = FolderEvidence::of(names);
    let entry = |readings: &Vec<Upload>| match &readings[..] {
        [] => DownloadEntry::Other,
        [only] => only.clone().into_entry(),
        [usual, group, ..] => match evidence.choose(usual, group, matcher) {
            Some(upload) => upload.clone().into_entry(),
            None => DownloadEntry::Unowned(Content::refused(format!(
                "its name reads as Canvas user {}'s or as user {}'s; \
                 remove the `_` before the number that is part of a group's name, \
                 or after the one that begins the file's own name",
                id_of(usual),
                id_of(group),
            ))),
        },
    };
    names.iter().map(entry).collect()
}

fn id_of(upload: &Upload) -> &str {
    upload.student.id.as_deref().unwrap_or_default()
}

/// What all the names in a folder say about those that read two ways.
#[derive(Default)]
struct FolderEvidence<'a> {
    /// The authors of the names that read one way.
    certain: HashSet<&'a Student>,
    /// The lowest and highest attachment id in those names.
    attachments: Option<(u64, u64)>,
    /// The third numbers that follow each second number, and the reverse.
    thirds: HashMap<Option<u64>, HashSet<Option<u64>>>,
    seconds: HashMap<Option<u64>, HashSet<Option<u64>>>,
    /// The first numbers that follow each word, as 1 and 2 follow `team`.
    firsts: HashMap<&'a str, HashSet<&'a str>>,
}

impl<'a> FolderEvidence<'a> {
    fn of(names: &'a [Vec<Upload>]) -> Self {
        let mut evidence = Self::default();
        for readings in names {
            if let [only] = &readings[..] {
                evidence.certain.insert(&only.student);
                if let Some(id) = only.sequence {
                    let (low, high) = evidence.attachments.unwrap_or((id, id));
                    evidence.attachments = Some((low.min(id), high.max(id)));
                }
            } else if let [usual, group] = &readings[..] {
                evidence.thirds.entry(usual.sequence).or_default().insert(group.sequence);
                evidence.seconds.entry(group.sequence).or_default().insert(usual.sequence);
                evidence.firsts.entry(&usual.student.name).or_default().insert(id_of(usual));
            }
        }
        evidence
    }

    /// The reading that the strongest evidence speaks for.
    fn choose<'u>(
        &self,
        usual: &'u Upload,
        group: &'u Upload,
        matcher: &Matcher,
    ) -> Option<&'u Upload> {
        let is_near = |upload: &Upload| match (self.attachments, upload.sequence) {
            (Some((low, high)), Some(id)) => low / SPREAD < id && id / SPREAD < high,
            _ => false,
        };
        let first: u64 = id_of(usual).parse().ok()?;
        let (second, third) = (usual.sequence?, group.sequence);
        let names_suite = third.is_some_and(|n| matcher.of_name(&n.to_string()).is_some());
        let is_third_large = third.is_none_or(|third| third >= SMALL);
        // For the usual reading, and for the group's.
        let clues = [
            (self.certain.contains(&usual.student), self.certain.contains(&group.student)),
            // No two files share an attachment id.
            (
                third.is_some() && self.seconds[&third].len() > 1,
                self.thirds[&usual.sequence].len() > 1,
            ),
            (is_near(usual) && third.is_some(), is_near(group)),
            (names_suite || !is_third_large, false),
            (false, first < SMALL && self.firsts[usual.student.name.as_str()].len() > 1),
            // Ids grow from groups to users to attachments.
            (
                first >= SMALL && third.is_some_and(|third| third <= second / SPREAD),
                first < SMALL && !is_near(usual) && third.is_none_or(|third| third > second),
            ),
        ];
        clues.into_iter().find_map(|clue| match clue {
            (true, false) => Some(usual),
            (false, true) => Some(group),
            _ => None,
        })
    }
}

/// `Main.java` for the `Main-1.java` that Canvas makes of a second upload.
pub fn without_upload_counter(name: &str) -> Option<String> {
    let (base, counter) = stem(name).rsplit_once('-')?;
    let is_counter = is_number(counter) && counter.len() <= 2 && !base.is_empty();
    is_counter.then(|| [base, &name[stem(name).len()..]].concat())
}
