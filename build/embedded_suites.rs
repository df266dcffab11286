//! Lists the files of the built-in suites and of those for `grader new`, for `src/suite` to embed.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Each kind of `grader new`, with the folder that it copies.
const TEMPLATES: [(&str, &str); 7] = [
    ("contest", "src/suite/template"),
    ("described", "examples/suites/heaviest"),
    ("tool", "examples/course/suites/search"),
    ("prompts", "examples/course/suites/tip"),
    ("pytest", "examples/course/suites/bank"),
    ("junit", "examples/course/suites/counter"),
    ("make", "examples/course/suites/stack"),
];

pub fn emit() -> io::Result<()> {
    println!("cargo::rerun-if-changed=suites");
    let folder = |variable| PathBuf::from(env::var_os(variable).expect("cargo sets it"));
    let mut table = String::from("&[\n");
    for (kind, template) in TEMPLATES {
        println!("cargo::rerun-if-changed={template}");
        list_suite(kind, &folder("CARGO_MANIFEST_DIR").join(template), &mut table)?;
    }
    fs::write(folder("OUT_DIR").join("suite_templates.rs"), table + "]\n")?;

    let mut table = String::from("&[\n");
    for (id, suite) in entries(&folder("CARGO_MANIFEST_DIR").join("suites"))? {
        if suite.is_dir() {
            list_suite(&id, &suite, &mut table)?;
        }
    }
    fs::write(folder("OUT_DIR").join("embedded_suites.rs"), table + "]\n")
}

fn list_suite(id: &str, folder: &Path, table: &mut String) -> io::Result<()> {
    let _ = writeln!(table, "({id:?}, &[");
    list_files(folder, "", table)?;
    table.push_str("]),\n");
    Ok(())
}

fn list_files(folder: &Path, prefix: &str, table: &mut String) -> io::Result<()> {
    for (name, path) in entries(folder)? {
        let name = format!("{prefix}{name}");
        if path.is_dir() {
            list_files(&path, &format!("{name}/"), table)?;
        } else {
            let _ = writeln!(table, "({name:?}, include_bytes!({path:?})),");
        }
    }
    Ok(())
}

/// Sorted, so that the binary does not depend on the order in which a file system lists them.
fn entries(folder: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && name != "__pycache__" {
            entries.push((name, entry.path()));
        }
    }
    entries.sort();
    Ok(entries)
}
