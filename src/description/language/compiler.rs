//! Lays statements out as the parts of a `Description`.
//!
//! A condition or a total's term waits until a field that it is about has been declared and all its
//! names are known, and is placed right there, as often as that happens. So one rule serves
//! `where a != 0` on an array, a `sum` after a `repeat`, and a group's condition on every test.

use std::path::Path;

use super::formula::{Formula, ROUND, WrittenFormula, count_name};
use super::names::{DeclaredName, NameMeaning, NameTable, folded, require_condition};
use super::statement::{
    InputStatement, WrittenField, WrittenGraph, WrittenLine, WrittenRange, WrittenValue,
};
use crate::description::lookahead::INPUT_BYTES;
use crate::description::walk::all_parts;
use crate::model::{
    Description, Error, Expression, GraphRules, InputPart, NumberField, Operator, Repetition,
    Result, RoundCount, RunningTotal, StatedExpression, StatedRange, TextField, ValueOrder,
    VariableId, VariableRole, WordPattern,
};

/// The names of an edge's ends.
const ENDS: [&str; 2] = ["u", "v"];

/// A condition, or with `total` a term, that waits for its names.
struct WaitingFormula {
    written: WrittenFormula,
    total: Option<RunningTotal>,
    is_placed: bool,
}

struct DescriptionCompiler<'s> {
    names: NameTable,
    waiting: Vec<WaitingFormula>,
    /// The count of the innermost repetition.
    round_count: Option<WrittenRange>,
    all: &'s [InputStatement],
}

pub fn compile(statements: &[InputStatement], file: &Path) -> Result<Description> {
    let mut compiler = DescriptionCompiler {
        names: NameTable::default(),
        waiting: Vec::new(),
        round_count: None,
        all: statements,
    };
    compiler.names.add("", 0, 0)?;
    let parts = compiler.block(statements)?;
    Ok(Description { file: file.into(), variables: compiler.names.variables, parts })
}

