//! The grader's side of a run: hands it to a worker and reads what it prints.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{MemfdFlags, Mode, SealFlags};

use super::bundle::Bundle;
use super::sandbox::Connection;
use super::wire::{Order, Reply, Request, VisiblePaths};
use super::{Bounds, Conditions, Facts, InheritedLimit, Sandbox, Stop, interrupt};
use crate::model::Error;

/// How much of each end of standard error is kept.
const STDERR_KEPT: usize = 16 << 10;
/// Most runs end within this time and fit in their pipes, so they cost the grader one wake-up.
const QUIET_START: Timespec = Timespec { tv_sec: 0, tv_nsec: 4_000_000 };
const PIPE_CAPACITY: u64 = 64 << 10;

pub struct Launch<'a> {
    pub argv: Vec<String>,
    /// What the program is told that it is called, in place of its path.
    pub name: Option<String>,
    /// `NAME=value`, where `{scratch}` stands for the scratch folder, as it does in `argv`.
    pub env: Vec<String>,
    /// The toolchain's files and folders.
    pub grants: &'a [PathBuf],
    /// A further folder to read, found at `Sandbox::program_path`.
    pub program: Option<&'a Path>,
    pub bounds: Bounds,
    /// Unpacked into the scratch folder first.
    pub files: Vec<&'a Bundle>,
    /// The files and folders of the scratch folder to bring back. The empty path is the whole.
    pub collect: Vec<String>,
    /// Whether its files are a project, which must work on where another run left it.
    pub is_project: bool,
    pub stderr: StderrHandling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StderrHandling {
    /// It joins standard output.
    Merged,
    /// Its end is kept.
    End,
    /// It is kept whole, up to this many bytes.
    Whole(usize),
}

pub struct Stdin {
    descriptor: OwnedFd,
    on_disk: bool,
}

impl Stdin {
    /// A sealed copy of `content`.
    pub fn copy_of(mut content: impl Read) -> io::Result<Self> {
        let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
        let mut file = File::from(rustix::fs::memfd_create("input", flags)?);
        io::copy(&mut content, &mut file)?;
        file.rewind()?;
        let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
        rustix::fs::fcntl_add_seals(&file, seals)?;
        Ok(Self { descriptor: file.into(), on_disk: false })
    }

    /// The file itself where reopening it can read but not write, and otherwise a copy.
    pub fn from_file(path: &Path, sandbox: &Sandbox) -> io::Result<Self> {
        let file = File::open(path)?;
        if sandbox.landlock_abi() > 0 && file.metadata()?.mode() & 0o004 != 0 {
            return Ok(Self { descriptor: file.into(), on_disk: true });
        }
        Self::copy_of(file)
    }

    pub(super) fn pipe() -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = reopenable_pipe()?;
        Ok((Self { descriptor: reader.into(), on_disk: false }, writer))
    }
}

/// A pipe that opens as `/dev/stdout` even when the program runs as another user.
fn reopenable_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    rustix::fs::fchmod(&reader, Mode::from_raw_mode(0o666))?;
    Ok((reader, writer))
}

#[derive(Debug)]
pub enum RunError {
    /// Worth one more try: the next run gets a new worker.
    WorkerLost(String),
    Failed(Error),
}

impl From<Error> for RunError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<io::Error> for RunError {
    fn from(error: io::Error) -> Self {
        Self::Failed(Error::judge(format!("cannot run a program: {error}")))
    }
}

/// One worker, started when it is first needed and again after it dies.
pub struct WorkerHandle<'s> {
    sandbox: &'s Sandbox,
    connection: Option<Connection>,
    view: Option<VisiblePaths>,
}

impl<'s> WorkerHandle<'s> {
    pub fn new(sandbox: &'s Sandbox) -> Self {
        Self { sandbox, connection: None, view: None }
    }

