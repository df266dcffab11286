//! Keeps copies of secret material out of the files that samples share with the rest of a suite.

use std::collections::{HashMap, HashSet};

use super::contents::SharedFile;
use crate::model::{Blob, Case, Error, FileRole, NamedFile, Program, Result, Suite, Tool};
use crate::suite::location::shown;
use crate::text;

/// Leaving such a file out would change the samples' verdicts, so it fails the export.
pub fn check(suite: &Suite, shared: &[SharedFile]) -> Result<()> {
    let mut outgoing = HashMap::new();
    for one in shared {
        outgoing.extend(digest(&one.file.content)?.map(|digest| (digest, one)));
    }
    for content in suite.cases.iter().filter(|case| case.sample).flat_map(data_of) {
        if let Some(public) = digest(content)? {
            outgoing.remove(&public);
        }
    }
    if outgoing.is_empty() {
        return Ok(());
    }
    let secrets = [of_programs(suite, shared), of_tests(suite), of_cases(suite)?];
    for SecretContent { content, owner } in secrets.into_iter().flatten() {
        if let Some(copy) = digest(content)?.and_then(|digest| outgoing.get(&digest)) {
            let place = copy.file.content.path().map_or(copy.file.name.clone().into(), shown);
            let cause = format!(
                "the samples would take this along, and it is the same as {}",
                text::printable_line(owner)
            );
            let remedy = "move it out of what the samples use, or if students may have it, keep it only there";
            return Err(Error::input(cause).in_file(place).with_remedy(remedy));
        }
    }
    Ok(())
}

struct SecretContent<'a> {
    content: &'a Blob,
    /// Completes "it is the same as ...".
    owner: String,
}

/// Equal for a copy that an editor has saved again. None for a blank file, which tells nothing.
fn digest(content: &Blob) -> Result<Option<blake3::Hash>> {
    let bytes = content.read()?;
    if text::is_binary(&bytes) {
        return Ok(Some(blake3::hash(&bytes)));
    }
    let plain = text::decode(&bytes).replace('\r', "");
    Ok(Some(plain.trim()).filter(|text| !text.is_empty()).map(|text| blake3::hash(text.as_bytes())))
}

/// A case's input and all that it expects.
fn data_of(case: &Case) -> impl Iterator<Item = &Blob> {
    let outputs = case.expected.files.iter().map(|file| &file.content);
    [&case.input].into_iter().chain(&case.answer).chain(&case.expected.stderr).chain(outputs)
}

fn of_cases(suite: &Suite) -> Result<Vec<SecretContent<'_>>> {
    let (samples, secret): (Vec<_>, Vec<_>) = suite.cases.iter().partition(|case| case.sample);
    // Fixtures, and what a sample is given under the same name, are no one case's.
    let mut common = HashSet::new();
    for file in samples.iter().flat_map(|case| &case.files) {
        common.insert((&file.name, digest(&file.content)?));
    }
    let is_fixture = |file: &NamedFile| {
        suite.new_case.files.iter().any(|one| one.content.path() == file.content.path())
    };
    let mut secrets = Vec::new();
    for case in secret {
        let mut contents: Vec<_> = data_of(case).collect();
        for file in case.files.iter().filter(|file| !is_fixture(file)) {
            if !common.contains(&(&file.name, digest(&file.content)?)) {
                contents.push(&file.content);
            }
        }
        let owner = format!("a part of the secret case `{}`", case.name);
        secrets.extend(
            contents.into_iter().map(|content| SecretContent { content, owner: owner.clone() }),
        );
    }
    Ok(secrets)
}

fn of_tests(suite: &Suite) -> Vec<SecretContent<'_>> {
    let mut secrets = Vec::new();
    for group in suite.test_groups.iter().filter(|group| !group.sample) {
        // A library among the tests is provided to every build.
        let provided = suite.submission.iter().flat_map(|rules| &rules.provided);
        for file in
            group.setup.files.iter().chain(provided).filter(|file| group.files.contains(&file.name))
        {
            let owner = format!("the secret test file `{}`", file.name);
            secrets.push(SecretContent { content: &file.content, owner });
        }
    }
    secrets
}

fn of_programs<'a>(suite: &'a Suite, shared: &[SharedFile]) -> Vec<SecretContent<'a>> {
    fn program_of(tool: &Tool) -> Option<&Program> {
        match tool {
            Tool::Program(program) => Some(program),
            Tool::Builtin(_) => None,
        }
    }
    let goes_out = |name: &str| shared.iter().any(|one| one.file.name == name);
    let rules = suite.submission.as_deref();
    let supplied =
        rules.iter().flat_map(|rules| &rules.provided).chain(suite.included.values().flatten());
    let supplied: HashSet<&str> = supplied.map(|file| file.name.as_str()).collect();
    let is_sample_test = |name: &String| {
        suite.test_groups.iter().any(|group| group.sample && group.files.contains(name))
    };
    let mut secrets = Vec::new();
    let reference =
        suite.reference.iter().filter_map(program_of).map(|one| ("the reference".to_owned(), one));
    let solutions =
        suite.solutions.iter().map(|one| (format!("the solution {}", one.name), &one.program));
    for (owner, program) in reference.chain(solutions) {
        // A solution's folder often has its own copies of what students are given.
        let mut own: Vec<_> = program.files().collect();
        own.retain(|file| {
            !supplied.contains(file.name.as_str())
                && !is_sample_test(&file.name)
                && (file.role != FileRole::Data || !goes_out(&file.name))
        });
        if own.iter().all(|file| file.role == FileRole::Data) {
            own = program.files().collect();
        }
        secrets.extend(own.into_iter().map(|file| SecretContent {
            content: &file.content,
            owner: format!("`{}` of {owner}", file.name),
        }));
    }
    let validators = suite.validators.iter().map(|one| ("a validator", &one.tool));
    for (owner, tool) in validators
        .chain(suite.generators.iter().filter_map(|one| Some(("a generator", one.tool()?))))
    {
        let Some(program) = program_of(tool) else { continue };
        // They share libraries such as testlib.h with the checker.
        let companions = program.companions.iter().filter(|file| !goes_out(&file.name));
        for file in [&program.entry].into_iter().chain(companions) {
            secrets.push(SecretContent {
                content: &file.content,
                owner: format!("`{}` of {owner}", file.name),
            });
        }
    }
    secrets
}
