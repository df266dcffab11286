//! Follows what an entry file uses, so that only those files travel with it.

use std::collections::{HashSet, VecDeque};

use super::file_kinds::stem;
use super::outline::{Anchor, Import, family, is_standard_module, is_standard_type};
use super::places::{folder_of, resolve, shared_depth, split};
use super::shelf::{Sharing, Shelf};
use super::tree::{composed, joined, readable};
use super::words::number_in;
use crate::language::{EXECUTABLE, Language, extension_of};
use crate::model::{NamedFile, Program};

const MAX_FILES: usize = 2000;

/// A file of a program, and where the program expects it.
#[derive(Clone)]
pub struct Piece {
    pub item: usize,
    place: String,
}

/// The entry file first.
pub fn gather(shelf: &mut Shelf, entry: usize, language: &Language) -> Vec<Piece> {
    let place = shelf.items[entry].place.clone();
    if language.id == EXECUTABLE {
        return vec![Piece { item: entry, place }];
    }
    let package = shelf.outline(entry, &language.id).package.clone();
    let mut gatherer = Gatherer {
        root: package_root(shelf, folder_of(&place), &package),
        package_depth: package.split('/').count(),
        shelf,
        language,
        pieces: Vec::new(),
        taken: HashSet::new(),
        defined: HashSet::new(),
        wants: VecDeque::new(),
    };
    gatherer.add(Piece { item: entry, place });
    gatherer.follow();
    gatherer.pieces
}

/// The top of the package tree, or the entry's own folder where the folders do not mirror the package.
fn package_root(shelf: &Shelf, folder: &str, package: &str) -> String {
    let base = shelf.base().map(|base| readable(base.as_os_str())).unwrap_or_default();
    let whole = format!("{base}/{folder}");
    let mirrors =
        !package.is_empty() && whole.trim_end_matches('/').ends_with(&format!("/{package}"));
    let up = "../".repeat(if mirrors { package.split('/').count() } else { 0 });
    resolve(folder, &up).unwrap_or_default()
}

enum Want {
    /// The source file that goes with a header.
    Partner(Piece),
    Name {
        name: String,
        user: usize,
        certain: bool,
    },
}

struct Gatherer<'a, 'b> {
    shelf: &'a mut Shelf<'b>,
    language: &'a Language,
    root: String,
    package_depth: usize,
    pieces: Vec<Piece>,
    taken: HashSet<String>,
    defined: HashSet<String>,
    wants: VecDeque<Want>,
}

impl Gatherer<'_, '_> {
    /// What is imported by name comes first, as it may already define what is wanted.
    fn follow(&mut self) {
        if self.language.id == "kotlin" {
            self.wants.push_back(Want::Name {
                name: String::new(),
                user: self.pieces[0].item,
                certain: true,
            });
        }
        let mut done = 0;
        while self.pieces.len() < MAX_FILES {
            if let Some(piece) = self.pieces.get(done).cloned() {
                done += 1;
                for import in &self.shelf.outline(piece.item, &self.language.id).imports {
                    self.import(&piece, import);
                }
                continue;
            }
            match self.wants.pop_front() {
                Some(Want::Partner(header)) => self.add_partner(&header),
                Some(Want::Name { name, .. }) if self.defined.contains(&name) => {}
                Some(Want::Name { name, user, certain }) => self.add_provider(&name, user, certain),
                None => break,
            }
        }
    }

    fn add(&mut self, piece: Piece) {
        if !self.taken.insert(piece.place.clone()) {
            return;
        }
        let outline = self.shelf.outline(piece.item, &self.language.id);
        self.defined.extend(outline.defines.iter().cloned());
        let user = piece.item;
        // A solution from a repository was written to stand alone, so only plain needs count there.
        let doubtful = outline.may_need.iter().filter(|name| {
            self.is_student() || (self.language.id == "java" && !is_standard_type(name))
        });
        let names =
            outline.needs.iter().map(|name| (name, true)).chain(doubtful.map(|name| (name, false)));
        let wants: Vec<Want> =
            names.map(|(name, certain)| Want::Name { name: name.clone(), user, certain }).collect();
        self.wants.extend(wants);
        if self.is_header(&piece.place) {
            self.wants.push_front(Want::Partner(piece.clone()));
        }
        self.pieces.push(piece);
    }

