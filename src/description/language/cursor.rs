//! A position in one line of a description.

use crate::model::{Error, Result};
use crate::text;

const MOST_BYTES: usize = 500;

#[derive(Clone, Copy)]
pub struct LineCursor<'a> {
    /// Never starts with a space.
    rest: &'a str,
    text: &'a str,
    pub line: usize,
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl<'a> LineCursor<'a> {
    pub fn new(text: &'a str, line: usize) -> Result<Self> {
        let cursor = Self { rest: text.trim_start(), text, line };
        match text.len() > MOST_BYTES {
            true => Err(cursor.error(format!("a line may have {MOST_BYTES} bytes"))),
            false => Ok(cursor),
        }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn skip(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }

    /// Whether nothing but a comment is left.
    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('#')
    }

    /// Whether no space parts what comes next from what came before.
    pub fn is_joined(&self) -> bool {
        !self.text[..self.text.len() - self.rest.len()].ends_with(char::is_whitespace)
    }

    /// What was read since `earlier`.
    pub fn since(&self, earlier: Self) -> &'a str {
        earlier.rest[..earlier.rest.len() - self.rest.len()].trim_end()
    }

    /// Takes a word or a sign, if it comes next.
    pub fn take(&mut self, wanted: &str) -> bool {
        let is_whole =
            |after: &str| !(wanted.ends_with(is_name_part) && after.starts_with(is_name_part));
        let is_next = self.rest.strip_prefix(wanted).is_some_and(is_whole);
        if is_next {
            self.skip(wanted.len());
        }
        is_next
    }

    /// The value of the first of `choices` that comes next. Each lists spellings between spaces.
    pub fn take_one<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        let found = choices.iter().find(|choice| choice.0.split(' ').any(|one| self.take(one)));
        found.map(|choice| choice.1)
    }

    pub fn require(&mut self, wanted: &str) -> Result<()> {
        if self.take(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    pub fn peek_name(&self) -> Option<&'a str> {
        let name = &self.rest[..self.rest.find(|c| !is_name_part(c)).unwrap_or(self.rest.len())];
        name.starts_with(|c: char| !c.is_ascii_digit()).then_some(name)
    }

    pub fn name(&mut self) -> Option<&'a str> {
        self.peek_name().inspect(|name| self.skip(name.len()))
    }

    /// The text between quotes, if a quote comes next.
    pub fn quoted(&mut self) -> Result<Option<&'a str>> {
        let marks = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
        let Some((open, close)) = marks.into_iter().find(|mark| self.rest.starts_with(mark.0))
        else {
            return Ok(None);
        };
        let inner = self.rest[open.len_utf8()..].split_once(close).map(|split| split.0);
        let inner = inner.ok_or_else(|| self.error(format!("the closing {close} is missing")))?;
        if inner.is_empty() || inner.trim() != inner || inner.contains(char::is_control) {
            return Err(self.error("quoted text must not be empty, or start or end with a space"));
        }
        self.skip(open.len_utf8() + inner.len() + close.len_utf8());
        Ok(Some(inner))
    }

    /// An error unless the line is over. `words` could have come here too.
    pub fn finish(&self, words: &str) -> Result<()> {
        if self.is_at_end() {
            return Ok(());
        }
        let remedy = self.peek_name().and_then(|word| text::did_you_mean(word, words.split(' ')));
        Err(Error { remedy, ..self.expected("the end of the line") })
    }

    pub fn expected(&self, wanted: &str) -> Error {
        let found = match self.rest.split_whitespace().next() {
            Some(word) if !self.is_at_end() => format!("`{}`", text::printable_line(word)),
            _ => "the end of the line".into(),
        };
        self.error(format!("expected {wanted}, found {found}"))
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::input(cause).at_line(self.line)
    }
}
