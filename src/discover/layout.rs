//! Divides trees into units: one student's attempt, or somebody's own solutions.

use std::collections::HashMap;

use super::arguments::{Setting, Siblings};
use super::context::Context;
use super::file_kinds::{file_clutter, is_zip};
use super::inventory::{Budget, unpack};
use super::layout_detector::{LayoutDetector, is_class_name, is_packed, owner_name};
use super::sites::{self, Download, gradescope, is_download};
use super::tree::{Content, File, Folder};
use super::unit::Unit;
use crate::config::Layout;
use crate::language::stem;
use crate::model::{LayoutChoice, LayoutKind, Site, SkipKind, Student};
use crate::text::counted;
use crate::text::path::join;

/// How far beneath an argument a course site's download is looked for.
const DOWNLOAD_DEPTH: usize = 3;
const DECLARED: &str = "as --layout or grader.toml says";

pub fn units(context: &Context, siblings: Siblings) -> Vec<Unit> {
    let Siblings { mut parent, setting, settings } = siblings;
    let mut splitter =
        Splitter { detector: LayoutDetector { context, setting: &setting }, units: Vec::new() };
    let names = setting.names.clone();
    let layout = context.config.layout;
    if layout != Layout::Repository {
        let inside_upload =
            names.iter().enumerate().find_map(|(at, n)| Some((at, sites::upload_folder(n)?)));
        if let Some((at, upload)) = inside_upload {
            let around = [&names[..at], &[upload.original], &names[at + 1..]].concat();
            let (site, reason) =
                (Some(upload.student.site), "it is inside one upload of a download");
            splitter.record(&parent.path, LayoutKind::Student, site, reason);
            let unit = splitter.add(parent, around, Some(upload.student));
            unit.stamp = upload.stamp;
            unit.named = unit.folder.folders.is_empty();
            return splitter.units;
        }
        add_index_beside_arguments(&mut parent, &setting);
        if let Some(mut download) = Download::take_from(&mut parent, &context.matcher) {
            // What the arguments leave out is not missing.
            download.absent.clear();
            splitter.split_download(download, parent, names);
            return splitter.units;
        } else if splitter.are_students(&parent) {
            splitter.split_folders(parent, names);
            return splitter.units;
        }
    }
    let folders = std::mem::take(&mut parent.folders);
    if !parent.files.is_empty() {
        splitter.add_ownerless(parent, names, "its files were named one by one").named = true;
    }
    let mut units = splitter.units;
    for (folder, setting) in folders.into_iter().zip(&settings) {
        let mut splitter = Splitter { detector: LayoutDetector { context, setting }, units };
        splitter.split(folder, setting.names.clone());
        units = splitter.units;
    }
    units
}

/// Adds Gradescope's index when the arguments are some of the folders that it describes.
fn add_index_beside_arguments(parent: &mut Folder, setting: &Setting) {
    let (name, disk) = (gradescope::METADATA, setting.real.join(gradescope::METADATA));
    let is_needed = parent.folders.iter().any(|folder| gradescope::is_submission(&folder.name));
    if is_needed && parent.file(name).is_none() && disk.is_file() {
        let path = join(&parent.path, name);
        parent.files.push(File { name: name.into(), path, content: Content::Disk(disk) });
    }
}

/// Whether it is a zip that could not be opened, such as one that was cut short.
fn is_damaged(file: &File) -> bool {
    is_zip(&file.name) && matches!(file.content, Content::Skipped(SkipKind::Refused, _))
}

fn folder_student(name: &str) -> Student {
    sites::student(owner_name(name), None, Site::Folder)
}

fn holds_download(folder: &Folder, depth: usize) -> bool {
    is_download(folder)
        || (depth > 1 && folder.folders.iter().any(|f| holds_download(f, depth - 1)))
}

fn with_name(names: &[String], name: &str) -> Vec<String> {
    names.iter().cloned().chain([name.into()]).collect()
}

struct Splitter<'a> {
    detector: LayoutDetector<'a>,
    units: Vec<Unit>,
}