    fn add_item(&mut self, item: usize) {
        self.add(Piece { item, place: self.shelf.items[item].place.clone() });
    }

    fn is_student(&self) -> bool {
        self.shelf.unit.student.is_some()
    }

    fn is_header(&self, place: &str) -> bool {
        extension_of(place).is_some_and(|extension| self.language.headers.contains(&extension))
    }

    /// Only code travels, so `#include "1.ans"` brings no answer along.
    fn find(&mut self, folder: &str, path: &str) -> Option<Piece> {
        let place = resolve(folder, &composed(path))?;
        let is_code = self.language.owns(&place)
            || (self.language.id == "javascript" && place.ends_with(".json"))
            || (self.language.id == "cpp" && place.ends_with(".c"));
        let sharing = match self.language.id.as_str() {
            _ if !is_code => return None,
            _ if self.is_header(&place) => Sharing::InWorkTree,
            "java" => Sharing::InPackages(self.package_depth),
            _ => Sharing::None,
        };
        Some(Piece { item: self.shelf.find(&place, sharing)?, place })
    }

    fn import(&mut self, user: &Piece, import: &Import) {
        let (own, root) = (folder_of(&user.place).to_owned(), self.root.clone());
        let found = import.candidates.iter().find_map(|path| match import.anchor {
            Anchor::File => self.find(&own, path),
            Anchor::Root if !self.is_student() && is_standard_module(path) => None,
            Anchor::Root => self.find(&root, path),
            Anchor::IncludePath => {
                self.find(&own, path).or_else(|| self.find_header(user, path, true))
            }
            Anchor::SystemPath => self.find_header(user, path, false),
        });
        found.into_iter().for_each(|piece| self.add(piece));
    }

    /// A header that the author's own build finds through `-I`, or on a system blind to letter case.
    fn find_header(&mut self, user: &Piece, path: &str, is_quoted: bool) -> Option<Piece> {
        let real = folder_of(&self.shelf.items[user.item].place).to_owned();
        let mut folders = vec![joined(&self.root, "include"), joined(&self.root, "../include")];
        if is_quoted {
            folders.splice(0..0, [real, self.root.clone()]);
        } else if !self.is_student() {
            return None;
        }
        let nearby =
            folders.iter().find_map(|folder| self.find(folder, path)).map(|piece| piece.item);
        let item = nearby.or_else(|| {
            let may_search = is_quoted && self.is_student() && self.is_header(path);
            let named = may_search.then(|| self.shelf.named_like(split(path).1))?;
            named
                .into_iter()
                .max_by_key(|&at| shared_depth(&self.shelf.items[at].place, &user.place))
        })?;
        let place = resolve(folder_of(&user.place), path)?;
        let may_rise = self.shelf.base().is_some() || !place.starts_with("../");
        may_rise.then_some(Piece { item, place })
    }

    fn add_partner(&mut self, header: &Piece) {
        let real = self.shelf.items[header.item].place.clone();
        let (folder, name) = split(&real);
        let folders = [folder.to_owned(), joined(folder, "../src"), self.root.clone()];
        let language = self.language;
        let mut paths =
            folders.iter().flat_map(|f| language.extensions.iter().map(move |e| (f, e)));
        let found =
            paths.find_map(|(folder, end)| self.find(folder, &format!("{}.{end}", stem(name))));
        let Some(partner) = found else { return };
        let outline = self.shelf.outline(partner.item, &language.id);
        let declared = self.shelf.outline(header.item, &language.id);
        let is_missing =
            |name: &String| !self.defined.contains(name) && outline.defines.contains(name);
        if !outline.runnable || declared.needs.iter().any(is_missing) {
            self.add(partner);
        }
    }

