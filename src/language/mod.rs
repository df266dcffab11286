//! Languages are rows of data, which `grader.toml` can change or add to.

mod builtin;
mod source;

use serde::Deserialize;

pub use source::*;

/// A ready executable, or a script with a `#!` line.
pub const EXECUTABLE: &str = "executable";
/// An ICPC program folder that brings its own `build` or `run` script.
pub const BUILD_SCRIPT: &str = "build-script";

/// In commands, `{tool}` is the real path of the tool; docs/configuration.md lists the other fields.
#[derive(Clone, Debug, Default)]
pub struct Language {
    pub id: String,
    /// Of files that can be an entry point, in lower case. The first is the usual one.
    pub extensions: Vec<String>,
    /// Of files that can only travel with a program, such as headers.
    pub headers: Vec<String>,
    /// Names to try on PATH, or paths.
    pub tools: Vec<String>,
    /// Arguments that make the tool, which may be a shim, print where it really is.
    pub locate: Vec<String>,
    pub version: Vec<String>,
    /// Further files and folders that the toolchain reads.
    pub paths: Vec<String>,
    pub env: Vec<(String, String)>,
    pub compile: Vec<String>,
    pub run: Vec<String>,
    /// A crash with one of these at the end of standard error ran out of memory.
    pub out_of_memory: Vec<String>,
    /// What to install when the tool is missing.
    pub install: String,
    /// A program that prints `hello`, for `grader doctor`.
    pub hello: String,
}

/// A `[language.ID]` table: the keys that it gives replace those of the built-in row.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageSettings {
    extensions: Option<Vec<String>>,
    headers: Option<Vec<String>>,
    tool: Option<String>,
    locate: Option<Vec<String>>,
    version: Option<Vec<String>>,
    paths: Option<Vec<String>>,
    env: std::collections::BTreeMap<String, String>,
    compile: Option<Vec<String>>,
    run: Option<Vec<String>>,
    out_of_memory: Option<Vec<String>>,
    install: Option<String>,
    hello: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn builtin() -> Self {
        Self(builtin::rows())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }

    pub fn get(&self, id: &str) -> Option<&Language> {
        self.iter().find(|language| language.id == id)
    }

    /// The language that a file's extension stands for.
    pub fn for_name(&self, name: &str) -> Option<&Language> {
        let extension = if name.ends_with(".C") { "cpp".into() } else { extension_of(name)? };
        self.iter().find(|language| language.extensions.contains(&extension))
    }

    /// The language of a file that begins with `start`: by its name, its `#!` line or an ELF header.
    pub fn for_file(&self, name: &str, start: &[u8]) -> Option<&Language> {
        let interpreter = Shebang::parse(start).map(|shebang| shebang.name().to_owned());
        let interpreted = interpreter.as_ref().and_then(|name| {
            self.iter().find(|row| row.id != BUILD_SCRIPT && row.tools.contains(name))
        });
        match (self.for_name(name), interpreted) {
            (Some(named), Some(asked)) if asked.extensions == named.extensions => Some(asked),
            (Some(language), _) | (None, Some(language)) => Some(language),
            _ if interpreter.is_some() || start.starts_with(b"\x7fELF") => self.get(EXECUTABLE),
            _ => None,
        }
    }

    /// Changes or adds a row, or says what is wrong with the table.
    pub fn apply(&mut self, id: &str, settings: LanguageSettings) -> Result<(), String> {
        fn replace<T>(field: &mut T, value: Option<T>) {
            value.into_iter().for_each(|value| *field = value);
        }
        let bare = |list: Vec<String>| {
            list.iter().map(|name| name.trim_start_matches('.').to_lowercase()).collect()
        };
        let position = self.0.iter().position(|language| language.id == id);
        let mut row = position.map(|index| self.0[index].clone()).unwrap_or_default();
        let claims_extensions = settings.extensions.is_some();
        row.id = id.into();
        replace(&mut row.extensions, settings.extensions.map(bare));
        replace(&mut row.headers, settings.headers.map(bare));
        replace(&mut row.tools, settings.tool.map(|tool| vec![tool]));
        replace(&mut row.locate, settings.locate);
        replace(&mut row.version, settings.version);
        replace(&mut row.paths, settings.paths);
        replace(&mut row.compile, settings.compile);
        replace(&mut row.run, settings.run);
        replace(&mut row.out_of_memory, settings.out_of_memory);
        replace(&mut row.install, settings.install);
        replace(&mut row.hello, settings.hello);
        row.env.extend(settings.env);
        if row.run.is_empty() || (position.is_none() && row.extensions.is_empty()) {
            let known = self.iter().map(|language| language.id.as_str());
            let nearest = crate::text::did_you_mean(id, known).map(|hint| format!("; {hint}"));
            let nearest = nearest.unwrap_or_default();
            return Err(format!("the language `{id}` needs `extensions` and `run`{nearest}"));
        }
        // The first row with an extension gets the files, so one that claims some goes first.
        position.map(|index| self.0.remove(index));
        self.0.insert(position.filter(|_| !claims_extensions).unwrap_or(0), row);
        Ok(())
    }
}

impl Language {
    /// Whether a file with this name can be part of a program in this language.
    pub fn owns(&self, name: &str) -> bool {
        extension_of(name)
            .is_some_and(|e| self.extensions.contains(&e) || self.headers.contains(&e))
    }
}

/// In lower case, without the dot.
pub fn extension_of(name: &str) -> Option<String> {
    let (_, extension) = name.rsplit('/').next()?.rsplit_once('.')?;
    Some(extension.to_lowercase())
}
