//! Reads an input strictly: one space between values, a line feed after each line, plain numbers.

use super::evaluate::{add_to_total, exactly, start_total};
use super::graph_check::{Edge, flaw};
use super::interval::Interval;
use super::memory::InputMemory;
use super::output::spelled;
use crate::model::{
    Description, Error, Expression, InputPart, NumberField, Repetition, Result, RoundCount,
    StatedExpression, StatedRange, TextField, ValueOrder, VariableId,
};
use crate::text;

/// Rounds that read nothing are bounded by no input's length.
const MOST_EMPTY_ROUNDS: u32 = 10_000_000;
const SHOWN_BYTES: usize = 24;

/// What one part of a description read.
#[derive(Clone, Debug)]
pub enum Reading {
    Nothing,
    Number(i128),
    /// Its rows.
    Text(Vec<Vec<u8>>),
    Rounds(Vec<Vec<Reading>>),
    Choice(usize, Vec<Reading>),
}

/// What values a variable has had.
#[derive(Clone, Copy, Default)]
pub struct Sightings {
    pub range: Option<Interval>,
    pub was_at_low: bool,
    pub was_at_high: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum ReadingMode {
    Checking,
    Recording,
    /// Trying one choice of an `either`, which must leave no trace.
    Probing,
}

/// An error names the input's line, the variable and the bound.
pub fn validate(description: &Description, input: &[u8]) -> Result<()> {
    DescribedReader::new(description, input, ReadingMode::Checking).read_all().map(drop)
}

/// The values of a valid input, in the shape of the description's parts.
pub fn read(description: &Description, input: &[u8]) -> Result<Vec<Reading>> {
    DescribedReader::new(description, input, ReadingMode::Recording).read_all()
}

/// Adds a valid input's values to `sightings`, which is by variable.
pub fn sight(description: &Description, input: &[u8], sightings: &mut Vec<Sightings>) {
    let mut reader = DescribedReader::new(description, input, ReadingMode::Checking);
    reader.sightings.clone_from(sightings);
    if reader.read_all().is_ok() {
        *sightings = reader.sightings;
    }
}

struct DescribedReader<'a> {
    description: &'a Description,
    input: &'a [u8],
    at: usize,
    line: usize,
    /// The position in the array that is being read.
    element: Option<i128>,
    empty_rounds: u32,
    memory: InputMemory,
    sightings: Vec<Sightings>,
    mode: ReadingMode,
}

impl<'a> DescribedReader<'a> {
    fn new(description: &'a Description, input: &'a [u8], mode: ReadingMode) -> Self {
        let sightings = vec![Sightings::default(); description.variables.len()];
        let memory = InputMemory::new(description);
        let (at, line, element, empty_rounds) = (0, 1, None, 0);
        Self { description, input, at, line, element, empty_rounds, memory, sightings, mode }
    }

    fn read_all(&mut self) -> Result<Vec<Reading>> {
        let readings = self.block(&self.description.parts)?;
        match self.at == self.input.len() {
            true => Ok(readings),
            false => Err(self.expected("the end of the input")),
        }
    }

    fn block(&mut self, parts: &[InputPart]) -> Result<Vec<Reading>> {
        let mut readings = Vec::new();
        for part in parts {
            let reading = match part {
                InputPart::Number(field) => Reading::Number(self.number(field)?),
                InputPart::Text(field) => Reading::Text(self.text(field)?),
                InputPart::Repeat(repetition) => Reading::Rounds(self.repeat(repetition)?),
                InputPart::Either(choices) => self.either(choices)?,
                other => self.fixed_part(other).map(|()| Reading::Nothing)?,
            };
            if self.mode == ReadingMode::Recording {
                readings.push(reading);
            }
        }
        Ok(readings)
    }

