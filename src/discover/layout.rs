//! Divides trees into units: one student's attempt, or somebody's own solutions.

use std::collections::{BTreeMap, HashMap};

use super::arguments::{Setting, Siblings};
use super::context::Context;
use super::file_kinds::{file_clutter, is_zip, stem};
use super::inventory::{Budget, unpack};
use super::layout_detector::{LayoutDetector, is_class_name, is_packed, owner_name};
use super::sites::{self, Upload};
use super::tree::{Content, File, Folder};
use crate::config::Layout;
use crate::model::{Site, SkipKind, Student};

/// How far beneath an argument a course site's download is looked for.
const DOWNLOAD_DEPTH: usize = 3;

pub struct Unit {
    pub folder: Folder,
    /// Of the argument that it was found under.
    pub setting: Setting,
    /// The names around it that may say which problem it solves, outermost first.
    pub names: Vec<String>,
    pub student: Option<Student>,
    /// Whether its markers, samples, suites and .gitignore count. A student's never do.
    pub trusted: bool,
    /// Whether its files were named one by one, so that their folder holds others.
    pub named: bool,
    pub late: bool,
    pub stamp: Option<String>,
    /// The order of uploads, by the path of each.
    pub sequence: HashMap<String, u64>,
}

pub fn units(context: &Context, siblings: Siblings) -> Vec<Unit> {
    let Siblings { mut parent, setting, settings } = siblings;
    let mut splitter =
        Splitter { detector: LayoutDetector { context, setting: &setting }, units: Vec::new() };
    let names = setting.names.clone();
    let layout = context.config.layout;
    if layout != Layout::Repository {
        let inside_upload =
            names.iter().enumerate().find_map(|(at, n)| Some((at, sites::moodle(n)?)));
        if let Some((at, upload)) = inside_upload {
            let around = [&names[..at], &[upload.original], &names[at + 1..]].concat();
            let unit = splitter.add(parent, around, Some(upload.student));
            unit.named = unit.folder.folders.is_empty();
            return splitter.units;
        } else if is_download(&parent) {
            splitter.split_download(parent, names);
            return splitter.units;
        } else if splitter.are_students(&parent) {
            splitter.split_class(parent, names);
            return splitter.units;
        }
    }
    let folders = std::mem::take(&mut parent.folders);
    if !parent.files.is_empty() {
        splitter.add_ownerless(parent, names).named = true;
    }
    let mut units = splitter.units;
    for (folder, setting) in folders.into_iter().zip(&settings) {
        let mut splitter = Splitter { detector: LayoutDetector { context, setting }, units };
        splitter.split(folder, setting.names.clone());
        units = splitter.units;
    }
    units
}

fn uploads_in(folder: &Folder) -> Vec<Option<Upload>> {
    let files = folder.files.iter().map(|file| file.name.as_str());
    sites::recognise(&files.chain(folder.folders.iter().map(|f| &*f.name)).collect::<Vec<_>>())
}

