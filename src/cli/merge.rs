//! `grader merge`.

use std::path::PathBuf;

use super::exit::Exit;
use super::outputs::OutputArgs;
use crate::gradebook::merge::{self, StoredReport};
use crate::model::{Error, Result};

#[derive(Debug, clap::Args)]
pub struct MergeArgs {
    /// JSON reports: all the shards of a run, or a single report (`-` is standard input)
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// Exit 0 even when a submission failed or something needs attention
    #[arg(long)]
    exit_zero: bool,
    #[command(flatten)]
    outputs: OutputArgs,
}

pub fn merge(args: &MergeArgs) -> Result<Exit> {
    let parts = args.reports.iter().map(|path| StoredReport::read(path)).collect::<Result<_>>()?;
    let report = merge::merge(parts)?;
    let needs_attention = args.outputs.open()?.write(&report)?;
    if !report.complete {
        return Err(Error::input("the report is incomplete").in_file(&args.reports[0]));
    }
    Ok(super::exit::exit_for(&report, needs_attention, args.exit_zero))
}
