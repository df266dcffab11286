//! Plain suites: inputs and answers that are paired by their names. A folder that shows no other
//! format is one.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::PathBuf;

use super::{case_extras, coci};
use crate::model::{Error, NamedFile, Result, Suite};
use crate::suite::case_location::{CaseLocation, CasePatterns};
use crate::suite::coursework::{self, CaseReader};
use crate::suite::demand::Demand;
use crate::suite::layout::{self, Pair, Pairing, split_extension};
use crate::suite::probes::{self, PROBE_FOLDERS};
use crate::suite::programs::Programs;
use crate::suite::settings::{self, Settings};
use crate::suite::tree::Tree;
use crate::suite::{expectations, groups, solutions, unused};
use crate::text;
use crate::text::path::{is_within, split};

/// Files that only an ICPC package gives a meaning to.
const PACKAGE_FILES: [&str; 5] =
    ["problem.yml", "testdata.yaml", "test_group.yaml", ".timelimit", ".memlimit"];

pub fn read(
    suite: &mut Suite,
    programs: Programs,
    settings: &Settings,
    demand: Demand,
) -> Result<()> {
    // A case's own folder of files is all that a suite needs to be coursework.
    if case_extras::working_files(programs.tree).is_some() {
        coursework::rules_of(suite);
    }
    let reader = CaseReader::new(programs.tree, settings, demand)?;
    let mut tree = coursework::without_named_files(programs.tree, settings);
    let own_files = reader.own_files();
    if !own_files.is_empty() {
        tree = Cow::Owned(tree.without(|name| own_files.contains(name)));
    }
    let tree = &*tree;
    let mut pairing = find_pairs(tree, settings)?;
    for pair in &mut pairing.pairs {
        if pair.name.starts_with("data/") {
            pair.name.drain(.."data/".len());
        }
    }
    pairing.pairs.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some([a, b]) = pairing.pairs.windows(2).find(|pairs| pairs[0].name == pairs[1].name) {
        let cause = format!("this and `{}` are both the case `{}`", b.input.name, a.name);
        return Err(tree.error(&a.input.name, cause).with_remedy("rename or remove one"));
    }
    warn_of_leftovers(suite, Programs { tree, ..programs }, &pairing);
    warn_of_package_files(suite, tree, settings);
    let has_subtasks = coci::has_subtasks(&pairing.pairs)
        && settings.first_case_key().is_none()
        && settings.scoring_tables().is_empty();
    if suite.submission.is_some() {
        suite.cases = reader.read(pairing.pairs)?;
        coursework::read_unit_tests(suite, programs, settings, &reader.defaults.files, demand)?;
        suite.new_case = reader.defaults;
    } else {
        suite.cases = pairing.pairs.into_iter().map(Pair::into_case).collect();
    }
    warn_of_case_folders(suite, programs.tree);
    for folder in probe_folders() {
        suite.probes.extend(probes::read(tree, folder)?);
    }
    if has_subtasks {
        coci::arrange(suite, tree, settings, demand)?;
    } else {
        suite.scoring = groups::arrange(&mut suite.cases, settings, demand)?;
    }
    expectations::read(programs, suite, solutions::by_first_failure)
}

/// Without `data/bad`, which in a plain suite may well hold cases.
fn probe_folders() -> impl Iterator<Item = &'static str> {
    PROBE_FOLDERS.into_iter().filter(|folder| folder.contains("valid"))
}

fn is_no_probe(file: &&NamedFile) -> bool {
    !probe_folders().any(|folder| is_within(&file.name, folder))
}

fn find_pairs<'a>(tree: &'a Tree, settings: &Settings) -> Result<Pairing<'a>> {
    let anywhere = || layout::pair(tree, layout::data_files(tree).filter(is_no_probe));
    let Some(key) = &settings.keys.cases else { return anywhere() };
    match key.get_ref() {
        CaseLocation::Folder(folder) if folder.is_empty() => anywhere(),
        CaseLocation::Folder(folder)
            if tree.under(folder).is_empty() && settings.keys.case.is_empty() =>
        {
            let error =
                settings.error(key, format!("the suite has no folder `{folder}` with files"));
            Err(Error { remedy: text::did_you_mean(folder, layout::data_folders(tree)), ..error })
        }
        CaseLocation::Folder(folder) => {
            layout::pair(tree, tree.under(folder).iter().filter(is_no_probe))
        }
        CaseLocation::Patterns(patterns) => {
            let pairing = pair_by_patterns(tree, patterns)?;
            if pairing.pairs.is_empty() {
                let cause = format!("no input matches `{}`", patterns.input.file_of("*"));
                return Err(settings.error(key, cause));
            }
            Ok(pairing)
        }
    }
}

