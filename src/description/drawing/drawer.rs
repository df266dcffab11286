//! Walks a description and chooses each value so that the input can still be finished.
//!
//! A bounded total is met round by round: each gets a goal that leaves the later ones enough room.
//! What looking ahead cannot foresee is a dead end, after which the round is drawn again.

use super::graphs::{GraphOrder, draw_graph};
use super::letters::draw_letters;
use super::recipe::{GREEDY, Recipe};
use super::spread::{SequencePlace, Spread};
use crate::description::evaluate::{add_to_total, exactly, start_total};
use crate::description::graph_check::Edge;
use crate::description::interval::{Interval, first_allowed};
use crate::description::lookahead::{
    Confinement, DeadEnd, INPUT_BYTES, LookAhead, NUMBER_BYTES, line_of, open_choices,
};
use crate::description::memory::InputMemory;
use crate::description::output::InputWriter;
use crate::model::{
    Description, GraphRules, InputPart, NumberField, Repetition, RoundCount, RunningTotal,
    StatedExpression, TextField, TotalKind, ValueOrder, VariableId, VariableRole,
};
use crate::reference::Random;

/// Sizes are kept down so that an input has about this many bytes at most.
pub const MOST_BYTES: i128 = 32 << 20;
const TRIES_OF_A_ROUND: usize = 50;
const TRIES_OF_A_WORD: usize = 8;
/// Of one input, beyond a few for each round that has succeeded.
const SPARE_TRIES: usize = 300;
/// How many bytes one input's failed rounds may take, beyond a few for each that is kept. Rounds
/// within a round that fails would otherwise multiply the tries.
const SPARE_BYTES: usize = 4 << 20;

/// All that must still be met after some point.
#[derive(Clone, Copy)]
enum Remainder<'a> {
    Parts(&'a [InputPart], &'a Remainder<'a>),
    /// What totals must be when the block ends.
    Goals(&'a [Confinement]),
}

impl Remainder<'_> {
    fn check(self, mut look: LookAhead) -> Result<(), DeadEnd> {
        match self {
            Self::Parts(parts, then) => look.walk(parts).and_then(|()| then.check(look)),
            Self::Goals(goals) => {
                let is_met =
                    goals.iter().all(|(id, goal)| look.values[*id].overlap(*goal).is_some());
                if is_met { Ok(()) } else { Err(DeadEnd(0)) }
            }
        }
    }
}

/// Where a total must end up after a repetition, and what one round may add to it.
struct TotalTarget {
    total: RunningTotal,
    end: Interval,
    each: Interval,
}

pub struct InputDrawer<'a> {
    description: &'a Description,
    recipe: &'a Recipe,
    is_stopped: fn() -> bool,
    random: Random,
    memory: InputMemory,
    output: InputWriter,
    /// By variable: for its value, and for its characters if it is a text.
    spreads: Vec<(Spread, Spread)>,
    /// By variable: a value that was planned for this round.
    wishes: Vec<Option<i128>>,
    /// The position and the count of the innermost repetition.
    round: (i128, i128),
    /// The round has failed before, so its spreads may be to blame.
    is_retrying: bool,
    tries_left: usize,
    discarded_bytes: usize,
    greed: i128,
    favourite_choice: Option<usize>,
}

impl<'a> InputDrawer<'a> {
    pub fn new(
        description: &'a Description,
        recipe: &'a Recipe,
        mut random: Random,
        is_stopped: fn() -> bool,
    ) -> Self {
        let spreads = description.variables.iter().enumerate().map(|(id, variable)| {
            let value = recipe.value_spread(id, &mut random);
            match variable.role >= VariableRole::Size {
                true => (recipe.size_spread(id, variable.role, &mut random), value),
                false => (value, value),
            }
        });
        Self {
            spreads: spreads.collect(),
            greed: recipe.greed.unwrap_or(random.pick(&[1, 2, 2, GREEDY])),
            favourite_choice: random.percent(30).then(|| random.within(0..=59)),
            memory: InputMemory::new(description),
            output: InputWriter::default(),
            wishes: vec![None; description.variables.len()],
            round: (0, 1),
            is_retrying: false,
            tries_left: SPARE_TRIES,
            discarded_bytes: 0,
            description,
            recipe,
            is_stopped,
            random,
        }
    }