    /// A part that leaves the input no freedom.
    fn fixed_part(&mut self, part: &InputPart) -> Result<()> {
        let InputMemory { values, histories, .. } = &mut self.memory;
        match part {
            InputPart::Literal(word) => match self.after_word(word) {
                Some(end) => self.at = end,
                None => return Err(self.expected(&format!("`{word}`"))),
            },
            InputPart::LineEnd => self.line_end()?,
            InputPart::Check(condition) => self.check(condition)?,
            InputPart::StartTotal(total) => start_total(*total, values),
            InputPart::AddToTotal(total, term) => {
                add_to_total(*total, term, values, histories);
                let total_so_far = values[total.id];
                self.note(total.id, total_so_far, Interval::ANY);
            }
            _ => {}
        }
        Ok(())
    }

    fn line_end(&mut self) -> Result<()> {
        if self.input.get(self.at) != Some(&b'\n') {
            return Err(self.expected("a line break"));
        }
        (self.at, self.line) = (self.at + 1, self.line + 1);
        Ok(())
    }

    /// Where the next value starts, if what comes before it is right.
    fn value_start(&self) -> Option<usize> {
        let opens_line = self.at == 0 || self.input[self.at - 1] == b'\n';
        let start = self.at + usize::from(!opens_line);
        let is_parted = opens_line || self.input.get(self.at) == Some(&b' ');
        is_parted.then_some(start)
    }

    fn next_word(&self, has_spaces: bool) -> Option<(usize, &'a [u8])> {
        let start = self.value_start()?;
        let rest = &self.input[start..];
        let length = rest.iter().position(|&b| b == b'\n' || (b == b' ' && !has_spaces));
        Some((start, &rest[..length.unwrap_or(rest.len())])).filter(|(_, word)| !word.is_empty())
    }

    /// Where `word` ends, if it comes next.
    fn after_word(&self, word: &str) -> Option<usize> {
        let start = self.value_start()?;
        let rest = self.input[start..].strip_prefix(word.as_bytes())?;
        matches!(rest.first(), None | Some(b' ' | b'\n')).then_some(start + word.len())
    }

    fn number(&mut self, field: &NumberField) -> Result<i128> {
        let NumberField { id, order, least_decimals, .. } = *field;
        let decimals = self.description.variables[id].decimals;
        let (start, word) = self.next_word(false).ok_or_else(|| self.expected(&self.name(id)))?;
        let value = parse_number(word, least_decimals, decimals).map_err(|cause| {
            self.error(format!("{} is `{}`, {cause}", self.name(id), shown(word)))
        })?;
        self.at = start + word.len();
        self.check_range(id, value, &field.range, "is")?;
        let history = &self.memory.histories[id];
        let cause = match history.floor(order) {
            Some(floor) if value < floor && order == ValueOrder::Sorted => "below the one before",
            Some(floor) if value < floor => "and not above the one before",
            _ if history.has(value) => "as an earlier one is",
            _ => {
                self.set(id, value, order);
                return Ok(value);
            }
        };
        let (value, order) = (spelled(value, decimals), format!("{order:?}").to_lowercase());
        Err(self.error(format!("{} is {value}, {cause}, which `{order}` forbids", self.name(id))))
    }

    fn set(&mut self, id: VariableId, value: i128, order: ValueOrder) {
        match self.mode {
            ReadingMode::Probing => self.memory.values[id] = Interval::of(value),
            _ => self.memory.set(id, value, order),
        }
    }

    fn text(&mut self, field: &TextField) -> Result<Vec<Vec<u8>>> {
        let (first, mut rows) = (self.at, Vec::new());
        for _ in 0..field.rows.as_ref().map_or(Ok(1), |rows| self.size(rows))? {
            let row = self.row(field)?;
            if self.mode == ReadingMode::Recording {
                rows.push(row.to_vec());
            }
            if field.is_distinct && !self.is_new_text(field.id, row) {
                let (name, row) = (self.name(field.id), shown(row));
                let cause = "as an earlier one is, which `distinct` forbids";
                return Err(self.error(format!("{name} is `{row}`, {cause}")));
            }
            if field.rows.is_some() {
                self.line_end()?;
            }
        }
        // A space that parts a word from the value before is no part of it.
        let whole = &self.input[first..self.at];
        let whole =
            &whole[usize::from(first > 0 && self.input[first - 1] != b'\n').min(whole.len())..];
        for &(character, id) in &field.counted {
            self.memory.values[id] =
                Interval::of(memchr::memchr_iter(character, whole).count() as i128);
        }
        Ok(rows)
    }

