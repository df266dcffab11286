//! Annotations and the step summary of a GitHub Actions job.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::console::{emit, escape_commands};
use super::markdown::{self, capitalised, escape};
use super::{Style, attention, changes, evidence, figures};
use crate::gradebook::Gradebook;
use crate::model::{Error, Report, Result, SubmissionResult, Verdict};
use crate::text::{counted, file_name, points, printable, printable_line};

/// GitHub shows this many annotations of a severity for a step.
const MAX_ANNOTATIONS: usize = 10;
const MAX_MESSAGE_CHARACTERS: usize = 4000;
/// The largest step summary. GitHub drops a larger one whole.
const MAX_SUMMARY_BYTES: usize = 1 << 20;
const MAX_SUMMARY_ROWS: usize = 500;
const MAX_EXPLAINED: usize = 30;
const QUOTED_LINES: usize = 12;

pub struct ActionsJob {
    /// The current folder within the checkout, since annotations name files from its root.
    folder: PathBuf,
    workspace: PathBuf,
    summary: Option<PathBuf>,
}

impl ActionsJob {
    pub fn from_environment() -> Option<Self> {
        let setting = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        setting("GITHUB_ACTIONS").filter(|value| value != "false")?;
        let workspace = PathBuf::from(setting("GITHUB_WORKSPACE").unwrap_or_default());
        let here = std::env::current_dir().unwrap_or_default();
        let folder = workspace
            .canonicalize()
            .ok()
            .and_then(|root| Some(here.strip_prefix(root).ok()?.into()));
        let summary = setting("GITHUB_STEP_SUMMARY").map(PathBuf::from);
        Some(Self { folder: folder.unwrap_or_default(), workspace, summary })
    }

    /// Prints the annotations. The runner reads both streams, so a report may have standard output.
    pub fn annotate(&self, book: &Gradebook, stdout_is_taken: bool) {
        let text = self.annotations(book);
        if stdout_is_taken { emit(io::stderr(), &text) } else { emit(io::stdout(), &text) }
    }

    /// Appends the summary to what the step has written so far.
    pub fn summarise(&self, book: &Gradebook) -> Result<()> {
        let Some(path) = &self.summary else { return Ok(()) };
        let appended =
            std::fs::File::options().append(true).create(true).open(path).and_then(|mut file| {
                let room = MAX_SUMMARY_BYTES.saturating_sub(file.metadata()?.len() as usize);
                file.write_all(summary(book, room).as_bytes())
            });
        appended.map_err(Error::writing(path))
    }

    fn annotations(&self, book: &Gradebook) -> String {
        let report = book.report;
        let errors = new_failures(book).into_iter().map(|result| {
            let parts = evidence::of_result(result);
            let text = evidence::text(&parts, Style::PLAIN, "", Some(QUOTED_LINES));
            let text = if parts.is_empty() { evidence::headline(result) } else { text };
            let (file, line) = error_location(result).unwrap_or((result.path.clone(), 1));
            let title = format!("{} on {}", result.verdict, result.suite);
            self.command("error", Some((&file, line)), &title, &text)
        });
        let refused = report.refused_files();
        let refused = refused.map(|file| (&file.path, "Not graded", file.reason.as_str()));
        let borderline = report.results.iter().filter(|result| figures::is_borderline(result));
        let borderline =
            borderline.map(|result| (&result.path, "Borderline", "close to the time limit"));
        let warnings: Vec<_> = refused.chain(borderline).collect();
        let warnings = warnings
            .into_iter()
            .map(|(path, title, text)| self.command("warning", Some((path, 1)), title, text));

        let mut text = self.limited("error", errors) + &self.limited("warning", warnings);
        if !report.complete {
            text += &self.command("notice", None, "grader", figures::INCOMPLETE);
        }
        text
    }

    fn limited(&self, severity: &str, commands: impl ExactSizeIterator<Item = String>) -> String {
        if commands.len() <= MAX_ANNOTATIONS {
            return commands.collect();
        }
        let more = format!("{} more: see the log", commands.len() - (MAX_ANNOTATIONS - 1));
        commands
            .take(MAX_ANNOTATIONS - 1)
            .chain([self.command(severity, None, "grader", &more)])
            .collect()
    }

    fn command(
        &self,
        severity: &str,
        at: Option<(&str, u32)>,
        title: &str,
        message: &str,
    ) -> String {
        let data = |text: &str| escape_commands(text).replace('%', "%25").replace('\n', "%0A");
        let property =
            |text: &str| data(&printable_line(text)).replace(':', "%3A").replace(',', "%2C");
        let place = at.map_or(String::new(), |(file, line)| {
            format!("file={},line={line},", property(&self.in_checkout(file).to_string_lossy()))
        });
        let message = evidence::clip(printable(message.trim_end()), MAX_MESSAGE_CHARACTERS);
        format!("::{severity} {place}title={}::{}\n", property(title), data(&message))
    }

    fn in_checkout(&self, file: &str) -> PathBuf {
        let mut path = PathBuf::new();
        for part in self.folder.join(file).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if path.file_name().is_some() => drop(path.pop()),
                part => path.push(part),
            }
        }
        path.strip_prefix(&self.workspace).unwrap_or(&path).into()
    }
}

