//! Turns files as they were handed in into files that a toolchain accepts.

use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use super::material::Stamp;
use super::toolchain::{Toolchain, is_tool};
use super::{Judge, java};
use crate::cache::{Key, KeyBuilder};
use crate::language::{BUILD_SCRIPT, EXECUTABLE, Language, Shebang, extension_of};
use crate::model::{
    Blob, ByteSize, Error, Limits, MAX_SOURCE, NamedFile, Program, Result, SourceText, Suite,
};
use crate::text;

const MAX_PROGRAM: ByteSize = ByteSize::mib(256);
/// How much of a program's source a report carries.
const REPORTED_BYTES: usize = 32 << 10;
/// A lone file is built under this name, so that its own can neither confuse a tool nor miss the cache.
const LONE_STEM: &str = "solution";

/// A program that is ready to build.
pub struct Staged {
    pub toolchain: Arc<Toolchain>,
    /// Equal for programs that behave the same.
    pub key: Key,
    /// The entry file first.
    pub(super) files: Vec<StagedFile>,
    pub(super) main_class: String,
    /// The start of a script's command.
    pub(super) interpreter: Vec<String>,
    /// Why it cannot be built, when no compiler is needed to tell.
    pub(super) refusal: Option<String>,
}

pub(super) struct StagedFile {
    pub name: String,
    pub given_name: String,
    /// Source text is in memory, as UTF-8.
    pub content: Blob,
    is_text: bool,
    stamp: Stamp,
}

impl StagedFile {
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Blob::Memory(bytes) if self.is_text => std::str::from_utf8(bytes).ok(),
            _ => None,
        }
    }
}

/// The suite's limits with the language's allowance.
pub fn limits_for(suite: &Suite, language: &str) -> Limits {
    suite.allowances.get(language).map_or(suite.limits, |allowance| allowance.apply(suite.limits))
}

/// `program` with the files that the suite adds to every submission, which replace its own.
pub fn with_included(program: &Program, suite: &Suite) -> Program {
    let mut program = program.clone();
    let included = suite.included.get(&program.language).or_else(|| suite.included.get("default"));
    for file in included.into_iter().flatten() {
        program.companions.retain(|own| own.name != file.name);
        let is_driver = ["main.py", "__main__.py", "main.js", "main.rs"]
            .contains(&file.name.as_str())
            && extension_of(&file.name) == extension_of(&program.entry.name);
        if file.name == program.entry.name {
            program.entry = file.clone();
        } else if is_driver {
            program.companions.push(std::mem::replace(&mut program.entry, file.clone()));
        } else {
            program.companions.push(file.clone());
        }
    }
    program
}

impl Judge {
    pub fn stage(&self, program: &Program) -> Result<Staged> {
        let toolchain = self.toolchain(&program.language)?;
        let language = &toolchain.language;
        let (mut files, mut refusal, mut total) = (Vec::new(), None, 0);
        for (index, file) in program.files().enumerate() {
            let is_text = language.owns(&file.name)
                || (index == 0 && language.id != EXECUTABLE)
                || is_script(file)?;
            let size = file.content.size()?;
            total += size;
            if (is_text && size > MAX_SOURCE.0) || total > MAX_PROGRAM.0 {
                let cause = format!(
                    "too large: a source file may be {MAX_SOURCE}, and a whole program {MAX_PROGRAM}"
                );
                refusal = Some(format!("{}: {cause}", text::printable_line(&file.name)));
                files.push(stage_file(
                    &NamedFile { content: Blob::memory([]), ..file.clone() },
                    false,
                )?);
                break;
            }
            files.push(stage_file(file, is_text)?);
        }
        if let ([lone], false) = (&mut files[..], language.id == BUILD_SCRIPT) {
            lone.name = lone_name(language, &lone.name);
        }
        let main_class =
            if language.id == "java" { name_java_files(&mut files) } else { Some(String::new()) };
        let interpreter = match files[0].text().filter(|_| language.id == EXECUTABLE) {
            Some(script) => interpreter_of(script)?,
            None => Vec::new(),
        };

        let mut key = KeyBuilder::new("program");
        key.key(&toolchain.identity).text(&self.sandbox.level().to_string());
        key.text(refusal.as_deref().unwrap_or_default());
        for file in &files {
            key.text(&file.name).key(&Key::of_blob(&file.content)?);
        }
        if let Some(path) = interpreter.first() {
            key.key(&self.interpreters.get(path.clone(), || Key::of_blob(&Blob::file(path)))?);
        }
        let main_class = main_class.unwrap_or_default();
        Ok(Staged { key: key.finish(), toolchain, files, main_class, interpreter, refusal })
    }
}

impl Staged {
    /// The source as a report shows it.
    pub fn sources(&self) -> Vec<SourceText> {
        let mut room = REPORTED_BYTES;
        let texts =
            self.files.iter().filter_map(|file| Some((file, file.text()?.replace("\r\n", "\n"))));
        let excerpt = |(file, source): (&StagedFile, String)| {
            let content = text::head_excerpt(source.as_bytes(), source.len() as u64, room);
            room = room.saturating_sub(source.len());
            SourceText { name: file.given_name.clone(), content }
        };
        texts.map(excerpt).collect()
    }

