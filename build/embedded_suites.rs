//! Lists the files of the built-in suites and of the one for `grader new`, for `src/suite` to embed.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const TEMPLATE: &str = "src/suite/template";

pub fn emit() -> io::Result<()> {
    println!("cargo::rerun-if-changed=suites");
    let folder = |variable| PathBuf::from(env::var_os(variable).expect("cargo sets it"));
    println!("cargo::rerun-if-changed={TEMPLATE}");
    let mut table = String::from("&[\n");
    list_files(&folder("CARGO_MANIFEST_DIR").join(TEMPLATE), "", &mut table)?;
    fs::write(folder("OUT_DIR").join("suite_template.rs"), table + "]\n")?;

    let mut table = String::from("&[\n");
    for (id, suite) in entries(&folder("CARGO_MANIFEST_DIR").join("suites"))? {
        if suite.is_dir() {
            let _ = writeln!(table, "({id:?}, &[");
            list_files(&suite, "", &mut table)?;
            table.push_str("]),\n");
        }
    }
    fs::write(folder("OUT_DIR").join("embedded_suites.rs"), table + "]\n")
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
