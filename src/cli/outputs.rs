//! The report options that `run` and `merge` share.

use std::io;
use std::path::{Path, PathBuf};

use crate::model::{Error, Report, Result};
use crate::report::terminal::{self, View};
use crate::report::{self, ColorChoice, Destination, Gradebook, Style};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct OutputArgs {
    /// Write the full report as JSON (`-` is standard output, for every format)
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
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

#[derive(Clone, Copy, Debug)]
enum Format {
    Json,
}

/// Destinations that were writable when the run began.
pub struct Outputs {
    args: OutputArgs,
    files: Vec<(Format, Destination)>,
}

impl OutputArgs {
    /// Finds what would go wrong with the reports now, rather than after a long run.
    pub fn open(&self) -> Result<Outputs> {
        let requested = [(Format::Json, &self.json)];
        let mut files: Vec<(Format, Destination)> = Vec::new();
        for (format, path) in requested {
            let Some(path) = path else { continue };
            let destination = Destination::open(path)?;
            let is_taken = |(_, other): &(Format, Destination)| {
                other.replaces(path) || *other == Destination::Stdout && *other == destination
            };
            if files.iter().any(is_taken) {
                let error = Error::input("two reports cannot go to the same place").in_file(path);
                return Err(error.with_remedy("give each its own file"));
            }
            files.push((format, destination));
        }
        Ok(Outputs { args: self.clone(), files })
    }
}

impl Outputs {
    /// The files and folders that `write` changes.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.files.iter().filter_map(|(_, file)| file.path()).map(Path::to_path_buf).collect()
    }

    /// Writes every report, even after one fails.
    pub fn write(&self, report: &Report) -> Result<()> {
        let book = Gradebook::new(report);
        let mut outcomes = Vec::new();
        for (format, destination) in &self.files {
            outcomes.push(destination.write(|out| match format {
                Format::Json => report::json::write(out, report),
            }));
        }
        outcomes.push(self.show(&book));

        let mut errors: Vec<Error> = outcomes.into_iter().filter_map(Result::err).collect();
        let last = errors.pop();
        errors.iter().for_each(|error| report::warn(&error.to_string()));
        last.map_or(Ok(()), Err)
    }

    fn show(&self, book: &Gradebook) -> Result<()> {
        let OutputArgs { verbose, list_skipped, color, .. } = self.args;
        if self.files.iter().any(|(_, file)| *file == Destination::Stdout) {
            let view = View { style: Style::of(io::stderr(), color), verbose, list_skipped };
            report::print_error(&terminal::closing(book.report, view));
            return Ok(());
        }
        let view = View { style: Style::of(io::stdout(), color), verbose, list_skipped };
        Destination::Stdout.write(|out| terminal::write(out, book, view))
    }
}
