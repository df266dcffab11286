//! Tells a tool's manifest by its keys, since names such as `config.yml` have many other uses.

use std::collections::HashSet;

use crate::suite::tree::Tree;
use crate::text::path::join;

/// The first of `names` in `folder` whose keys satisfy one of `signs`.
///
/// A sign lists the keys that must all be there, in lower case. `/key` must not be indented.
pub fn find(tree: &Tree, folder: &str, names: &[&str], signs: &[&str]) -> Option<String> {
    names.iter().map(|name| join(folder, name)).find(|name| {
        let Some(text) = tree.peek(name) else { return false };
        let keys = keys(&text.to_lowercase());
        signs.iter().any(|sign| sign.split_whitespace().all(|key| keys.contains(key)))
    })
}

/// The words that stand where YAML, JSON, TOML, XML or INI would have a key. Nothing is parsed,
/// because a manifest with a syntax error still says whose folder this is.
fn keys(text: &str) -> HashSet<String> {
    let is_comment = |line: &str| line.trim_start().starts_with(['#', ';']);
    let mut keys = HashSet::new();
    for line in text.split(['\n', '\r']).filter(|line| !is_comment(line)) {
        keys.insert(format!("/{}", first_word(line)));
        for piece in line.split(['{', ',', '<']) {
            keys.insert(first_word(piece.trim_start_matches([' ', '\t', '-', '['])).into());
        }
    }
    keys
}

fn first_word(text: &str) -> &str {
    let mut words = text
        .trim_start_matches(['"', '\''])
        .split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
    words.next().unwrap_or_default()
}
