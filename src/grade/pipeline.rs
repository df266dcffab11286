//! A whole run: from paths to submissions, to results, to a report.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::batch::grade_cases;
use super::case_choice::CaseChoice;
use super::case_queue::Coverage;
use super::job_result::ungraded;
use super::prepare::PreparedSuites;
use super::summary::summarize;
use crate::config::Config;
use crate::discover::{self, Discovery, ShardChoice};
use crate::judge::Judge;
use crate::model::{
    Error, LayoutChoice, Listener, REPORT_FORMAT, Report, Result, SandboxLevel, Shard, Skipped,
    Submission, SubmissionResult, Suite, SuiteSummary,
};
use crate::runner::interrupt;
use crate::suite::Catalog;

/// What to grade.
pub struct RunRequest<'a> {
    pub paths: &'a [PathBuf],
    /// What `--suite` named.
    pub suites: &'a [String],
    pub coverage: Coverage,
    pub shard: Option<ShardChoice>,
    /// A git revision.
    pub changed_since: Option<&'a str>,
}

/// What a run will grade, known before anything is built.
pub struct RunPlan<'a> {
    request: &'a RunRequest<'a>,
    config: &'a Config,
    pub submissions: Vec<Submission>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
    layouts: Vec<LayoutChoice>,
    /// Those that have a column in the gradebook, even if nobody submitted to them.
    suites: Vec<Arc<Suite>>,
    is_subset: bool,
    shard: Option<Shard>,
}

/// The results of a plan's submissions, in their order.
pub struct Graded<'j> {
    pub suites: PreparedSuites<'j>,
    pub results: Vec<SubmissionResult>,
}

impl<'a> RunPlan<'a> {
    /// Finds every submission under the request's paths.
    pub fn discover(
        request: &'a RunRequest,
        catalog: &Catalog,
        config: &'a Config,
    ) -> Result<Self> {
        let forced = discover::named_suites(request.suites, catalog, |name| catalog.load(name))?;
        let Discovery { submissions, skipped, mut warnings, layouts } =
            discover::discover(request.paths, &forced, catalog, config)?;
        let mut suites = assigned_suites(config, catalog, &forced)?;
        suites.extend(submissions.iter().map(|submission| submission.suite.clone()));
        // A notebook named for a suite was handed in for it, even if nothing else was.
        let unmatched =
            skipped.iter().filter_map(|file| file.suite.as_ref()).filter(|_| forced.is_empty());
        suites.extend(unmatched.filter_map(|id| catalog.load(id).ok()));
        let about_suites = BTreeSet::from_iter(suites.iter().flat_map(|suite| &suite.warnings));
        warnings.extend(about_suites.into_iter().cloned());
        let is_left_out = |id: &String| !forced.is_empty() && forced.iter().all(|s| s.id != *id);
        let is_subset = config.assignment.weights.keys().any(is_left_out);
        Ok(Self {
            request,
            config,
            submissions,
            skipped,
            warnings,
            layouts,
            suites,
            is_subset,
            shard: None,
        })
    }

    /// Keeps what has changed and what is this shard's, where the request asks for that.
    pub fn narrow(&mut self) -> Result<()> {
        if let Some(revision) = self.request.changed_since {
            let all = std::mem::take(&mut self.submissions);
            self.submissions = discover::changed_since(revision, all, self.config)?;
            self.is_subset = true;
        }
        if let Some(choice) = self.request.shard {
            let mut run = discover::run_digest(&self.submissions, &self.config.languages)?;
            // Stopping early changes scores, so such a shard does not belong with the others.
            if self.request.coverage == Coverage::FailFast {
                run.push_str("-fail-fast");
            }
            self.shard = Some(Shard { index: choice.index, count: choice.count, run });
            self.submissions.retain(|submission| choice.holds(submission));
        }
        Ok(())
    }

    pub fn grade<'j>(
        &self,
        judge: &'j Judge,
        cases: Option<&CaseChoice>,
        listener: Listener,
    ) -> Graded<'j> {
        let suites = PreparedSuites::of(judge, &self.submissions, listener);
        let paired: Vec<_> =
            self.submissions.iter().map(|one| (one, suites.suite_of(one))).collect();
        let results = grade_cases(judge, &paired, self.request.coverage, cases, listener);
        Graded { suites, results }
    }

    pub fn report(&self, judge: &Judge, Graded { results, suites }: Graded) -> Report {
        judge.sandbox().dismiss_workers();
        let mut summaries = summarize(Some(judge), self.suites.iter());
        for prepared in suites.iter() {
            let summary = summaries.iter_mut().find(|summary| summary.id == prepared.suite.id);
            if let Some(summary) = summary {
                summary.doubts.extend(prepared.doubt());
            }
        }
        self.report_of(results, summaries, judge.sandbox().level())
    }

    /// The report before anything is run, which tells who handed in what.
    ///
    /// It has the strongest sandbox, since joined reports state the weakest of theirs.
    pub fn outline(&self) -> Report {
        let results = self.submissions.iter().map(ungraded).collect();
        self.report_of(results, summarize(None, self.suites.iter()), SandboxLevel::Namespaces)
    }

    fn report_of(
        &self,
        mut results: Vec<SubmissionResult>,
        suites: Vec<SuiteSummary>,
        sandbox: SandboxLevel,
    ) -> Report {
        results.sort_by_cached_key(SubmissionResult::key);
        Report {
            format: REPORT_FORMAT,
            complete: !interrupt::is_requested(),
            sandbox,
            shard: self.shard.clone(),
            subset: self.is_subset,
            assignment: self.config.assignment.clone(),
            suites,
            results,
            skipped: self.skipped.clone(),
            layouts: self.layouts.clone(),
        }
    }
}

/// The suites that were named, and those that have a weight.
fn assigned_suites(
    config: &Config,
    catalog: &Catalog,
    forced: &[Arc<Suite>],
) -> Result<Vec<Arc<Suite>>> {
    let mut suites = forced.to_vec();
    for id in config.assignment.weights.keys() {
        if forced.iter().any(|suite| suite.id == *id) {
            continue;
        }
        match catalog.load(id) {
            Ok(suite) if suite.id == *id => suites.push(suite),
            Ok(suite) => {
                let error = Error::input(format!("write this suite's id, `{}`", suite.id));
                return Err(config.weight_error(id, error));
            }
            Err(error) if error.file.is_none() => return Err(config.weight_error(id, error)),
            Err(error) => return Err(error),
        }
    }
    Ok(suites)
}
