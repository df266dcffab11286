//! Makes a `Program` of a file or a folder in a suite.

use std::io::Read;

use super::layout::split_extension;
use super::tree::{Tree, split_name};
use crate::language::{BUILD_SCRIPT, Language, Languages, Shebang, defines_main};
use crate::model::{NamedFile, Program, Result};
use crate::text;

/// What a suite says about a program, in place of what its files suggest.
#[derive(Clone, Copy, Default)]
pub struct Stated<'a> {
    pub language: Option<&'a str>,
    pub entry: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub struct Programs<'a> {
    pub tree: &'a Tree,
    pub languages: &'a Languages,
}

impl Programs<'_> {
    /// A file alone, or everything in a folder.
    pub fn read(self, name: &str, stated: Stated) -> Result<Program> {
        let files = match self.tree.get(name) {
            Some(file) => vec![NamedFile { name: split_name(name).1.into(), ..file.clone() }],
            None => self.tree.contents(name),
        };
        self.assemble(name, files, stated)
    }

    /// A checker, validator, generator or reference. It may bring `build` and `run` scripts, and a
    /// single file takes along the headers and modules that lie beside it or at the suite's top.
    pub fn read_tool(self, name: &str) -> Result<Program> {
        if self.tree.get(name).is_none() {
            let mut companions = self.tree.contents(name);
            let script =
                ["build", "run"].iter().find_map(|s| companions.iter().position(|f| f.name == *s));
            let Some(script) = script else { return self.read(name, Stated::default()) };
            let entry = companions.remove(script);
            return Ok(Program { language: BUILD_SCRIPT.into(), entry, companions });
        }
        let mut program = self.read(name, Stated::default())?;
        let Some(language) = self.languages.get(&program.language) else { return Ok(program) };
        let neighbours = [split_name(name).0, ""].map(|folder| self.tree.children(folder));
        for file in neighbours.iter().flatten().filter_map(|name| self.tree.get(name)) {
            let short = split_name(&file.name).1;
            if language.owns(short)
                && program.files().all(|taken| taken.name != short)
                && !is_other_program(language, file)?
            {
                program.companions.push(NamedFile { name: short.into(), ..file.clone() });
            }
        }
        Ok(program)
    }

    fn assemble(self, name: &str, mut files: Vec<NamedFile>, stated: Stated) -> Result<Program> {
        let language = match stated.language {
            Some(id) => self.languages.get(id).ok_or_else(|| {
                self.tree.error(name, format!("the language `{id}` is not supported"))
            })?,
            None => self.language_of(name, &files)?,
        };
        let Some(entry) = entry_of(language, &files, stated.entry)? else {
            let error = self.tree.error(name, "cannot tell which file the program starts in");
            return Err(error.with_remedy("name it `main`"));
        };
        let entry = files.remove(entry);
        Ok(Program { language: language.id.clone(), entry, companions: files })
    }

    fn language_of(&self, name: &str, files: &[NamedFile]) -> Result<&Language> {
        let named = |file: &&NamedFile| self.languages.for_name(&file.name).is_some();
        let any_named = files.iter().any(|file| named(&file));
        let mut found: Vec<&Language> = Vec::new();
        for file in files.iter().filter(|file| !any_named || named(file)) {
            let mut start = Vec::new();
            // A file that cannot be read to the end is reported when it is built.
            let _ = file.content.open()?.take(256).read_to_end(&mut start);
            let language = self.languages.for_file(&file.name, &start);
            let python2 = Shebang::parse(&start).is_some_and(|s| s.name().starts_with("python2"));
            if python2 && language.is_some_and(|language| language.id == "python") {
                return Err(self.tree.error(name, "Python 2 is not supported"));
            }
            found.extend(language.filter(|new| found.iter().all(|old| old.id != new.id)));
        }
        let cause = match (&found[..], files) {
            ([language], _) => return Ok(language),
            ([a, b], _) if a.extensions == b.extensions => return Ok(a),
            ([a, b, ..], _) => format!("the program mixes {} and {}", a.id, b.id),
            ([], [file]) => match split_extension(&file.name).1 {
                "ctd" => "the Checktestdata language is not supported".into(),
                "viva" => "the VIVA language is not supported".into(),
                _ => format!("`{}` is in no known language", file.name),
            },
            ([], _) => "no file here is in a known language".into(),
        };
        Err(self.tree.error(name, cause))
    }
}

/// Whether taking `file` along would give a compiled program a second entry point.
fn is_other_program(language: &Language, file: &NamedFile) -> Result<bool> {
    let extension = split_extension(&file.name).1.to_lowercase();
    Ok(!language.headers.contains(&extension) && has_main(language, file)?)
}

fn has_main(language: &Language, file: &NamedFile) -> Result<bool> {
    Ok(defines_main(&language.id, &text::decode(&file.content.read()?)) == Some(true))
}

fn entry_of(
    language: &Language,
    files: &[NamedFile],
    stated: Option<&str>,
) -> Result<Option<usize>> {
    if files.len() == 1 {
        return Ok(Some(0));
    }
    let is_source = |&index: &usize| {
        language.extensions.contains(&split_extension(&files[index].name).1.to_lowercase())
    };
    let sources: Vec<usize> = (0..files.len()).filter(is_source).collect();
    let called = |wanted: &str| {
        let is_it = |name: &str| name == wanted || split_extension(name).0 == wanted;
        sources.iter().copied().find(|&index| is_it(&files[index].name))
    };
    if let Some(stated) = stated {
        return Ok(called(stated).or_else(|| called(&stated.replace('.', "/"))));
    }
    let mut starts = Vec::new();
    for &index in &sources {
        if has_main(language, &files[index])? {
            starts.push(index);
        }
    }
    Ok(match (&starts[..], &sources[..]) {
        (&[only], _) | (_, &[only]) => Some(only),
        _ => ["__main__", "main", "Main"].into_iter().find_map(called),
    })
}
