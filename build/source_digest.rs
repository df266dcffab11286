//! Gives cache keys a version that changes whenever the code does.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;

/// Sets `GRADER_SOURCE_DIGEST` for the compiler.
pub fn emit() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for path in ["src", "Cargo.toml", "Cargo.lock"].map(Path::new) {
        if path.exists() {
            println!("cargo::rerun-if-changed={}", path.display());
            hash_tree(path, &mut hasher)?;
        }
    }
    println!("cargo::rustc-env=GRADER_SOURCE_DIGEST={:016x}", hasher.finish());
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        (path, std::fs::read(path)?).hash(hasher);
    } else if path.is_dir() {
        let children = path.read_dir()?.map(|entry| Ok(entry?.path()));
        let mut children = children.collect::<io::Result<Vec<_>>>()?;
        children.sort();
        children.iter().try_for_each(|child| hash_tree(child, hasher))?;
    }
    Ok(())
}