    fn row(&mut self, field: &TextField) -> Result<&'a [u8]> {
        let (id, pattern) = (field.id, &field.pattern);
        let may_be_empty = || exactly(&field.length.low.expression, &self.memory) == Some(0);
        let (start, row) = match self.next_word(pattern.allows(b' ')) {
            Some(word) => word,
            // With the space before it, or without.
            None if may_be_empty() => (self.value_start().unwrap_or(self.at), &[][..]),
            None => return Err(self.expected(&self.name(id))),
        };
        self.at = start + row.len();
        self.check_range(id, row.len() as i128, &field.length, "has the length")?;
        let mut places = row.iter().enumerate();
        if let Some((at, _)) =
            places.find(|(at, c)| !pattern.allowed_at(*at, row.len()).contains(c))
        {
            let (found, allowed) = (shown(&row[at..=at]), pattern.allowed_at(at, row.len()));
            let (name, allowed) = (self.name(id), String::from_utf8_lossy(allowed));
            let cause = format!("{name} has `{found}` at position {}", at + 1);
            return Err(self.error(format!("{cause}, which is none of `{allowed}`")));
        }
        self.memory.values[id] = Interval::of(row.len() as i128);
        Ok(row)
    }

    fn is_new_text(&mut self, id: VariableId, text: &[u8]) -> bool {
        self.mode == ReadingMode::Probing || self.memory.is_new_text(id, text)
    }

    fn repeat(&mut self, repetition: &Repetition) -> Result<Vec<Vec<Reading>>> {
        let stated = match &repetition.count {
            RoundCount::Stated(count) => Some(self.size(count)?),
            RoundCount::Open { .. } => None,
        };
        let (mut rounds, mut edges, first_line) = (Vec::new(), Vec::<Edge>::new(), self.line);
        let mut done = 0;
        while stated.map_or_else(|| self.has_another_round(repetition), |count| done < count) {
            done += 1;
            let (start, line) = (self.at, self.line);
            self.memory.begin_round(repetition, done);
            self.element = repetition.is_array.then_some(done);
            let readings = self.block(&repetition.body)?;
            if self.mode == ReadingMode::Recording {
                rounds.push(readings);
            }
            let round = &self.input[start..self.at];
            if repetition.is_distinct && !self.is_new_text(repetition.index, round) {
                let cause = "this is the same as an earlier round, which `distinct` forbids";
                return Err(Error::input(cause).at_line(line));
            }
            self.empty_rounds += u32::from(round.is_empty());
            if self.empty_rounds > MOST_EMPTY_ROUNDS {
                return Err(self.error(format!("over {MOST_EMPTY_ROUNDS} rounds read nothing")));
            }
            if let Some(graph) = &repetition.graph {
                let [a, b] = graph.ends.map(|id| self.memory.values[id].low - graph.first_vertex);
                edges.push((a as usize, b as usize));
            }
        }
        self.element = None;
        if let RoundCount::Open { id, range, .. } = &repetition.count {
            self.check_range(*id, done, range, "is")?;
        }
        if let Some(graph) = &repetition.graph {
            let vertices = usize::try_from(self.size(&graph.vertices)?).unwrap_or(usize::MAX);
            if let Some((position, cause)) = flaw(graph, vertices, &edges) {
                return Err(Error::input(cause).at_line(first_line + position.unwrap_or(0)));
            }
        }
        Ok(rounds)
    }

    fn has_another_round(&self, repetition: &Repetition) -> bool {
        match (&repetition.count, self.input.get(self.at)) {
            (_, None) => false,
            (_, Some(b'\n')) if repetition.is_array => false,
            (RoundCount::Open { terminator: Some(line), .. }, _) => {
                self.after_word(line).is_none_or(|end| self.input.get(end) == Some(&b' '))
            }
            _ => true,
        }
    }

    fn either(&mut self, choices: &[Vec<InputPart>]) -> Result<Reading> {
        fn opening(choice: &[InputPart]) -> Option<&str> {
            choice.first().and_then(|part| match part {
                InputPart::Literal(word) => Some(word.as_str()),
                _ => None,
            })
        }
        let fits = |&index: &usize| {
            opening(&choices[index]).is_none_or(|word| self.after_word(word).is_some())
        };
        let mut fitting: Vec<usize> = (0..choices.len()).filter(fits).collect();
        // `take` fits wherever `take away` does.
        fitting.sort_by_key(|&index| std::cmp::Reverse(opening(&choices[index]).map(str::len)));
        let chosen = match fitting[..] {
            [] => {
                let words =
                    choices.iter().filter_map(|choice| Some(format!("`{}`", opening(choice)?)));
                return Err(self.expected(&words.collect::<Vec<_>>().join(" or ")));
            }
            [only] => only,
            _ => self.likeliest(choices, &fitting),
        };
        Ok(Reading::Choice(chosen, self.block(&choices[chosen])?))
    }

    /// The first choice that reads without an error, or else the one that gets furthest.
    fn likeliest(&mut self, choices: &[Vec<InputPart>], fitting: &[usize]) -> usize {
        let (at, line, mode, values) = (self.at, self.line, self.mode, self.memory.values.clone());
        let mut furthest = (0, fitting[0]);
        for &index in fitting {
            self.mode = ReadingMode::Probing;
            let outcome = self.block(&choices[index]);
            if self.at > furthest.0 {
                furthest = (self.at, index);
            }
            (self.at, self.line, self.mode, self.element) = (at, line, mode, None);
            self.memory.values.copy_from_slice(&values);
            if outcome.is_ok() {
                return index;
            }
        }
        furthest.1
    }

    fn check(&self, condition: &StatedExpression) -> Result<()> {
        if self.exactly(condition)? == 1 {
            return Ok(());
        }
        let cause = format!("`{}` does not hold{}", condition.text, self.operands(condition));
        Err(self.error_on_last_line(cause))
    }

    /// `relation` completes "`n` ... 5".
    fn check_range(
        &mut self,
        id: VariableId,
        value: i128,
        range: &StatedRange,
        relation: &str,
    ) -> Result<()> {
        let (low, high) = (self.exactly(&range.low)?, self.exactly(&range.high)?);
        let (side, bound, limit) = match value {
            _ if low == high && value != low => ("not", &range.low, low),
            _ if value < low => ("below its bound", &range.low, low),
            _ if value > high => ("above its bound", &range.high, high),
            _ => {
                self.note(id, Interval::of(value), Interval { low, high });
                return Ok(());
            }
        };
        let spell = |value| spelled(value, self.description.variables[id].decimals);
        let worked_out = match bound.expression {
            Expression::Constant(_) => String::new(),
            _ => format!(" = {}", spell(limit)),
        };
        let (name, value, bound) = (self.name(id), spell(value), &bound.text);
        Err(self.error(format!("{name} {relation} {value}, {side} {bound}{worked_out}")))
    }

    fn note(&mut self, id: VariableId, value: Interval, bounds: Interval) {
        if self.mode != ReadingMode::Probing {
            let seen = &mut self.sightings[id];
            seen.range = Some(seen.range.map_or(value, |range| range.hull(value)));
            seen.was_at_low |= value.low == bounds.low;
            seen.was_at_high |= value.high == bounds.high;
        }
    }

    fn size(&self, size: &StatedExpression) -> Result<i128> {
        match self.exactly(size)? {
            count @ 0.. => Ok(count),
            count => Err(self.error(format!("the count `{}` is {count}", size.text))),
        }
    }

    fn exactly(&self, stated: &StatedExpression) -> Result<i128> {
        exactly(&stated.expression, &self.memory).ok_or_else(|| {
            let (text, operands) = (&stated.text, self.operands(stated));
            let why = "it divides by zero, overflows or looks outside an array";
            self.error_on_last_line(format!("`{text}` has no value{operands}: {why}"))
        })
    }

    /// Such as ", with n = 5, k = 7".
    fn operands(&self, stated: &StatedExpression) -> String {
        let mut ids = stated.expression.variables();
        ids.sort_unstable();
        ids.dedup();
        let known = ids.iter().filter_map(|&id| {
            let (variable, value) = (&self.description.variables[id], self.memory.values[id]);
            let value = spelled(value.exact().filter(|_| !variable.is_indexed)?, variable.decimals);
            Some(format!("{} = {value}", variable.name))
        });
        let known = known.collect::<Vec<_>>().join(", ");
        if known.is_empty() { known } else { format!(", with {known}") }
    }

    fn name(&self, id: VariableId) -> String {
        let position = self.element.map(|position| format!("[{position}]")).unwrap_or_default();
        format!("`{}{position}`", self.description.variables[id].name)
    }

    fn expected(&self, wanted: &str) -> Error {
        let found = match &self.input[self.at..] {
            [] => "the end of the input".into(),
            [b'\n', ..] => "a line break".into(),
            [b' ', b' ', ..] => "two spaces".into(),
            [b' '] | [b' ', b'\n', ..] => "a space at the end of the line".into(),
            [b' ', ..] if self.value_start() == Some(self.at) => "a space".into(),
            rest => {
                let word = rest.trim_ascii_start().split(|&b| b == b' ' || b == b'\n').next();
                format!("`{}`", shown(word.filter(|word| !word.is_empty()).unwrap_or(&rest[..1])))
            }
        };
        self.error(format!("expected {wanted}, found {found}"))
    }

    fn error(&self, cause: String) -> Error {
        Error::input(cause).at_line(self.line)
    }

    /// For what is found out once its values are read, which may be after their line's end.
    fn error_on_last_line(&self, cause: String) -> Error {
        let has_ended = self.input[..self.at].ends_with(b"\n");
        Error::input(cause).at_line(self.line - usize::from(has_ended))
    }
}

