//! Hands builds and cases to threads, so that none idles while there is work.
//!
//! A thread keeps to one program, whose folder it has mounted. When that runs out it builds the
//! next, and when none is left to build it helps with the cases of others.

use std::collections::VecDeque;

use super::case_queue::{CaseQueue, CaseResults};
use crate::exec::{Clock, Monitor};
use crate::model::CaseResult;

/// What one thread does with the work that it is given. Jobs go by number.
pub trait JobRunner {
    type Program: Clone;

    fn is_interrupted(&self) -> bool;

    /// The job's program, unless it cannot be built.
    fn build(&mut self, job: usize) -> Option<Self::Program>;

    /// The case's result, unless the run was interrupted.
    fn run_case(&mut self, job: usize, program: &Self::Program, case: usize) -> Option<CaseResult>;

    /// Takes a job's results. It is called once for each job.
    fn conclude(&mut self, job: usize, results: CaseResults);
}

pub struct Scheduler<'a, P>(Monitor<'a, WorkList<'a, P>>);

struct WorkList<'a, P> {
    unbuilt: VecDeque<(usize, CaseQueue<'a>)>,
    building: usize,
    /// Built, and not yet concluded.
    open: Vec<OpenJob<'a, P>>,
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
}

enum NextStep<'a, P> {
    Build(usize, CaseQueue<'a>),
    Run { job: usize, program: P, case: usize },
    Stop,
}

impl<'a, P: Clone> Scheduler<'a, P> {
    /// The jobs are built in this order, and each has a case to run.
    pub fn new(jobs: Vec<(usize, CaseQueue<'a>)>, clock: &'a dyn Clock) -> Self {
        Self(Monitor::new(
            WorkList { unbuilt: jobs.into(), building: 0, open: Vec::new(), is_abandoned: false },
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
                NextStep::Run { job, program, case } => {
                    (job, self.finish_case(job, case, runner.run_case(job, &program, case)))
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
            work.open.push(OpenJob { job, program, queue });
            None
        })
    }

    /// Enters the result, and gives the job's queue back if that was its last.
    fn finish_case(
        &self,
        job: usize,
        case: usize,
        result: Option<CaseResult>,
    ) -> Option<CaseQueue<'a>> {
        self.0.change(|work| {
            let position = work.open.iter().position(|open| open.job == job)?;
            let queue = &mut work.open[position].queue;
            queue.finish(case, result);
            if queue.is_over() { Some(work.open.remove(position).queue) } else { None }
        })
    }
}

impl<'a, P: Clone> WorkList<'a, P> {
    /// What a thread that last worked on `current` should do. None if it must wait.
    fn next_step(&mut self, current: Option<usize>) -> Option<NextStep<'a, P>> {
        let case_of = |open: &mut OpenJob<P>| {
            let case = open.queue.take()?;
            Some(NextStep::Run { job: open.job, program: open.program.clone(), case })
        };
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
        self.open.iter_mut().find_map(case_of)
    }
}
