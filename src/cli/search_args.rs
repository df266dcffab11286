//! The options that `stress` and `mutate` share.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU64;
use std::path::PathBuf;

use serde::Serialize;

use crate::model::Result;
use crate::report::{self, ColorChoice, Destination, Style};

#[derive(Debug, clap::Args)]
pub struct SearchArgs {
    /// Stop each search after this many inputs, if time is left by then
    #[arg(long, value_name = "N")]
    inputs: Option<NonZeroU64>,
    /// Repeat an earlier search [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add inputs that were found, with their answers, to each group of the suite that they fit
    #[arg(long)]
    pub save: bool,
    /// Exit 0 instead of 1 when an input is found
    #[arg(long)]
    pub exit_zero: bool,
    /// Write the results as JSON; `-` is standard output
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

impl SearchArgs {
    pub fn attempts(&self) -> u64 {
        self.inputs.map_or(u64::MAX, u64::from)
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000)
    }

    /// Prints the outcome as text, unless its JSON goes there, and writes the JSON.
    pub fn show<T: Serialize>(
        &self,
        json: Option<&Destination>,
        outcome: &T,
        text: fn(&T, Style) -> String,
    ) -> Result<()> {
        if json != Some(&Destination::Stdout) {
            report::print(&text(outcome, Style::of(std::io::stdout(), self.color)));
        }
        json.map_or(Ok(()), |json| json.write(|out| report::json::write(out, outcome)))
    }
}
