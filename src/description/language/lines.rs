//! Reads the lines of a description as statements, nested by their indentation.

use super::cursor::LineCursor;
use super::formula::{Formula, MOST_DECIMALS, WrittenFormula, arithmetic, condition};
use super::patterns::{class, pattern};
use super::statement::{
    InputStatement, WrittenField, WrittenGraph, WrittenLine, WrittenRange, WrittenValue,
};
use crate::model::{Error, GraphKind, Operator, Result, ValueOrder, WordPattern};
use crate::text;

const MOST_DEPTH: usize = 8;
const KEYWORDS: [&str; 7] = ["repeat", "either", "tree", "graph", "grid", "sum", "where"];
const AFTER_FIELD: &str = "distinct sorted increasing permutation decimals where";
const AFTER_GRAPH: &str = "simple connected directed dag from where";

/// A line that is not blank, and how far it is indented.
type IndentedLine<'a> = (usize, LineCursor<'a>);

/// Each line comes with its number.
pub fn parse(lines: &[(&str, usize)]) -> Result<Vec<InputStatement>> {
    let mut indented = Vec::new();
    for &(text, number) in lines {
        let cursor = LineCursor::new(text, number)?;
        let margin = text.chars().take_while(|c| c.is_whitespace());
        if !cursor.is_at_end() {
            indented.push((margin.map(|c| if c == '\t' { 4 } else { 1 }).sum(), cursor));
        }
    }
    if indented.is_empty() {
        let line = lines.first().map_or(1, |line| line.1);
        return Err(Error::input("`input` is empty").at_line(line).with_remedy("try `n: 1..100`"));
    }
    block(&indented, 0)
}

pub fn parse_condition(text: &str, number: usize) -> Result<InputStatement> {
    let mut cursor = LineCursor::new(text, number)?;
    let stated = condition(&mut cursor)?;
    cursor.finish("and or").map(|()| InputStatement::Condition(stated))
}

