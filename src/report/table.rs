//! Columns that line up by display width, so that Korean names do not push them about.

use unicode_width::UnicodeWidthStr;

use super::{Style, Tone};
use crate::text::printable_line;

#[derive(Clone, Debug)]
pub struct Cell {
    text: String,
    tone: Tone,
    right_aligned: bool,
}

impl Cell {
    pub fn left(text: impl AsRef<str>) -> Self {
        Self { text: printable_line(text.as_ref()), tone: Tone::Plain, right_aligned: false }
    }

    pub fn right(text: impl AsRef<str>) -> Self {
        Self { right_aligned: true, ..Self::left(text) }
    }

    pub fn toned(self, tone: impl Into<Tone>) -> Self {
        Self { tone: tone.into(), ..self }
    }
}

#[derive(Debug, Default)]
pub struct Table {
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn with_header(cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { rows: vec![cells.into_iter().map(|cell| cell.toned(Tone::Strong)).collect()] }
    }

    pub fn push(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// One line for each row, with its line feed.
    pub fn lines(&self, style: Style) -> impl Iterator<Item = String> {
        let mut widths = vec![0; self.rows.iter().map(Vec::len).max().unwrap_or(0)];
        for (column, cell) in self.rows.iter().flat_map(|row| row.iter().enumerate()) {
            widths[column] = cell.text.width().max(widths[column]);
        }
        self.rows.iter().map(move |row| {
            let mut line = String::new();
            for (cell, width) in row.iter().zip(&widths).filter(|(_, width)| **width > 0) {
                let padding = " ".repeat(width - cell.text.width());
                let text = style.paint(cell.tone, &cell.text);
                let parts = if cell.right_aligned { [padding, text] } else { [text, padding] };
                line.extend(parts);
                line += "  ";
            }
            format!("{}\n", line.trim_end())
        })
    }

    pub fn render(&self, style: Style) -> String {
        self.lines(style).collect()
    }
}
