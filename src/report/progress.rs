//! A progress bar on standard error, drawn only on a terminal.

use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::{ColorChoice, Style, warn};
use crate::model::Event;

pub struct Progress {
    on_terminal: bool,
    active: Mutex<Option<ActiveBar>>,
}

struct ActiveBar {
    bar: ProgressBar,
    submissions: usize,
    graded: usize,
    failed: usize,
}

impl Progress {
    pub fn new() -> Self {
        // A log of decisions would tear the bar apart.
        let is_logging = log::log_enabled!(log::Level::Debug);
        Self {
            on_terminal: std::io::stderr().is_terminal() && !is_logging,
            active: Mutex::new(None),
        }
    }

    pub fn handle(&self, event: Event) {
        if !self.on_terminal && !matches!(event, Event::Warning(_)) {
            return;
        }
        let mut current = self.active.lock().unwrap_or_else(PoisonError::into_inner);
        match (event, current.as_mut()) {
            (Event::Started { activity, submissions, steps }, _) => {
                current.take();
                *current = Some(ActiveBar::start(activity, submissions, steps));
            }
            (Event::Finished, _) => *current = None,
            (Event::Warning(message), Some(active)) => active.bar.suspend(|| warn(message)),
            (Event::Warning(message), None) => warn(message),
            (Event::Advanced(steps), Some(active)) => active.bar.inc(steps),
            (Event::Graded(result), Some(active)) => {
                active.graded += 1;
                active.failed += usize::from(!result.is_as_expected());
                active.show_counts();
            }
            (Event::Advanced(_) | Event::Graded(_), None) => {}
        }
    }
}

impl ActiveBar {
    fn start(activity: &str, submissions: usize, steps: u64) -> Self {
        let color = Style::of(std::io::stderr(), ColorChoice::Auto).color;
        let (strong, bar) = if color { (":.bold", ":.cyan/dim") } else { ("", "") };
        let template = match steps {
            0 => format!("{{prefix{strong}}} {{spinner}} {{pos}}{{msg}}, {{elapsed}}"),
            _ => {
                format!("{{prefix{strong}}} {{wide_bar{bar}}} {{pos}}/{{len}}{{msg}}, {{eta}} left")
            }
        };
        let style = ProgressStyle::with_template(&template).expect("the template is fixed");
        let bar = ProgressBar::new(steps).with_style(style.progress_chars("━╸─"));
        let bar = bar.with_prefix(crate::text::printable_line(activity));
        // A slow compiler sends no events, and a still bar looks like a hang.
        bar.enable_steady_tick(Duration::from_millis(200));
        let active = Self { bar, submissions, graded: 0, failed: 0 };
        active.show_counts();
        active
    }

    fn show_counts(&self) {
        let Self { submissions, graded, failed, .. } = self;
        self.bar.set_message(match (submissions, failed) {
            (0, _) => String::new(),
            (_, 0) => format!(", {graded}/{submissions} submissions"),
            _ => format!(", {graded}/{submissions} submissions, {failed} failed"),
        });
    }
}

impl Drop for ActiveBar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
