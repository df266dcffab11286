//! Builds once what a suite's provided files make without any student's.
//!
//! The build runs in a folder of those files, beside a file that cannot compile for each of the
//! student's that they name. So nothing that it manages has taken a system header for the student's.

use std::io::Read;
use std::sync::Arc;

use super::command::as_argument;
use super::compiler::{self, Compilation};
use super::staged::{Staged, StagedFile};
use crate::cache::{Cache, Key, KeyBuilder};
use crate::exec::{Executor, Memo, bundle_of, files_in};
use crate::language::{is_build_file, is_makefile, stem};
use crate::model::{Blob, FileRole, NamedFile, Result};
use crate::runner::bundle::Bundle;
use crate::text::{path, shell};

#[derive(Default)]
pub struct SharedBuilds(Memo<Key, Result<Arc<[NamedFile]>>>);

impl SharedBuilds {
    /// The object and class files to add to this program's build.
    pub fn products_for(
        &self,
        staged: &Staged,
        executor: &mut Executor,
        cache: &Cache,
    ) -> Result<Arc<[NamedFile]>> {
        let Some(line) = shared_line(staged) else { return Ok(Arc::default()) };
        let mut key = KeyBuilder::new("shared build");
        key.key(&staged.environment).key(&staged.toolchain.identity).text(&line);
        for file in suites_files(staged) {
            key.text(&file.name).key(&Key::of_blob(&file.content)?);
        }
        let stand_ins = named_own_files(staged);
        let key = key.text(&stand_ins.join("\0")).finish();
        self.0.get(key, || {
            if let Some(stored) = cache.get_file(&key) {
                return products_in(stored);
            }
            log::debug!("building the provided files once: {line}");
            let files = bundle_of(
                suites_files(staged)
                    .map(|file| (&*file.name, &file.content))
                    .chain(stand_ins.iter().map(|name| (*name, &Blob::Embedded(b"#error\n")))),
            )?;
            let launch = compiler::shell_launch(staged, &line, vec![&files]);
            // What is not made here is made for each student.
            let Some(left) = Compilation::run(executor, &staged.toolchain, launch)?.files_left
            else {
                return Ok(Arc::default());
            };
            let products = products_in(left.stream())?;
            if !products.is_empty() && staged.is_unchanged() {
                let kept: Bundle =
                    bundle_of(products.iter().map(|file| (&*file.name, &file.content)))?;
                cache.put_file(&key, kept.stream());
            }
            Ok(products)
        })
    }
}

fn suites_files(staged: &Staged) -> impl Iterator<Item = &StagedFile> {
    let is_project = staged.build_line.is_some();
    staged.files.iter().filter(move |file| {
        file.role == FileRole::Supplied || (is_project && file.role == FileRole::Generated)
    })
}

/// The student's sources and headers whose names stand in the suite's.
fn named_own_files(staged: &Staged) -> Vec<&str> {
    let texts: Vec<&str> = suites_files(staged).filter_map(|file| file.text.as_deref()).collect();
    let own = staged
        .files
        .iter()
        .filter(|file| file.role == FileRole::Source && !is_build_file(&file.name));
    let is_named = |name: &&str| texts.iter().any(|text| text.contains(path::split(name).1));
    own.map(|file| &*file.name).filter(is_named).collect()
}

fn shared_line(staged: &Staged) -> Option<String> {
    let rules = staged.rules.as_ref()?;
    if !rules.has_own_build() {
        let template = staged.language().conventions.object_command(&staged.commands()[0])?;
        let sources: Vec<_> =
            staged.files.iter().filter(|file| object_name(file, staged).is_some()).collect();
        let names = sources.iter().map(|file| as_argument(&file.name));
        return (!sources.is_empty())
            .then(|| shell::line(staged.filled_compile(&template, names.collect())));
    }
    let has_makefile = rules.provided.iter().any(|file| is_makefile(&file.name));
    let has_sources = rules.provided.iter().any(|file| staged.language().is_source(&file.name));
    let making = rules.build.as_ref().filter(|line| {
        has_makefile && has_sources && shell::commands(line).iter().any(|command| command == "make")
    });
    let making = making.map(|line| format!("(export MAKEFLAGS=-k\n{line}\n)"));
    let testing = staged.framework().and_then(|framework| framework.shared_build(rules));
    [making, testing].into_iter().flatten().reduce(|first, second| format!("{first}\n{second}"))
}

/// The object file that may stand for a supplied source in the language's own build.
pub fn object_name(file: &StagedFile, staged: &Staged) -> Option<String> {
    let own = |file: &StagedFile| stem(path::split(&file.name).1).to_owned();
    let is_supplied = |file: &&StagedFile| file.role == FileRole::Supplied && file.is_compiled;
    let is_alone = || {
        staged.files.iter().filter(is_supplied).filter(|other| own(other) == own(file)).count() == 1
    };
    (is_supplied(&file) && is_alone()).then(|| format!("{}.o", own(file)))
}

fn products_in(stream: impl Read) -> Result<Arc<[NamedFile]>> {
    files_in(stream, |name| name.ends_with(".o") || name.ends_with(".class")).map(Arc::from)
}