    pub fn draw(mut self) -> Result<Vec<u8>, DeadEnd> {
        let goals = [(INPUT_BYTES.id, Interval::at_most(MOST_BYTES))];
        self.block(&self.description.parts, Remainder::Goals(&goals))?;
        Ok(self.output.bytes)
    }

    fn block(&mut self, parts: &[InputPart], after: Remainder) -> Result<(), DeadEnd> {
        for (position, part) in parts.iter().enumerate() {
            let rest = Remainder::Parts(&parts[position + 1..], &after);
            let InputMemory { values, histories, .. } = &mut self.memory;
            match part {
                InputPart::Number(field) => self.number(field, rest)?,
                InputPart::Text(field) => self.text(field, rest)?,
                InputPart::Literal(word) => {
                    self.add_bytes(word.len() as i128 + 1);
                    self.output.word(word.as_bytes());
                }
                InputPart::LineEnd => self.output.end_line(),
                InputPart::Repeat(repetition) => self.repeat(repetition, rest)?,
                InputPart::Either(choices) => self.either(choices, rest)?,
                InputPart::Check(condition) => {
                    if self.exactly(condition)? != 1 {
                        return Err(DeadEnd(condition.line));
                    }
                }
                InputPart::StartTotal(total) => start_total(*total, values),
                InputPart::AddToTotal(total, term) => add_to_total(*total, term, values, histories),
            }
        }
        Ok(())
    }

