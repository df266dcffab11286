//! Replaces `{{name}}` in a package's programs and group settings.

use std::collections::HashMap;

use crate::model::{Blob, NamedFile, Result};
use crate::suite::formats::yaml::Node;
use crate::suite::tree::Tree;
use crate::text::path::split;

const PROGRAM_FOLDERS: [&str; 6] = [
    "input_validators",
    "output_validator",
    "output_validators",
    "graders",
    "include",
    "submissions",
];

pub fn substitute(tree: &Tree, constants: &Node) -> Result<Tree> {
    let mut values = HashMap::new();
    for (name, value) in constants.entries()? {
        let name = name.text()?;
        let plain = value.get("value").unwrap_or(value).text()?;
        values.extend([(name.to_owned(), plain), (format!("{name}.value"), plain)]);
        for (variant, text) in value.entries().unwrap_or_default() {
            values.insert(format!("{name}.{}", variant.text()?), text.text()?);
        }
    }
    let mut files = tree.files().to_vec();
    for file in files.iter_mut().filter(|file| takes_constants(file)) {
        let replaced = std::str::from_utf8(&file.content.read()?).map(|t| replace(t, &values));
        if let Ok(text) = replaced {
            file.content = Blob::memory(text);
        }
    }
    Ok(Tree::new(tree.shown.clone(), files))
}

fn takes_constants(file: &NamedFile) -> bool {
    file.name.split_once('/').is_some_and(|(top, _)| PROGRAM_FOLDERS.contains(&top))
        || super::cases::GROUP_FILES.contains(&split(&file.name).1)
}

fn replace(mut text: &str, values: &HashMap<String, &str>) -> String {
    let mut replaced = String::with_capacity(text.len());
    while let Some(start) = text.find("{{") {
        let inside = &text[start + 2..];
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
        let (name, rest) = inside.split_at(inside.find(|c| !is_name(c)).unwrap_or(inside.len()));
        // Only one brace is passed over, since `{{{n}}}` is a constant inside an initialiser.
        let known = values.get(name).copied().zip(rest.strip_prefix("}}"));
        let (value, rest) = known.unwrap_or(("{", &text[start + 1..]));
        replaced.extend([&text[..start], value]);
        text = rest;
    }
    replaced + text
}
