//! YAML as a tree that remembers lines and keeps scalars as they were written.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::model::{Error, Result};
use crate::score::POINTS_RANGE;
use crate::suite::tree::Tree;
use crate::text;

const MAX_BYTES: u64 = 1 << 20;
const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug)]
pub struct Node {
    file: Rc<Path>,
    line: usize,
    /// Shared, so that aliases cannot multiply a small file into a huge tree.
    value: Rc<YamlValue>,
}

#[derive(Debug)]
enum YamlValue {
    Null,
    Scalar { text: String, is_quoted: bool },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

/// The map in the file `name`, if there is such a file.
pub fn read(tree: &Tree, name: &str) -> Result<Option<Node>> {
    let Some(file) = tree.get(name) else { return Ok(None) };
    if file.content.size()? > MAX_BYTES {
        return Err(tree.error(name, "a settings file may be 1 MiB at most"));
    }
    let text = text::decode(&file.content.read()?).replace("\r\n", "\n");
    let mut reader = YamlReader {
        parser: Parser::new_from_str(&text),
        file: tree.shown.join(name).into(),
        anchors: HashMap::new(),
    };
    let empty = Node { file: reader.file.clone(), line: 1, value: Rc::new(YamlValue::Null) };
    let root = reader.node(0)?.unwrap_or(empty);
    root.entries()?;
    Ok(Some(root))
}

struct YamlReader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    file: Rc<Path>,
    anchors: HashMap<usize, Node>,
}

impl YamlReader<'_> {
    /// The next node, or None at the end of the list, map or file.
    fn node(&mut self, depth: usize) -> Result<Option<Node>> {
        let file = self.file.clone();
        let error = |line, cause: &str| Error::input(cause).in_file(&*file).at_line(line);
        let (event, line) = loop {
            match self.parser.next_token().map_err(|e| error(e.marker().line(), e.info()))? {
                (Event::StreamStart | Event::DocumentStart, _) => {}
                (event, marker) => break (event, marker.line()),
            }
        };
        let (value, anchor) = match event {
            _ if depth > MAX_DEPTH => return Err(error(line, "values are nested too deeply")),
            Event::Alias(id) => {
                let node = self.anchors.get(&id).cloned();
                return node.map(Some).ok_or_else(|| error(line, "an alias refers to itself"));
            }
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == TScalarStyle::Plain && matches!(&*text, "" | "~" | "null");
                let is_quoted = style != TScalarStyle::Plain;
                (
                    if is_null { YamlValue::Null } else { YamlValue::Scalar { text, is_quoted } },
                    anchor,
                )
            }
            Event::SequenceStart(anchor, _) => (YamlValue::List(self.nodes(depth + 1)?), anchor),
            Event::MappingStart(anchor, _) => (map_of(&self.nodes(depth + 1)?)?, anchor),
            _ => return Ok(None),
        };
        let node = Node { file, line, value: Rc::new(value) };
        self.anchors.insert(anchor, node.clone());
        Ok(Some(node))
    }

    fn nodes(&mut self, depth: usize) -> Result<Vec<Node>> {
        std::iter::from_fn(|| self.node(depth).transpose()).collect()
    }
}

fn map_of(keys_and_values: &[Node]) -> Result<YamlValue> {
    let pairs = keys_and_values.chunks_exact(2);
    let mut seen = std::collections::HashSet::new();
    for pair in pairs.clone() {
        if !seen.insert(pair[0].text()?) {
            return Err(pair[0].error(format!("the key `{}` is given twice", pair[0].text()?)));
        }
    }
    Ok(YamlValue::Map(pairs.map(|pair| (pair[0].clone(), pair[1].clone())).collect()))
}

impl Node {
    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::input(cause).in_file(&*self.file).at_line(self.line)
    }

    pub fn is_map(&self) -> bool {
        matches!(*self.value, YamlValue::Map(_))
    }

    /// Whether it is text even where it looks like a number.
    pub fn is_quoted(&self) -> bool {
        matches!(*self.value, YamlValue::Scalar { is_quoted: true, .. })
    }

    pub fn entries(&self) -> Result<&[(Node, Node)]> {
        match &*self.value {
            YamlValue::Map(entries) => Ok(entries),
            YamlValue::Null => Ok(&[]),
            _ => Err(self.error("expected keys with values here")),
        }
    }

    pub fn items(&self) -> Result<&[Node]> {
        match &*self.value {
            YamlValue::List(items) => Ok(items),
            _ => Err(self.error("expected a list here")),
        }
    }

    /// A key with no value counts as absent.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let entry =
            self.entries().ok()?.iter().find(|entry| entry.0.text().is_ok_and(|k| k == key));
        entry.map(|entry| &entry.1).filter(|node| !matches!(*node.value, YamlValue::Null))
    }

    pub fn text(&self) -> Result<&str> {
        match &*self.value {
            YamlValue::Scalar { text, .. } => Ok(text),
            _ => Err(self.error("expected a single value here")),
        }
    }

    /// A list's items, or the words of a string: versions of the format differ on which it is.
    pub fn words(&self) -> Result<Vec<String>> {
        match &*self.value {
            YamlValue::Null => Ok(Vec::new()),
            YamlValue::List(items) => {
                items.iter().map(|item| item.text().map(String::from)).collect()
            }
            _ => Ok(self.text()?.split_whitespace().map(String::from).collect()),
        }
    }

    pub fn number(&self) -> Result<f64> {
        let text = self.text()?;
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.error(format!("`{text}` is not a number")))
    }

    /// A limit in seconds or MiB.
    pub fn limit(&self) -> Result<f64> {
        self.limit_up_to(1e6)
    }

    pub fn limit_up_to(&self, most: f64) -> Result<f64> {
        match self.number()? {
            number if (0.001..=most).contains(&number) => Ok(number),
            number => Err(self.error(format!("a limit is from 0.001 to {most}, not {number}"))),
        }
    }

    pub fn points(&self) -> Result<f64> {
        let points = Some(self.number()?).filter(|points| POINTS_RANGE.contains(points));
        points.ok_or_else(|| self.error("points are a number from 0 up"))
    }

    pub fn flag(&self) -> Result<bool> {
        match self.text()?.to_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            other => Err(self.error(format!("`{other}` is neither true nor false"))),
        }
    }

    /// The value that goes with `word`, which was read from this node.
    pub fn choose<T: Copy>(&self, word: &str, choices: &[(&str, T)]) -> Result<T> {
        choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
            let cause = format!("unknown value `{word}`, expected one of {}", names.join(", "));
            Error { remedy: text::did_you_mean(word, names), ..self.error(cause) }
        })
    }

    /// Refuses a near miss of a key that judging depends on, and warns of other unknown keys,
    /// which real packages have plenty of. Both lists are separated by spaces.
    pub fn check_keys(&self, used: &str, unused: &str, warnings: &mut Vec<String>) -> Result<()> {
        for (key, _) in self.entries()? {
            let name = key.text()?;
            if used.split(' ').chain(unused.split(' ')).any(|known| known == name) {
                continue;
            }
            let is_near = |known: &&str| {
                strsim::damerau_levenshtein(known, &name.to_lowercase()) <= 1 + known.len() / 10
            };
            let error = key.error(format!("unknown key `{name}`"));
            match text::did_you_mean(name, used.split(' ').filter(is_near)) {
                Some(remedy) => return Err(error.with_remedy(remedy)),
                None => warnings.push(format!("{error} is ignored")),
            }
        }
        Ok(())
    }
}