    fn look(&self) -> LookAhead<'_> {
        LookAhead::new(&self.memory, self.recipe.pin.as_slice())
    }

    fn exactly(&self, stated: &StatedExpression) -> Result<i128, DeadEnd> {
        exactly(&stated.expression, &self.memory).ok_or(DeadEnd(stated.line))
    }

    fn add_bytes(&mut self, bytes: i128) {
        let total = &mut self.memory.values[INPUT_BYTES.id];
        *total = total.plus(Interval::of(bytes));
    }

    /// What the variable's spread makes of a range.
    fn pick(&mut self, id: VariableId, mut range: Interval) -> i128 {
        let role = self.description.variables[id].role;
        if let Some(size) = self.recipe.size.filter(|_| role >= VariableRole::Size) {
            range.high = range.nearest(range.low + size);
        }
        let (position, count) = self.round;
        let previous = self.memory.values[id].exact().filter(|_| position > 0);
        let spread = if self.is_retrying { Spread::Uniform } else { self.spreads[id].0 };
        spread.pick(range, SequencePlace { position, count, previous }, &mut self.random)
    }

    /// A value of the range after which the input can go on. `go_on` takes in the value and the rest.
    fn choose(
        &mut self,
        id: VariableId,
        range: Interval,
        go_on: impl Fn(LookAhead, Interval) -> Result<(), DeadEnd>,
    ) -> Result<i128, DeadEnd> {
        let own_line = DeadEnd(self.description.variables[id].line);
        let wish = match self.wishes[id].take() {
            Some(wish) => range.nearest(wish),
            None => match range.narrowed(|trial| go_on(self.look(), trial).is_ok()) {
                Some(open) => self.pick(id, open),
                None => return Err(go_on(self.look(), range).err().unwrap_or(own_line)),
            },
        };
        let history = &self.memory.histories[id];
        let allows = |trial: Interval| {
            !trial.exact().is_some_and(|value| history.has(value))
                && go_on(self.look(), trial).is_ok()
        };
        let found = first_allowed(wish, range.high, allows)
            .or_else(|| first_allowed(wish, range.low, allows));
        found.ok_or_else(|| go_on(self.look(), Interval::of(wish)).err().unwrap_or(own_line))
    }

    fn number(&mut self, field: &NumberField, rest: Remainder) -> Result<(), DeadEnd> {
        let NumberField { id, order, .. } = *field;
        let variable = &self.description.variables[id];
        let floor =
            self.memory.histories[id].floor(order).map_or(Interval::ANY, Interval::at_least);
        let pin = self.recipe.pin.filter(|pin| pin.0 == id).map_or(Interval::ANY, |pin| pin.1);
        let stated = Interval {
            low: self.exactly(&field.range.low)?,
            high: self.exactly(&field.range.high)?,
        };
        let range = stated
            .overlap(floor)
            .and_then(|range| range.overlap(pin))
            .ok_or(DeadEnd(variable.line))?;
        self.add_bytes(NUMBER_BYTES);
        let value = match (variable.role, self.wishes[id]) {
            (VariableRole::Unused, None) if order == ValueOrder::Any => self.pick(id, range),
            (VariableRole::Unused, _) => self.choose(id, range, |_, _| Ok(()))?,
            _ => self.choose(id, range, |mut look, trial| {
                look.values[id] = trial;
                rest.check(look)
            })?,
        };
        self.memory.set(id, value, order);
        self.output.number(value, field.least_decimals..=variable.decimals);
        Ok(())
    }

    fn text(&mut self, field: &TextField, rest: Remainder) -> Result<(), DeadEnd> {
        let range = self.look().range_of(field.id, &field.length)?;
        let length = self.choose(field.id, range, |mut look, trial| {
            look.text(field, trial).and_then(|_| rest.check(look))
        })?;
        let rows = field.rows.as_ref().map_or(Ok(1), |rows| self.exactly(rows))?;
        self.memory.values[field.id] = Interval::of(length);
        self.add_bytes(rows * (length + 1));
        let counted = self.counts(field, rows * length, rest)?;
        let spread = if self.is_retrying { Spread::Uniform } else { self.spreads[field.id].1 };
        let (rows, length) = (rows as usize, length as usize);
        // Other letters first, since another length may take what later words need.
        let spreads = [spread].into_iter().chain([Spread::Uniform; TRIES_OF_A_WORD]);
        let mut drawn = spreads.map(|spread| {
            draw_letters(&field.pattern, (rows, length), &counted, spread, &mut self.random)
        });
        let letters = drawn
            .find(|letters| !field.is_distinct || self.memory.is_new_text(field.id, letters))
            .ok_or(DeadEnd(field.length.low.line))?;
        for row in 0..rows {
            self.output.word(&letters[row * length..][..length]);
            if field.rows.is_some() {
                self.output.end_line();
            }
        }
        Ok(())
    }

    /// How often each character that is counted shall occur among `room` characters.
    fn counts(
        &mut self,
        field: &TextField,
        mut room: i128,
        rest: Remainder,
    ) -> Result<Vec<(u8, usize)>, DeadEnd> {
        let must_fill = field.counted.len() == field.pattern.middle.len();
        let mut counts = Vec::new();
        for (position, &(character, id)) in field.counted.iter().enumerate() {
            let later = &field.counted[position + 1..];
            let range = Interval::new(if must_fill && later.is_empty() { room } else { 0 }, room);
            let count = self.choose(id, range, |mut look, trial| {
                let left = Interval::of(room).minus(trial);
                look.values[id] = trial;
                for &(_, other) in later {
                    let takes_all = must_fill && later.len() == 1;
                    look.values[other] = if takes_all { left } else { Interval::new(0, left.high) };
                }
                rest.check(look)
            })?;
            (self.memory.values[id], room) = (Interval::of(count), room - count);
            counts.push((character, count as usize));
        }
        Ok(counts)
    }

    fn either(&mut self, choices: &[Vec<InputPart>], rest: Remainder) -> Result<(), DeadEnd> {
        let choices = open_choices(choices, self.recipe.pin.as_slice());
        let favourite = self.favourite_choice.filter(|_| self.random.percent(80));
        let wished = self.recipe.choice.filter(|&choice| choice < choices.len());
        let first = wished.or(favourite).unwrap_or(self.random.within(0..=choices.len() - 1));
        let mut outcome = Ok(());
        for offset in 0..choices.len() {
            let choice = &choices[(first + offset) % choices.len()];
            outcome = Remainder::Parts(choice, &rest).check(self.look());
            if outcome.is_ok() {
                return self.block(choice, rest);
            }
        }
        outcome
    }

    fn repeat(&mut self, repetition: &Repetition, rest: Remainder) -> Result<(), DeadEnd> {
        let go_on = |mut look: LookAhead, count| {
            look.repeat(repetition, count).and_then(|()| rest.check(look))
        };
        let count = match &repetition.count {
            RoundCount::Stated(count) => self.exactly(count)?,
            RoundCount::Open { id, .. } => {
                self.choose(*id, self.look().count_of(repetition)?, go_on)?
            }
        };
        go_on(self.look(), Interval::of(count))?;
        if count == 0 {
            return Ok(());
        }
        let round = self.look().one_round(repetition, Interval::of(count))?.values;
        let targets = self.targets(repetition, count, &round, rest)?;
        let planned = self.plan(repetition, count as usize, &round)?;
        let outer = (self.round, self.is_retrying);
        for position in 0..count {
            if self.output.bytes.len() as i128 > 4 * MOST_BYTES || (self.is_stopped)() {
                self.tries_left = 0;
                return Err(DeadEnd(0));
            }
            self.round = (position, count);
            self.draw_round(repetition, &targets, &planned)?;
        }
        (self.round, self.is_retrying) = outer;
        Ok(())
    }

    /// For the totals that the rest of the input constrains.
    fn targets(
        &self,
        repetition: &Repetition,
        count: i128,
        round: &[Interval],
        rest: Remainder,
    ) -> Result<Vec<TotalTarget>, DeadEnd> {
        let mut after = self.look();
        after.repeat(repetition, Interval::of(count))?;
        let mut targets = Vec::new();
        for &total in &repetition.totals {
            let end = after.values[total.id].narrowed(|trial| {
                let mut look = after.clone();
                look.values[total.id] = trial;
                rest.check(look).is_ok()
            });
            let end = end.ok_or(DeadEnd(line_of(repetition)))?;
            if end != after.values[total.id] {
                targets.push(TotalTarget { total, end, each: round[total.id] });
            }
        }
        Ok(targets)
    }

    /// The values of the variables whose rounds depend on each other.
    fn plan(
        &mut self,
        repetition: &Repetition,
        count: usize,
        ranges: &[Interval],
    ) -> Result<Vec<(VariableId, Vec<i128>)>, DeadEnd> {
        let mut planned = Vec::new();
        if let Some(rules) = &repetition.graph {
            let edges = self.edges(repetition, rules, count)?;
            let ends = |end: fn(&Edge) -> usize| {
                edges.iter().map(|edge| end(edge) as i128 + rules.first_vertex).collect()
            };
            planned =
                vec![(rules.ends[0], ends(|edge| edge.0)), (rules.ends[1], ends(|edge| edge.1))];
        }
        for part in &repetition.body {
            if let &InputPart::Number(NumberField { id, order, .. }) = part
                && order != ValueOrder::Any
            {
                planned.push((
                    id,
                    self.spreads[id].0.sequence(ranges[id], count, order, &mut self.random),
                ));
            }
        }
        Ok(planned)
    }

    fn edges(
        &mut self,
        repetition: &Repetition,
        rules: &GraphRules,
        count: usize,
    ) -> Result<Vec<Edge>, DeadEnd> {
        let dead_end = DeadEnd(rules.vertices.line);
        let vertices = usize::try_from(self.exactly(&rules.vertices)?).map_err(|_| dead_end)?;
        let is_free = rules
            .ends
            .iter()
            .all(|&id| self.description.variables[id].role == VariableRole::Unused);
        let accepts = |(a, b): Edge| {
            let pins = [(rules.ends[0], a), (rules.ends[1], b)];
            let pins = pins.map(|(id, end)| (id, Interval::of(end as i128 + rules.first_vertex)));
            is_free
                || LookAhead::new(&self.memory, &pins)
                    .one_round(repetition, Interval::new(1, count as i128))
                    .is_ok()
        };
        let order = GraphOrder { rules, vertices, edges: count, shape: self.recipe.shape };
        draw_graph(order, accepts, &mut self.random).ok_or(dead_end)
    }

    fn draw_round(
        &mut self,
        repetition: &Repetition,
        targets: &[TotalTarget],
        planned: &[(VariableId, Vec<i128>)],
    ) -> Result<(), DeadEnd> {
        let (round, written) = (self.round, self.output.bytes.len());
        let values = self.memory.values.clone();
        let lengths: Vec<usize> =
            self.memory.histories.iter().map(|history| history.list.len()).collect();
        let mut tries = 0;
        loop {
            (self.round, self.is_retrying) = (round, tries > 0);
            self.memory.begin_round(repetition, round.0 + 1);
            self.add_bytes(1);
            for (id, values) in planned {
                let is_kept = tries < 3
                    || repetition.graph.as_ref().is_some_and(|graph| graph.ends.contains(id));
                self.wishes[*id] = values.get(round.0 as usize).copied().filter(|_| is_kept);
            }
            let goals: Vec<_> = targets.iter().map(|target| self.goal(target, &values)).collect();
            let dead_end = match self.block(&repetition.body, Remainder::Goals(&goals)) {
                Ok(()) if !repetition.is_distinct => break,
                Ok(())
                    if self.memory.is_new_text(repetition.index, &self.output.bytes[written..]) =>
                {
                    break;
                }
                Ok(()) => DeadEnd(line_of(repetition)),
                Err(dead_end) => dead_end,
            };
            tries += 1;
            self.discarded_bytes += self.output.bytes.len() - written + 1;
            self.tries_left = self
                .tries_left
                .checked_sub(1)
                .filter(|_| {
                    tries < TRIES_OF_A_ROUND && self.discarded_bytes < SPARE_BYTES + 4 * written
                })
                .ok_or(dead_end)?;
            self.output.bytes.truncate(written);
            self.memory.values.copy_from_slice(&values);
            for (history, &length) in self.memory.histories.iter_mut().zip(&lengths) {
                history.truncate(length.min(history.list.len()));
            }
        }
        self.tries_left = (self.tries_left + 3).min(SPARE_TRIES);
        Ok(())
    }

    /// What the total must be after this round, given the values before it.
    fn goal(
        &self,
        TotalTarget { total, end, each }: &TotalTarget,
        before: &[Interval],
    ) -> Confinement {
        let left = self.round.1 - self.round.0 - 1;
        let goal = match total.kind {
            _ if left == 0 => *end,
            TotalKind::Min => Interval::at_least(end.low),
            TotalKind::Max => Interval::at_most(end.high),
            TotalKind::Sum => {
                let (so_far, open) =
                    (before[total.id].low, end.minus(each.times(Interval::of(left))));
                let share = Interval::of((end.high - so_far) / (left + 1))
                    .times(Interval::of(self.greed.min(left + 1)));
                let is_shared = each.low >= 0 && !self.is_retrying && self.greed != GREEDY;
                let most = if is_shared {
                    open.nearest(so_far + share.high.max(each.low))
                } else {
                    open.high
                };
                Interval::new(open.low, most)
            }
        };
        (total.id, goal)
    }
}
