//! `prog/`, in which the end of a file's name says what it is.

use crate::language::stem;
use crate::model::{Checker, CheckerProgram, Convention, Expectation, Result, Suite};
use crate::suite::formats::package;
use crate::suite::formats::yaml::Node;
use crate::suite::programs::Programs;
use crate::suite::settings::Settings;
use crate::suite::solutions::{by_first_failure, note_unrun};
use crate::text::path::split;

pub fn read(
    programs: Programs,
    task: &str,
    config: Option<&Node>,
    settings: &Settings,
    suite: &mut Suite,
) -> Result<()> {
    let (tree, key) = (programs.tree, |name| config?.get(name));
    let files = tree.children("prog");
    let (headers, sources): (Vec<&str>, Vec<&str>) =
        files.into_iter().partition(|name| programs.languages.is_header(name));
    read_libraries(programs, key("extra_compilation_files"), key("extra_compilation_args"), suite)?;
    for path in sources {
        let file = split(path).1;
        let Some(role) = stem(file).strip_prefix(task) else { continue };
        let program = || programs.read_listed(path, &headers, None);
        let points = key("sinol_expected_scores").and_then(|all| all.get(file)?.get("points"));
        match (role, points) {
            ("soc", _) if settings.has_interactor() => {}
            ("chk", _) if settings.keys.checker.is_some() => {}
            ("soc", _) => {
                return Err(tree.error(path, "interactive sinol packages are not supported"));
            }
            ("chk", _) => {
                suite.checker =
                    Checker::Program(Box::new(CheckerProgram::new(program()?, Convention::Sinol)));
            }
            ("", _) => {
                let accepted = Vec::from_iter(by_first_failure("accepted", suite));
                package::add_solution(suite, path, program(), accepted, true);
            }
            (_, Some(points)) => {
                let points = points.number()?;
                let expectation =
                    Expectation { score: Some(points..=points), ..Expectation::default() };
                package::add_solution(suite, path, program(), vec![expectation], false);
            }
            ("inwer", _) => note_unrun(suite, path, "sinol's validators are not supported"),
            _ if role.trim_start_matches(['s', 'b']).starts_with(|c: char| c.is_ascii_digit()) => {
                note_unrun(suite, path, "`sinol_expected_scores` does not have it");
            }
            _ => {}
        }
    }
    Ok(())
}

/// The files that solutions are built with. Arguments that only name those say nothing more.
fn read_libraries(
    programs: Programs,
    files: Option<&Node>,
    args: Option<&Node>,
    suite: &mut Suite,
) -> Result<()> {
    let names = files.map_or(Ok(Vec::new()), Node::words)?;
    let paths: Vec<String> = names.iter().map(|name| format!("prog/{name}")).collect();
    if let Some(missing) = paths.iter().find(|path| programs.tree.get(path).is_none()) {
        return Err(programs
            .tree
            .error(missing, "`extra_compilation_files` names this, but it is missing"));
    }
    package::build_with(suite, programs, &Vec::from_iter(paths.iter().map(String::as_str)));
    for (_, own) in args.map_or(Ok(&[][..]), Node::entries)? {
        if let Some(word) = own.words()?.iter().find(|word| !names.contains(word)) {
            suite.doubt(own.error(format!("the compiler is not given `{word}`")));
        }
    }
    Ok(())
}
