//! Other tools that run programs against cases. Each is found on PATH.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::harness::Folder;
use crate::programs::{C_COMPILER, CPP_COMPILER, PYTHON};
use crate::race::timed;

/// High numbers, to stay clear of a judge that is using isolate on this machine.
const FIRST_BOX: usize = 970;

fn find(tool: &str) -> Result<PathBuf, String> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates = std::env::split_paths(&path).map(|folder| folder.join(tool));
    candidates.find(|file| file.is_file()).ok_or(format!("`{tool}` is not on PATH"))
}

fn succeeds(command: &mut Command) -> Result<(), String> {
    let output = command.stderr(Stdio::piped()).output().map_err(|error| error.to_string())?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    output.status.success().then_some(()).ok_or(format!("it does not start: {}", complaint.trim()))
}

/// What a script puts in front of each command.
pub enum Wrapper {
    Nothing,
    Bubblewrap(PathBuf),
    /// With a box for each of two lanes.
    Isolate(PathBuf),
}

pub type FindWrapper = fn() -> Result<Wrapper, String>;

impl Wrapper {
    pub const SANDBOXES: [(&str, FindWrapper); 2] =
        [("bubblewrap", Self::bubblewrap), ("isolate", Self::isolate)];

    fn bubblewrap() -> Result<Self, String> {
        let wrapper = Self::Bubblewrap(find("bwrap")?);
        let folder = Folder::new();
        succeeds(&mut wrapper.command(&folder, 0, &folder.path("tmp"), &["true".into()]))?;
        Ok(wrapper)
    }

    fn isolate() -> Result<Self, String> {
        let tool = find("isolate")?;
        (0..2).try_for_each(|lane| succeeds(isolate_box(&tool, lane).arg("--init")))?;
        Ok(Self::Isolate(tool))
    }

    /// Runs `words` in `home`, the one folder that it may write to.
    pub fn command(&self, folder: &Folder, lane: usize, home: &Path, words: &[String]) -> Command {
        let program =
            if words[0].contains('/') { home.join(&words[0]) } else { find(&words[0]).unwrap() };
        let mut command = match self {
            Self::Nothing => folder.command(&program),
            Self::Bubblewrap(tool) => {
                let mut command = folder.command(tool);
                command
                    .args("--unshare-all --die-with-parent --ro-bind / / --proc /proc".split(' '));
                command.arg("--bind").args([home, home]).arg("--").arg(&program);
                command
            }
            Self::Isolate(tool) => {
                let mut command = isolate_box(tool, lane);
                command.args("--run --silent --processes --full-env --dir=/etc".split(' '));
                // Its own /tmp would cover the folders below.
                command.arg("--dir=tmp=");
                for readable in [PYTHON.ancestors().nth(2).unwrap(), &folder.path("")] {
                    command.arg(format!("--dir={}", readable.display()));
                }
                command.arg(format!("--dir={}:rw", home.display()));
                command.arg(format!("--chdir={}", home.display())).arg("--").arg(&program);
                command
            }
        };
        command.args(&words[1..]).current_dir(home).env("TMPDIR", home);
        command
    }
}

impl Drop for Wrapper {
    fn drop(&mut self) {
        if let Self::Isolate(tool) = self {
            for lane in 0..2 {
                let _ = succeeds(isolate_box(tool, lane).arg("--cleanup"));
            }
        }
    }
}

fn isolate_box(tool: &Path, lane: usize) -> Command {
    let mut command = Command::new(tool);
    command.arg(format!("--box-id={}", FIRST_BOX + lane)).env_remove("LD_LIBRARY_PATH");
    command
}

/// A Python tool in a network namespace of its own, since oj looks for updates when it starts.
struct Offline<'a> {
    folder: &'a Folder,
    tool: PathBuf,
}

impl<'a> Offline<'a> {
    fn find(folder: &'a Folder, name: &str, subcommand: &str) -> Result<Self, String> {
        let found = Self { folder, tool: find(name)? };
        succeeds(found.command().args([subcommand, "--help"]))?;
        Ok(found)
    }

    fn command(&self) -> Command {
        let mut command = self.folder.command("unshare");
        command.args(["--map-root-user", "--net"]).arg(&self.tool);
        for name in ["HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "TMPDIR"] {
            command.env(name, self.folder.path("peer-home"));
        }
        command.env("XDG_CONFIG_HOME", self.folder.path("peer-home/.config"));
        command
    }
}

/// online-judge-tools, which runs one built program on a folder of cases.
pub struct Oj<'a>(Offline<'a>);

