//! Hands builds and cases to threads, so that none idles while there is work.
//!
//! A thread keeps to one program, whose folder it has mounted. When that runs out it builds the
//! next, and when none is left to build it helps with the cases of others.
//!
//! A rerun needs the machine to itself, and so has to wait for every run under way. A job that
//! needs one is set aside, and the reruns are done together when a thread finds no other work.

use std::collections::VecDeque;

use super::case_queue::{CaseQueue, CaseResults};
use crate::exec::rerun::RerunTime;
use crate::exec::{Clock, Monitor};
use crate::model::CaseResult;

/// With this many waiting, reruns begin at once, since each keeps its program's files open.
const MOST_WAITING_RERUNS: usize = 128;

pub enum CaseProgress {
    Judged(CaseResult),
    AwaitsRerun,
    Interrupted,
}

/// What one thread does with the work that it is given. Jobs go by number.
pub trait JobRunner {
    type Program: Clone;

    fn is_interrupted(&self) -> bool;

    /// The job's program, unless it cannot be built.
    fn build(&mut self, job: usize) -> Option<Self::Program>;

    fn run_case(
        &mut self,
        job: usize,
        program: &Self::Program,
        case: usize,
        rerun_time: RerunTime,
    ) -> CaseProgress;

    /// Takes a job's results. It is called once for each job.
    fn conclude(&mut self, job: usize, results: CaseResults);
}

pub struct Scheduler<'a, P>(Monitor<'a, WorkList<'a, P>>);

struct WorkList<'a, P> {
    unbuilt: VecDeque<(usize, CaseQueue<'a>)>,
    building: usize,
    /// Built, and not yet concluded.
    open: Vec<OpenJob<'a, P>>,
    /// The jobs and cases that wait for their reruns.
    reruns: VecDeque<(usize, usize)>,
    /// Reruns have begun, and go before other work until none is left.
    is_rerunning: bool,
    /// A thread has panicked, so what it took will never be finished.
    is_abandoned: bool,
}

/// Keeps the other threads from waiting for one that panics.
struct PanicWatch<'s, 'a, P>(&'s Scheduler<'a, P>);

impl<P> Drop for PanicWatch<'_, '_, P> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.0.change(|work| work.is_abandoned = true);
        }
    }
}

struct OpenJob<'a, P> {
    job: usize,
    program: P,
    queue: CaseQueue<'a>,
    /// While there are any it starts no case, since they may make the rest pointless.
    unfinished_reruns: usize,
}

enum NextStep<'a, P> {
    Build(usize, CaseQueue<'a>),
    Run { job: usize, program: P, case: usize, rerun_time: RerunTime },
    Stop,
}

impl<'a, P: Clone> Scheduler<'a, P> {
    /// The jobs are built in this order, and each has a case to run.
    pub fn new(jobs: Vec<(usize, CaseQueue<'a>)>, clock: &'a dyn Clock) -> Self {
        Self(Monitor::new(
            WorkList {
                unbuilt: jobs.into(),
                building: 0,
                open: Vec::new(),
                reruns: VecDeque::new(),
                is_rerunning: false,
                is_abandoned: false,
            },
            clock,
        ))
    }

    /// Works until all is done or the runner is interrupted. Each thread calls this.
    pub fn work(&self, runner: &mut impl JobRunner<Program = P>) {
        let (_watch, mut current) = (PanicWatch(self), None);
        loop {
            let step = self.0.wait_for(|work| {
                if work.is_abandoned || runner.is_interrupted() {
                    Some(NextStep::Stop)
                } else {
                    work.next_step(current)
                }
            });
            let (job, ended) = match step {
                NextStep::Build(job, queue) => {
                    (job, self.finish_build(job, runner.build(job), queue))
                }
                NextStep::Run { job, program, case, rerun_time } => {
                    let progress = runner.run_case(job, &program, case, rerun_time);
                    (job, self.finish_case(job, case, rerun_time, progress))
                }
                NextStep::Stop => return,
            };
            if let Some(queue) = ended {
                runner.conclude(job, queue.into_results());
            }
            current = Some(job);
        }
    }

    /// Concludes the jobs that an interruption left, once all threads have returned from `work`.
    pub fn conclude_the_rest(self, runner: &mut impl JobRunner<Program = P>) {
        let WorkList { unbuilt, open, .. } = self.0.into_inner();
        for (job, queue) in open.into_iter().map(|open| (open.job, open.queue)).chain(unbuilt) {
            runner.conclude(job, queue.into_results());
        }
    }

    /// Opens the job, or gives its queue back if it has no program.
    fn finish_build(
        &self,
        job: usize,
        program: Option<P>,
        queue: CaseQueue<'a>,
    ) -> Option<CaseQueue<'a>> {
        self.0.change(|work| {
            work.building -= 1;
            let Some(program) = program else { return Some(queue) };
            work.open.push(OpenJob { job, program, queue, unfinished_reruns: 0 });
            None
        })
    }

    /// Enters the result, and gives the job's queue back if that was its last.
    fn finish_case(
        &self,
        job: usize,
        case: usize,
        rerun_time: RerunTime,
        progress: CaseProgress,
    ) -> Option<CaseQueue<'a>> {
        self.0.change(|work| {
            let position = work.open.iter().position(|open| open.job == job)?;
            let OpenJob { queue, unfinished_reruns, .. } = &mut work.open[position];
            *unfinished_reruns -= usize::from(rerun_time == RerunTime::Now);
            match progress {
                CaseProgress::Judged(result) => queue.finish(case, Some(result)),
                CaseProgress::Interrupted => queue.finish(case, None),
                CaseProgress::AwaitsRerun => {
                    *unfinished_reruns += 1;
                    work.reruns.push_back((job, case));
                }
            }
            if queue.is_over() { Some(work.open.remove(position).queue) } else { None }
        })
    }
}

impl<'a, P: Clone> WorkList<'a, P> {
    /// What a thread that last worked on `current` should do. None if it must wait.
    fn next_step(&mut self, current: Option<usize>) -> Option<NextStep<'a, P>> {
        let case_of = |open: &mut OpenJob<'a, P>| {
            let case = if open.unfinished_reruns == 0 { open.queue.take()? } else { return None };
            Some(open.step(case, RerunTime::Later))
        };
        if self.is_rerunning || self.reruns.len() >= MOST_WAITING_RERUNS {
            return self.next_rerun();
        }
        let own = self.open.iter_mut().find(|open| Some(open.job) == current);
        if let Some(step) = own.and_then(case_of) {
            return Some(step);
        }
        if let Some((job, queue)) = self.unbuilt.pop_front() {
            self.building += 1;
            return Some(NextStep::Build(job, queue));
        }
        if self.building == 0 && self.open.is_empty() {
            return Some(NextStep::Stop);
        }
        // A rerun would wait for a build, and meanwhile keep that program's cases waiting.
        let case = self.open.iter_mut().find_map(case_of);
        case.or_else(|| if self.building == 0 { self.next_rerun() } else { None })
    }

    fn next_rerun(&mut self) -> Option<NextStep<'a, P>> {
        let (job, case) = self.reruns.pop_front()?;
        self.is_rerunning = !self.reruns.is_empty();
        Some(self.open.iter().find(|open| open.job == job)?.step(case, RerunTime::Now))
    }
}

impl<'a, P: Clone> OpenJob<'a, P> {
    fn step(&self, case: usize, rerun_time: RerunTime) -> NextStep<'a, P> {
        NextStep::Run { job: self.job, program: self.program.clone(), case, rerun_time }
    }
}