impl Splitter<'_> {
    /// `names` ends with the folder's own.
    fn split(&mut self, mut folder: Folder, mut names: Vec<String>) {
        let layout = self.detector.context.config.layout;
        if layout == Layout::Repository {
            self.add_ownerless(folder, names, DECLARED);
            return;
        } else if layout == Layout::Student {
            let student = folder_student(&folder.name);
            names.pop();
            self.record(&folder.path, LayoutKind::Student, None, DECLARED);
            self.add(folder, names, Some(student));
            return;
        }
        if let Some(download) = Download::take_from(&mut folder, &self.detector.context.matcher) {
            return self.split_download(download, folder, names);
        }
        open_wrapped_archives(&mut folder);
        // A damaged zip is a student's only among students. Beside whole classes it is one of them.
        let damaged: Vec<File> = folder.files.extract_if(.., |file| is_damaged(file)).collect();
        let downloads: Vec<Folder> =
            folder.folders.extract_if(.., |child| holds_download(child, DOWNLOAD_DEPTH)).collect();
        // In a class of folders, one student must not pose as others by using a site's names.
        if !downloads.is_empty() && downloads.len() > self.detector.votes(&folder).students {
            folder.files.extend(damaged);
            return self.split_each(downloads, folder, names, "it is beside a site's download");
        }
        folder.folders.extend(downloads);
        let is_beside_classes = !damaged.is_empty() && self.holds_only_classes(&folder);
        folder.files.extend(damaged);
        if is_beside_classes {
            let classes = folder.folders.extract_if(.., |child| self.detector.has_programs(child));
            self.split_each(classes.collect(), folder, names, "it is beside whole classes");
        } else if let Some(at) = self.wrapped_class(&folder) {
            let inner = folder.folders.remove(at);
            self.split_each(vec![inner], folder, names, "it is beside the class");
        } else if self.is_class(&folder) {
            self.split_folders(folder, names);
        } else {
            let is_own = self.is_own_repository(&folder);
            let reason = if is_own {
                "it is the top of a git work tree".into()
            } else {
                self.count(&folder)
            };
            let classes = folder.folders.extract_if(.., |child| self.is_inner_class(child, is_own));
            self.split_each(classes.collect(), folder, names, &reason);
        }
    }

    /// Splits `children`, which were taken out of `rest`. What is left is nobody's, for this `reason`.
    fn split_each(
        &mut self,
        children: Vec<Folder>,
        rest: Folder,
        names: Vec<String>,
        reason: &str,
    ) {
        for child in children {
            let names = with_name(&names, &child.name);
            self.split(child, names);
        }
        self.add_ownerless(rest, names, reason);
    }

    /// The vote on a folder, in words.
    fn count(&self, folder: &Folder) -> String {
        let votes = self.detector.votes(folder);
        let students = counted(votes.students, "sign");
        format!("its names show {students} of students and {} of a repository", votes.repository)
    }

    /// Whether every program in the folder is in a subfolder that is a class.
    fn holds_only_classes(&self, folder: &Folder) -> bool {
        let mut children = folder.folders.iter().filter(|child| self.detector.has_programs(child));
        !folder.files.iter().any(|file| self.detector.is_source(file) || is_packed(file))
            && children.all(|child| self.holds_students(child, 2))
    }

    fn is_own_repository(&self, folder: &Folder) -> bool {
        folder.is_clone
            && !self.detector.context.expects_class()
            && !folder.folders.iter().any(|child| child.is_clone)
    }

    /// `students/` beside the instructor's own files, or `2240/` with a folder for each student.
    fn is_inner_class(&self, child: &Folder, in_own_repository: bool) -> bool {
        let is_problem = || self.detector.context.matcher.of_name(&child.name).is_some();
        child.folders.len() >= 2
            && (is_class_name(&child.name)
                || self.detector.is_section(child)
                || (!in_own_repository && is_problem()))
            && self.holds_students(child, 2)
    }

    fn is_class(&self, folder: &Folder) -> bool {
        let is_declared = self.detector.context.config.layout == Layout::Class;
        is_declared || (!self.is_own_repository(folder) && self.detector.votes(folder).is_class())
    }

    /// Whether several arguments are students, rather than classes or parts of a repository.
    fn are_students(&self, parent: &Folder) -> bool {
        let is_whole_class = |folder: &&Folder| {
            holds_download(folder, DOWNLOAD_DEPTH) || self.holds_students(folder, 2)
        };
        self.detector.context.config.layout != Layout::Student
            && parent.folders.len() >= 2
            && parent.folders.iter().filter(is_whole_class).count() * 2 < parent.folders.len()
            && self.is_class(parent)
    }

    fn holds_students(&self, folder: &Folder, at_least: usize) -> bool {
        let votes = self.detector.votes(folder);
        let is_enough = votes.is_class() && votes.students >= at_least;
        is_enough || self.wrapped_class(folder).is_some()
    }

    /// The one folder that everything is in, when that is a class and not a student.
    fn wrapped_class(&self, folder: &Folder) -> Option<usize> {
        let mut with_programs =
            (0..folder.folders.len()).filter(|&at| self.detector.has_programs(&folder.folders[at]));
        let (Some(at), None) = (with_programs.next(), with_programs.next()) else { return None };
        if folder.files.iter().any(|file| self.detector.is_source(file) || is_packed(file)) {
            return None;
        }
        let inner = &folder.folders[at];
        let is_class = if is_class_name(&inner.name) {
            self.holds_students(inner, 1)
        } else {
            let is_student =
                inner.is_clone || (is_class_name(&folder.name) && !is_zip(&folder.name));
            !self.is_own_repository(folder) && !is_student && self.holds_students(inner, 2)
        };
        is_class.then_some(at)
    }

    /// Splits a class that no site has named.
    fn split_folders(&mut self, folder: Folder, names: Vec<String>) {
        let is_declared = self.detector.context.config.layout == Layout::Class;
        let reason = if is_declared { DECLARED.into() } else { self.count(&folder) };
        self.record(&folder.path, LayoutKind::Class, None, &reason);
        self.split_class(folder, names, Vec::new());
    }

    /// Makes a student of each folder and archive. `unowned` are files known to be no student's.
    fn split_class(&mut self, mut folder: Folder, names: Vec<String>, mut unowned: Vec<File>) {
        let context = self.detector.context;
        let prefix = self.detector.name_prefix(&folder).to_owned();
        let around = with_name(&names, &prefix);
        let student = |name: &str| Some(folder_student(name.strip_prefix(&prefix).unwrap_or(name)));
        for child in std::mem::take(&mut folder.folders) {
            let content = if self.detector.is_furniture(&child) {
                log::debug!("layout: `{}` is not a student: it holds no program", child.path);
                if !context.expects_class() {
                    continue;
                }
                Content::ignored("named like a folder of the instructor's, and holds no program")
            } else if gradescope::is_submission(&child.name)
                && context.config.layout != Layout::Class
            {
                Content::refused(format!(
                    "there is no {} beside it to say whose it is; export again, or pass \
                     --layout class to grade it under the folder's name",
                    gradescope::METADATA
                ))
            } else {
                let student = student(&child.name);
                self.add(child, around.clone(), student);
                continue;
            };
            unowned.push(File { name: child.name, path: child.path, content });
        }
        // An archive, a link or a folder that could not be read stands for a student too.
        let is_student = |file: &mut File| match &file.content {
            Content::Skipped(kind, _) => {
                let may_be_folder = stem(&file.name) == file.name && !file.name.contains('/');
                *kind == SkipKind::Refused && (may_be_folder || is_packed(file))
            }
            Content::DiskLink(path) => path.is_dir() || is_packed(file),
            _ => is_packed(file),
        };
        for mut file in folder.files.extract_if(.., is_student).collect::<Vec<_>>() {
            let student = student(&file.name);
            // Its name is the student's, so it says nothing about the problem.
            file.name = file.name.replacen(owner_name(&file.name), "upload", 1);
            let holder = Folder { path: file.path.clone(), files: vec![file], ..Folder::default() };
            self.add(holder, around.clone(), student);
        }
        folder.files.extend(unowned);
        self.add(folder, names, None);
    }

    /// `rest` is the download's folder, with what the site did not name.
    fn split_download(&mut self, download: Download, mut rest: Folder, mut names: Vec<String>) {
        let Download { site, attempts, mut unowned, absent } = download;
        let reason = format!("{} named in that site's way", counted(attempts.len(), "upload"));
        self.record(&rest.path, LayoutKind::Class, Some(site), &reason);
        if let Some(own) = names.last_mut() {
            *own = sites::without_site_numbers(own, site).into();
        }
        for attempt in attempts {
            let around = with_name(&names, &attempt.assignment);
            let unit = self.add(attempt.folder, around, Some(attempt.student));
            unit.late = attempt.late;
            unit.stamp = attempt.stamp;
            unit.sequence = attempt.sequence;
        }
        for (file, student) in absent {
            let holder = Folder { path: file.path.clone(), files: vec![file], ..Folder::default() };
            self.add(holder, names.clone(), Some(student));
        }
        // The site named every student's zip, so a damaged one without such a name may be a download.
        unowned.extend(rest.files.extract_if(.., |file| is_damaged(file)));
        self.split_class(rest, names, unowned);
    }

    fn record(&self, path: &str, layout: LayoutKind, site: Option<Site>, reason: &str) {
        let path = if path.is_empty() { "." } else { path }.into();
        self.detector.context.record_layout(LayoutChoice {
            path,
            layout,
            site,
            reason: reason.into(),
        });
    }

    fn unit(&self, folder: Folder, names: Vec<String>, student: Option<Student>) -> Unit {
        Unit {
            folder,
            setting: self.detector.setting.clone(),
            names,
            student,
            trusted: false,
            named: false,
            late: false,
            stamp: None,
            sequence: HashMap::new(),
        }
    }

    fn add(&mut self, folder: Folder, names: Vec<String>, student: Option<Student>) -> &mut Unit {
        let at = self.units.len();
        self.units.push(self.unit(folder, names, student));
        &mut self.units[at]
    }

    fn add_ownerless(&mut self, folder: Folder, names: Vec<String>, reason: &str) -> &mut Unit {
        let context = self.detector.context;
        let mut subfolders =
            folder.folders.iter().filter(|f| self.detector.has_programs(f)).peekable();
        let has_sources = folder.files.iter().any(|file| self.detector.is_source(file));
        if has_sources || subfolders.peek().is_some() {
            self.record(&folder.path, LayoutKind::Repository, None, reason);
        }
        if context.expects_class() {
            for child in subfolders {
                context.warn(format!(
                    "`{}` holds programs but is not read as a student's folder; if it is one, \
                     grade the folder of students alone with --layout class",
                    child.path
                ));
            }
        }
        let unit = self.add(folder, names, None);
        unit.trusted = !context.expects_class();
        unit
    }
}

/// Opens what was zipped once more: a lone archive, or several that are all downloads.
fn open_wrapped_archives(folder: &mut Folder) {
    let is_wanted = |file: &File| file_clutter(&file.name).is_none();
    let files: Vec<&File> = folder.files.iter().filter(|file| is_wanted(file)).collect();
    let is_closed =
        |file: &&File| is_zip(&file.name) && matches!(file.content, Content::Member(..));
    if !folder.folders.is_empty() || !files.iter().all(is_closed) {
        return;
    }
    let mut budget = Budget::of_argument();
    let (mut opened, mut damaged) = (Vec::new(), Vec::new());
    for &file in &files {
        match unpack(file, &mut budget) {
            Ok(inner) if files.len() == 1 || holds_download(&inner, DOWNLOAD_DEPTH) => {
                opened.push(inner)
            }
            Ok(_) => return,
            Err(reason) => damaged.push(File { content: Content::refused(reason), ..file.clone() }),
        }
    }
    folder.files.retain(|file| !is_wanted(file));
    folder.files.extend(damaged);
    folder.folders = opened;
}
