//! A plan's changes as text.

use std::io::Read;

use super::plan::{Change, GenerationPlan};
use crate::model::{Blob, ByteSize};
use crate::report::{Cell, ColorChoice, Style, Table, Tone};
use crate::text;

/// How much of a file's old and new contents a line shows.
const SHOWN_BYTES: usize = 32;

/// A line for each file that would change.
pub fn listing(plan: &GenerationPlan) -> String {
    let mut table = Table::default();
    for Change { file, old, new, .. } in &plan.changes {
        let (action, tone, values) = match (old, new) {
            (Some(old), Some(new)) => ("changed", Tone::Caution, difference(old, &new.blob)),
            (None, Some(new)) => ("new", Tone::Good, glimpse(&new.blob, 0)),
            (_, None) => ("removed", Tone::Bad, String::new()),
        };
        table.push([
            Cell::left(action).toned(tone),
            Cell::left(file.to_string_lossy()),
            Cell::left(values),
        ]);
    }
    table
        .lines(Style::of(std::io::stdout(), ColorChoice::Auto))
        .map(|line| format!("  {line}"))
        .collect()
}

/// Both contents, from a little before where they first differ.
fn difference(old: &Blob, new: &Blob) -> String {
    let shared = old.open().ok().zip(new.open().ok()).map_or(0, |(old, new)| {
        old.bytes()
            .zip(new.bytes())
            .take_while(|pair| matches!(pair, (Ok(a), Ok(b)) if a == b))
            .count()
    });
    let start = if shared < SHOWN_BYTES { 0 } else { (shared - SHOWN_BYTES / 2) as u64 };
    match (glimpse(old, start), glimpse(new, start)) {
        (old, new) if old == new => format!("{new} (the final line break differs)"),
        (old, new) => format!("{old} -> {new}"),
    }
}

fn glimpse(content: &Blob, start: u64) -> String {
    let (mut bytes, size) = (Vec::new(), content.size().unwrap_or(0));
    if let Ok(mut reader) = content.open() {
        // What cannot be read is simply not shown.
        let _ = std::io::copy(&mut reader.by_ref().take(start), &mut std::io::sink());
        let _ = reader.take(SHOWN_BYTES as u64 + 1).read_to_end(&mut bytes);
    }
    let shown = text::head_excerpt(&bytes, size.saturating_sub(start), SHOWN_BYTES);
    let before = if start > 0 { "..." } else { "" };
    match shown.omitted_after {
        _ if size == 0 => "(empty)".into(),
        0 => format!("{before}{}", shown.text.strip_suffix('\n').unwrap_or(&shown.text)),
        _ => format!("{before}{}... ({})", shown.text, ByteSize(size)),
    }
}