/// The failed submissions. Judge errors come first, since they make the whole job untrustworthy.
fn failures(report: &Report) -> Vec<&SubmissionResult> {
    let results = report.results.iter().filter(|result| result.verdict != Verdict::Skipped);
    let mut failures: Vec<_> = results.filter(|result| !result.is_as_expected()).collect();
    failures.sort_by_key(|result| result.verdict != Verdict::JudgeError);
    failures
}

/// With a baseline, a failure that was there before and is no worse is no news.
fn new_failures<'a>(book: &Gradebook<'a>) -> Vec<&'a SubmissionResult> {
    let mut failures = failures(book.report);
    let Some(changes) = &book.changes else { return failures };
    let regressions = || changes.iter().filter(|change| change.regression);
    let students: HashSet<_> =
        regressions().map(|change| (change.student.as_ref(), &change.id)).collect();
    let rows =
        book.rows.iter().filter(|row| students.contains(&(Some(&row.grade.name), &row.grade.id)));
    let of_students = rows.flat_map(|row| row.work.counted.values().map(|result| &result.path));
    let paths: HashSet<_> =
        regressions().filter_map(|change| change.path.as_ref()).chain(of_students).collect();
    failures.retain(|result| result.verdict == Verdict::JudgeError || paths.contains(&result.path));
    failures
}

/// The file and line of the first error that a compiler places in the submission's own files.
fn error_location(result: &SubmissionResult) -> Option<(String, u32)> {
    let message = result.message.as_deref().filter(|_| result.verdict == Verdict::CompileError)?;
    let lines: Vec<&str> = message.lines().collect();
    // rustc gives the place on the line after the word; Python, Node and Go give it before or alone.
    let is_error = |line: &&str| line.starts_with("error") || line.contains(" error");
    let (before, after) = lines.split_at(lines.iter().position(is_error).unwrap_or(0));
    let mut places = after.iter().chain(before).filter_map(|line| place(line));
    let (name, line) =
        places.find(|(name, _)| !name.starts_with("/usr/") && !name.starts_with("/rustc/"))?;
    // The entry file may have been renamed for the build, so any unknown name is taken for it.
    let companion =
        result.sources.iter().skip(1).find(|source| file_name(&source.name) == file_name(name));
    let depth = result.sources.first().map_or(1, |entry| entry.name.split('/').count());
    let root = Path::new(&result.path).ancestors().nth(depth).unwrap_or(Path::new(""));
    let file = companion.map(|source| root.join(&source.name).to_string_lossy().into_owned());
    Some((file.unwrap_or_else(|| result.path.clone()), line))
}

/// The file and line in `main.c:3:9: error`, ` --> main.rs:3:9` or `  File "main.py", line 3`.
fn place(line: &str) -> Option<(&str, u32)> {
    let (name, rest) = match line.trim_start().strip_prefix("File \"") {
        Some(rest) => rest.split_once("\", line ")?,
        None => line.trim_start().strip_prefix("--> ").unwrap_or(line).split_once(':')?,
    };
    let number = rest.split([':', ',']).next()?.parse().ok()?;
    if !name.contains('.') || name.starts_with(' ') {
        return None;
    }
    Some((name.rsplit("from ").next()?, number))
}

fn summary(book: &Gradebook, room: usize) -> String {
    let report = book.report;
    let failures = failures(report);
    let counts = figures::tally_text(report.results.iter().map(|result| result.verdict));
    let refused: Vec<_> = report.refused_files().collect();
    let outcome = match (failures.len(), refused.len()) {
        (0, 0) if report.complete && book.attention.is_empty() => "all as expected".to_owned(),
        (failed, 0) => format!("{failed} failed"),
        (failed, refused) => format!("{failed} failed, {refused} refused"),
    };
    let mut blocks = vec![format!(
        "\n## grader: {}, {outcome}\n\n{counts}. {}. {}\n\n",
        counted(report.results.len(), "submission"),
        capitalised(&figures::sandbox(report.sandbox)),
        figures::partiality(report).unwrap_or_default(),
    )];
    if !book.attention.is_empty() {
        blocks.push(format!("**{}**\n\n", attention::heading(book)));
        blocks.extend(attention::items(book).iter().take(MAX_EXPLAINED).map(|item| {
            format!("- {}; {}\n", escape(&item.headline(MAX_EXPLAINED)), escape(&item.remedy))
        }));
        blocks.push("\n".into());
    }
    if let Some(all) = &book.changes {
        blocks.push(format!("**{}**\n\n", changes::heading(all)));
        let listed = all.iter().take(MAX_SUMMARY_ROWS);
        blocks.extend(listed.map(|change| format!("- {}\n", escape(&changes::headline(change)))));
        blocks.push("\n".into());
    }
    let passed = report.results.iter().filter(|result| result.is_as_expected());
    let is_short = report.results.len() <= MAX_EXPLAINED;
    let rows: Vec<_> = failures.iter().copied().chain(passed.filter(|_| is_short)).collect();
    if !rows.is_empty() {
        blocks.push(
            "| Verdict | Submission | Suite | Score | Notes |\n|---|---|---|--:|---|\n".into(),
        );
    }
    blocks.extend(rows.iter().take(MAX_SUMMARY_ROWS).map(|result| {
        let (path, suite) = (escape(&result.path), escape(&result.suite));
        let (score, flags) = (figures::score(result), figures::flags(result).join(", "));
        format!("| {} | {path} | {suite} | {score} | {flags} |\n", result.verdict)
    }));
    if rows.len() > MAX_SUMMARY_ROWS {
        blocks.push(format!("\n{} more failed.\n", rows.len() - MAX_SUMMARY_ROWS));
    }
    blocks.extend(
        refused
            .iter()
            .map(|file| format!("\nRefused: {} ({})\n", escape(&file.path), escape(&file.reason))),
    );
    blocks.extend(failures.iter().take(MAX_EXPLAINED).map(|result| {
        let parts = markdown::parts(&evidence::of_result(result), QUOTED_LINES);
        format!("\n### {}: {}\n\n{parts}", escape(&result.path), result.verdict.meaning())
    }));

    if book.is_class() {
        blocks.push(grades_table(book));
    }

    const CUT: &str = "\nThe rest does not fit in a step summary.\n";
    let mut text = String::new();
    for block in blocks {
        if text.len() + block.len() + CUT.len() > room {
            return if room >= CUT.len() { text + CUT } else { text };
        }
        text += &block;
    }
    text
}

