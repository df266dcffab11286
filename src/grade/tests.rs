//! The real scheduler, queue, gate and rerun policy on a fake executor, against a run in order.

use std::sync::Mutex;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::case_queue::{CaseQueue, CaseResults, Coverage};
use super::schedule::{CaseProgress, JobRunner, Scheduler};
use crate::exec::Concurrency;
use crate::exec::fake::{FakeBehaviour, FakeClock, FakeExecutor};
use crate::exec::rerun::{LOOPING_MARGIN, MARGIN, Pace, RerunPolicy, RerunTime, Timed};
use crate::model::{Blob, ByteSize, Case, CaseResult, Group, GroupMember, Origin, Suite, Verdict};
use crate::score;

const LIMIT: Duration = Duration::from_secs(1);
const GROUP_SIZE: usize = 3;
const CASES: usize = 3 * GROUP_SIZE;

#[derive(Clone, Copy, Debug)]
struct FakeCase {
    behaviour: FakeBehaviour,
    is_right: bool,
    is_cached: bool,
}

#[derive(Clone, Debug)]
struct FakeProgram {
    /// None for one that does not compile.
    build_time: Option<Duration>,
    cases: Vec<FakeCase>,
}

impl FakeCase {
    fn taking(cpu: Duration, slowdown: f64) -> Self {
        let behaviour = FakeBehaviour { cpu, slowdown, is_large: false, is_fragile: false };
        Self { behaviour, is_right: true, is_cached: false }
    }

    /// What it deserves, which is what it gets with the machine to itself.
    fn verdict(&self) -> Verdict {
        match (self.behaviour.cpu > LIMIT, self.is_right) {
            (true, _) => Verdict::TimeLimit,
            (false, true) => Verdict::Accepted,
            (false, false) => Verdict::WrongAnswer,
        }
    }
}

fn result(verdict: Verdict) -> CaseResult {
    CaseResult::unmeasured(String::new(), false, verdict)
}

/// Three groups. Each may stop at its first failure, and may require the one before it.
fn suite(shape: &[(bool, bool)]) -> Suite {
    let mut suite = Suite::new("fake", Origin::Embedded);
    suite.cases = vec![Case::new("", Blob::Embedded(b""), None); CASES];
    suite.scoring.cases = 0..CASES;
    for (index, &(stops, has_requirement)) in shape.iter().enumerate() {
        let cases = index * GROUP_SIZE..(index + 1) * GROUP_SIZE;
        let earlier = cases.start.saturating_sub(GROUP_SIZE)..cases.start;
        suite.scoring.members.push(GroupMember::Group(Group {
            members: cases.clone().map(GroupMember::Case).collect(),
            requires: Vec::from_iter(has_requirement.then_some(earlier)),
            cases,
            stops,
            ..Group::default()
        }));
    }
    suite
}

/// The verdicts of a plain loop over the cases.
fn in_order(suite: &Suite, program: &FakeProgram, coverage: Coverage) -> Vec<Option<Verdict>> {
    let mut results: Vec<Option<CaseResult>> = Vec::new();
    for (index, case) in program.cases.iter().enumerate() {
        let is_needed = match coverage {
            Coverage::Everything => true,
            Coverage::FailFast => results.iter().flatten().all(|r| !r.verdict.is_failure()),
            Coverage::Needed => score::is_needed(suite, index, &results),
        };
        results.push(is_needed.then(|| result(case.verdict())));
    }
    verdicts(&results)
}

fn verdicts(results: &[Option<CaseResult>]) -> Vec<Option<Verdict>> {
    results.iter().map(|result| Some(result.as_ref()?.verdict)).collect()
}

struct Simulation<'a> {
    programs: &'a [FakeProgram],
    clock: &'a FakeClock,
    executor: FakeExecutor<'a>,
    threads: usize,
    interrupt_at: Duration,
    paces: Vec<Pace>,
    concluded: Mutex<Vec<(usize, CaseResults)>>,
}

