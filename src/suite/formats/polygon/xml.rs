//! XML elements that know their file and line.

use std::path::Path;
use std::str::FromStr;

use roxmltree::{Document, Node};

use crate::model::{Error, Result};

/// The crate refuses a document type unless told otherwise, so there are no entities to expand.
pub fn parse<'t>(text: &'t str, file: &Path) -> Result<Document<'t>> {
    Document::parse(text).map_err(|error| match error {
        roxmltree::Error::DtdDetected => {
            Error::input("a document type, with its entities, is not supported").in_file(file)
        }
        error => Error::input(error.to_string()).in_file(file).at_line(error.pos().row as usize),
    })
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    file: &'a Path,
}

impl<'a> Element<'a> {
    pub fn root_of(document: &'a Document<'a>, file: &'a Path) -> Self {
        Self { node: document.root_element(), file }
    }

    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    /// The elements at a path of names, such as `tests/test`.
    pub fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |outer, name| {
            outer.into_iter().flat_map(Self::children).filter(|one| one.name() == name).collect()
        })
    }

    pub fn find(self, path: &str) -> Option<Self> {
        self.all(path).into_iter().next()
    }

    pub fn require(self, path: &str) -> Result<Self> {
        self.find(path).ok_or_else(|| self.error(format!("<{}> lacks <{path}>", self.name())))
    }

    /// An empty one counts as absent.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn required_attribute(self, name: &str) -> Result<&'a str> {
        self.attribute(name).ok_or_else(|| self.error(format!("<{}> lacks `{name}`", self.name())))
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// `text`, which was read from this element, as a number within `range`.
    pub fn number<T>(self, text: &str, range: std::ops::RangeInclusive<T>) -> Result<T>
    where
        T: FromStr + PartialOrd + std::fmt::Display,
    {
        text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            self.error(format!(
                "`{text}` is not a number from {} to {}",
                range.start(),
                range.end()
            ))
        })
    }

    pub fn error(self, cause: impl Into<String>) -> Error {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        Error::input(cause).in_file(self.file).at_line(line as usize)
    }
}
