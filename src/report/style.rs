//! Colour and width of text meant for people.

use std::io::IsTerminal;

use crate::model::Verdict;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ColorChoice {
    /// On a terminal, unless NO_COLOR is set
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub color: bool,
    /// The terminal's width. None for a file or a log.
    pub columns: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Caution,
    Fault,
    Advice,
    GoodMarked,
    BadMarked,
}

impl Style {
    pub const PLAIN: Self = Self { color: false, columns: None };

    pub fn of(stream: impl IsTerminal + std::os::fd::AsFd, choice: ColorChoice) -> Self {
        let setting = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let color = match choice {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto if setting("NO_COLOR").is_some() => false,
            ColorChoice::Auto if setting("CLICOLOR_FORCE").is_some_and(|value| value != "0") => {
                true
            }
            ColorChoice::Auto => {
                stream.is_terminal() && setting("TERM").is_none_or(|term| term != "dumb")
            }
        };
        let columns = if stream.is_terminal() {
            Some(
                terminal_size::terminal_size_of(stream)
                    .map_or(80, |(width, _)| usize::from(width.0)),
            )
        } else {
            None
        };
        Self { color, columns }
    }

    pub fn paint(self, tone: Tone, text: &str) -> String {
        let code = match tone {
            Tone::Plain => "",
            Tone::Strong => "1",
            Tone::Faint => "2",
            Tone::Good => "32",
            Tone::Bad => "31",
            Tone::Caution => "33",
            Tone::Fault => "35",
            Tone::Advice => "36",
            Tone::GoodMarked => "1;7;32",
            Tone::BadMarked => "1;7;31",
        };
        if !self.color || code.is_empty() || text.is_empty() {
            return text.to_owned();
        }
        format!("\x1b[{code}m{text}\x1b[0m")
    }

    /// The mark before each line that a program or a suite wrote.
    pub(super) fn gutter(self) -> &'static str {
        if self.columns.is_some() { "│" } else { "|" }
    }

    /// How much of such a line is shown.
    pub(super) fn quoted_columns(self) -> usize {
        self.columns.map_or(120, |columns| columns.saturating_sub(20).max(40))
    }
}

impl From<Verdict> for Tone {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Good,
            Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::CompileError => Self::Bad,
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => Self::Caution,
            Verdict::JudgeError => Self::Fault,
            Verdict::Skipped => Self::Faint,
        }
    }
}