fn grades_table(book: &Gradebook) -> String {
    let max_total = points(book.max_total);
    let mut table = format!("\n### Grades\n\n| Student | Total / {max_total} |\n|---|--:|\n");
    for row in book.rows.iter().take(MAX_SUMMARY_ROWS) {
        let total = figures::total(&row.grade).unwrap_or("no grade".into());
        table += &format!("| {} | {} |\n", escape(&row.work.label()), escape(&total));
    }
    if book.rows.len() > MAX_SUMMARY_ROWS {
        table += &format!("\n{} more are not listed.\n", book.rows.len() - MAX_SUMMARY_ROWS);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gradebook::fixtures::{excerpt, gradebook, graded, report, wrong};
    use crate::model::SourceText;

    fn job() -> ActionsJob {
        ActionsJob { folder: "solutions".into(), workspace: "/checkout".into(), summary: None }
    }

    #[test]
    fn compile_errors_are_placed_on_their_line() {
        let cases = [
            ("sum.c:2:1: warning: x\nsum.c: In function 'main':\nsum.c:7:3: error: y", "sum.c", 7),
            ("In file included from sum.c:1:\nlib.h:4:1: error: y", "lib.h", 4),
            ("In file included from sum.c:5:\n/usr/include/a.h:9:1: error: y", "sum.c", 5),
            ("warning: x\n --> main.rs:1:1\nerror[E0425]: y\n --> main.rs:3:9", "sum.c", 3),
            ("Main.java:12: error: ';' expected", "sum.c", 12),
            ("  File \"main.py\", line 6\n    x = \nSyntaxError: invalid syntax", "sum.c", 6),
            ("# command-line-arguments\n./main.go:8:2: undefined: x", "sum.c", 8),
        ];
        for (message, file, line) in cases {
            let mut result = graded("kim", "sum", Verdict::CompileError, Some(0.0));
            result.message = Some(message.into());
            let source = |name: &str| SourceText { name: name.into(), content: excerpt("") };
            result.sources = vec![source("sum.c"), source("lib.h")];
            assert_eq!(
                error_location(&result),
                Some((format!("class/kim/{file}"), line)),
                "{message}"
            );
        }
    }

    #[test]
    fn an_annotation_is_one_line_whatever_the_name_and_the_output() {
        let text = job().annotations(&gradebook(&report(vec![wrong(
            "a,b::c\n##[x]",
            "sum",
            "\r\n::error::100%\n",
        )])));
        let start =
            r"::error file=solutions/class/a%2Cb%3A%3Ac\n#\u0023[x]/sum.c,line=1,title=WA on sum::";
        assert!(text.starts_with(start) && text.contains("100%25"), "{text}");
        assert_eq!(text.matches(['\n', '\r']).count(), 1, "{text}");
    }

    #[test]
    fn files_are_named_from_the_root_of_the_checkout() {
        for (file, expected) in
            [("./a.c", "solutions/a.c"), ("../a.c", "a.c"), ("/checkout/b/a.c", "b/a.c")]
        {
            assert_eq!(job().in_checkout(file), Path::new(expected));
        }
    }

    #[test]
    fn many_failures_stay_within_the_limits() {
        let run = report(vec![wrong(&"x".repeat(4000), "sum", "5"); 600]);
        let annotations = job().annotations(&gradebook(&run));
        assert_eq!(annotations.lines().count(), 10);
        assert!(annotations.ends_with("::591 more: see the log\n"));
        let summary = summary(&gradebook(&run), MAX_SUMMARY_BYTES);
        assert!(summary.len() <= MAX_SUMMARY_BYTES && summary.ends_with("step summary.\n"));
    }
}