    fn add_provider(&mut self, name: &str, user: usize, certain: bool) {
        let place = self.shelf.items[user].place.clone();
        let (folder, id) = (folder_of(&place), self.language.id.as_str());
        if id == "java"
            && let Some(own_file) = self.find(folder, &format!("{name}.java"))
        {
            let outline = self.shelf.outline(own_file.item, id);
            let is_other_solution = outline.runnable && !certain;
            if !is_other_solution && !self.clashes(own_file.item) {
                return self.add(own_file);
            }
        }
        if !certain && !self.is_student() {
            return;
        }
        let entry = self.shelf.items[self.pieces[0].item].place.clone();
        let mut found = Vec::new();
        for folder in [folder, folder_of(&entry)] {
            for number in [None, number_in(split(&entry).1)] {
                found.extend(
                    self.shelf.providers(folder, number, id).get(name).into_iter().flatten(),
                );
            }
        }
        found.sort_unstable();
        found.dedup();
        let must_be_beside = !certain || !matches!(family(id), "c" | "java");
        let number = number_in(&entry);
        let mut ranked = Vec::new();
        for at in found {
            let runnable = self.shelf.outline(at, id).runnable;
            let item = self.shelf.items[at].clone();
            let own_number = number_in(&item.place);
            let is_for_other_problem =
                own_number.zip(number).is_some_and(|(own, ours)| own != ours);
            let is_unfit = (must_be_beside && (runnable || item.folder() != folder))
                || (is_for_other_problem && !runnable)
                || self.taken.contains(&item.place);
            if !is_unfit && !self.clashes(at) {
                let nearness = (shared_depth(&item.place, &place), item.folder() == folder);
                let is_ours = own_number.is_some() && own_number == number;
                ranked.push((!runnable, nearness, is_ours, item.sequence, std::cmp::Reverse(at)));
            }
        }
        ranked.sort_unstable();
        let wanted = if name.is_empty() { ranked.len() } else { 1 };
        ranked.into_iter().rev().take(wanted).for_each(|choice| self.add_item(choice.4.0));
    }

    /// Whether a Java file declares a type that the program already has.
    fn clashes(&mut self, item: usize) -> bool {
        let outline = self.shelf.outline(item, &self.language.id);
        self.language.id == "java" && outline.defines.iter().any(|name| self.defined.contains(name))
    }
}

/// The program, with names from the deepest folder that holds all of it, and notes on what is missing.
pub fn program(
    shelf: &mut Shelf,
    pieces: &[Piece],
    language: &str,
) -> Result<(Program, Vec<String>), String> {
    let base = shelf.base().map(|base| readable(base.as_os_str())).unwrap_or_default();
    let place_of = |piece: &Piece| resolve(&base, &piece.place).unwrap_or_default();
    let places: Vec<String> = pieces.iter().map(place_of).collect();
    let depth = places.iter().map(|place| shared_depth(place, &places[0])).min().unwrap_or(0);
    let named = |place: &str, content| {
        let parts = place.split('/').skip(depth).filter(|&part| part != "..");
        NamedFile { name: parts.collect::<Vec<_>>().join("/"), content }
    };
    let entry = named(&places[0], shelf.blob(pieces[0].item)?);
    let mut program = Program { language: language.into(), entry, companions: Vec::new() };
    let (mut notes, mut names) = (Vec::new(), HashSet::from([program.entry.name.clone()]));
    for (piece, place) in pieces.iter().zip(&places).skip(1) {
        match shelf.blob(piece.item).map(|content| named(place, content)) {
            Ok(file) if !names.insert(file.name.clone()) => {}
            Ok(file) => program.companions.push(file),
            Err(reason) => notes.push(format!("`{}` was left out: {reason}", piece.place)),
        }
    }
    program.companions.sort_by(|a, b| a.name.cmp(&b.name));
    Ok((program, notes))
}
