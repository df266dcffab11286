//! The files of one unit, each read and outlined at most once, and only when wanted.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::Context;
use super::inventory::{Budget, Item, work_tree};
use super::layout::Unit;
use super::outline::{Outline, outline};
use super::tree::{Content, Folder};
use super::words::number_in;
use crate::model::{Blob, MAX_SOURCE};
use crate::text;

/// Which files define each name.
type Providers = HashMap<String, Vec<usize>>;
/// A folder and the problem number in a file's path. All of a student's files are one group.
type Group = (String, Option<u64>);

pub struct Shelf<'a> {
    pub context: &'a Context<'a>,
    pub unit: &'a Unit,
    /// Those of the unit, then any that were looked up on disk.
    pub items: Vec<Item>,
    budget: Budget,
    by_place: HashMap<String, usize>,
    bytes: HashMap<usize, Result<Arc<[u8]>, String>>,
    outlines: HashMap<usize, Rc<Outline>>,
    by_lower_name: Option<HashMap<String, Vec<usize>>>,
    groups: Option<HashMap<Group, Vec<usize>>>,
    providers: HashMap<(Group, String), Rc<Providers>>,
    is_complete: bool,
}

impl<'a> Shelf<'a> {
    pub fn new(context: &'a Context, unit: &'a Unit, items: Vec<Item>, budget: Budget) -> Self {
        let mut order: Vec<usize> = (0..items.len()).collect();
        // Of two uploads with one name, the later one is meant.
        order.sort_by_key(|&at| items[at].sequence);
        Self {
            context,
            unit,
            by_place: order.into_iter().map(|at| (items[at].place.clone(), at)).collect(),
            items,
            budget,
            bytes: HashMap::new(),
            outlines: HashMap::new(),
            by_lower_name: None,
            groups: None,
            providers: HashMap::new(),
            is_complete: !unit.named,
        }
    }

