//! What the benchmark and the soak share: a folder to work in, the binary, and its processes.

pub mod processes;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

#[derive(clap::Args)]
pub struct CommonOptions {
    /// Multiplies every count and size, for a quick trial. Targets hold for 1.
    #[arg(long, default_value_t = 1.0)]
    pub scale: f64,
    /// Passed by `cargo bench`, and not by `cargo test`, under which nothing runs.
    #[arg(long, hide = true)]
    pub bench: bool,
}

impl CommonOptions {
    pub fn scaled(&self, count: usize) -> usize {
        ((count as f64 * self.scale).round() as usize).max(1)
    }
}

/// `GRADER_BINARY`, or else the one that cargo has just built.
pub fn grader_binary() -> PathBuf {
    let named = std::env::var_os("GRADER_BINARY");
    let path = PathBuf::from(named.unwrap_or(env!("CARGO_BIN_EXE_grader").into()));
    path.canonicalize().unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// A temporary folder. Commands run in it, with `tmp` and `cache` in it as their own.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        // Sandboxes run programs as another user, who must be able to pass through.
        let passable = fs::Permissions::from_mode(0o755);
        let made = tempfile::Builder::new().prefix("bench-").permissions(passable).tempdir();
        let folder = Self(made.unwrap());
        fs::create_dir(folder.path("tmp")).unwrap();
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn write_case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) {
        self.write(format!("{name}.in"), input);
        self.write(format!("{name}.ans"), answer);
    }

    pub fn remove(&self, name: impl AsRef<Path>) {
        if self.path(&name).exists() {
            fs::remove_dir_all(self.path(name)).unwrap();
        }
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path()).stdin(Stdio::null()).stdout(Stdio::null());
        command.env("TMPDIR", self.path("tmp")).env("XDG_CACHE_HOME", self.path("cache"));
        // Cargo sets this one, and it slows the start of every dynamically linked program.
        command.env_remove("LD_LIBRARY_PATH").env_remove("GITHUB_ACTIONS");
        command
    }

    /// The grader with these words as arguments, writing the report that `take_report` reads.
    pub fn grader(&self, words: &str) -> Command {
        let mut command = self.command(grader_binary());
        command.args(words.split_whitespace()).args(["--json", "report.json"]);
        command
    }

    /// Removes the report too, so that it cannot pass for a later run's.
    pub fn take_report<T: for<'de> Deserialize<'de>>(&self) -> Vec<T> {
        #[derive(Deserialize)]
        struct Report<T> {
            results: Vec<T>,
        }
        let bytes = fs::read(self.path("report.json")).expect("the grader wrote no report");
        fs::remove_file(self.path("report.json")).unwrap();
        serde_json::from_slice::<Report<T>>(&bytes).unwrap().results
    }
}

/// One entry of `results` in the report of `grader run`.
#[derive(Debug, Deserialize)]
pub struct Graded {
    pub path: String,
    pub cached: bool,
    pub cases: Vec<GradedCase>,
}

#[derive(Debug, Deserialize)]
pub struct GradedCase {
    pub verdict: String,
    #[allow(dead_code, reason = "the soak has no use for it")]
    pub cpu_ms: f64,
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// The machine and the binary, to head the figures.
pub fn describe_machine() -> String {
    let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = processors.lines().find(|line| line.starts_with("model name"));
    let model = model.and_then(|line| line.split_once(": ")).map_or("unknown processor", |m| m.1);
    let cores = std::thread::available_parallelism().unwrap();
    let kernel = rustix::system::uname().release().to_string_lossy().into_owned();
    format!("{model}, {cores} cores, Linux {kernel}, {}", grader_binary().display())
}
