//! What is known of an input while it is read or written.

use std::collections::HashSet;

use super::interval::Interval;
use crate::model::{Description, Repetition, ValueOrder, VariableId};

/// The values that a variable has had in the rounds of its repetition.
#[derive(Clone, Default)]
pub struct ValueHistory {
    pub list: Vec<i128>,
    /// The same values, where they must differ.
    seen: HashSet<i128>,
}

impl ValueHistory {
    pub fn has(&self, value: i128) -> bool {
        self.seen.contains(&value)
    }

    /// The least value that may come next.
    pub fn floor(&self, order: ValueOrder) -> Option<i128> {
        match order {
            ValueOrder::Sorted => self.list.last().copied(),
            ValueOrder::Increasing => self.list.last().map(|last| last + 1),
            _ => None,
        }
    }

    pub fn truncate(&mut self, length: usize) {
        for value in self.list.drain(length..) {
            self.seen.remove(&value);
        }
    }
}

pub struct InputMemory {
    /// The latest of each variable.
    pub values: Vec<Interval>,
    /// Only of those that have an order or are indexed.
    pub histories: Vec<ValueHistory>,
    is_indexed: Vec<bool>,
}

impl InputMemory {
    pub fn new(description: &Description) -> Self {
        let count = description.variables.len();
        Self {
            values: vec![Interval::of(0); count],
            histories: vec![ValueHistory::default(); count],
            is_indexed: description.variables.iter().map(|one| one.is_indexed).collect(),
        }
    }

    pub fn set(&mut self, id: VariableId, value: i128, order: ValueOrder) {
        self.values[id] = Interval::of(value);
        if order != ValueOrder::Any || self.is_indexed[id] {
            self.histories[id].list.push(value);
        }
        if matches!(order, ValueOrder::Distinct | ValueOrder::Permutation) {
            self.histories[id].seen.insert(value);
        }
    }

    /// Notes a text that must differ from the others of its variable, and says whether it does.
    pub fn is_new_text(&mut self, id: VariableId, text: &[u8]) -> bool {
        let digest = blake3::hash(text).as_bytes().first_chunk().copied().unwrap_or_default();
        let (digest, history) = (i128::from_le_bytes(digest), &mut self.histories[id]);
        let is_new = history.seen.insert(digest);
        history.list.extend(is_new.then_some(digest));
        is_new
    }

    pub fn begin_round(&mut self, repetition: &Repetition, round: i128) {
        self.values[repetition.index] = Interval::of(round);
        for &id in &repetition.nested {
            self.histories[id].truncate(0);
        }
    }
}