fn shown(word: &[u8]) -> String {
    let more = if word.len() > SHOWN_BYTES { "..." } else { "" };
    text::printable_line(&word[..word.len().min(SHOWN_BYTES)]) + more
}

/// The number as a whole number of `most` decimal places. An error completes "`n` is `007`, ...".
fn parse_number(word: &[u8], least: u32, most: u32) -> Result<i128, String> {
    const MOST_DIGITS: usize = 37;
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let point = digits.iter().position(|&byte| byte == b'.').filter(|_| most > 0);
    let (whole, fraction) =
        point.map_or((digits, &[][..]), |at| (&digits[..at], &digits[at + 1..]));
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    if !is_digits(whole) || (point.is_some() && !is_digits(fraction)) {
        return Err(format!("which is no {}", if most == 0 { "integer" } else { "plain decimal" }));
    } else if whole.len() > 1 && whole[0] == b'0' {
        return Err("which has a leading zero".into());
    } else if fraction.len() > most as usize || fraction.len() < least as usize {
        let side = if fraction.len() < least as usize { (least, "fewer") } else { (most, "more") };
        return Err(format!(
            "which has {} than {}",
            side.1,
            text::counted(side.0 as usize, "decimal")
        ));
    } else if whole.len() + most as usize > MOST_DIGITS {
        return Err("which is beyond its bounds".into());
    }
    let value =
        whole.iter().chain(fraction).fold(0, |sum, digit| sum * 10 + i128::from(digit - b'0'));
    let value = value * 10i128.pow(most - fraction.len() as u32);
    match (digits.len() < word.len(), value) {
        (true, 0) => Err("which is zero with a sign".into()),
        (true, _) => Ok(-value),
        (false, _) => Ok(value),
    }
}
