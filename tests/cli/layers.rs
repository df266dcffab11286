//! The layers of docs/architecture.md, held to.

use std::path::Path;

/// A module may use those after it.
const ORDER: &str = "cli verify stress generate grade judge discover suite report gradebook \
                     runner reference config language cache compare score archive text model";

/// The modules that `source` reaches through `crate::`, braces included.
fn modules_used(source: &str) -> Vec<&str> {
    fn first_word(text: &str) -> &str {
        text.trim_start().split(|c: char| !c.is_alphanumeric()).next().unwrap()
    }
    let uses = source.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').map(first_word).collect(),
        None => vec![first_word(rest)],
    });
    uses.collect()
}

#[test]
fn imports_point_down() {
    let rank = |module: &str| ORDER.split_whitespace().position(|known| known == module);
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap);
    for file in files.filter(|entry| entry.file_type().is_file()) {
        let path = file.path().strip_prefix(&root).unwrap().to_str().unwrap();
        if !path.ends_with(".rs") || ["lib.rs", "main.rs"].contains(&path) || path.contains("tests")
        {
            continue;
        }
        let own = rank(path.split(['/', '.']).next().unwrap())
            .unwrap_or_else(|| panic!("{path} is in no layer"));
        let source = std::fs::read_to_string(file.path()).unwrap();
        for used in modules_used(source.split("#[cfg(test)]\nmod tests {").next().unwrap()) {
            assert!(rank(used).is_none_or(|used| used >= own), "src/{path} imports `{used}`");
        }
    }
}