    /// `message` with each file under the name that its author gave it.
    pub fn with_given_names(&self, message: &str) -> String {
        let renamed = self
            .files
            .iter()
            .filter(|file| file.name != file.given_name && file.name.contains('.'));
        renamed.fold(message.into(), |message: String, file| {
            message.replace(&file.name, &text::printable_line(&file.given_name))
        })
    }

    /// False if a file that was left on disk has changed since `key` was taken.
    pub fn is_unchanged(&self) -> bool {
        self.files.iter().all(|file| file.stamp == Stamp::of(&file.content))
    }

    /// The files to hand to the compiler: not headers, nor those that another file includes.
    pub(super) fn compiled_names(&self) -> Vec<String> {
        let extensions = &self.toolchain.language.extensions;
        let is_included = |name: &str| {
            let quoted = format!("{}\"", name.rsplit('/').next().unwrap_or(name));
            let lines = self.files.iter().filter_map(StagedFile::text).flat_map(str::lines);
            let mut includes =
                lines.filter(|line| line.trim_start().starts_with('#') && line.contains("include"));
            includes.any(|line| {
                line.contains(&format!("\"{quoted}")) || line.contains(&format!("/{quoted}"))
            })
        };
        let companions = self.files[1..].iter().filter(|file| {
            extension_of(&file.name).is_some_and(|extension| extensions.contains(&extension))
                && !is_included(&file.name)
        });
        self.files[..1].iter().chain(companions).map(|file| as_argument(&file.name)).collect()
    }
}

/// A name that no tool takes for an option or a file of options.
pub(super) fn as_argument(name: &str) -> String {
    if name.starts_with(char::is_alphanumeric) { name.into() } else { format!("./{name}") }
}

fn is_script(file: &NamedFile) -> Result<bool> {
    let mut start = Vec::new();
    let _ = file.content.open_unbuffered()?.take(200).read_to_end(&mut start);
    Ok(Shebang::parse(&start).is_some())
}

fn stage_file(file: &NamedFile, is_text: bool) -> Result<StagedFile> {
    let content = match is_text {
        true => Blob::memory(clean_source(&file.content.read()?)),
        false => file.content.clone(),
    };
    // The runner would fill in this one placeholder wherever it stood.
    let name = file.name.replace("{scratch}", "_scratch_");
    Ok(StagedFile {
        name,
        given_name: file.name.clone(),
        stamp: Stamp::of(&content),
        content,
        is_text,
    })
}

fn clean_source(bytes: &[u8]) -> String {
    let mut source = text::decode(bytes).replace("\r\n", "\n");
    // Python would go by a declaration that is no longer true.
    if std::str::from_utf8(bytes).is_err() || bytes.starts_with("\u{feff}".as_bytes()) {
        let opening: usize = source
            .split_inclusive('\n')
            .take(2)
            .take_while(|line| line.starts_with('#'))
            .map(str::len)
            .sum();
        let undeclared =
            source[..opening].replace("coding:", "coding was").replace("coding=", "coding was ");
        source.replace_range(..opening, &undeclared);
    }
    source
}

fn lone_name(language: &Language, given: &str) -> String {
    let own = extension_of(given).filter(|extension| language.extensions.contains(extension));
    match own.as_ref().or(language.extensions.first()) {
        Some(extension) => format!("{LONE_STEM}.{extension}"),
        None => LONE_STEM.into(),
    }
}

/// Names each file after its public type, and returns the class to start.
fn name_java_files(files: &mut [StagedFile]) -> Option<String> {
    let mut main_class = None;
    for file in files.iter_mut().filter(|file| extension_of(&file.name).as_deref() == Some("java"))
    {
        let outline = java::outline(file.text().unwrap_or_default());
        let (folder, name) = file.name.split_at(file.name.rfind('/').map_or(0, |slash| slash + 1));
        let stem = outline.public_type.as_deref().unwrap_or(&name[..name.len() - ".java".len()]);
        let stem = if outline.has_bare_main { LONE_STEM } else { stem };
        let own = if outline.has_bare_main {
            Some(stem.into())
        } else {
            outline.main_classes.first().cloned()
        };
        file.name = format!("{folder}{stem}.java");
        main_class = main_class.or(own);
    }
    main_class
}

/// Only the system's own commands: a `#!` line must not be a way to have any other file granted.
fn interpreter_of(script: &str) -> Result<Vec<String>> {
    let Some(shebang) = Shebang::parse(script.as_bytes()) else { return Ok(Vec::new()) };
    let mut candidates =
        ["/usr/bin", "/bin"].iter().map(|folder| PathBuf::from(folder).join(shebang.name()));
    let found = candidates.find(|path| is_tool(path)).ok_or_else(|| {
        Error::judge(format!("the interpreter `{}` is not in /usr/bin", shebang.name()))
            .with_remedy("install it, or add it as a language in grader.toml")
    })?;
    Ok([found.to_string_lossy().into()].into_iter().chain(shebang.args).collect())
}
