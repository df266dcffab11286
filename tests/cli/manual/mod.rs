//! The manual's links lead somewhere, its settings load, and its commands do what it shows.

mod commands;
mod links;
mod settings;

use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Page {
    /// From the top of the project.
    name: String,
    text: String,
}

impl Page {
    fn read(name: &str) -> Self {
        let text = std::fs::read_to_string(Path::new(ROOT).join(name)).unwrap();
        Self { name: name.into(), text }
    }

    /// Each fenced block, with its language.
    fn blocks(&self) -> impl Iterator<Item = (&str, &str)> {
        let fenced = self.text.split("\n```").skip(1).step_by(2);
        fenced.map(|block| block.split_once('\n').unwrap())
    }

    fn prose(&self) -> String {
        self.text.split("\n```").step_by(2).collect()
    }
}

fn pages() -> Vec<Page> {
    let files = walkdir::WalkDir::new(Path::new(ROOT).join("docs")).sort_by_file_name();
    let paths = files.into_iter().map(|entry| entry.unwrap().into_path());
    let names = paths.map(|path| path.strip_prefix(ROOT).unwrap().display().to_string());
    let names = names.filter(|name| name.ends_with(".md"));
    ["README.md".into(), "suites/README.md".into()]
        .into_iter()
        .chain(names)
        .map(|name| Page::read(&name))
        .collect()
}
