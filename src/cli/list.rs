//! `grader list`.

use super::exit::{Exit, complain};
use crate::config::Config;
use crate::model::{Origin, Result, Seconds};
use crate::report::{self, Cell, ColorChoice, Style, Table};
use crate::suite::{self, Catalog, Overrides};

pub fn list(config: &Config) -> Result<Exit> {
    let catalog = Catalog::new(config, Overrides::default())?;
    let [id, title, place, aliases] = ["Suite", "Title", "Where", "Aliases"].map(Cell::left);
    let [cases, time, memory] = ["Cases", "Time", "Memory"].map(Cell::right);
    let mut table = Table::with_header([id, title, cases, time, memory, place, aliases]);
    let mut exit = Exit::Success;
    for entry in catalog.entries() {
        // One broken suite does not hide the others.
        let Ok(suite) =
            catalog.load_draft(&entry.id).map_err(|error| exit = exit.max(complain(&error)))
        else {
            continue;
        };
        let time = suite
            .derived_time_limit
            .map_or(Seconds(suite.limits.time).to_string(), |_| "derived".into());
        let place = match &entry.origin {
            Origin::Folder(path) | Origin::Archive(path) => {
                suite::shown(path).display().to_string()
            }
            Origin::Embedded | Origin::Samples => "built in".into(),
        };
        table.push([
            Cell::left(&entry.id),
            Cell::left(suite.title.as_deref().unwrap_or_default()),
            Cell::right(suite.cases.len().to_string()),
            Cell::right(time),
            Cell::right(suite.limits.memory.to_string()),
            Cell::left(place),
            Cell::left(entry.aliases.join(", ")),
        ]);
    }
    report::print(&table.render(Style::of(std::io::stdout(), ColorChoice::Auto)));
    Ok(exit)
}
