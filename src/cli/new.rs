//! `grader new`.

use super::exit::Exit;
use crate::config::Config;
use crate::model::{Error, Result};
use crate::{report, suite, text};

#[derive(Debug, clap::Args)]
pub struct NewArgs {
    /// The new suite's id, or a path with a `/` to put it somewhere else
    id: String,
    /// The kind of assignment: a contest problem with a generator or with its input described, a command-line tool, a program that prompts, unit tests, or a Makefile
    #[arg(long, default_value = suite::template_kinds()[0], value_parser = suite::template_kinds())]
    kind: String,
}

pub fn new(NewArgs { id, kind }: &NewArgs, config: &Config) -> Result<Exit> {
    let folder = match config.suite_folders.first() {
        _ if id.contains('/') => std::path::absolute(id).map_err(Error::writing(id.as_ref()))?,
        _ if id.is_empty() || id.starts_with('.') || id.contains(char::is_control) => {
            return Err(
                Error::input(format!("`{id}` cannot be an id")).with_remedy("try one like week1")
            );
        }
        Some(suites) => suites.join(id),
        None => {
            let error = Error::input("grader.toml names no folder for suites");
            return Err(error.with_remedy(format!("give a path such as ./{id}")));
        }
    };
    suite::write_template(kind, &folder)?;
    let (folder, id) = (suite::shown(&folder), text::printable_line(id));
    let folder = text::printable_line(folder.display().to_string());
    report::print(&format!(
        "Wrote {folder}, a working suite of the {kind} kind. Make it yours, then run:\n  \
         grader gen {id}\n  grader verify {id}\n"
    ));
    Ok(Exit::Success)
}
