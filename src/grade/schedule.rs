//! Hands builds and cases to lanes, so that none idles while there is work.
//!
//! A lane keeps to one program, whose folder it has mounted. When that runs out it builds the
//! next, and when none is left to build it helps with the cases of others.

use std::collections::BTreeSet;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::job::{Job, Ticket};
use crate::judge::Judge;
use crate::model::Listener;
use crate::runner::interrupt;

struct Board<'j, 'e> {
    unbuilt: std::vec::IntoIter<&'j Job<'e>>,
    building: usize,
    /// Built, and not yet concluded.
    open: Vec<&'j Job<'e>>,
}

enum Task<'j, 'e> {
    Build(&'j Job<'e>),
    Case(&'j Job<'e>, Ticket),
}

struct Schedule<'j, 'e> {
    board: Mutex<Board<'j, 'e>>,
    built: Condvar,
}

/// Calls `conclude` once for each job: when it is over, or else after an interruption.
pub fn run<R: Send>(
    judge: &Judge,
    jobs: Vec<&Job>,
    lanes: usize,
    listener: Listener,
    conclude: impl Fn(&Job) -> R + Sync,
) -> Vec<R> {
    let board = Board { unbuilt: in_order(judge, jobs).into_iter(), building: 0, open: Vec::new() };
    let schedule = Schedule { board: Mutex::new(board), built: Condvar::new() };
    let shares = judge.on_lanes(lanes, |lane| {
        let (mut concluded, mut current) = (Vec::new(), None);
        while let Some(task) = schedule.next(current) {
            let (job, is_over) = match task {
                Task::Case(job, ticket) => (job, job.run_case(lane, ticket, listener)),
                Task::Build(job) => {
                    let is_built = job.build(lane);
                    let mut board = schedule.board();
                    board.building -= 1;
                    board.open.push(job);
                    schedule.built.notify_all();
                    (job, !is_built)
                }
            };
            current = Some(job).filter(|_| !is_over);
            if is_over {
                schedule.board().open.retain(|&open| !std::ptr::eq(open, job));
                concluded.push(conclude(job));
            }
        }
        concluded
    });
    let Board { unbuilt, open, .. } =
        schedule.board.into_inner().unwrap_or_else(PoisonError::into_inner);
    shares.into_iter().flatten().chain(open.into_iter().chain(unbuilt).map(&conclude)).collect()
}

impl<'j, 'e> Schedule<'j, 'e> {
    fn board(&self) -> MutexGuard<'_, Board<'j, 'e>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next(&self, current: Option<&'j Job<'e>>) -> Option<Task<'j, 'e>> {
        let case_of = |job: &'j Job<'e>| Some(Task::Case(job, job.take_case()?));
        let mut board = self.board();
        while !interrupt::is_requested() {
            if let Some(task) = current.and_then(case_of) {
                return Some(task);
            }
            if let Some(job) = board.unbuilt.next() {
                board.building += 1;
                return Some(Task::Build(job));
            }
            match board.open.iter().copied().find_map(case_of) {
                None if board.building > 0 => {
                    board = self.built.wait(board).unwrap_or_else(PoisonError::into_inner)
                }
                task => return task,
            }
        }
        None
    }
}

/// Slow builds first, so that no lane ends alone on one. The first user of each primer leads,
/// because it makes the primer, and the others come last, by when that is ready.
fn in_order<'j, 'e>(judge: &Judge, mut jobs: Vec<&'j Job<'e>>) -> Vec<&'j Job<'e>> {
    judge.expect_builds(jobs.iter().map(|job| &*job.staged));
    let slowest_first = ["go", "java", "cpp", "rust", "pypy", "javascript", "python"];
    let mut led = BTreeSet::new();
    jobs.sort_by_cached_key(|job| {
        let stage = job.staged.primer_kind().map_or(1, |kind| if led.insert(kind) { 0 } else { 2 });
        let language = &job.staged.toolchain.language.id;
        (stage, slowest_first.iter().position(|id| id == language).unwrap_or(usize::MAX))
    });
    jobs
}
