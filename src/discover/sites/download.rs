//! Sorts the files of a download into each student's attempts.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::canvas::without_upload_counter;
use super::recognise::recognise;
use super::upload::{DownloadEntry, Upload};
use crate::discover::file_kinds::is_zip;
use crate::discover::matching::{Match, Matcher};
use crate::discover::tree::{Content, File, Folder};
use crate::model::{Site, Student};
use crate::text::path::join;

/// A course site's download, sorted by author.
pub struct Download {
    pub site: Site,
    pub attempts: Vec<HandIn>,
    /// The site's index, and the files whose author cannot be told.
    pub unowned: Vec<File>,
    /// What the site's index lists and the folder lacks, as refused files.
    pub absent: Vec<(File, Student)>,
}

/// What one student handed in at one time, under the names that they gave it.
pub struct HandIn {
    pub student: Student,
    pub folder: Folder,
    /// The site's name of the assignment, if its file names have one.
    pub assignment: String,
    pub late: bool,
    pub stamp: Option<String>,
    /// The order of uploads, by the path of each.
    pub sequence: HashMap<String, u64>,
}

impl Download {
    /// Takes out of `folder` all that a site named, if it is a download.
    pub fn take_from(folder: &mut Folder, matcher: &Matcher) -> Option<Self> {
        let found = recognise(folder, matcher)?;
        let mut name_counts = HashMap::new();
        for entry in &found.entries {
            if let DownloadEntry::Upload(upload) = entry {
                *name_counts.entry(upload.original.clone()).or_default() += 1;
            }
        }
        let mut entries = found.entries.into_iter();
        let (mut attempts, mut unowned) = (BTreeMap::new(), Vec::new());
        for (file, entry) in std::mem::take(&mut folder.files).into_iter().zip(&mut entries) {
            match entry {
                DownloadEntry::Upload(upload) => {
                    let file = restored(file, &upload, &name_counts, matcher);
                    attempt_of(&mut attempts, &upload, &file.path).files.push(file);
                }
                DownloadEntry::Unowned(content) => unowned.push(File { content, ..file }),
                DownloadEntry::Other => folder.files.push(file),
            }
        }
        for (child, entry) in std::mem::take(&mut folder.folders).into_iter().zip(entries) {
            match entry {
                DownloadEntry::Upload(upload) => {
                    let holder = attempt_of(&mut attempts, &upload, &child.path);
                    if upload.original.is_empty() {
                        holder.files.extend(child.files);
                        holder.folders.extend(child.folders);
                    } else {
                        holder.folders.push(Folder { name: upload.original, ..child });
                    }
                }
                DownloadEntry::Unowned(content) => {
                    unowned.push(File { name: child.name, path: child.path, content });
                }
                DownloadEntry::Other => folder.folders.push(child),
            }
        }
        let absent = found.absent.into_iter().map(|(name, student)| {
            let content = Content::refused("the download's index lists it, but it is not there");
            (File { path: join(&folder.path, &name), name, content }, student)
        });
        let mut attempts: Vec<HandIn> = attempts.into_values().collect();
        drop_partial_stamps(&mut attempts);
        Some(Self { site: found.site, attempts, unowned, absent: absent.collect() })
    }
}

/// Notes the upload at `path` in its attempt, and returns the folder that it belongs in.
fn attempt_of<'a>(
    attempts: &'a mut BTreeMap<(Student, String), HandIn>,
    upload: &Upload,
    path: &str,
) -> &'a mut Folder {
    let key = (upload.student.clone(), upload.attempt.clone());
    let attempt = attempts.entry(key).or_insert_with(|| HandIn {
        student: upload.student.clone(),
        folder: Folder { path: path.into(), ..Folder::default() },
        assignment: upload.assignment.clone(),
        late: false,
        stamp: upload.stamp.clone(),
        sequence: HashMap::new(),
    });
    attempt.late |= upload.late;
    if let Some(order) = upload.sequence {
        attempt.sequence.insert(path.into(), order);
    }
    &mut attempt.folder
}

/// An attempt of unknown time may be the latest, so its author's other times settle nothing.
fn drop_partial_stamps(attempts: &mut [HandIn]) {
    let untimed = attempts.iter().filter(|attempt| attempt.stamp.is_none());
    let untimed: HashSet<Student> = untimed.map(|attempt| attempt.student.clone()).collect();
    for attempt in attempts.iter_mut().filter(|attempt| untimed.contains(&attempt.student)) {
        attempt.stamp = None;
    }
}

/// The file under the name that its author gave it. `name_counts` is how many uploads have each name.
fn restored(
    file: File,
    upload: &Upload,
    name_counts: &HashMap<String, usize>,
    matcher: &Matcher,
) -> File {
    if let Some(reason) = upload.generated {
        return File { content: Content::ignored(reason), ..file };
    } else if upload.original.is_empty() {
        return file;
    }
    let file = File { name: upload.original.clone(), ..file };
    let may_be_counted = upload.student.site == Site::Canvas && !is_zip(&file.name);
    let Some(plain) = without_upload_counter(&file.name).filter(|_| may_be_counted) else {
        return file;
    };
    let suite_of = |name| matcher.find(name, std::iter::empty(), true);
    match (suite_of(&plain), suite_of(&file.name)) {
        (without, with) if without == with => File { name: plain, ..file },
        (_, Match::Ambiguous(_)) => File { name: plain, ..file },
        // `hw2-1.c` is part 1 of homework 2, unless `hw2.c` is as common a name in this class.
        (Match::Suite { id: without, .. }, Match::Suite { id: with, .. })
            if name_counts.get(&plain) >= name_counts.get(&file.name) =>
        {
            let reason = format!(
                "it is for suite {with}, or is a second upload of `{plain}` for suite {without}; \
                 rename it for one of them"
            );
            File { content: Content::refused(reason), ..file }
        }
        _ => file,
    }
}
