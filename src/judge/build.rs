//! Compiles in the sandbox, and keeps what comes out.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::fault::{describe_ending, lacks_a_library};
use super::primer::{Primer, without_primer};
use super::{Company, Judge, Lane, Staged, Toolchain};
use crate::cache::{Key, KeyBuilder};
use crate::model::{Blob, ByteSize, Error, NamedFile, Program, Result, Seconds};
use crate::runner::bundle::{self, Bundle};
use crate::runner::{Bounds, Ending, Facts, Launch, RunError, Stdin, Stop};
use crate::text;

pub const BUILD_BOUNDS: Bounds = Bounds {
    cpu: Duration::from_secs(30),
    wall: Duration::from_secs(60),
    memory: 1 << 30,
    output: 256 << 10,
    scratch: 512 << 20,
    tasks: 256,
    interval: Duration::from_millis(40),
};
const RUSTC_MEMORY_ALONE: u64 = 4 << 30;
const MESSAGE_BYTES: usize = 8 << 10;

pub enum Build {
    Ready(Arc<Executable>),
    /// The compiler's words, which name files as they were staged.
    Failed(String),
}

pub struct Executable {
    pub staged: Arc<Staged>,
    pub(super) folder: Folder,
    /// The folder's path inside the sandbox.
    pub(super) shown_as: String,
    pub(super) environment: Vec<String>,
    /// It has run out of CPU time even with the machine to itself.
    pub(super) is_slow_alone: AtomicBool,
}

/// Files for programs to read, removed when nobody needs them.
pub(super) struct Folder(pub PathBuf);

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

/// A run of a compiler.
pub(super) struct Compilation {
    pub facts: Facts,
    pub message: String,
    pub products: Option<Bundle>,
}

impl Compilation {
    /// Whether the compiler, or a program that it started, was killed or starved from outside.
    fn was_cut_short(&self) -> bool {
        // Each opens a line of the driver's own, so a quoted line of source does not pass for one.
        const SIGNS: [&str; 4] = [
            "fatal error: Killed signal terminated program",
            "fatal error: ld terminated with signal 9",
            "unable to execute command: Killed",
            "signal: killed",
        ];
        let is_sign = |line: &str| {
            line.split_once(": ").is_some_and(|(tool, rest)| {
                let rest = rest.strip_prefix("error: ").unwrap_or(rest);
                !tool.starts_with(' ')
                    && !tool.contains(':')
                    && SIGNS.iter().any(|sign| rest.starts_with(sign))
            })
        };
        let is_killed = self.facts.ending == Ending::Signaled(libc::SIGKILL)
            || self.message.lines().any(is_sign);
        self.products.is_none() && self.facts.stopped.is_none() && is_killed
    }

    fn was_disturbed(&self) -> bool {
        self.facts.crowded || self.facts.stopped == Some(Stop::WallTime) || self.was_cut_short()
    }
}

pub(super) fn storage_error(error: io::Error) -> Error {
    Error::judge(format!("cannot write temporary files: {error}"))
        .with_remedy("free some space, or set TMPDIR")
}

pub(super) fn bundle_of<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a Blob)>,
) -> Result<Bundle> {
    let mut bundle = Bundle::new().map_err(storage_error)?;
    for (name, content) in files {
        bundle.add(name, content.open()?).map_err(storage_error)?;
    }
    Ok(bundle)
}

impl Judge {
    pub(super) fn unpack(&self, files: impl Read) -> Result<Folder> {
        let folder = self.new_folder()?;
        bundle::unpack(files, &folder.0).map_err(storage_error)?;
        Ok(folder)
    }

    fn new_folder(&self) -> Result<Folder> {
        let folder = Folder(self.sandbox.temporary_path());
        bundle::create_open_folder(&folder.0).map_err(storage_error)?;
        Ok(folder)
    }

    /// For a language that needs no build.
    fn copy_as_it_is(&self, staged: &Staged) -> Result<Folder> {
        let folder = self.new_folder()?;
        for file in &staged.files {
            let mut copy =
                bundle::create_open_file(&folder.0, &file.name).map_err(storage_error)?;
            let copied = match file.content.path() {
                // From file to file the kernel does the copying.
                Some(path) => {
                    io::copy(&mut File::open(path).map_err(Error::reading(path))?, &mut copy)
                        .map(drop)
                }
                None => copy.write_all(&file.content.read()?),
            };
            copied.map_err(storage_error)?;
        }
        Ok(folder)
    }

