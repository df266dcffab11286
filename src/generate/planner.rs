//! Runs a suite's tools on every case, and compares what they make with what is on disk.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use super::answers::{self, CaseFiles};
use super::declared::{DeclaredCase, declared_cases};
use super::plan::{CasePart, Change, GenerationPlan};
use super::suite_tools::{Printed, SuiteTools};
use super::test_list::plan_list;
use crate::exec::Executor;
use crate::grade::PreparedSuite;
use crate::model::{
    Blob, Case, CaseAction, Error, Event, Listener, Origin, RecordedPart, Result, Suite, Tool,
};
use crate::runner::interrupt;
use crate::suite::{self, lock_file::LockFile};

/// One case, as it is on disk or as a table declares it.
struct PlannedCase {
    case: Case,
    exists: bool,
    generator: Option<DeclaredCase>,
}

#[derive(Default)]
struct Findings {
    changes: Vec<Change>,
    invalid: Option<String>,
    obstacle: Option<Error>,
    /// Of a generated input, and whether it differs from the one on disk.
    generated: Option<(String, bool)>,
}

struct Planner<'a> {
    prepared: &'a PreparedSuite<'a>,
    suite: &'a Suite,
    tools: &'a SuiteTools<'a>,
    lock_file: LockFile,
}

/// Runs every tool and changes no file.
pub fn plan(tools: &SuiteTools, listener: Listener) -> Result<GenerationPlan> {
    let (prepared, suite) = (tools.prepared, &*tools.prepared.suite);
    let lock_file = match &suite.origin {
        Origin::Folder(folder) => LockFile::read(folder)?,
        _ => LockFile::default(),
    };
    let planner = Planner { prepared, suite, tools, lock_file };
    let mut plan =
        GenerationPlan { old_lock_file: planner.lock_file.clone(), ..GenerationPlan::default() };
    let tasks = planner.tasks(&mut plan)?;
    listener(Event::started(&suite.id, tasks.len()));
    let findings = planner.each(&tasks, |executor, task| {
        let findings = planner.examine(executor, task)?;
        listener(Event::Advanced(1));
        Ok(findings)
    });
    let checked = findings.and_then(|all| planner.check_repeatable(&tasks, &all).map(|()| all));
    listener(Event::Finished);
    plan.cases = tasks.len();
    for (task, findings) in tasks.iter().zip(checked?) {
        plan.changes.extend(findings.changes);
        plan.invalid.extend(findings.invalid);
        plan.obstacles.extend(findings.obstacle);
        if let Some((digest, _)) = findings.generated {
            plan.lock_file.0.insert(task.case.name.clone(), digest);
        }
    }
    plan_list(tools, &mut plan)?;
    Ok(plan)
}