impl<'a> Oj<'a> {
    /// Copies the suite's cases under the names that oj reads.
    pub fn new(folder: &'a Folder, suite: &str, cases: usize) -> Result<Self, String> {
        let tool = Offline::find(folder, "oj", "test")?;
        copy_cases(folder, suite, cases, "oj-cases", "out");
        Ok(Self(tool))
    }

    /// The number of cases accepted.
    pub fn test(&self, home: &Path, words: &[String]) -> usize {
        let mut command = self.0.command();
        command.args(["test", "--silent", "--command", &words.join(" "), "--directory"]);
        command.arg(self.0.folder.path("oj-cases")).current_dir(home);
        let output = command.stdout(Stdio::piped()).output().unwrap();
        let log = String::from_utf8_lossy(&output.stdout);
        assert!(!log.contains("[FAILURE] RE") && log.contains("slowest:"), "oj failed:\n{log}");
        log.lines().filter(|line| *line == "[SUCCESS] AC").count()
    }
}

/// BAPCtools, which builds and runs the submissions of a problem package.
pub struct Bapctools<'a> {
    tool: Offline<'a>,
    /// Each submission's name in the package.
    names: Vec<String>,
}

impl<'a> Bapctools<'a> {
    /// Makes the package, and lets the tool build its output validator and the first submission.
    pub fn new(
        folder: &'a Folder,
        suite: &str,
        cases: usize,
        sources: &[PathBuf],
    ) -> Result<Self, String> {
        let tool = Offline::find(folder, "bt", "run")?;
        copy_cases(folder, suite, cases, "package/data/secret", "ans");
        copy_cases(folder, suite, 1, "package/data/sample", "ans");
        folder.write("package/problem.yaml", include_str!("../programs/problem.yaml"));
        // Its own choices, C++23 with debug information and PyPy, would be other work.
        let python = PYTHON.display();
        let languages = format!(
            "c:\n  compile: '{C_COMPILER} -o {{binary}} {{files}}'\n\
             cpp:\n  compile: '{CPP_COMPILER} -o {{binary}} {{files}}'\n\
             python3:\n  compile: '{python} -m py_compile {{files}}'\n  run: '{python} {{mainfile}}'\n"
        );
        folder.write("peer-home/.config/bapctools/languages.yaml", languages);
        let add = |source: &PathBuf| {
            let author = source.parent().unwrap().file_name().unwrap().to_str().unwrap();
            let label = if author.contains("wrong") { "wrong_answer" } else { "accepted" };
            let copy = Path::new("package/submissions").join(label).join(author);
            folder.write(copy.join(source.file_name().unwrap()), fs::read(source).unwrap());
            format!("{label}/{author}")
        };
        let package = Self { tool, names: sources.iter().map(add).collect() };
        package.output(&["data/sample", &format!("submissions/{}", package.names[0])]);
        Ok(package)
    }

    /// Keeps the output validator, which a user builds once.
    pub fn forget_builds(&self) {
        for entry in fs::read_dir(self.tool.folder.path("peer-home")).unwrap() {
            self.tool.folder.remove(entry.unwrap().path().join("package/submissions"));
        }
    }

    pub fn run(&self, jobs: usize) -> f64 {
        let mut log = String::new();
        let seconds = timed(|| log = self.output(&["--jobs", &jobs.to_string(), "data/secret"]));
        for name in &self.names {
            let wanted = if name.contains("wrong") { "WA" } else { "AC" };
            let summary = log.lines().rfind(|line| line.starts_with(&format!("{name}:")));
            let verdict = summary.and_then(|line| line.split_whitespace().nth(1));
            assert_eq!(verdict, Some(wanted), "BAPCtools on {name}:\n{log}");
        }
        seconds
    }

    fn output(&self, args: &[&str]) -> String {
        let mut command = self.tool.command();
        command.args("run --no-generate --no-bar --no-test-case-sanity-checks -aa".split(' '));
        command.args(args).current_dir(self.tool.folder.path("package"));
        String::from_utf8_lossy(&command.output().unwrap().stderr).into()
    }
}

fn copy_cases(folder: &Folder, suite: &str, cases: usize, to: &str, answer_extension: &str) {
    for number in 1..=cases {
        for (old, new) in [("in", "in"), ("ans", answer_extension)] {
            let content = fs::read(folder.path(format!("{suite}/{number}.{old}"))).unwrap();
            folder.write(format!("{to}/{number}.{new}"), content);
        }
    }
}