    fn install(&self, staged: &Arc<Staged>, folder: Folder) -> Build {
        Build::Ready(Arc::new(Executable {
            shown_as: self.sandbox.program_path(&folder.0),
            environment: staged.toolchain.environment(),
            staged: staged.clone(),
            folder,
            is_slow_alone: false.into(),
        }))
    }

    /// The compiler's words, if this program is already known not to build.
    pub fn known_failure(&self, staged: &Staged) -> Option<String> {
        if staged.refusal.is_some()
            || staged.toolchain.language.compile.is_empty()
            || !self.reuses_results
        {
            return staged.refusal.clone();
        }
        String::from_utf8(self.cache.get(&failure_key(staged))?).ok()
    }
}

fn failure_key(staged: &Staged) -> Key {
    KeyBuilder::new("build failure").key(&staged.key).finish()
}

impl Lane<'_> {
    /// A failure that is the program's own is a `Build`; any other is an error.
    pub fn build(&mut self, staged: &Arc<Staged>) -> Result<Build> {
        let judge = self.judge;
        if let Some(message) = judge.known_failure(staged) {
            return Ok(Build::Failed(message));
        }
        let is_compiled = !staged.toolchain.language.compile.is_empty();
        if let Some(products) = is_compiled.then(|| judge.cache.get_file(&staged.key)).flatten() {
            return Ok(judge.install(staged, judge.unpack(products)?));
        }
        let build = self.compile_program(staged)?;
        let Build::Failed(message) = &build else { return Ok(build) };
        self.check_toolchain(&staged.toolchain)?;
        if !message.contains(UNREPEATABLE) && !lacks_a_library(message) && staged.is_unchanged() {
            judge.cache.put(&failure_key(staged), message.as_bytes());
        }
        Ok(build)
    }

    /// Builds one of a suite's own programs, once. `role` names it if it does not build.
    pub fn build_tool(&mut self, program: &Program, role: &str) -> Result<Arc<Executable>> {
        let judge = self.judge;
        let staged = Arc::new(judge.stage(program)?);
        judge.tools.get(staged.key, || match self.build(&staged)? {
            Build::Ready(executable) => Ok(executable),
            Build::Failed(message) => {
                let cause =
                    format!("the {role} does not build:\n{}", staged.with_given_names(&message));
                Err(Error::judge(cause)
                    .in_file(program.entry.content.path().unwrap_or(program.entry.name.as_ref())))
            }
        })
    }

    /// Builds the language's own greeting. If that fails, no failure is a submission's fault.
    pub fn build_hello(&mut self, toolchain: &Toolchain) -> Result<Arc<Executable>> {
        let language = &toolchain.language;
        let name = format!("hello.{}", language.extensions.first().map_or("", String::as_str));
        let entry = NamedFile { name, content: Blob::memory(language.hello.clone()) };
        let program = Program { language: language.id.clone(), entry, companions: Vec::new() };
        let staged = Arc::new(self.judge.stage(&program)?);
        match self.compile_program(&staged)? {
            Build::Ready(executable) => Ok(executable),
            Build::Failed(message) => {
                let cause = format!(
                    "{} cannot build a hello-world program: {}",
                    toolchain.tool.display(),
                    message.trim()
                );
                Err(Error::judge(cause).with_remedy(format!("install {}", language.install)))
            }
        }
    }

    fn check_toolchain(&mut self, toolchain: &Toolchain) -> Result<()> {
        let (judge, language) = (self.judge, &toolchain.language);
        if language.hello.is_empty() {
            return Ok(());
        }
        judge.toolchain_checks.get(language.id.clone(), || self.build_hello(toolchain).map(drop))
    }

    fn compile_program(&mut self, staged: &Arc<Staged>) -> Result<Build> {
        let judge = self.judge;
        let toolchain = &staged.toolchain;
        if toolchain.language.compile.is_empty() {
            return Ok(judge.install(staged, judge.copy_as_it_is(staged)?));
        }
        let sources = bundle_of(staged.files.iter().map(|file| (&*file.name, &file.content)))?;
        let primer = self.primer_for(staged)?;
        let mut compilation =
            self.compile(toolchain, staged.compile_command(), &sources, primer.as_deref())?;
        if compilation.products.is_none()
            && primer.is_some_and(|primer| primer.can_change_failures())
        {
            compilation = self.compile(toolchain, staged.compile_command(), &sources, None)?;
        }
        let Some(products) = compilation.products else { return failure(compilation, toolchain) };
        if toolchain.language.id == "java" && staged.main_class.is_empty() {
            return Ok(Build::Failed(
                "no class has a `public static void main(String[] args)`".into(),
            ));
        }
        let products = without_primer(products, staged)?;
        if staged.is_unchanged() {
            judge.cache.put_file(&staged.key, products.stream());
        }
        Ok(judge.install(staged, judge.unpack(products.stream())?))
    }

    pub(super) fn compile(
        &mut self,
        toolchain: &Toolchain,
        argv: Vec<String>,
        sources: &Bundle,
        primer: Option<&Primer>,
    ) -> Result<Compilation> {
        let mut launch = Launch {
            argv,
            env: toolchain.environment(),
            grants: &toolchain.build_grants,
            program: None,
            bounds: BUILD_BOUNDS,
            files: vec![sources],
            collect: Some(""),
            merge_streams: true,
        };
        primer.inspect(|primer| primer.apply(&mut launch, &self.judge.sandbox));
        let first =
            self.attempt_uncrowded(|lane| lane.run_compiler(&launch), Compilation::was_disturbed)?;
        // rustc holds a static array in memory twice over, and its size is for the run to judge.
        if first.facts.stopped == Some(Stop::Memory) && toolchain.language.id == "rust" {
            launch.bounds.memory = RUSTC_MEMORY_ALONE;
            return self.attempt(Company::Alone, |lane| lane.run_compiler(&launch));
        }
        Ok(first)
    }

    fn run_compiler(&mut self, launch: &Launch) -> Result<Compilation, RunError> {
        let mut run = self.worker.start(launch, Stdin::copy_of(io::empty())?)?;
        let mut said = Vec::new();
        run.read_to_end(&mut said)?;
        let finished = run.finish()?;
        let excerpt = text::head_excerpt(&said, said.len() as u64, MESSAGE_BYTES);
        let message = if excerpt.omitted_after > 0 {
            excerpt.text + "\n[the rest is left out]"
        } else {
            excerpt.text
        };
        let products = finished.collected.filter(|_| finished.facts.succeeded());
        Ok(Compilation { facts: finished.facts, message, products })
    }
}

