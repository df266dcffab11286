//! The keeper: creates the worker, and clears up after the worker and the grader.

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use rustix::process::Pid;

use super::processes::ProcFolder;
use super::procfs::labelled;
use super::settings::WorkerSettings;
use super::step::Step;
use super::{identity, scratch};
use crate::model::SandboxLevel;
use crate::runner::sys;
use crate::runner::wire::{Channel, Reply};

/// The first argument that turns this binary into a keeper.
const WORKER_FLAG: &str = "__worker";
/// Private memory up to which the grader may be copied. A program's reported peak includes the worker's.
const SMALL: u64 = 2 << 20;

const NAMESPACES: i32 = libc::CLONE_NEWUSER
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC;

/// Forks while the grader is still one small thread, which saves loading the binary again.
pub fn start_keeper(
    settings: &WorkerSettings,
    socket: OwnedFd,
    lifeline: &PipeReader,
) -> io::Result<Pid> {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let is_small = labelled(&status, "RssAnon:").is_some_and(|kib| kib << 10 <= SMALL);
    let keeper = if is_small && labelled(&status, "Threads:") == Some(1) {
        sys::fork_into(0)?.unwrap_or_else(|| {
            let kept = take_streams(&socket, lifeline).and_then(|()| keep(settings));
            sys::exit_at_once(kept.is_err().into())
        })
    } else {
        let mut command = Command::new("/proc/self/exe");
        let (level, abi_cap) = (settings.level.to_string(), settings.abi_cap.to_string());
        command.arg0("grader").args([WORKER_FLAG, &level, &abi_cap]).arg(&settings.folder);
        command.stdin(socket).stdout(lifeline.try_clone()?).stderr(Stdio::null());
        command.spawn()?.id() as i32
    };
    Pid::from_raw(keeper).ok_or(io::ErrorKind::InvalidData.into())
}

fn take_streams(socket: &OwnedFd, lifeline: &PipeReader) -> io::Result<()> {
    rustix::stdio::dup2_stdin(socket)?;
    rustix::stdio::dup2_stdout(lifeline)?;
    Ok(rustix::stdio::dup2_stderr(std::fs::File::open("/dev/null")?)?)
}

/// Acts as a keeper if this process was started as one. Standard input is then the grader's
/// socket, and standard output a pipe that ends when the grader does.
pub fn serve_if_asked() -> Option<ExitCode> {
    let mut args = std::env::args_os().skip(1);
    args.next().filter(|flag| flag == WORKER_FLAG)?;
    let name = args.next()?;
    let levels = [SandboxLevel::Namespaces, SandboxLevel::Landlock, SandboxLevel::None];
    let level = levels.into_iter().find(|level| name == *level.to_string())?;
    let abi_cap = args.next()?.to_str()?.parse().ok()?;
    let settings = WorkerSettings { level, abi_cap, folder: PathBuf::from(args.next()?) };
    // Keeps a mistyped command from ever removing a folder that is not the grader's.
    settings.folder.parent()?.file_name()?.to_str().filter(|name| name.starts_with("grader-"))?;
    rustix::net::sockopt::socket_type(io::stdin()).ok()?;
    Some(keep(&settings).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

fn keep(settings: &WorkerSettings) -> io::Result<()> {
    sys::forget_inheritance();
    let mut channel = Channel::new(io::stdin().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(io::stderr())?;
    let served = match start_worker(settings) {
        Ok(ForkSide::Keeper) => None,
        Ok(ForkSide::Worker) => Some(super::serve(settings, &mut channel)),
        Err(error) => {
            channel.send(&Reply::Failed(error.to_string()), &[])?;
            None
        }
    };
    if let Some(served) = served {
        return served.or_else(|error| channel.send(&Reply::Failed(error.to_string()), &[]));
    }
    drop(channel);
    // Until the worker is gone it is the only child: orphans go to it first.
    let _ = sys::reap(true);
    ProcFolder::new("/proc".into()).end_descendants(drop);
    let _ = scratch::remove(&settings.folder);
    let _ = rustix::io::retry_on_intr(|| rustix::io::read(io::stdout(), &mut [0]));
    // Every keeper tries, and the last one to get here succeeds.
    settings.folder.parent().map_or(Ok(()), scratch::remove)
}

enum ForkSide {
    Keeper,
    Worker,
}

fn start_worker(settings: &WorkerSettings) -> io::Result<ForkSide> {
    // Out of reach of the terminal and its Ctrl-C, and of `pkill grader`.
    rustix::process::setsid().step("leave the terminal")?;
    rustix::thread::set_name(c"sandbox-keeper")?;
    std::env::set_current_dir("/")?;
    rustix::process::set_child_subreaper(Some(rustix::process::getpid())).step("adopt orphans")?;
    let isolated = settings.level == SandboxLevel::Namespaces;
    let (mut wait, mut go) = io::pipe()?;
    let forked = if isolated {
        sys::fork_into(NAMESPACES).step("create namespaces")?
    } else {
        sys::fork_into(0).step("start a worker")?
    };
    if let Some(worker) = forked {
        if isolated {
            identity::map_users(worker).step("map users into the namespace")?;
        }
        go.write_all(&[1])?;
        return Ok(ForkSide::Keeper);
    }
    drop(go);
    if wait.read_exact(&mut [0]).is_err() {
        sys::exit_at_once(1);
    }
    let _ = rustix::thread::set_name(c"grader-worker");
    Ok(ForkSide::Worker)
}
