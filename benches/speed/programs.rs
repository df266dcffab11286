//! The programs that are graded, and how a plain script would build and run them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::harness::Folder;

pub const C_COMPILER: &str = "gcc -std=gnu11 -O2 -static";
/// Linked dynamically, as the grader does, so that the baseline pays for no slower link.
pub const CPP_COMPILER: &str = "g++ -std=gnu++17 -O2 -pipe";

/// The real interpreter: a version manager's shim would slow the baselines and not the grader.
pub static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    let path = String::from_utf8(asked.expect("python3 is needed").stdout).unwrap();
    Path::new(path.trim_end()).canonicalize().unwrap()
});

/// C that prints `factor` times the number that it reads.
pub fn multiplier(factor: usize) -> String {
    include_str!("../programs/multiply.c").replace("FACTOR", &factor.to_string())
}

/// The suite `name`, whose case N holds N and wants twice that.
pub fn doubling_suite(folder: &Folder, name: &str, cases: usize) {
    for n in 1..=cases {
        folder.write_case(&format!("{name}/{n}"), format!("{n}\n"), format!("{}\n", 2 * n));
    }
}

pub fn build_c(folder: &Folder, compiler: &str, name: &str, source: &str) -> PathBuf {
    let source = folder.write(format!("sources/{name}.c"), source);
    let words: Vec<&str> = compiler.split(' ').collect();
    let mut command = folder.command(words[0]);
    assert!(command.args(&words[1..]).arg(source).args(["-o", name]).status().unwrap().success());
    folder.path(name)
}

/// A source file's commands, to be run in an empty folder.
pub struct Recipe {
    pub compile: Option<Vec<String>>,
    pub run: Vec<String>,
}

impl Recipe {
    pub fn of(source: &Path) -> Self {
        let words = |text: &str| text.split(' ').map(String::from).collect::<Vec<_>>();
        let with_source = |start: Vec<String>| [start, vec![source.display().to_string()]].concat();
        let (compile, run) = match source.extension().unwrap().to_str().unwrap() {
            "cpp" => (Some(format!("{CPP_COMPILER} -o program")), words("./program")),
            "java" => (Some("javac -d .".into()), words("java -XX:+UseSerialGC -cp . Main")),
            _ => (None, with_source(vec![PYTHON.display().to_string()])),
        };
        Self { compile: compile.map(|start| with_source(words(&start))), run }
    }
}
