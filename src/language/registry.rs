//! The languages of one run: the built-in ones, as `grader.toml` changes and adds to them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::definition::{Language, ProgramForm};
use super::library_folders::library_files;
use super::names::extension_of;
use super::shebang::Shebang;
use super::{c, cpp, csharp, executable, go, java, javascript, kotlin, python, ruby, rust};
use crate::model::Error;
use crate::text;

/// A `[language.ID]` table: `paths`, `include` and `env` add to the built-in language, and other keys replace.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageSettings {
    extensions: Option<Vec<String>>,
    headers: Option<Vec<String>>,
    tool: Option<String>,
    locate: Option<Vec<String>>,
    version: Option<Vec<String>>,
    paths: Vec<String>,
    include: Vec<String>,
    env: BTreeMap<String, String>,
    compile: Option<Vec<String>>,
    run: Option<Vec<String>>,
    out_of_memory: Option<Vec<String>>,
    install: Option<String>,
    hello: Option<String>,
    #[serde(skip)]
    folder: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn builtin() -> Self {
        Self(vec![
            c::language(),
            cpp::language(),
            rust::language(),
            go::language(),
            java::language(),
            python::cpython(),
            python::pypy(),
            javascript::language(),
            kotlin::language(),
            csharp::language(),
            ruby::language(),
            executable::ready(),
            executable::scripted(),
        ])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }

    pub fn require(&self, id: &str) -> Result<&Language, Error> {
        self.get(id).ok_or_else(|| Error::input(format!("unknown language `{id}`")))
    }

    pub fn get(&self, id: &str) -> Option<&Language> {
        self.iter().find(|language| language.id == id)
    }

    /// Whether a file with this name is a header in any language.
    pub fn is_header(&self, name: &str) -> bool {
        self.iter().any(|language| language.is_header(name))
    }

    pub fn of_form(&self, form: ProgramForm) -> Option<&Language> {
        self.iter().find(|language| language.form == form)
    }

    /// The language that an ICPC package means by `code`.
    pub fn for_package_code(&self, code: &str) -> Option<&Language> {
        let by_code = || self.iter().find(|language| language.package_codes.contains(&code));
        self.get(code).or_else(by_code)
    }

    /// The language that a file's extension stands for.
    pub fn for_name(&self, name: &str) -> Option<&Language> {
        let extension = if name.ends_with(".C") { "cpp".into() } else { extension_of(name)? };
        let usual = self.iter().find(|language| language.extensions.contains(&extension));
        usual.or_else(|| self.iter().find(|language| language.is_source(name)))
    }

    /// The language of a file that begins with `start`: by its name, its `#!` line or an ELF header.
    pub fn for_file(&self, name: &str, start: &[u8]) -> Option<&Language> {
        let interpreter = Shebang::parse(start).map(|shebang| shebang.name().to_owned());
        let interpreted = interpreter
            .as_ref()
            .and_then(|name| self.iter().find(|language| language.tools.contains(name)));
        match (self.for_name(name), interpreted) {
            (Some(named), Some(asked))
                if asked.extensions == named.extensions && asked.is_source(name) =>
            {
                Some(asked)
            }
            (Some(language), _) | (None, Some(language)) => Some(language),
            _ if interpreter.is_some() || executable::is_elf(start) => {
                self.of_form(ProgramForm::Executable)
            }
            _ => None,
        }
    }

    /// The language in which a text is plainly a program, whatever its file is called.
    pub fn for_source(&self, text: &str) -> Option<&Language> {
        let mut claiming = self.iter().filter(|language| !language.extensions.is_empty());
        claiming.find(|language| language.conventions.is_plainly_program(text))
    }

    /// Changes or adds a language, or says what is wrong with the table.
    pub fn apply(&mut self, id: &str, settings: LanguageSettings) -> Result<(), String> {
        let position = self.0.iter().position(|language| language.id == id);
        let claims_extensions = settings.extensions.is_some();
        let is_whole = claims_extensions && settings.run.is_some();
        let base = base_of_whole_table(id).filter(|_| is_whole).or_else(|| self.get(id).cloned());
        let language = settings.applied_to(base.unwrap_or_else(|| Language::blank(id)));
        if language.run.is_empty() || (position.is_none() && language.extensions.is_empty()) {
            let known = self.iter().map(|language| language.id.as_str());
            let nearest = text::did_you_mean(id, known).map(|hint| format!("; {hint}"));
            let nearest = nearest.unwrap_or_default();
            return Err(format!("the language `{id}` needs `extensions` and `run`{nearest}"));
        }
        check_include(&language)?;
        if let Some(index) = position {
            self.0.remove(index);
        }
        // The first language with an extension gets the files, so one that claims some goes first.
        self.0.insert(position.filter(|_| !claims_extensions).unwrap_or(0), language);
        Ok(())
    }
}

fn check_include(language: &Language) -> Result<(), String> {
    if !language.include.is_empty() && language.libraries.search_variable().is_none() {
        return Err(format!("the language `{}` takes no `include`; use `paths`", language.id));
    }
    match language.include.iter().find(|name| !language.settings_folder.join(name).is_dir()) {
        Some(name) => Err(format!("`{name}` in `include` is not a folder")),
        None => Ok(()),
    }
}

/// Tables added these languages before they were built in. Such a table may name another tool, so it
/// inherits no command.
fn base_of_whole_table(id: &str) -> Option<Language> {
    match id {
        "kotlin" => Some(kotlin::without_commands()),
        "csharp" | "ruby" => Some(Language::blank(id)),
        _ => None,
    }
}

impl LanguageSettings {
    /// With relative paths starting in `folder`.
    pub fn in_folder(self, folder: &Path) -> Self {
        Self { folder: folder.into(), ..self }
    }

    fn local_files(&self) -> Vec<PathBuf> {
        let named = self.paths.iter().chain(&self.include).map(|name| self.folder.join(name));
        let real = named.filter_map(|path| path.canonicalize().ok());
        let is_local = |path: &PathBuf| path.starts_with(&self.folder) && *path != self.folder;
        real.filter(is_local).flat_map(|path| library_files(&path)).collect()
    }

    fn applied_to(self, base: Language) -> Language {
        let bare = |list: Vec<String>| {
            list.iter().map(|name| name.trim_start_matches('.').to_lowercase()).collect()
        };
        Language {
            local_files: self.local_files().into(),
            has_own_compile: self.compile.is_some(),
            include: self.include,
            settings_folder: self.folder,
            extensions: self.extensions.map_or(base.extensions, bare),
            headers: self.headers.map_or(base.headers, bare),
            tools: self.tool.map_or(base.tools, |tool| vec![tool]),
            locate: self.locate.unwrap_or(base.locate),
            version: self.version.unwrap_or(base.version),
            paths: [base.paths, self.paths].concat(),
            env: base.env.into_iter().chain(self.env).collect(),
            compile: self.compile.unwrap_or(base.compile),
            run: self.run.unwrap_or(base.run),
            out_of_memory: self.out_of_memory.unwrap_or(base.out_of_memory),
            install: self.install.unwrap_or(base.install),
            hello: self.hello.unwrap_or(base.hello),
            ..base
        }
    }
}