impl JobRunner for &Simulation<'_> {
    type Program = ();

    fn is_interrupted(&self) -> bool {
        self.clock.now() >= self.interrupt_at
    }

    fn build(&mut self, job: usize) -> Option<()> {
        let building = FakeCase::taking(self.programs[job].build_time?, 1.0).behaviour;
        self.executor.run(Concurrency::Shared, building, Duration::from_secs(30), Duration::ZERO);
        Some(())
    }

    fn run_case(
        &mut self,
        job: usize,
        (): &(),
        case: usize,
        rerun_time: RerunTime,
    ) -> CaseProgress {
        let case = self.programs[job].cases[case];
        let policy = RerunPolicy {
            name: String::new(),
            time_limit: LIMIT,
            little_data: ByteSize(0),
            has_neighbours: self.threads > 1,
            rerun_time,
            pace: &self.paces[job],
        };
        let attempt =
            |concurrency, extra| Ok(self.executor.run(concurrency, case.behaviour, LIMIT, extra));
        let settled = policy.settle(attempt).unwrap();
        let run = settled.run;
        let verdict = match case.is_right {
            _ if run.is_timeout() => Verdict::TimeLimit,
            _ if !run.facts.succeeded() => Verdict::RuntimeError,
            true => Verdict::Accepted,
            false => Verdict::WrongAnswer,
        };
        match settled.awaits_rerun {
            _ if self.is_interrupted() => CaseProgress::Interrupted,
            true => CaseProgress::AwaitsRerun,
            false => CaseProgress::Judged(result(verdict)),
        }
    }

    fn conclude(&mut self, job: usize, results: CaseResults) {
        self.concluded.lock().unwrap().push((job, results));
    }
}

/// Each program's results in the programs' order, and the simulated time that they took.
fn simulate(
    suite: &Suite,
    programs: &[FakeProgram],
    coverage: Coverage,
    threads: usize,
    interrupt_at: Duration,
) -> (Vec<CaseResults>, Duration) {
    let clock = FakeClock::new(threads);
    let simulation = Simulation {
        programs,
        clock: &clock,
        executor: FakeExecutor::new(&clock),
        threads,
        interrupt_at,
        paces: programs.iter().map(|_| Pace::default()).collect(),
        concluded: Mutex::default(),
    };
    let mut pending = Vec::new();
    for (job, program) in programs.iter().enumerate() {
        let mut queue = CaseQueue::new(suite, coverage);
        for (index, case) in program.cases.iter().enumerate().filter(|(_, case)| case.is_cached) {
            queue.enter(index, result(case.verdict()));
        }
        if queue.is_over() {
            (&simulation).conclude(job, queue.into_results());
        } else {
            pending.push((job, queue));
        }
    }
    let scheduler = Scheduler::new(pending, &clock);
    std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                scheduler.work(&mut &simulation);
                clock.thread_ends();
            });
        }
    });
    scheduler.conclude_the_rest(&mut &simulation);
    let mut concluded = simulation.concluded.into_inner().unwrap();
    concluded.sort_by_key(|(job, _)| *job);
    assert!(concluded.iter().map(|(job, _)| *job).eq(0..programs.len()), "each job ends once");
    (concluded.into_iter().map(|(_, results)| results).collect(), clock.now())
}

fn any_case() -> impl Strategy<Value = FakeCase> {
    let cpu_ms =
        prop_oneof![6 => 1..300u64, 3 => 700..1100u64, 1 => 1100..4000u64, 1 => Just(60_000)];
    let chances = [0.1, 0.8, 0.2, 0.3].map(proptest::bool::weighted);
    (cpu_ms, 1.0..MARGIN, chances).prop_map(
        |(cpu_ms, slowdown, [is_fragile, is_right, is_cached, is_large])| {
            let slowdown = if is_large { slowdown * slowdown * slowdown } else { slowdown };
            let behaviour = FakeBehaviour {
                cpu: Duration::from_millis(cpu_ms),
                slowdown,
                is_large,
                is_fragile,
            };
            FakeCase { behaviour, is_right, is_cached }
        },
    )
}

fn any_program() -> impl Strategy<Value = FakeProgram> {
    let build_time = proptest::option::weighted(0.9, (0..2000u64).prop_map(Duration::from_millis));
    (build_time, vec(any_case(), CASES))
        .prop_map(|(build_time, cases)| FakeProgram { build_time, cases })
        .prop_map(without_unconfirmed_timeouts)
}

/// Until it finishes a case, a program that has looped has a narrower margin, past which load must not push it.
fn without_unconfirmed_timeouts(mut program: FakeProgram) -> FakeProgram {
    if program.cases.iter().any(|case| case.behaviour.cpu >= LIMIT.mul_f64(LOOPING_MARGIN)) {
        for FakeCase { behaviour, .. } in &mut program.cases {
            let most = 0.99 * LOOPING_MARGIN * LIMIT.div_duration_f64(behaviour.cpu);
            behaviour.slowdown = behaviour.slowdown.min(most).max(1.0);
        }
    }
    program
}

