//! Joins stored reports into the report of a single run.

use std::collections::BTreeMap;

use super::attempts::choose_anew;
use super::stored::StoredReport;
use crate::model::{
    Assignment, CountedAttempt, Error, Report, Result, SandboxLevel, Shard, SubmissionResult,
    SuiteSummary,
};
use crate::text;

/// Joins all the shards of one run, or whole runs that share no submission.
///
/// The policy of `current`, which is this assignment as grader.toml has it now, replaces theirs.
pub fn merge(mut parts: Vec<StoredReport>, current: Option<&Assignment>) -> Result<Report> {
    check_shards(&parts)?;
    let counted_best =
        parts.iter().any(|part| part.report.assignment.policy.count == CountedAttempt::Best);
    if let Some(current) = current {
        for part in &mut parts {
            part.report.assignment.policy = current.policy.clone();
        }
    }
    let Some(first) = parts.first() else { return Err(Error::input("no report to merge")) };
    let mut suites: BTreeMap<&str, (&StoredReport, &SuiteSummary)> = BTreeMap::new();
    let mut graded_in = BTreeMap::new();
    for part in &parts {
        let report = &part.report;
        if !report.complete && (parts.len() > 1 || report.shard.is_some()) {
            return Err(part.fault("the report is incomplete").with_remedy("run that part again"));
        }
        if report.assignment != first.report.assignment {
            return Err(part.mismatch(first, "the assignment's settings differ"));
        }
        if (report.sandbox == SandboxLevel::None) != (first.report.sandbox == SandboxLevel::None) {
            return Err(part.mismatch(first, "only one of them ran in a sandbox"));
        }
        for suite in &report.suites {
            let (other, known) = *suites.entry(&suite.id).or_insert((part, suite));
            if known != suite {
                return Err(part.mismatch(other, &format!("suite `{}` differs", suite.id)));
            }
        }
        for result in &report.results {
            if let Some(other) = graded_in.insert((&result.path, &result.suite), &part.path) {
                return Err(part.fault(format!(
                    "duplicate: {} is also in {}",
                    result.path,
                    other.display()
                )));
            }
        }
    }
    let suites = suites.into_values().map(|(_, suite)| suite.clone()).collect();

    // One run has chosen already, and among all that it found.
    let has_several_runs = parts.len() > 1 && first.report.shard.is_none();
    let mut merged = Report { shard: None, suites, ..parts.remove(0).report };
    for StoredReport { report, .. } in parts {
        merged.sandbox = merged.sandbox.min(report.sandbox);
        merged.subset |= report.subset;
        merged.results.extend(report.results);
        merged.layouts.extend(report.layouts);
        // Every shard lists all that was skipped, unless the machines held different stray files.
        if report.skipped != merged.skipped {
            merged.skipped.extend(report.skipped);
            merged.skipped.sort_by(|a, b| (&a.path, &a.reason).cmp(&(&b.path, &b.reason)));
            merged.skipped.dedup();
        }
    }
    merged.results.sort_by_cached_key(SubmissionResult::key);
    if has_several_runs || counted_best {
        choose_anew(&mut merged.results);
    }
    merged.layouts.sort();
    merged.layouts.dedup();
    Ok(merged)
}

fn check_shards(parts: &[StoredReport]) -> Result<()> {
    let first = parts.iter().find_map(|part| Some((part, part.report.shard.as_ref()?)));
    let Some((first, Shard { count, run, .. })) = first else { return Ok(()) };
    let mut seen = BTreeMap::new();
    for part in parts {
        let Some(shard) = &part.report.shard else {
            return Err(part.mismatch(first, "this is a whole run, and that is a shard"));
        };
        if shard.count != *count {
            return Err(
                part.mismatch(first, &format!("one of {} shards, not of {count}", shard.count))
            );
        }
        if shard.run != *run {
            let error = part
                .mismatch(first, "they graded different submissions, suites, limits or commands");
            return Err(error.with_remedy("give every shard the same files and options"));
        }
        if !(1..=*count).contains(&shard.index) {
            return Err(part.fault(format!("there is no shard {} of {count}", shard.index)));
        }
        if let Some(other) = seen.insert(shard.index, &part.path) {
            let cause =
                format!("duplicate: shard {}/{count} is also in {}", shard.index, other.display());
            return Err(part.fault(cause));
        }
    }
    let missing = (1..=*count).filter(|index| !seen.contains_key(index));
    let missing: Vec<String> = missing.take(20).map(|index| format!("{index}/{count}")).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let (absent, some) = (*count as usize - seen.len(), missing.join(", "));
    let more = if absent > missing.len() { ", ..." } else { "" };
    Err(Error::input(format!("missing {}: {some}{more}", text::counted(absent, "shard"))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gradebook::fixtures::{report, wrong};

    fn shards() -> Vec<StoredReport> {
        let shard = |index: u32, name| {
            let shard = Some(Shard { index, count: 2, run: "digest".into() });
            let report = Report { shard, ..report(vec![wrong(name, "sum", "5")]) };
            StoredReport { path: format!("{index}.json").into(), report }
        };
        vec![shard(1, "lee"), shard(2, "kim")]
    }

    #[test]
    fn shards_join_in_order_under_the_weakest_sandbox() {
        let mut parts = shards();
        parts[0].report.sandbox = SandboxLevel::Namespaces;
        let whole = report(vec![wrong("kim", "sum", "5"), wrong("lee", "sum", "5")]);
        assert_eq!(merge(parts, None).unwrap(), whole);
    }

    #[test]
    fn shards_that_do_not_make_one_run_are_refused() {
        fn shard(parts: &mut [StoredReport]) -> &mut Shard {
            parts[1].report.shard.as_mut().unwrap()
        }
        type Damage = fn(&mut Vec<StoredReport>);
        let cases: [(Damage, &str); 9] = [
            (|parts| drop(parts.pop()), "missing 1 shard: 2/2"),
            (|parts| shard(parts).index = 1, "2.json: duplicate: shard 1/2 is also in 1.json"),
            (|parts| shard(parts).index = 3, "no shard 3 of 2"),
            (|parts| shard(parts).count = 3, "one of 3 shards"),
            (|parts| shard(parts).run.clear(), "different submissions"),
            (|parts| parts[1].report.shard = None, "this is a whole run"),
            (|parts| parts[1].report.complete = false, "2.json: the report is incomplete"),
            (|parts| parts[1].report.sandbox = SandboxLevel::None, "only one of them"),
            (|parts| parts[1].report.results = parts[0].report.results.clone(), "also in 1.json"),
        ];
        for (damage, cause) in cases {
            let mut parts = shards();
            damage(&mut parts);
            let error = merge(parts, None).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
