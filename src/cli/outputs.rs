//! The report options that `run` and `merge` share.

use std::io;
use std::path::{Path, PathBuf};

use crate::gradebook::{Gradebook, Roster};
use crate::language::{Languages, extension_of};
use crate::model::{Assignment, Error, Report, Result, SkipKind, Skipped};
use crate::report::terminal::{self, TerminalOptions};
use crate::report::{self, ColorChoice, Destination, Style};
use crate::report::{csv, feedback, github, gradescope, html, json, junit, site_sheet};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct OutputArgs {
    /// Write the full report as JSON (`-` is standard output, for every format)
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write JUnit XML for a CI service
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the gradebook, or the roster filled in if it is a Moodle or Canvas sheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a self-contained page for the instructor
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// Write a Markdown file for each student
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Read the class from a list (text or .xlsx), a Moodle grading worksheet or a Canvas gradebook export
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The assignment to fill in a Canvas gradebook [default: `name` under [assignment]]
    #[arg(long, value_name = "NAME", requires = "roster")]
    grade_column: Option<String>,
    /// Show students the details of secret cases, in --feedback and --gradescope
    #[arg(long)]
    show_secret: bool,
    /// Name each file that was not graded, with the reason
    #[arg(long)]
    list_skipped: bool,
    /// List every submission and explain every failure in full
    #[arg(short, long)]
    verbose: bool,
    /// When to colour the report
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum OutputFormat {
    Json,
    Csv,
    Junit,
    Html,
    Gradescope,
    /// Every student's page in one stream.
    Feedback,
}

/// Destinations that were writable when the run began.
pub struct Outputs {
    args: OutputArgs,
    files: Vec<(OutputFormat, Destination)>,
    feedback_folder: Option<PathBuf>,
    roster: Option<Roster>,
}

impl OutputArgs {
    /// Finds what would go wrong with the reports now, rather than after a long run.
    pub fn open(&self) -> Result<Outputs> {
        let roster = self.roster.as_deref().map(Roster::read).transpose()?;
        let (feedback_stream, feedback_folder) = match &self.feedback {
            Some(path) if path == Path::new("-") => (Some(path.clone()), None),
            folder => (None, folder.clone()),
        };
        // First, since the other reports may be meant to go in it or beside it.
        if let Some(folder) = &feedback_folder {
            feedback::prepare(folder)?;
        }
        let requested = [
            (OutputFormat::Json, &self.json),
            (OutputFormat::Csv, &self.csv),
            (OutputFormat::Junit, &self.junit),
            (OutputFormat::Html, &self.html),
            (OutputFormat::Gradescope, &self.gradescope),
            (OutputFormat::Feedback, &feedback_stream),
        ];
        let mut files: Vec<(OutputFormat, Destination)> = Vec::new();
        for (format, path) in requested {
            let Some(path) = path else { continue };
            let destination = Destination::open(path)?;
            let refuse = |cause| Error::input(cause).in_file(path).with_remedy("name another file");
            let is_taken = |(_, other): &(OutputFormat, Destination)| {
                other.replaces(path) || *other == Destination::Stdout && *other == destination
            };
            if files.iter().any(is_taken) {
                return Err(refuse("two reports cannot go to the same place"));
            }
            if self.roster.as_ref().is_some_and(|roster| destination.replaces(roster)) {
                return Err(refuse("the report would replace the roster"));
            }
            if is_graded_material(path) {
                let cause = "the report would replace a program, an archive or a suite's file";
                return Err(refuse(cause));
            }
            files.push((format, destination));
        }
        Ok(Outputs { args: self.clone(), files, feedback_folder, roster })
    }
}

/// Whether `path` is a program, an archive or a suite's file.
///
/// `grader run --csv week3.zip`, with the report's name forgotten, must not cost the download.
fn is_graded_material(path: &Path) -> bool {
    const EXTENSIONS: [&str; 7] = ["zip", "kpp", "toml", "yaml", "in", "ans", "h"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.is_file()
        && (extension_of(&name).is_some_and(|extension| EXTENSIONS.contains(&&*extension))
            || Languages::builtin().for_name(&name).is_some())
}

impl Outputs {
    /// The files and folders that `write` changes.
    pub fn paths(&self) -> Vec<PathBuf> {
        let files = self.files.iter().filter_map(|(_, file)| file.path());
        files.map(Path::to_path_buf).chain(self.feedback_folder.clone()).collect()
    }

    /// Removes an earlier run's reports and feedback from `skipped`, since nobody handed them in.
    pub fn drop_own_files(&self, skipped: &mut Vec<Skipped>) {
        let here = std::env::current_dir().unwrap_or_default();
        let own: Vec<PathBuf> = self.paths().iter().map(|path| here.join(path)).collect();
        let is_report = |file: &Skipped| {
            let path = here.join(&file.path);
            let is_page = |own: &PathBuf| path.parent() == Some(own) && file.path.ends_with(".md");
            own.iter().any(|own| path == *own || is_page(own))
        };
        skipped.retain(|file| file.kind != SkipKind::Ignored || !is_report(file));
    }

    /// The rest of `open`'s checks, which need the settings.
    pub fn check(&self, assignment: &Assignment) -> Result<()> {
        if self.writes_grades()
            && let Some(roster) = &self.roster
        {
            roster.choose_column(self.grade_column(assignment))?;
        }
        Ok(())
    }

    fn writes_grades(&self) -> bool {
        self.files.iter().any(|(format, _)| *format == OutputFormat::Csv)
    }

    fn grade_column<'a>(&'a self, assignment: &'a Assignment) -> Option<&'a str> {
        self.args.grade_column.as_deref().or(assignment.name.as_deref())
    }

    /// Works out the grades and writes every report, even after one fails.
    ///
    /// Returns whether anything needs attention.
    pub fn write(&self, report: &Report) -> Result<bool> {
        let grade_column = self.grade_column(&report.assignment);
        let book = Gradebook::new(report, self.roster.as_ref(), grade_column);
        let mut warnings = book.warnings.clone();
        if !self.writes_grades()
            && let Err(error) = book.site_sheet()
        {
            warnings.push(format!("the roster only lists the class: {error}"));
        }
        let mut outcomes = Vec::new();
        for (format, destination) in &self.files {
            outcomes.push(self.write_file(*format, destination, &book, &mut warnings));
        }
        if let Some(folder) = &self.feedback_folder {
            outcomes.push(feedback::write_folder(folder, &book, self.shows_secret(report)));
        }
        // Before the report, which must end with what needs attention.
        for warning in warnings.drain(..) {
            report::warn(&warning);
        }
        outcomes.push(self.show(&book));
        if let Some(job) = github::ActionsJob::from_environment() {
            job.annotate(report, self.takes_stdout());
            // Nobody asked for the summary, so trouble with it does not fail the run.
            warnings.extend(job.summarise(&book).err().map(|error| error.to_string()));
        }

        let mut errors: Vec<Error> = outcomes.into_iter().filter_map(Result::err).collect();
        let last = errors.pop();
        warnings.extend(errors.iter().map(Error::to_string));
        for warning in &warnings {
            report::warn(warning);
        }
        last.map_or(Ok(!book.attention.is_empty()), Err)
    }

    fn write_file(
        &self,
        format: OutputFormat,
        destination: &Destination,
        book: &Gradebook,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let (report, show_secret) = (book.report, self.shows_secret(book.report));
        match format {
            OutputFormat::Json => destination.write(|out| json::write_report(out, book)),
            OutputFormat::Junit => destination.write(|out| junit::write(out, report)),
            OutputFormat::Html => destination.write(|out| html::write(out, book)),
            OutputFormat::Feedback => {
                destination.write(|out| feedback::write_all(out, book, show_secret))
            }
            OutputFormat::Gradescope => {
                warnings.extend(gradescope::caveat(book));
                destination.write(|out| gradescope::write(out, book, show_secret))
            }
            OutputFormat::Csv => match book.site_sheet()? {
                Some(column) => destination.write(|out| site_sheet::write(out, book, column)),
                None => destination.write(|out| csv::write(out, book)),
            },
        }
    }

    fn shows_secret(&self, report: &Report) -> bool {
        self.args.show_secret || report.assignment.show_secret
    }

    fn takes_stdout(&self) -> bool {
        self.files.iter().any(|(_, file)| *file == Destination::Stdout)
    }

    fn show(&self, book: &Gradebook) -> Result<()> {
        let OutputArgs { verbose, list_skipped, color, .. } = self.args;
        if self.takes_stdout() {
            let options =
                TerminalOptions { style: Style::of(io::stderr(), color), verbose, list_skipped };
            report::print_error(&terminal::closing(book, options));
            return Ok(());
        }
        let options =
            TerminalOptions { style: Style::of(io::stdout(), color), verbose, list_skipped };
        Destination::Stdout.write(|out| terminal::write(out, book, options))
    }
}
