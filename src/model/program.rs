use super::{Blob, ByteSize};

/// The most that one source file may hold.
pub const MAX_SOURCE: ByteSize = ByteSize::mib(8);

/// Something to build and run: a submission, a checker, a generator.
#[derive(Clone, Debug)]
pub struct Program {
    /// An id from `language::Languages`.
    pub language: String,
    /// The file with the entry point.
    pub entry: NamedFile,
    /// Headers, classes, modules and data that travel with it.
    pub companions: Vec<NamedFile>,
}

#[derive(Clone, Debug)]
pub struct NamedFile {
    /// Relative to the program's own folder, with `/` separators and no `..`.
    pub name: String,
    pub content: Blob,
}

impl Program {
    pub fn files(&self) -> impl Iterator<Item = &NamedFile> {
        std::iter::once(&self.entry).chain(&self.companions)
    }
}
