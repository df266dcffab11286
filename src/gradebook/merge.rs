//! Stored reports: reading them, and joining shards into the report of a single run.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::attempts::choose_attempts;
use crate::model::{
    ByteSize, Error, REPORT_FORMAT, Report, Result, SandboxLevel, Shard, SuiteSummary,
};
use crate::text;

const MAX_SIZE: ByteSize = ByteSize::mib(1024);

pub struct StoredReport {
    pub path: PathBuf,
    pub report: Report,
}

impl StoredReport {
    /// Reads a JSON report. `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        let too_large = || Error::input(format!("a report is at most {MAX_SIZE}")).in_file(path);
        if path.metadata().is_ok_and(|file| file.len() > MAX_SIZE.0) {
            return Err(too_large());
        }
        let source: Box<dyn Read> = match path.to_str() {
            Some("-") => Box::new(std::io::stdin()),
            _ => Box::new(std::fs::File::open(path).map_err(Error::reading(path))?),
        };
        let mut bytes = Vec::new();
        source.take(MAX_SIZE.0 + 1).read_to_end(&mut bytes).map_err(Error::reading(path))?;
        if bytes.len() as u64 > MAX_SIZE.0 {
            return Err(too_large());
        }
        let report = parse(&text::decode(&bytes)).map_err(|error| error.in_file(path))?;
        Ok(Self { path: path.into(), report })
    }

    fn fault(&self, cause: impl Into<String>) -> Error {
        Error::input(cause).in_file(&self.path)
    }

    fn mismatch(&self, other: &Self, what: &str) -> Error {
        self.fault(format!("does not match {}: {what}", other.path.display()))
    }
}

fn parse(text: &str) -> Result<Report> {
    #[derive(Deserialize)]
    struct FormatOnly {
        format: u32,
    }
    let parsed = serde_json::from_str::<Report>(text);
    // A newer format may not parse at all, and its number explains that better than the parser can.
    let version = || serde_json::from_str::<FormatOnly>(text).ok().map(|version| version.format);
    match parsed.as_ref().ok().map(|report| report.format).or_else(version) {
        Some(format) if format > REPORT_FORMAT => {
            let cause = format!(
                "the report has format {format}, and this grader reads format {REPORT_FORMAT}"
            );
            Err(Error::input(cause).with_remedy("install a newer grader"))
        }
        Some(0) => Err(Error::input("there is no report format 0")),
        _ => parsed.map_err(|error| {
            if error.is_eof() {
                Error::input("the report is empty or cut short")
            } else {
                Error::input(format!("not a report from `grader run --json`: {error}"))
            }
        }),
    }
}

/// Joins all the shards of one run, or whole runs that share no submission.
pub fn merge(mut parts: Vec<StoredReport>) -> Result<Report> {
    check_shards(&parts)?;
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
    merged.results.sort_by(|a, b| (&a.path, &a.suite).cmp(&(&b.path, &b.suite)));
    if has_several_runs {
        choose_attempts(merged.results.iter_mut().filter_map(|result| {
            Some((result.student.as_ref()?, result.suite.as_str(), &mut result.attempt))
        }));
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
        assert_eq!(merge(parts).unwrap(), whole);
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
            let error = merge(parts).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_newer_format_is_named_even_when_it_does_not_parse() {
        let error = parse(r#"{"results": {"new": []}, "format": 2}"#).unwrap_err();
        assert!(error.cause.contains("has format 2"), "{error}");
    }
}
