//! `grader man`.

use std::path::{Path, PathBuf};

use clap_mangen::Man;

use super::exit::Exit;
use crate::model::{Error, Result};
use crate::report;

#[derive(Debug, clap::Args)]
pub struct ManualArgs {
    /// Write grader.1 and a page for each command here, instead of printing the main page
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn manual(args: &ManualArgs, command: clap::Command) -> Result<Exit> {
    if let Some(folder) = &args.folder {
        let written = std::fs::create_dir_all(folder);
        written
            .and_then(|()| clap_mangen::generate_to(command, folder))
            .map_err(Error::writing(folder))?;
    } else {
        let mut page = Vec::new();
        let rendered = Man::new(command.disable_help_subcommand(true)).render(&mut page);
        rendered.map_err(Error::writing(Path::new("-")))?;
        report::print(&String::from_utf8_lossy(&page));
    }
    Ok(Exit::Success)
}