/// Marks a failure that load could have caused, which is not stored.
const UNREPEATABLE: &str = "the compiler was stopped after";

fn failure(compilation: Compilation, toolchain: &Toolchain) -> Result<Build> {
    if compilation.was_cut_short() {
        return Err(Error::judge(
            "something killed the compiler twice, perhaps for want of memory",
        ));
    }
    let Compilation { facts, message, .. } = compilation;
    let Bounds { cpu, wall, scratch, .. } = BUILD_BOUNDS;
    let is_disk_full = message.contains("No space left on device")
        && rustix::fs::statvfs(std::env::temp_dir())
            .is_ok_and(|disk| disk.f_bavail * disk.f_frsize < scratch);
    let reason = match (facts.stopped, facts.ending) {
        _ if is_disk_full => return Err(storage_error(io::ErrorKind::StorageFull.into())),
        (None, Ending::NotStarted(_)) => {
            let cause =
                format!("the {} compiler {}", toolchain.language.id, describe_ending(facts.ending));
            return Err(Error::judge(cause));
        }
        (Some(Stop::CpuTime), _) => format!("{UNREPEATABLE} {} of CPU time", Seconds(cpu)),
        (Some(Stop::WallTime), _) => format!("{UNREPEATABLE} {}", Seconds(wall)),
        (Some(Stop::Memory), _) => {
            format!("the compiler was stopped at {} of memory", ByteSize(facts.memory))
        }
        (Some(Stop::Scratch), _) => format!("the compiler wrote more than {}", ByteSize(scratch)),
        (Some(Stop::Tasks), _) => "the compiler started too many processes".into(),
        _ if message.trim().is_empty() => format!("the compiler {}", describe_ending(facts.ending)),
        _ => String::new(),
    };
    Ok(Build::Failed(format!("{}\n{reason}", message.trim_end()).trim_matches('\n').into()))
}