impl Planner<'_> {
    /// The cases that the suite should have. Those that it should lose go straight into `plan`.
    fn tasks(&self, plan: &mut GenerationPlan) -> Result<Vec<PlannedCase>> {
        let declared = declared_cases(self.tools, &mut plan.warnings)?;
        let mut missing: HashMap<&str, _> =
            declared.iter().map(|case| (&*case.name, case)).collect();
        let mut tasks = Vec::new();
        for case in
            self.suite.cases.iter().filter(|case| !matches!(case.action, CaseAction::UnitTest(_)))
        {
            let generator = missing.remove(&*case.name).cloned();
            if let Some(recorded) = self.lock_file.0.get(&case.name).filter(|_| generator.is_none())
            {
                if *recorded == self.digest(&case.input)? {
                    plan.changes.push(self.input_change(case, Some(case.input.clone()), None));
                    plan.changes.extend(self.files_of(case).removals());
                    continue;
                }
                let name = &case.name;
                plan.warnings
                    .push(format!("{name} is no longer declared but was edited, so it is kept"));
            }
            tasks.push(PlannedCase { case: case.clone(), exists: true, generator });
        }
        for declared in declared.iter().filter(|case| missing.contains_key(&*case.name)) {
            let case = suite::new_case(self.suite, declared.name.clone());
            tasks.push(PlannedCase { case, exists: false, generator: Some(declared.clone()) });
        }
        Ok(tasks)
    }

    /// `work` for each item on all threads, starting no more after one has failed.
    fn each<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&mut Executor, &T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let has_failed = AtomicBool::new(false);
        let results =
            self.prepared.judge.pool.map(self.tools.threads(), items, |executor, item| {
                if interrupt::is_requested() {
                    return Some(Err(Error::interrupted()));
                }
                if has_failed.load(Ordering::Relaxed) {
                    return None;
                }
                let result = work(executor, item);
                has_failed.fetch_or(result.is_err(), Ordering::Relaxed);
                Some(result)
            });
        results.into_iter().flatten().collect()
    }

    fn examine(
        &self,
        executor: &mut Executor,
        PlannedCase { case, exists, generator }: &PlannedCase,
    ) -> Result<Findings> {
        let mut found = Findings::default();
        let fresh = generator.as_ref().map(|declared| match &declared.input {
            Some(input) => Ok(Printed::of_blob(input.clone())),
            None => self.tools.generate(executor, declared.generator, case),
        });
        let mut fresh = fresh.transpose()?;
        if let Some(input) = &fresh {
            let digest = self.digest(&input.blob)?;
            let differs = !exists || digest != self.digest(&case.input)?;
            found.generated = Some((digest, differs));
            fresh = fresh.filter(|_| differs);
        }
        let input = fresh.as_ref().map_or(&case.input, |fresh| &fresh.blob);
        let input = self.prepared.clean(input)?;
        if let Some(objection) = self.tools.objection(executor, case, &input.blob)? {
            found.invalid = Some(format!("{} is not a valid input: {objection}", case.name));
            return Ok(found);
        }
        let mut answers = Vec::new();
        if let Some(reference) = self.tools.coursework_reference() {
            let recorded = self.tools.record(executor, reference, case, &input.blob)?;
            let objection = recorded.objection.as_ref();
            found.invalid = objection.map(|why| {
                format!("on {}, the reference does not do what is stated: {why}", case.name)
            });
            answers = self.files_of(case).recorded_changes(recorded)?;
        } else if let Some(answer) = self.tools.answer(executor, case, &input.blob)?
            && case.recording.has(RecordedPart::Stdout)
        {
            answers.extend(self.files_of(case).answer_change(answer)?);
        }
        if fresh.is_some() {
            found.obstacle =
                self.obstacle(case, *exists, self.suite.answering_reference().is_some());
            found.changes.push(self.input_change(case, exists.then(|| case.input.clone()), fresh));
        }
        found.changes.extend(answers);
        Ok(found)
    }

    /// Why the case must not get the new input that its generator made.
    fn obstacle(&self, case: &Case, exists: bool, has_answer: bool) -> Option<Error> {
        let file = self.files_of(case).input_file();
        let file = file.display();
        if exists && !self.lock_file.0.contains_key(&case.name) {
            let cause = format!("a [[generate]] table names {file}, which gen did not write");
            return Some(Error::input(cause).with_remedy("rename or remove that case"));
        }
        (!has_answer && self.suite.needs_answers()).then(|| {
            Error::input(format!("{file} would have no answer"))
                .with_remedy("name a `reference` in suite.toml")
        })
    }

    /// An input that matches the one on disk has been repeated already; the others are made again.
    fn check_repeatable(&self, tasks: &[PlannedCase], findings: &[Findings]) -> Result<()> {
        let fresh = tasks.iter().zip(findings).filter_map(|(task, found)| {
            let (digest, _) = found.generated.as_ref().filter(|(_, differs)| *differs)?;
            let generator = task.generator.as_ref()?.generator;
            let is_program =
                matches!(self.suite.generators[generator].tool(), Some(Tool::Program(_)));
            is_program.then_some((generator, &task.case, digest))
        });
        let fresh: Vec<_> = fresh.collect();
        if !fresh.is_empty() {
            wait_for_the_next_second();
        }
        let repeated = self.each(&fresh, |executor, &(generator, case, digest)| {
            let name = &case.name;
            if self.digest(&self.tools.generate(executor, generator, case)?.blob)? == *digest {
                return Ok(());
            }
            let cause = format!(
                "the generator of {name} is not repeatable: two runs made different inputs"
            );
            Err(Error::judge(cause).with_remedy("seed it from a `{seed}` argument alone"))
        });
        repeated.map(drop)
    }

    fn digest(&self, content: &Blob) -> Result<String> {
        answers::digest(self.prepared, content)
    }

    fn files_of<'c>(&'c self, case: &'c Case) -> CaseFiles<'c> {
        CaseFiles { prepared: self.prepared, case }
    }

    fn input_change(&self, case: &Case, old: Option<Blob>, new: Option<Printed>) -> Change {
        let files = self.files_of(case);
        let part = CasePart::Input { answer: files.answer_file() };
        Change { file: files.input_file(), old, new, part }
    }
}

/// `srand(time(0))` repeats itself within a second.
fn wait_for_the_next_second() {
    // The clock that `time` reads lags by up to a tick.
    const LAG: Duration = Duration::from_millis(20);
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    std::thread::sleep(Duration::from_secs(now.as_secs() + 1) - now + LAG);
}