fn pair_by_patterns<'a>(tree: &'a Tree, patterns: &CasePatterns) -> Result<Pairing<'a>> {
    let mut pairing = Pairing::default();
    for file in tree.files() {
        // Where both match, as `*` and `*.a` do, the one that leaves less to its `*` decides.
        match (patterns.input.case_of(&file.name), patterns.answer.case_of(&file.name)) {
            (Some(name), other) if other.is_none_or(|other| name.len() < other.len()) => {
                let wanted = patterns.answer.file_of(name);
                let Some(answer) = tree.get(&wanted) else {
                    let error = tree.error(&file.name, "this input has no answer file");
                    return Err(error.with_remedy(format!("add `{wanted}`")));
                };
                pairing.pairs.push(Pair { name: name.into(), input: file, answer: Some(answer) });
            }
            (_, Some(name)) if tree.get(&patterns.input.file_of(name)).is_none() => {
                pairing.stray_answers.push(file);
            }
            _ => {}
        }
    }
    Ok(pairing)
}

fn warn_of_leftovers(suite: &mut Suite, programs: Programs, pairing: &Pairing) {
    let strays = pairing.stray_answers.iter().map(|file| file.name.as_str());
    unused::warn(suite, programs.tree, strays.clone(), "an answer without an input is not used");
    let answers = pairing.pairs.iter().filter_map(|pair| Some(pair.answer?.name.as_str()));
    let answered: HashSet<&str> = answers.clone().map(|name| split_extension(name).0).collect();
    let inputs = pairing.pairs.iter().map(|pair| pair.input.name.as_str());
    let known: HashSet<&str> = inputs.chain(answers).chain(strays).collect();
    let is_left = |file: &&NamedFile| {
        let (stem, extension) = split_extension(&file.name);
        // Beside an answer, an `.out` is only somebody's output.
        let is_output = extension.eq_ignore_ascii_case("out") && answered.contains(stem);
        !known.contains(file.name.as_str()) && !is_output
    };
    let leftovers = layout::data_files(programs.tree).filter(is_no_probe).filter(is_left);
    unused::warn_of_cases(suite, programs, leftovers);
}

/// Warns of a `NAME.files/` or a `NAME.outputs/` that no case uses.
fn warn_of_case_folders(suite: &mut Suite, tree: &Tree) {
    let files = suite.cases.iter().flat_map(|case| case.files.iter().chain(&case.expected.files));
    let used: HashSet<_> =
        files.filter_map(|file| file.content.path().map(PathBuf::from)).collect();
    let is_unused = |file: &&NamedFile| {
        (file.name.contains(".files/") || file.name.contains(".outputs/"))
            && file.content.path().is_some_and(|path| !used.contains(path))
    };
    let cause = "not used: no case has this folder's name, or `record` leaves out \"files\"";
    unused::warn(
        suite,
        tree,
        layout::data_files(tree).filter(is_unused).map(|file| &*file.name),
        cause,
    );
}

fn warn_of_package_files(suite: &mut Suite, tree: &Tree, settings: &Settings) {
    let cause = "not used, because only an ICPC package with a problem.yaml has it";
    for wanted in PACKAGE_FILES {
        let names = tree.files().iter().map(|file| file.name.as_str());
        unused::warn(suite, tree, names.filter(|name| split(name).1 == wanted), cause);
    }
    // These may serve a checker that suite.toml names.
    if settings.keys.checker.as_ref().is_none_or(|table| table.get_ref().program.is_none()) {
        let folders = ["output_validator", "output_validators"];
        unused::warn(suite, tree, folders.into_iter().filter(|f| !tree.under(f).is_empty()), cause);
    }
    if tree.get(settings::FILE_NAME).is_none() && case_extras::is_launcher(tree, "run.sh") {
        let cause = "not used: programs are started without it";
        unused::warn(suite, tree, ["run.sh"], cause);
    }
    if tree.children("include").iter().any(|name| tree.get(name).is_some()) {
        unused::warn(suite, tree, ["include"], "not used: its files are not added to submissions");
    }
}