fn any_coverage() -> impl Strategy<Value = Coverage> {
    proptest::sample::select(&[Coverage::Needed, Coverage::FailFast, Coverage::Everything][..])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(2253), failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_number_of_threads_gives_the_verdicts_of_a_run_in_order(
        shape in vec(any::<(bool, bool)>(), 3),
        programs in vec(any_program(), 1..5),
        coverage in any_coverage(),
        threads in 1..7usize,
    ) {
        let suite = suite(&shape);
        let (found, _) = simulate(&suite, &programs, coverage, threads, Duration::MAX);
        for (program, found) in programs.iter().zip(found).filter(|(p, _)| p.build_time.is_some()) {
            prop_assert!(found.is_complete);
            prop_assert_eq!(verdicts(&found.results), in_order(&suite, program, coverage));
        }
    }

    #[test]
    fn after_an_interruption_what_is_called_complete_is_right(
        shape in vec(any::<(bool, bool)>(), 3),
        programs in vec(any_program(), 1..5),
        coverage in any_coverage(),
        threads in 1..7usize,
        interrupt_ms in 0..8000u64,
    ) {
        let (suite, interrupt_at) = (suite(&shape), Duration::from_millis(interrupt_ms));
        let (found, _) = simulate(&suite, &programs, coverage, threads, interrupt_at);
        for (program, found) in programs.iter().zip(found) {
            let is_right = verdicts(&found.results) == in_order(&suite, program, coverage);
            prop_assert_eq!(found.is_complete, is_right);
        }
    }
}

#[test]
fn threads_share_the_cases_of_one_program() {
    let cases = vec![FakeCase::taking(LIMIT / 10, 1.0); CASES];
    let programs = [FakeProgram { build_time: Some(LIMIT), cases }];
    let suite = suite(&[(false, false); 3]);
    let time = |threads| simulate(&suite, &programs, Coverage::Needed, threads, Duration::MAX).1;
    assert_eq!([1, 3, 9].map(|threads| time(threads).as_millis()), [1900, 1300, 1100]);
}

/// In simulated time, on 1,000 students of whom one in five loops on every case.
#[test]
fn endless_loops_hold_up_no_other_job() {
    let program = |student: usize| {
        let cpu = if student % 5 == 2 { 1000 * LIMIT } else { LIMIT / 20 };
        FakeProgram { build_time: Some(LIMIT), cases: vec![FakeCase::taking(cpu, 1.0); CASES] }
    };
    let (suite, programs) = (suite(&[(false, false); 3]), Vec::from_iter((0..1000).map(program)));
    let [one, many] =
        [1, 64].map(|jobs| simulate(&suite, &programs, Coverage::Needed, jobs, Duration::MAX).1);
    let speed_up = one.div_duration_f64(many);
    println!("64 jobs are {speed_up:.1} times as fast as one");
    assert!(speed_up >= 40.0, "{speed_up}");
}

#[test]
fn a_program_that_has_finished_a_case_keeps_its_whole_margin() {
    let mut cases = vec![FakeCase::taking(LIMIT * 9 / 10, 0.99 * MARGIN); CASES];
    (cases[0], cases[1]) = (FakeCase::taking(LIMIT / 10, 1.0), FakeCase::taking(99 * LIMIT, 1.0));
    let program = FakeProgram { build_time: Some(LIMIT), cases };
    let (suite, programs) = (suite(&[(false, false); 3]), [program.clone(), program]);
    let (found, _) = simulate(&suite, &programs, Coverage::Everything, 2, Duration::MAX);
    for (program, found) in programs.iter().zip(found) {
        assert_eq!(verdicts(&found.results), in_order(&suite, program, Coverage::Everything));
    }
}

#[test]
fn a_slow_first_case_does_not_make_load_count_against_the_others() {
    let large = |cpu| {
        let case = FakeCase::taking(cpu, 7.0);
        FakeCase { behaviour: FakeBehaviour { is_large: true, ..case.behaviour }, ..case }
    };
    let mut cases = vec![large(LIMIT * 9 / 10); CASES];
    cases[0] = large(LIMIT * 3 / 2);
    let (suite, programs) =
        (suite(&[(false, false); 3]), vec![FakeProgram { build_time: Some(LIMIT), cases }; 2]);
    let (found, _) = simulate(&suite, &programs, Coverage::Everything, 2, Duration::MAX);
    for (program, found) in programs.iter().zip(found) {
        assert_eq!(verdicts(&found.results), in_order(&suite, program, Coverage::Everything));
    }
}

#[test]
fn reruns_wait_until_they_hold_up_nothing() {
    let mut slow = vec![FakeCase::taking(Duration::ZERO, 1.0); CASES];
    let mut steady = slow.clone();
    (slow[0], steady[0]) = (FakeCase::taking(2 * LIMIT, 1.0), FakeCase::taking(LIMIT * 3 / 4, 1.0));
    let cases = [slow].into_iter().chain(vec![steady; 8]);
    let programs =
        Vec::from_iter(cases.map(|cases| FakeProgram { build_time: Some(Duration::ZERO), cases }));
    let (_, time) =
        simulate(&suite(&[(false, false); 3]), &programs, Coverage::Needed, 2, Duration::MAX);
    // Both threads work until 4.25 s and 3.75 s, and the rerun takes 1.15 s.
    assert_eq!(time.as_millis(), 5400);
}
