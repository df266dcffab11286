//! What a source file offers to the files around it, and what it wants from them.

use std::collections::BTreeSet;

#[derive(Debug, Default)]
pub struct Outline {
    pub entry_point: EntryPoint,
    /// It names a way to read standard input or its arguments.
    pub reads_input: bool,
    pub imports: Imports,
    /// Names that other files can use.
    pub defines: Vec<String>,
    /// Names that it uses and that another file has to define.
    pub needs: Vec<String>,
    /// Names that another file may define, but more likely the standard library does.
    pub may_need: Vec<String>,
    /// Another file's types, to which it adds methods that may be called without being named.
    pub extends: Vec<String>,
    /// The folders that its package stands for, with `/` between them.
    pub package: String,
}

/// Whether a program can start in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryPoint {
    /// It only defines things.
    #[default]
    Absent,
    /// The grader cannot read its language.
    Unknown,
    /// A script that does more than define things, or a `main` under `#ifdef`.
    Possible,
    /// It is written to be run, even where another file uses it.
    Declared,
}

impl EntryPoint {
    pub fn is_runnable(self) -> bool {
        self != Self::Absent
    }

    pub(super) fn declared_if(has_main: bool) -> Self {
        if has_main { Self::Declared } else { Self::Absent }
    }
}

/// A file's imports, each once. A short source can stand for very many paths, so their size is bounded.
#[derive(Debug, Default)]
pub struct Imports {
    imports: BTreeSet<Import>,
    bytes: usize,
}

impl Imports {
    const MOST_BYTES: usize = 256 << 10;

    pub fn iter(&self) -> impl Iterator<Item = &Import> {
        self.imports.iter()
    }

    pub(super) fn insert(&mut self, import: Import) {
        self.extend([import]);
    }

    /// Takes no more from `imports` once it is full.
    pub(super) fn extend(&mut self, imports: impl IntoIterator<Item = Import>) {
        let mut imports = imports.into_iter();
        while self.bytes < Self::MOST_BYTES
            && let Some(import) = imports.next()
        {
            let bytes: usize = import.candidates.iter().map(String::len).sum();
            if self.imports.insert(import) {
                self.bytes += bytes;
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub anchor: Anchor,
    /// The first of these paths that exists is meant.
    pub candidates: Vec<String>,
}

/// Where an import's paths start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Anchor {
    /// The folder of the importing file.
    File,
    /// The folder of the entry file, or the top of its package tree.
    Root,
    /// As `Root`, or a folder above it, from which the author may run the program.
    RootOrAbove,
    /// Any folder, since the program sets its own search path.
    Anywhere,
    /// Wherever the compiler would look for `#include "..."`.
    IncludePath,
    /// The same for `#include <...>`, which seldom means a file of the program.
    SystemPath,
    /// The source that implements a header, unless it is a program of its own.
    Implementation,
}

impl Import {
    pub(super) fn of(anchor: Anchor, path: impl Into<String>) -> Self {
        Self { anchor, candidates: vec![path.into()] }
    }
}

impl Outline {
    /// Lists everything once, and takes what the file defines out of what it wants.
    pub(super) fn tidied(mut self) -> Self {
        for names in [&mut self.defines, &mut self.needs, &mut self.may_need, &mut self.extends] {
            names.sort_unstable();
            names.dedup();
            names.retain(|name| name != "main");
        }
        for names in [&mut self.needs, &mut self.may_need, &mut self.extends] {
            names.retain(|name| self.defines.binary_search(name).is_err());
        }
        self
    }
}