    pub fn start(&mut self, launch: &Launch, stdin: Stdin) -> Result<Run<'_>, RunError> {
        if interrupt::is_requested() {
            return Err(Error::interrupted().into());
        }
        // The connection goes back only after a clean finish, so a run that is dropped ends its worker.
        let connection = self.connection.take().map(Ok).unwrap_or_else(|| {
            self.view = None;
            self.sandbox.connect().map_err(|error| RunError::WorkerLost(error.to_string()))
        })?;
        let scratch = connection.scratch.to_string_lossy();
        let placed =
            |words: &[String]| words.iter().map(|w| w.replace("{scratch}", &scratch)).collect();
        let request = Request {
            argv: placed(&launch.argv),
            name: launch.name.clone(),
            env: placed(&launch.env),
            view: self.changed_view(launch),
            bounds: launch.bounds,
            stdin_on_disk: stdin.on_disk,
            bundles: launch.files.len(),
            collect: launch.collect.clone(),
            is_project: launch.is_project,
        };
        let (stdout, their_stdout) = reopenable_pipe()?;
        let (stderr, their_stderr) = if launch.stderr == StderrHandling::Merged {
            (None, None)
        } else {
            let (ours, theirs) = reopenable_pipe()?;
            (Some(ours), Some(theirs))
        };
        let collected = (!launch.collect.is_empty()).then(Bundle::new).transpose()?;
        let their_stderr = their_stderr.as_ref().unwrap_or(&their_stdout);
        let mut descriptors =
            vec![stdin.descriptor.as_fd(), their_stdout.as_fd(), their_stderr.as_fd()];
        descriptors
            .extend(launch.files.iter().copied().chain(&collected).map(|bundle| bundle.0.as_fd()));
        let sent = connection.channel.send(&Order::Run(Box::new(request)), &descriptors);
        sent.map_err(|error| RunError::WorkerLost(error.to_string()))?;
        Ok(Run {
            home: &mut self.connection,
            connection,
            stdout: Some(stdout),
            stderr,
            conditions: self.sandbox.conditions(),
            bounds: launch.bounds,
            printed: 0,
            stderr_end: Vec::new(),
            stderr_length: 0,
            stderr_kept: match launch.stderr {
                StderrHandling::Whole(most) => most,
                _ => STDERR_KEPT,
            },
            collected,
            waited: false,
            stop_sent: false,
            outcome: None,
        })
    }

    fn changed_view(&mut self, launch: &Launch) -> Option<VisiblePaths> {
        let same = |view: &VisiblePaths| {
            view.grants == launch.grants && view.program.as_deref() == launch.program
        };
        if self.view.as_ref().is_some_and(same) {
            return None;
        }
        let (grants, program) = (launch.grants.to_vec(), launch.program.map(Path::to_path_buf));
        self.view =
            Some(VisiblePaths { hidden: self.sandbox.hidden_under(&grants), grants, program });
        self.view.clone()
    }
}

impl Drop for WorkerHandle<'_> {
    fn drop(&mut self) {
        if let Some(connection) = self.connection.take() {
            self.sandbox.release(connection);
        }
    }
}

/// A program that is running. Reading gives its standard output.
pub struct Run<'w> {
    home: &'w mut Option<Connection>,
    connection: Connection,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    conditions: &'w Arc<Conditions>,
    bounds: Bounds,
    printed: u64,
    stderr_end: Vec<u8>,
    stderr_length: u64,
    stderr_kept: usize,
    collected: Option<Bundle>,
    waited: bool,
    stop_sent: bool,
    outcome: Option<Result<Facts, RunError>>,
}

pub struct Finished {
    pub facts: Facts,
    pub stdout_length: u64,
    pub stderr_end: Vec<u8>,
    pub stderr_length: u64,
    pub collected: Option<Bundle>,
    /// The working folder, as the program saw it.
    pub scratch: String,
    pub conditions: Arc<Conditions>,
    /// The inherited limits that gave it less than its bounds.
    pub binding_limits: Vec<InheritedLimit>,
}

impl Finished {
    /// `message` with the working folder's files named from there, and so alike in every run.
    pub fn without_scratch_path(&self, message: &str) -> String {
        message.replace(&format!("{}/", self.scratch), "").replace(&self.scratch, ".")
    }
}

/// Which of `descriptors` are ready. Interruption wakes it too.
pub(super) fn wait_for<const N: usize>(
    descriptors: [Option<(BorrowedFd, PollFlags)>; N],
    timeout: Option<&Timespec>,
) -> [bool; N] {
    let alarm = interrupt::alarm().map(|alarm| (alarm, PollFlags::IN));
    let watched = descriptors.iter().chain([&alarm]).flatten();
    let mut polled: Vec<_> =
        watched.map(|&(fd, flags)| PollFd::from_borrowed_fd(fd, flags)).collect();
    // A failure here is a signal or a shortage of memory, and the caller tries again.
    let _ = rustix::event::poll(&mut polled, timeout);
    let mut ready = polled.iter().map(|polled| !polled.revents().is_empty());
    descriptors.map(|descriptor| descriptor.is_some() && ready.next() == Some(true))
}