fn is_download(folder: &Folder) -> bool {
    uploads_in(folder).iter().any(Option::is_some)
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
            self.add_ownerless(folder, names);
            return;
        } else if layout == Layout::Student {
            let student = Upload::new(owner_name(&folder.name), None, Site::Folder, "").student;
            names.pop();
            self.add(folder, names, Some(student));
            return;
        }
        if is_download(&folder) {
            return self.split_download(folder, names);
        }
        open_lone_archive(&mut folder);
        let (downloads, others): (Vec<Folder>, Vec<Folder>) = std::mem::take(&mut folder.folders)
            .into_iter()
            .partition(|child| holds_download(child, DOWNLOAD_DEPTH));
        folder.folders = others;
        // In a class of folders, one student must not pose as others by using a site's names.
        if !downloads.is_empty() && downloads.len() > self.detector.votes(&folder).students {
            return self.split_each(downloads, folder, names);
        }
        folder.folders.extend(downloads);
        if let Some(at) = self.wrapped_class(&folder) {
            let inner = folder.folders.remove(at);
            self.split_each(vec![inner], folder, names);
        } else if self.is_class(&folder) {
            self.split_class(folder, names);
        } else {
            let is_own = self.is_own_repository(&folder);
            let classes = folder.folders.extract_if(.., |child| self.is_inner_class(child, is_own));
            self.split_each(classes.collect(), folder, names);
        }
    }

    /// `children` were taken out of `rest`, and what is left in it belongs to no student.
    fn split_each(&mut self, children: Vec<Folder>, rest: Folder, names: Vec<String>) {
        for child in children {
            let names = with_name(&names, &child.name);
            self.split(child, names);
        }
        self.add_ownerless(rest, names);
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
            && (is_class_name(&child.name) || (!in_own_repository && is_problem()))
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

    fn split_class(&mut self, mut folder: Folder, names: Vec<String>) {
        let prefix = self.detector.assignment_prefix(&folder).to_owned();
        let around = with_name(&names, &prefix);
        let student = |name: &str| {
            let name = owner_name(name.strip_prefix(&prefix).unwrap_or(name));
            Some(Upload::new(name, None, Site::Folder, "").student)
        };
        let children = std::mem::take(&mut folder.folders).into_iter();
        for child in children.filter(|child| !self.detector.is_furniture(child)).collect::<Vec<_>>()
        {
            let student = student(&child.name);
            self.add(child, around.clone(), student);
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
        self.add(folder, names, None);
    }

    fn split_download(&mut self, mut folder: Folder, mut names: Vec<String>) {
        let mut uploads = uploads_in(&folder).into_iter();
        if let Some(own) = names.last_mut() {
            *own = sites::without_download_id(own).into();
        }
        let mut attempts: BTreeMap<(Student, Option<String>), Unit> = BTreeMap::new();
        let mut full_names = HashMap::new();
        let files = std::mem::take(&mut folder.files).into_iter().map(Ok);
        let children = files.chain(std::mem::take(&mut folder.folders).into_iter().map(Err));
        for child in children.collect::<Vec<Result<File, Folder>>>() {
            let is_clutter = child.as_ref().is_ok_and(|file| file.name.starts_with("._"));
            let Some(upload) = uploads.next().flatten().filter(|_| !is_clutter) else {
                match child {
                    Ok(file) => folder.files.push(file),
                    Err(child) => folder.folders.push(child),
                }
                continue;
            };
            let path = child.as_ref().map_or_else(|folder| &folder.path, |file| &file.path);
            let key = (upload.student.clone(), upload.stamp.clone());
            let unit = attempts.entry(key).or_insert_with(|| {
                let holder = Folder { path: path.clone(), ..Folder::default() };
                let around = with_name(&names, &upload.assignment);
                let unit = self.unit(holder, around, Some(upload.student.clone()));
                Unit { stamp: upload.stamp.clone(), ..unit }
            });
            unit.late |= upload.late;
            if let Some(order) = upload.sequence {
                unit.sequence.insert(path.clone(), order);
            }
            match child {
                Ok(file)
                    if upload.original.is_empty() && upload.student.site == Site::Blackboard =>
                {
                    let receipt = file.content.read_start(4096).unwrap_or_default();
                    if let Some(name) = sites::name_in_receipt(&receipt, &upload.student.name) {
                        full_names.insert(upload.student, name);
                    }
                    let content = Content::ignored("Blackboard's receipt");
                    unit.folder.files.push(File { content, ..file });
                }
                Ok(file) => unit.folder.files.push(File { name: self.restored(upload), ..file }),
                Err(child) if upload.original.is_empty() => {
                    unit.folder.files.extend(child.files);
                    unit.folder.folders.extend(child.folders);
                }
                Err(child) => unit.folder.folders.push(Folder { name: upload.original, ..child }),
            }
        }
        for ((student, _), mut unit) in attempts {
            let name = full_names.get(&student).unwrap_or(&student.name).clone();
            unit.student = Some(Student { name, ..student });
            self.units.push(unit);
        }
        self.split_class(folder, names);
    }

    /// The name that the student gave a file. `hw-1.c` keeps its number if that names the suite.
    fn restored(&self, upload: Upload) -> String {
        let matcher = &self.detector.context.matcher;
        let is_renamed = upload.student.site == Site::Canvas && !is_zip(&upload.original);
        let plain = sites::without_upload_counter(&upload.original).filter(|_| is_renamed);
        let same_suite =
            |plain: &String| matcher.of_name(plain) == matcher.of_name(&upload.original);
        plain.filter(same_suite).unwrap_or(upload.original)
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

    fn add_ownerless(&mut self, folder: Folder, names: Vec<String>) -> &mut Unit {
        let trusted = !self.detector.context.expects_class();
        let unit = self.add(folder, names, None);
        unit.trusted = trusted;
        unit
    }
}

/// A download that was zipped once more.
fn open_lone_archive(folder: &mut Folder) {
    let mut files =
        folder.files.iter().enumerate().filter(|(_, f)| file_clutter(&f.name).is_none());
    let (Some((at, file)), None) = (files.next(), files.next()) else { return };
    if folder.folders.is_empty()
        && is_zip(&file.name)
        && let Ok(inner) = unpack(file, &mut Budget::of_argument())
    {
        folder.files.remove(at);
        folder.folders.push(inner);
    }
}
