//! `grader list`.

use super::exit::{Exit, complain};
use crate::config::Config;
use crate::model::{Origin, Result, Seconds};
use crate::report::{self, Cell, ColorChoice, Style, Table};
use crate::suite::{self, Catalog, Overrides};

#[derive(Debug, clap::Args)]
pub struct ListArgs {
    /// Ids, folders or zips, such as a contest [default: all known suites]
    #[arg(value_name = "SUITE")]
    suites: Vec<String>,
}

pub fn list(args: &ListArgs, config: &Config) -> Result<Exit> {
    let catalog = Catalog::new(config, Overrides::default())?;
    let [id, title, place, aliases] = ["Suite", "Title", "Where", "Aliases"].map(Cell::left);
    let [cases, time, memory] = ["Cases", "Time", "Memory"].map(Cell::right);
    let mut table = Table::with_header([id, title, cases, time, memory, place, aliases]);
    let (mut exit, mut has_rows) = (Exit::Success, false);
    let ids: Vec<String> = catalog.outer_entries().map(|entry| entry.id.clone()).collect();
    for name in catalog.expand(if args.suites.is_empty() { &ids } else { &args.suites }) {
        // One broken suite does not hide the others.
        let suite = match catalog.load_draft(&name) {
            Ok(suite) => suite,
            Err(error) if catalog.refusal(&name).is_some() => {
                report::warn(&error.to_string());
                continue;
            }
            Err(error) => {
                exit = exit.max(complain(&error));
                continue;
            }
        };
        let time = suite
            .derived_time_limit
            .map_or(Seconds(suite.limits.time).to_string(), |_| "derived".into());
        let place = match &suite.origin {
            Origin::Folder(path) | Origin::Archive(path) => {
                suite::shown(path).display().to_string()
            }
            Origin::Embedded | Origin::Samples => "built in".into(),
        };
        has_rows = true;
        table.push([
            Cell::left(&name),
            Cell::left(suite.title.as_deref().unwrap_or_default()),
            Cell::right(suite.cases.len().to_string()),
            Cell::right(time),
            Cell::right(suite.limits.memory.to_string()),
            Cell::left(place),
            Cell::left(suite.aliases.join(", ")),
        ]);
    }
    if has_rows {
        report::print(&table.render(Style::of(std::io::stdout(), ColorChoice::Auto)));
    }
    Ok(exit)
}