impl DescriptionCompiler<'_> {
    fn block(&mut self, statements: &[InputStatement]) -> Result<Vec<InputPart>> {
        let (mut parts, first, totals) = (Vec::new(), self.waiting.len(), self.names.totals.len());
        self.start_totals(statements, &mut parts)?;
        for statement in statements {
            if let InputStatement::Condition(condition) = statement {
                self.wait_for(condition)?;
            }
        }
        for (position, statement) in statements.iter().enumerate() {
            self.statement(statement, &statements[position + 1..], &mut parts)?;
        }
        self.place_the_rest(first, &mut parts)?;
        self.names.totals.truncate(totals);
        Ok(parts)
    }

    /// A total belongs to the innermost block that mentions it and reads its term more than once.
    fn start_totals(
        &mut self,
        statements: &[InputStatement],
        parts: &mut Vec<InputPart>,
    ) -> Result<()> {
        let fields: Vec<_> = statements.iter().flat_map(InputStatement::fields).collect();
        let is_outermost = std::ptr::eq(statements, self.all);
        let mut started = Vec::new();
        let mentions = statements.iter().flat_map(InputStatement::written);
        let mentions = mentions
            .flat_map(|one| one.formula.pieces().into_iter().map(|piece| (piece, one.line)));
        for (formula, line) in mentions {
            let Formula::Total(kind, term, words) = formula else { continue };
            let about = || fields.iter().filter(|(field, _)| term.is_about(&field.name));
            if started.contains(&formula) || !(is_outermost || about().any(|field| field.1)) {
                continue;
            }
            started.push(formula);
            let total = RunningTotal { id: self.names.add(words, line, 0)?, kind: *kind };
            self.names.totals.push((formula.clone(), total.id));
            self.names.unread_totals.push(total.id);
            let written = WrittenFormula { formula: *term.clone(), text: words.clone(), line };
            self.waiting.push(WaitingFormula { written, total: Some(total), is_placed: false });
            parts.push(InputPart::StartTotal(total));
        }
        Ok(())
    }

    fn wait_for(&mut self, condition: &WrittenFormula) -> Result<()> {
        for formula in condition.formula.conjuncts() {
            require_condition(formula).map_err(|error| error.at_line(condition.line))?;
            let written = WrittenFormula { formula: formula.clone(), ..condition.clone() };
            self.waiting.push(WaitingFormula { written, total: None, is_placed: false });
        }
        Ok(())
    }

    /// Places what was waiting, from `first` on, for any of these names.
    fn place_for(
        &mut self,
        declared: &[&str],
        first: usize,
        parts: &mut Vec<InputPart>,
    ) -> Result<()> {
        for index in first..self.waiting.len() {
            let formula = &self.waiting[index].written.formula;
            let has_total =
                formula.pieces().iter().any(|piece| matches!(piece, Formula::Total(..)));
            if !has_total
                && declared.iter().any(|name| formula.is_about(name))
                && self.names.resolve(formula).is_ok()
            {
                parts.push(self.placed(index)?);
            }
        }
        Ok(())
    }

    /// Ends the wait of those from `first` on. One that found no place belongs here, unless it is
    /// about a total whose values are still to come.
    fn place_the_rest(&mut self, first: usize, parts: &mut Vec<InputPart>) -> Result<()> {
        for index in first..self.waiting.len() {
            let WaitingFormula { written, total, is_placed } = &self.waiting[index];
            if !is_placed && (total.is_some() || !self.names.has_unread_total(&written.formula)) {
                parts.push(self.placed(index)?);
            }
        }
        let own = self.waiting.split_off(first);
        self.waiting.extend(own.into_iter().filter(|formula| !formula.is_placed));
        Ok(())
    }

    fn placed(&mut self, index: usize) -> Result<InputPart> {
        let WaitingFormula { written, total, is_placed } = &mut self.waiting[index];
        let (expression, decimals) =
            self.names.resolve(&written.formula).map_err(|error| error.at_line(written.line))?;
        self.names.put_to_use(&expression, VariableRole::Operand);
        let Some(total) = *total else {
            *is_placed = true;
            let (text, line) = (written.text.clone(), written.line);
            return Ok(InputPart::Check(StatedExpression { expression, text, line }));
        };
        let own = &mut self.names.variables[total.id].decimals;
        if std::mem::replace(is_placed, true) && *own != decimals {
            return Err(Error::input("its terms differ in their decimals").at_line(written.line));
        }
        *own = decimals;
        self.names.unread_totals.retain(|&id| id != total.id);
        Ok(InputPart::AddToTotal(total, expression))
    }

    fn statement(
        &mut self,
        statement: &InputStatement,
        later: &[InputStatement],
        parts: &mut Vec<InputPart>,
    ) -> Result<()> {
        match statement {
            InputStatement::Condition(_) => {}
            InputStatement::Line(line) => self.line(line, parts, |_, _| Ok(()))?,
            InputStatement::Grid { rows, field, condition } => {
                let first = self.waiting.len();
                condition.iter().try_for_each(|condition| self.wait_for(condition))?;
                let rows = self.names.bind(rows, 0, VariableRole::Size)?;
                self.value(field, Some(rows), parts)?;
                self.place_the_rest(first, parts)?;
            }
            InputStatement::Repeat { count, round_name, is_distinct, body } => {
                let terminator = terminator_of(count, later)?;
                let mut repetition = self.repetition(count, "rounds", terminator, |own| {
                    if let Some(name) = round_name {
                        // The round is the latest variable.
                        let round = own.names.variables.len() - 1;
                        own.names.variables[round].name.clone_from(name);
                        own.names.show(round, NameMeaning::Implied)?;
                    }
                    own.block(body)
                })?;
                repetition.is_distinct = *is_distinct;
                parts.push(InputPart::Repeat(repetition));
            }
            InputStatement::Graph { graph, rest } => parts.push(self.graph(graph, rest)?),
            InputStatement::Either(choices) => {
                let choices = choices.iter().map(|choice| {
                    let (mut own, known) = (Vec::new(), self.names.visible.len());
                    self.line(choice, &mut own, |_, _| Ok(()))?;
                    self.names.visible.truncate(known);
                    Ok(own)
                });
                parts.push(InputPart::Either(choices.collect::<Result<_>>()?));
            }
        }
        Ok(())
    }

    /// `open` adds what comes before the line's fields.
    fn line(
        &mut self,
        line: &WrittenLine,
        parts: &mut Vec<InputPart>,
        open: impl FnOnce(&mut Self, &mut Vec<InputPart>) -> Result<()>,
    ) -> Result<()> {
        let first = self.waiting.len();
        line.condition.iter().try_for_each(|condition| self.wait_for(condition))?;
        open(self, parts)?;
        for (position, field) in line.fields.iter().enumerate() {
            let is_open_ended = field.count.as_ref().is_some_and(|count| count.high.is_some())
                || matches!(&field.value, WrittenValue::Text(pattern, _) if pattern.allows(b' '));
            if is_open_ended && position + 1 < line.fields.len() {
                let cause =
                    format!("`{}` runs to the end of its line, so it must come last", field.name);
                return Err(Error::input(cause).at_line(field.line));
            }
            let Some(count) = &field.count else {
                self.value(field, None, parts)?;
                continue;
            };
            let mut array =
                self.repetition(count, &format!("count({})", field.name), None, |own| {
                    let mut body = Vec::new();
                    own.value(field, None, &mut body).map(|()| body)
                })?;
            array.is_array = true;
            parts.push(InputPart::Repeat(array));
        }
        self.place_the_rest(first, parts)?;
        parts.push(InputPart::LineEnd);
        Ok(())
    }

    /// One value of a field, or with `rows` a grid.
    fn value(
        &mut self,
        field: &WrittenField,
        rows: Option<StatedExpression>,
        parts: &mut Vec<InputPart>,
    ) -> Result<()> {
        let WrittenField { name, line, order, .. } = field;
        if *order != ValueOrder::Any && self.round_count.is_none() {
            let error =
                Error::input(format!("`{name}` is read once, so it has nothing to differ from"));
            return Err(error
                .at_line(*line)
                .with_remedy("make it an array, or put it in a `repeat`"));
        }
        let known = self.names.visible.len();
        match &field.value {
            WrittenValue::OneOf(words) => {
                let mut literals = words.iter().cloned().map(InputPart::Literal);
                match words.len() {
                    1 => parts.extend(literals.next()),
                    _ => parts.push(InputPart::Either(literals.map(|word| vec![word]).collect())),
                }
            }
            WrittenValue::Number(range, decimals) => {
                let range = self.range(range, *decimals.end(), VariableRole::Operand)?;
                self.names.put_to_use(&range.high.expression, VariableRole::Limit);
                if *order == ValueOrder::Permutation {
                    parts.push(self.permutation_check(field, &range)?);
                }
                let id = self.names.add(name, *line, *decimals.end())?;
                self.names.show(id, NameMeaning::Number)?;
                let least_decimals = *decimals.start();
                parts.push(InputPart::Number(NumberField {
                    id,
                    range,
                    least_decimals,
                    order: *order,
                }));
            }
            WrittenValue::Text(pattern, middle) => {
                parts.push(self.text(field, pattern, middle, rows)?)
            }
        }
        let declared: Vec<String> =
            self.names.visible[known..].iter().map(|one| one.name.clone()).collect();
        self.place_for(&Vec::from_iter(declared.iter().map(String::as_str)), 0, parts)
    }

    fn permutation_check(
        &mut self,
        field: &WrittenField,
        range: &StatedRange,
    ) -> Result<InputPart> {
        let count = self.round_count.clone().filter(|count| count.high.is_none());
        let count = count.ok_or_else(|| {
            Error::input("a permutation needs a stated length").at_line(field.line)
        })?;
        let count = self.names.bind(&count.low, 0, VariableRole::Size)?;
        let StatedRange { low, high } = range;
        let text = format!("{} is as long as {}..{}", field.name, low.text, high.text);
        let last = Expression::operation(Operator::Add, low.expression.clone(), count.expression);
        let last = Expression::operation(Operator::Subtract, last, Expression::Constant(1));
        let expression =
            folded(Expression::operation(Operator::Equal, high.expression.clone(), last));
        Ok(InputPart::Check(StatedExpression { expression, text, line: field.line }))
    }

    fn text(
        &mut self,
        field: &WrittenField,
        pattern: &WordPattern,
        middle: &WrittenRange,
        rows: Option<StatedExpression>,
    ) -> Result<InputPart> {
        if field.count.is_some() && pattern.allows(b' ') {
            return Err(
                Error::input("the words of an array cannot hold spaces").at_line(field.line)
            );
        }
        let mut length = self.range(middle, 0, VariableRole::Size)?;
        let fixed = pattern.start.len() + pattern.end.len();
        for bound in [&mut length.low, &mut length.high].into_iter().filter(|_| fixed > 0) {
            let whole = Expression::Constant(fixed as i128);
            bound.expression =
                folded(Expression::operation(Operator::Add, bound.expression.clone(), whole));
            bound.text = match bound.expression {
                Expression::Constant(length) => length.to_string(),
                _ => format!("{} + {fixed}", bound.text),
            };
        }
        let id = self.names.add(&field.name, field.line, 0)?;
        self.names.variables[id].role = VariableRole::Size;
        if rows.is_none() {
            self.names.show(id, NameMeaning::Word)?;
        }
        let mut counted = Vec::new();
        let formulas: Vec<_> = self.all.iter().flat_map(InputStatement::written).collect();
        for &character in pattern.middle.iter().filter(|_| fixed == 0) {
            let name = count_name(character);
            if formulas.iter().any(|written| written.formula.mentions(&name)) {
                let count = self.names.add(&name, field.line, 0)?;
                self.names.show(count, NameMeaning::Implied)?;
                counted.push((character, count));
            }
        }
        let (pattern, is_distinct) = (pattern.clone(), field.order == ValueOrder::Distinct);
        Ok(InputPart::Text(TextField { id, length, rows, pattern, counted, is_distinct }))
    }

    fn graph(&mut self, graph: &WrittenGraph, rest: &WrittenLine) -> Result<InputPart> {
        let WrittenGraph { first_vertex, kind, is_directed, is_simple, is_connected, .. } = *graph;
        let vertices = self.names.bind(&graph.vertices, 0, VariableRole::Size)?;
        let (line, mut ends) = (vertices.line, [0; 2]);
        let stated =
            |expression, text| StatedExpression { expression: folded(expression), text, line };
        let shift = Expression::Constant(first_vertex - 1);
        let last = Expression::operation(Operator::Add, vertices.expression.clone(), shift);
        let range = StatedRange {
            low: stated(Expression::Constant(first_vertex), first_vertex.to_string()),
            high: stated(last, vertices.text.clone() + if first_vertex == 0 { " - 1" } else { "" }),
        };
        // A condition from outside that has such a name means the field which was given it.
        let mut fields = self.all.iter().flat_map(InputStatement::fields);
        let has_namesake = fields.any(|(field, _)| ENDS.contains(&field.name.as_str()));
        let first = if has_namesake { self.waiting.len() } else { 0 };
        let count = WrittenRange { low: graph.edges.clone(), high: None };
        let mut repetition = self.repetition(&count, "", None, |own| {
            let mut body = Vec::new();
            own.line(rest, &mut body, |own, body| {
                for (end, name) in ends.iter_mut().zip(ENDS) {
                    *end = own.names.add(name, line, 0)?;
                    own.names.show(*end, NameMeaning::Implied)?;
                    let (range, order) = (range.clone(), ValueOrder::Any);
                    body.push(InputPart::Number(NumberField {
                        id: *end,
                        range,
                        least_decimals: 0,
                        order,
                    }));
                }
                own.place_for(&ENDS, first, body)
            })?;
            Ok(body)
        })?;
        repetition.graph = Some(GraphRules {
            vertices,
            first_vertex,
            ends,
            kind,
            is_directed,
            is_simple,
            is_connected,
        });
        Ok(InputPart::Repeat(repetition))
    }

    /// `count_name` is for a count that the input does not state.
    fn repetition(
        &mut self,
        written: &WrittenRange,
        count_name: &str,
        terminator: Option<String>,
        body: impl FnOnce(&mut Self) -> Result<Vec<InputPart>>,
    ) -> Result<Box<Repetition>> {
        let (range, line) = (self.range(written, 0, VariableRole::Size)?, written.low.line);
        let mut sizes = range.high.expression.variables();
        let count = match written.high {
            None => RoundCount::Stated(range.low),
            Some(_) => {
                let id = self.names.add(count_name, line, 0)?;
                self.names.variables[id].role = VariableRole::Size;
                sizes.push(id);
                RoundCount::Open { id, range, terminator }
            }
        };
        let (index, known) = (self.names.add(ROUND, line, 0)?, self.names.visible.len());
        self.names.show(index, NameMeaning::Implied)?;
        let outer_count = self.round_count.replace(written.clone());
        let body = body(self)?;
        self.round_count = outer_count;
        let variables = index..self.names.variables.len();

        let inner = self.names.visible.split_off(known).into_iter();
        let lists = inner.filter(|name| name.meaning == NameMeaning::Number);
        self.names
            .visible
            .extend(lists.map(|name| DeclaredName { meaning: NameMeaning::List, ..name }));
        let (mut totals, mut nested) = (vec![INPUT_BYTES], Vec::<VariableId>::new());
        let mut has_sizes = false;
        for part in all_parts(&body) {
            match part {
                InputPart::AddToTotal(total, _) if total.id < index && !totals.contains(total) => {
                    totals.push(*total);
                }
                InputPart::Repeat(inner) => nested.extend(inner.variables.clone()),
                InputPart::Number(field) => {
                    has_sizes |= self.names.variables[field.id].role >= VariableRole::Size;
                }
                _ => {}
            }
        }
        nested.sort_unstable();
        nested.dedup();
        for id in sizes.into_iter().filter(|_| has_sizes) {
            self.names.variables[id].role = VariableRole::Batch;
        }
        let (is_array, is_distinct, graph) = (false, false, None);
        Ok(Box::new(Repetition {
            index,
            count,
            body,
            is_array,
            is_distinct,
            graph,
            totals,
            variables,
            nested,
        }))
    }

    fn range(
        &mut self,
        range: &WrittenRange,
        decimals: u32,
        role: VariableRole,
    ) -> Result<StatedRange> {
        let low = self.names.bind(&range.low, decimals, role)?;
        Ok(StatedRange { low, high: self.names.bind(range.high(), decimals, role)? })
    }
}

/// The line of fixed text that ends a `repeat` whose count the input does not state.
fn terminator_of(count: &WrittenRange, later: &[InputStatement]) -> Result<Option<String>> {
    let next = later.iter().find(|next| !matches!(next, InputStatement::Condition(_)));
    let (Some(next), Some(_)) = (next, &count.high) else { return Ok(None) };
    let word = |field: &WrittenField| match &field.value {
        WrittenValue::OneOf(words) if words.len() == 1 && field.count.is_none() => {
            Some(words[0].clone())
        }
        _ => None,
    };
    let words = match next {
        InputStatement::Line(line) => line.fields.iter().map(word).collect::<Option<Vec<_>>>(),
        _ => None,
    };
    let cause = "a `repeat` over a range runs to the end of the input, or to a line of quoted text";
    words
        .map(|words| Some(words.join(" ")))
        .ok_or_else(|| Error::input(cause).at_line(count.low.line))
}