    /// The real folder that places start from, unless the unit may not look beyond its own files.
    pub fn base(&self) -> Option<&'a PathBuf> {
        match self.unit.named {
            true => Some(&self.unit.setting.real),
            false => self.unit.folder.disk.as_ref().filter(|_| self.unit.trusted),
        }
    }

    /// The file at `place`. Only a `shared` kind of file may lie outside the argument's folder.
    pub fn find(&mut self, place: &str, shared: Sharing) -> Option<usize> {
        if let Some(&at) = self.by_place.get(place) {
            return Some(at);
        }
        let is_outside = place.starts_with("../");
        let base = self.base().filter(|_| is_outside || self.unit.named)?;
        let path = base.join(place);
        path.symlink_metadata().ok().filter(|metadata| metadata.is_file())?;
        let real = path.canonicalize().ok()?;
        let boundary = match shared {
            _ if !is_outside => base.as_path(),
            _ if !self.unit.trusted => return None,
            Sharing::None => return None,
            Sharing::InWorkTree => work_tree(base)?,
            Sharing::InPackages(depth) => base.ancestors().nth(depth)?,
        };
        let in_suite = |suite: &PathBuf| real.starts_with(suite) && !base.starts_with(suite);
        if !real.starts_with(boundary) || self.context.suite_paths.iter().any(in_suite) {
            return None;
        }
        let path = super::tree::joined(&self.unit.folder.path, place);
        Some(self.push(Item {
            path,
            place: place.into(),
            content: Content::Disk(real),
            sequence: None,
        }))
    }

    fn push(&mut self, item: Item) -> usize {
        self.by_place.insert(item.place.clone(), self.items.len());
        self.items.push(item);
        self.items.len() - 1
    }

    /// Adds the files that lie beside those that were named.
    pub fn complete(&mut self) {
        if std::mem::replace(&mut self.is_complete, true) {
            return;
        }
        let mut folder = Folder { path: self.unit.folder.path.clone(), ..Folder::default() };
        // An unlistable folder only means that nothing lies beside them.
        let _ = folder.list(&self.unit.setting.real);
        for file in folder.files {
            if matches!(file.content, Content::Disk(_)) && !self.by_place.contains_key(&file.name) {
                self.push(Item {
                    path: file.path,
                    place: file.name,
                    content: file.content,
                    sequence: None,
                });
            }
        }
    }

    /// The files with this name in any folder, in any letter case.
    pub fn named_like(&mut self, name: &str) -> Vec<usize> {
        let by_name = self.by_lower_name.get_or_insert_with(|| {
            let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
            for (at, item) in self.items.iter().enumerate() {
                by_name.entry(item.name().to_lowercase()).or_default().push(at);
            }
            by_name
        });
        by_name.get(&name.to_lowercase()).cloned().unwrap_or_default()
    }

    pub fn source(&mut self, at: usize) -> Result<Arc<[u8]>, String> {
        let read = self.bytes.entry(at).or_insert_with(|| {
            let too_large = || format!("a source file may be {MAX_SOURCE} at most");
            let content = &self.items[at].content;
            if matches!(content, Content::Member(_, member) if member.size > MAX_SOURCE.0) {
                return Err(too_large());
            }
            // Refused without a read once the budget is gone.
            self.budget.spend(1)?;
            let bytes = content.read_start(MAX_SOURCE.0 + 1)?;
            self.budget.spend(bytes.len() as u64)?;
            if bytes.len() as u64 > MAX_SOURCE.0 { Err(too_large()) } else { Ok(bytes.into()) }
        });
        read.clone()
    }

    pub fn blob(&mut self, at: usize) -> Result<Blob, String> {
        match (&self.items[at].content, self.bytes.get(&at)) {
            (_, Some(Err(reason))) => Err(reason.clone()),
            (Content::Disk(path), _) => Ok(Blob::file(path)),
            (_, Some(Ok(bytes))) => Ok(Blob::Memory(bytes.clone())),
            (content @ Content::Member(_, member), None) => {
                self.budget.spend(member.size)?;
                content.read_start(member.size).map(Blob::memory)
            }
            (content, None) => content.read_start(0).map(Blob::memory),
        }
    }

    /// Empty for a file that cannot be read.
    pub fn outline(&mut self, at: usize, language: &str) -> Rc<Outline> {
        if let Some(known) = self.outlines.get(&at) {
            return known.clone();
        }
        let name = self.items[at].name().to_owned();
        let outlined = self.source(at).map(|bytes| outline(language, &name, &text::decode(&bytes)));
        self.outlines.entry(at).or_insert(Rc::new(outlined.unwrap_or_default())).clone()
    }

    /// What the sources of one group define. Those with an entry point count only in a student's Java.
    pub fn providers(
        &mut self,
        folder: &str,
        number: Option<u64>,
        language: &str,
    ) -> Rc<Providers> {
        let is_student = self.unit.student.is_some();
        let group_of = |folder: &str, number| {
            if is_student { Group::default() } else { (folder.into(), number) }
        };
        let key = (group_of(folder, number), language.to_owned());
        if let Some(known) = self.providers.get(&key) {
            return known.clone();
        }
        self.complete();
        let languages = &self.context.config.languages;
        let groups = self.groups.get_or_insert_with(|| {
            let mut groups: HashMap<Group, Vec<usize>> = HashMap::new();
            for (at, item) in self.items.iter().enumerate() {
                if languages.for_name(item.name()).is_some() {
                    groups
                        .entry(group_of(item.folder(), number_in(item.name())))
                        .or_default()
                        .push(at);
                }
            }
            groups
        });
        let mut providers = Providers::new();
        for at in groups.get(&key.0).cloned().unwrap_or_default() {
            if languages.for_name(self.items[at].name()).is_none_or(|own| own.id != language) {
                continue;
            }
            let outline = self.outline(at, language);
            if !outline.runnable || (is_student && language == "java") {
                // Without a way to tell what a file defines, it offers itself under the empty name.
                for name in outline.defines.iter().cloned().chain([String::new()]) {
                    providers.entry(name).or_default().push(at);
                }
            }
        }
        self.providers.entry(key).or_insert(Rc::new(providers)).clone()
    }
}

/// How far outside the argument's folder a file may be.
#[derive(Clone, Copy)]
pub enum Sharing {
    None,
    InWorkTree,
    /// This many folders up, where a Java package tree has its top.
    InPackages(usize),
}
