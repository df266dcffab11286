//! A temporary project to run the binary in.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const GRADER: &str = env!("CARGO_BIN_EXE_grader");

/// Doubles a number, which is what `Project::doubling_suite` asks for.
pub const DOUBLE_C: &str = r#"#include <stdio.h>
int main(void) { long n; if (scanf("%ld", &n) != 1) return 1; printf("%ld\n", 2 * n); }
"#;

/// A working folder and, outside it, a cache.
pub struct Project {
    temporary: tempfile::TempDir,
}

impl Project {
    pub fn new() -> Self {
        let temporary = tempfile::Builder::new().prefix("project-").tempdir().unwrap();
        std::fs::create_dir(temporary.path().join("work")).unwrap();
        Self { temporary }
    }

    pub fn root(&self) -> PathBuf {
        self.temporary.path().join("work")
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join(name)
    }

    pub fn cache(&self) -> PathBuf {
        self.temporary.path().join("cache")
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    /// Writes an executable shell script.
    pub fn script(&self, name: &str, body: &str) -> &Self {
        use std::os::unix::fs::PermissionsExt;
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(self.path(name), PermissionsExt::from_mode(0o755)).unwrap();
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `suites/{id}` with cases `1` to `{cases}`, each answered by twice its number.
    pub fn doubling_suite(&self, id: &str, cases: u32) -> &Self {
        for number in 1..=cases {
            self.write(format!("suites/{id}/{number}.in"), format!("{number}\n"));
            self.write(format!("suites/{id}/{number}.ans"), format!("{}\n", 2 * number));
        }
        self
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.command_of(GRADER, args)
    }

    /// Any program, started in this project with nothing of the tester's CI or terminal settings.
    pub fn command_of(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(args).current_dir(self.root()).stdin(Stdio::null());
        command.env("XDG_CACHE_HOME", self.cache());
        for name in ["GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command
    }

    pub fn grader(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(args))
    }

    /// The JSON report of `grader run` with these arguments.
    pub fn report(&self, args: &[&str]) -> Value {
        self.grader(&[&["run", "--json", "-"], args].concat()).json()
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that one of the two streams holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let said = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(said, "no `{text}` in stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

/// The one result whose path ends with `suffix`.
#[track_caller]
pub fn result<'a>(report: &'a Value, suffix: &str) -> &'a Value {
    let results = report["results"].as_array().unwrap().iter();
    let found: Vec<_> = results.filter(|r| r["path"].as_str().unwrap().ends_with(suffix)).collect();
    assert_eq!(found.len(), 1, "results for {suffix} in {report:#}");
    found[0]
}

/// Whether `tool` is on PATH. A missing one skips the test, except under CI=true, where it fails.
#[track_caller]
pub fn has_tool(tool: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).any(|folder| folder.join(tool).is_file());
    if !found {
        skip(&format!("{tool} is not installed"));
    }
    found
}

/// Says that a test does not run here and why, or fails under CI=true.
#[track_caller]
pub fn skip(reason: &str) {
    use std::io::Write;
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{reason}, and CI skips nothing");
    // Written directly, because the harness hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("skipping {test}: {reason}\n").as_bytes()).unwrap();
}

/// Each result's verdict, in the report's order.
#[track_caller]
pub fn verdicts(report: &Value) -> Vec<&str> {
    report["results"].as_array().unwrap().iter().map(|r| r["verdict"].as_str().unwrap()).collect()
}

/// The case called `name` in one result.
#[track_caller]
pub fn case<'a>(result: &'a Value, name: &str) -> &'a Value {
    let found = result["cases"].as_array().unwrap().iter().find(|case| case["name"] == name);
    found.unwrap_or_else(|| panic!("no case {name} in {result:#}"))
}

/// The sandbox levels that start on this machine, strongest first. One that does not is a skip.
pub fn levels() -> Vec<&'static str> {
    static WORKING: std::sync::OnceLock<Vec<&str>> = std::sync::OnceLock::new();
    let starts = |level: &&str| {
        let project = Project::new();
        project.doubling_suite("double", 1).write("double.sh", "#!/bin/sh\necho 2\n");
        let outcome =
            project.grader(&["run", "double.sh", "--suite", "double", "--sandbox", level]);
        let refused = outcome.code == Some(3);
        if refused {
            skip(&format!("the {level} level does not start: {}", outcome.stderr.trim()));
        }
        !refused
    };
    WORKING.get_or_init(|| ["namespaces", "landlock"].into_iter().filter(starts).collect()).clone()
}

/// A zip of these files.
pub fn zipped<Content: AsRef<[u8]>>(files: &[(impl AsRef<str>, Content)]) -> Vec<u8> {
    use std::io::Write;
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