impl Run<'_> {
    /// The reply, standard error and standard output, where they are still to come.
    pub(super) fn sources(&self) -> [Option<(BorrowedFd<'_>, PollFlags)>; 3] {
        let reply = self.outcome.is_none().then(|| self.connection.channel.as_fd());
        let [stderr, stdout] =
            [&self.stderr, &self.stdout].map(|pipe| pipe.as_ref().map(AsFd::as_fd));
        [reply, stderr, stdout].map(|source| source.map(|descriptor| (descriptor, PollFlags::IN)))
    }

    /// Takes in what `sources` had ready, apart from standard output.
    pub(super) fn attend(&mut self, reply_ready: bool, stderr_ready: bool) {
        if stderr_ready {
            self.read_stderr();
        }
        if reply_ready {
            self.outcome = Some(match self.connection.channel.receive() {
                Some((Reply::Done(facts), _)) => Ok(facts),
                Some((Reply::Failed(cause), _)) => Err(RunError::WorkerLost(cause)),
                _ => Err(RunError::WorkerLost("the worker died".into())),
            });
        }
        if interrupt::is_requested() {
            self.outcome = Some(Err(Error::interrupted().into()));
        }
        if matches!(self.outcome, Some(Err(_))) {
            // Processes may still hold the pipes, so their end cannot be waited for.
            (self.stdout, self.stderr) = (None, None);
        }
    }

    fn read_stderr(&mut self) {
        let mut chunk = [0; STDERR_KEPT];
        match self.stderr.as_mut().map(|pipe| pipe.read(&mut chunk)) {
            Some(Ok(count @ 1..)) => {
                self.stderr_length += count as u64;
                self.stderr_end.extend(&chunk[..count]);
                // Seldom, since it moves all that is kept.
                if self.stderr_end.len() > 2 * self.stderr_kept {
                    self.stderr_end.drain(..self.stderr_end.len() - self.stderr_kept);
                }
            }
            _ => self.stderr = None,
        }
    }

    /// One read of standard output, which must be ready. 0 is its end.
    pub(super) fn read_ready(&mut self, buffer: &mut [u8]) -> usize {
        let Some(pipe) = &mut self.stdout else { return 0 };
        let count = pipe.read(buffer).unwrap_or(0);
        if self.printed < PIPE_CAPACITY && self.printed + count as u64 >= PIPE_CAPACITY {
            // Fewer switches for a long output. Refusal only costs speed.
            let _ = rustix::pipe::fcntl_setpipe_size(&*pipe, 1 << 20);
        }
        self.printed += count as u64;
        if self.printed > self.bounds.output {
            self.stop();
        }
        if count == 0 || self.printed > self.bounds.output {
            self.stdout = None;
        }
        count
    }

    pub(super) fn is_over(&self) -> bool {
        self.outcome.is_some()
    }

    pub(super) fn is_silent(&self) -> bool {
        self.stdout.is_none()
    }

    pub(super) fn facts(&self) -> Option<&Facts> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    pub(super) fn stop(&mut self) {
        if self.outcome.is_none() && !std::mem::replace(&mut self.stop_sent, true) {
            // If the worker is gone, the wait for its reply finds that out.
            let _ = self.connection.channel.send(&Order::Stop, &[]);
        }
    }

    /// Waits for something to happen, and says whether standard output is ready.
    fn wait(&mut self) -> bool {
        let [reply, stderr, stdout] = self.sources();
        let [reply, stderr, stdout] = if self.waited {
            wait_for([reply, stderr, stdout], None)
        } else {
            wait_for([reply, None, None], Some(&QUIET_START))
        };
        self.waited = true;
        self.attend(reply, stderr);
        stdout
    }

    /// Waits for the end, discarding any output that was not read.
    pub fn finish(mut self) -> Result<Finished, RunError> {
        if !self.is_silent() {
            io::copy(&mut self, &mut io::sink())?;
        }
        let mut facts = loop {
            match self.outcome.take() {
                Some(outcome) => break outcome?,
                None => self.wait(),
            };
        };
        while self.stderr.is_some() {
            self.read_stderr();
        }
        if self.printed > self.bounds.output {
            facts.stopped = Some(Stop::Output);
        }
        let conditions = self.conditions.clone();
        let mut binding_limits = conditions.inherited_limits.clone();
        binding_limits.retain(|limit| limit.binds(&self.bounds));
        facts.crowded |= facts.stopped.is_none()
            && !facts.succeeded()
            && binding_limits.iter().any(InheritedLimit::is_shared);
        let scratch = self.connection.scratch.to_string_lossy().into();
        *self.home = Some(self.connection);
        let Self { printed: stdout_length, mut stderr_end, stderr_length, collected, .. } = self;
        stderr_end.drain(..stderr_end.len().saturating_sub(self.stderr_kept));
        // The worker collects nothing from a run that it stopped.
        let collected = collected.filter(|_| facts.stopped.is_none());
        Ok(Finished {
            facts,
            stdout_length,
            stderr_end,
            stderr_length,
            collected,
            scratch,
            conditions,
            binding_limits,
        })
    }
}

impl Read for Run<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // After the reply no writer is left, so a read cannot block.
        while !self.is_silent() && !self.is_over() && !self.wait() {}
        Ok(if buffer.is_empty() { 0 } else { self.read_ready(buffer) })
    }
}