/// Each line of the first one's indentation, with the lines that are indented under it.
fn siblings<'l, 'a>(
    mut lines: &'l [IndentedLine<'a>],
) -> Result<Vec<(LineCursor<'a>, &'l [IndentedLine<'a>])>> {
    let (mut all, first) = (Vec::new(), lines.first().map(|line| line.0));
    while let [(margin, cursor), rest @ ..] = lines {
        if Some(*margin) != first {
            return Err(cursor.error("this line is not indented like those of its block"));
        }
        let under;
        (under, lines) = rest.split_at(rest.iter().take_while(|line| line.0 > *margin).count());
        all.push((*cursor, under));
    }
    Ok(all)
}

fn block(lines: &[IndentedLine], depth: usize) -> Result<Vec<InputStatement>> {
    siblings(lines)?.into_iter().map(|(cursor, under)| statement(cursor, under, depth)).collect()
}

fn statement(
    mut cursor: LineCursor,
    under: &[IndentedLine],
    depth: usize,
) -> Result<InputStatement> {
    if depth > MOST_DEPTH {
        return Err(cursor.error(format!("`repeat` may nest {MOST_DEPTH} deep")));
    }
    let (start, mut after) = (cursor, cursor);
    let word = after.name().unwrap_or_default();
    // Any of these words may be a variable's name too.
    let is_field = after.rest().starts_with([':', '[']) && word != "either";
    let keyword = if is_field || !KEYWORDS.contains(&word) { "" } else { word };
    cursor.take(keyword);
    let statement = match keyword {
        "repeat" => return repeat(cursor, under, depth),
        "either" => return either(cursor, under),
        "tree" | "graph" => graph(&mut cursor, keyword == "tree")?,
        "grid" => grid(&mut cursor)?,
        "where" => InputStatement::Condition(condition(&mut cursor)?),
        "sum" => {
            cursor = start;
            InputStatement::Condition(condition(&mut cursor)?)
        }
        _ if !word.is_empty() && !is_field => {
            let remedy = text::did_you_mean(word, KEYWORDS);
            let remedy =
                remedy.unwrap_or(format!("write `{word}: 1..100`, or `where` before a condition"));
            return Err(after.expected(&format!("`:` after `{word}`")).with_remedy(remedy));
        }
        _ => InputStatement::Line(line(&mut cursor)?),
    };
    cursor.finish(if matches!(keyword, "tree" | "graph") { AFTER_GRAPH } else { AFTER_FIELD })?;
    refuse_body(under).map(|()| statement)
}

fn refuse_body(under: &[IndentedLine]) -> Result<()> {
    match under.first() {
        Some((_, inner)) => {
            Err(inner.error("this line is indented, but under no `repeat` or `either`"))
        }
        None => Ok(()),
    }
}

fn repeat(mut cursor: LineCursor, under: &[IndentedLine], depth: usize) -> Result<InputStatement> {
    let count = range(&mut cursor)?;
    let named = cursor.take("as").then(|| cursor.name().ok_or_else(|| cursor.expected("a name")));
    let (round_name, is_distinct) = (named.transpose()?.map(String::from), cursor.take("distinct"));
    cursor.require(":")?;
    let body = match (cursor.is_at_end(), under.is_empty()) {
        (true, true) => return Err(cursor.error("`repeat` needs indented lines under it")),
        (true, false) => block(under, depth + 1)?,
        (false, _) => vec![statement(cursor, under, depth + 1)?],
    };
    Ok(InputStatement::Repeat { count, round_name, is_distinct, body })
}

fn either(mut cursor: LineCursor, under: &[IndentedLine]) -> Result<InputStatement> {
    cursor.take(":");
    cursor.finish("")?;
    if under.is_empty() {
        return Err(cursor.error("`either` needs indented choices under it"));
    }
    let choices = siblings(under)?.into_iter().map(|(mut cursor, under)| {
        let choice = line(&mut cursor)?;
        cursor.finish(AFTER_FIELD).and(refuse_body(under)).map(|()| choice)
    });
    choices.collect::<Result<_>>().map(InputStatement::Either)
}

fn graph(cursor: &mut LineCursor, is_tree: bool) -> Result<InputStatement> {
    let vertices = arithmetic(cursor)?;
    let edges = match is_tree {
        true => WrittenFormula {
            formula: Formula::operation(
                Operator::Subtract,
                vertices.formula.clone(),
                Formula::Number(1, 0),
            ),
            text: format!("{} - 1", vertices.text),
            line: cursor.line,
        },
        false => arithmetic(cursor)?,
    };
    let kind = if is_tree { GraphKind::Tree } else { GraphKind::Any };
    let (is_simple, is_connected) = (is_tree, is_tree);
    let mut graph = WrittenGraph {
        vertices,
        edges,
        first_vertex: 1,
        kind,
        is_directed: false,
        is_simple,
        is_connected,
    };
    loop {
        if cursor.take("from") {
            let first = cursor.take_one(&[("0", 0), ("1", 1)]);
            graph.first_vertex = first.ok_or_else(|| cursor.expected("0 or 1"))?;
        } else if cursor.take("simple") {
            graph.is_simple = true;
        } else if cursor.take("connected") {
            graph.is_connected = true;
        } else if cursor.take("directed") {
            graph.is_directed = true;
        } else if !is_tree && cursor.take("dag") {
            (graph.kind, graph.is_directed) = (GraphKind::Acyclic, true);
        } else {
            break;
        }
    }
    let rest = match cursor.take(",") {
        true => line(cursor)?,
        false => WrittenLine { fields: Vec::new(), condition: optional_condition(cursor)? },
    };
    Ok(InputStatement::Graph { graph, rest })
}

fn grid(cursor: &mut LineCursor) -> Result<InputStatement> {
    let (rows, columns) = (arithmetic(cursor)?, arithmetic(cursor)?);
    cursor.require(":")?;
    let pattern = WordPattern { start: Vec::new(), middle: class(cursor)?, end: Vec::new() };
    let value = WrittenValue::Text(pattern, WrittenRange { low: columns, high: None });
    let (name, line) = ("grid".into(), cursor.line);
    let field = WrittenField { name, line, count: None, value, order: ValueOrder::Any };
    Ok(InputStatement::Grid { rows, field: field.into(), condition: optional_condition(cursor)? })
}

fn line(cursor: &mut LineCursor) -> Result<WrittenLine> {
    let mut fields = vec![field(cursor)?];
    while cursor.take(",") {
        fields.push(field(cursor)?);
    }
    Ok(WrittenLine { fields, condition: optional_condition(cursor)? })
}

fn optional_condition(cursor: &mut LineCursor) -> Result<Option<WrittenFormula>> {
    cursor.take("where").then(|| condition(cursor)).transpose()
}

fn field(cursor: &mut LineCursor) -> Result<WrittenField> {
    let line = cursor.line;
    if let Some(value) = words(cursor)? {
        return Ok(WrittenField {
            name: String::new(),
            line,
            count: None,
            value,
            order: ValueOrder::Any,
        });
    }
    let name =
        cursor.name().ok_or_else(|| cursor.expected("a name, or text between quotes"))?.into();
    let count = cursor.take("[").then(|| range(cursor)).transpose()?;
    if count.is_some() {
        cursor.require("]")?;
    }
    cursor.require(":")?;
    let value = match (words(cursor)?, &count) {
        (Some(value), _) => value,
        _ if cursor.rest().starts_with('[') => pattern(cursor)?,
        (_, Some(count)) if cursor.peek_name() == Some("permutation") => {
            let low = WrittenFormula { formula: Formula::Number(1, 0), text: "1".into(), line };
            WrittenValue::Number(WrittenRange { low, high: Some(count.high().clone()) }, 0..=0)
        }
        _ => number(cursor)?,
    };
    let order = order(cursor)?;
    match (&value, order) {
        (WrittenValue::Number(..), _) | (_, ValueOrder::Any) => {}
        (WrittenValue::Text(..), ValueOrder::Distinct) => {}
        _ => {
            return Err(cursor.error(
                "only numbers have an order, and only numbers and words can be `distinct`",
            ));
        }
    }
    Ok(WrittenField { name, line, count, value, order })
}

/// Such as `"add" | "remove"`.
fn words(cursor: &mut LineCursor) -> Result<Option<WrittenValue>> {
    let Some(first) = cursor.quoted()? else { return Ok(None) };
    let mut words = vec![first.into()];
    while cursor.take("|") {
        words.push(cursor.quoted()?.ok_or_else(|| cursor.expected("text between quotes"))?.into());
    }
    Ok(Some(WrittenValue::OneOf(words)))
}

fn number(cursor: &mut LineCursor) -> Result<WrittenValue> {
    let bounds = range(cursor)?;
    if !cursor.take("decimals") {
        return Ok(WrittenValue::Number(bounds, 0..=0));
    }
    let stated = range(cursor)?;
    let count = |written: &WrittenFormula| match written.formula {
        Formula::Number(count, 0) => {
            u32::try_from(count).ok().filter(|&count| count <= MOST_DECIMALS)
        }
        _ => None,
    };
    let least = if stated.high.is_some() { count(&stated.low) } else { Some(0) };
    match least.zip(count(stated.high())) {
        Some((least, most)) if least <= most => Ok(WrittenValue::Number(bounds, least..=most)),
        _ => {
            Err(cursor
                .error(format!("`decimals` takes a number up to {MOST_DECIMALS}, or a range")))
        }
    }
}

fn order(cursor: &mut LineCursor) -> Result<ValueOrder> {
    use ValueOrder::{Any, Distinct, Increasing, Permutation, Sorted};
    let words = [
        ("distinct", Distinct),
        ("sorted", Sorted),
        ("increasing", Increasing),
        ("permutation", Permutation),
    ];
    let mut order = Any;
    while let Some(next) = cursor.take_one(&words) {
        order = match (order, next) {
            (Any, only) => only,
            (Distinct, Permutation) | (Permutation, Distinct) => Permutation,
            (Permutation, _) | (_, Permutation) => {
                return Err(cursor.error("a permutation has no order"));
            }
            (first, second) if first == second => first,
            _ => Increasing,
        };
    }
    Ok(order)
}

fn range(cursor: &mut LineCursor) -> Result<WrittenRange> {
    let low = arithmetic(cursor)?;
    Ok(WrittenRange { low, high: cursor.take("..").then(|| arithmetic(cursor)).transpose()? })
}
