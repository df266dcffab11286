//! What kind of input is wanted. Whatever it leaves open is drawn from the seed.

use super::graphs::GraphShape;
use super::spread::{HIGHEST, LOWEST, Spread};
use crate::description::lookahead::Confinement;
use crate::model::{VariableId, VariableRole};
use crate::reference::Random;

/// How far small values reach where no size says.
const SMALL_REACH: i128 = 10;

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// How far above its lower bound a size may be.
    pub(super) size: Option<i128>,
    pub(super) sizes: Option<Spread>,
    pub(super) values: Option<Spread>,
    /// Wins over the two before.
    pub(super) focus: Option<(VariableId, Spread)>,
    pub(super) pin: Option<Confinement>,
    pub(super) shape: Option<GraphShape>,
    /// The choice that every `either` takes, if it has one with this index.
    pub(super) choice: Option<usize>,
    /// How many times an even share of a bounded sum one round may take.
    pub(super) greed: Option<i128>,
}

/// Lets the first round take all.
pub const GREEDY: i128 = i128::MAX;

impl Recipe {
    /// Often as large as the description allows.
    pub fn any_size() -> Self {
        Self::default()
    }

    /// With each size at most this far above its lower bound.
    pub fn of_size(size: u32) -> Self {
        Self { size: Some(size.into()), ..Self::default() }
    }

    /// The recipe for a later attempt, when the earlier ones came to dead ends.
    pub fn relaxed(&self, attempt: u32) -> Self {
        let greed = self.greed.map(|_| 1);
        let plain = || Self { values: None, shape: None, choice: None, greed, ..self.clone() };
        match attempt {
            0..3 => self.clone(),
            // The least input may be a little above every bound.
            _ if self.pin.is_none() && matches!(self.sizes, Some(Spread::AboveLow(_))) => {
                Self::of_size(1 << ((attempt - 3) / 4))
            }
            3..6 => plain(),
            // Large sizes may leave the pinned value no room.
            6..8 if self.pin.is_some() => Self { sizes: Some(LOWEST), ..plain() },
            6..10 => Self { size: self.size, ..Self::default() },
            // Small inputs cost little, and have fewer ways to go wrong.
            _ => {
                let size = [1000, 100, 30, 10, 3, 0][attempt as usize % 6];
                Self {
                    size: Some(self.size.map_or(size, |own| size.min(own + 3))),
                    ..Self::default()
                }
            }
        }
    }

    pub(super) fn size_spread(
        &self,
        id: VariableId,
        role: VariableRole,
        random: &mut Random,
    ) -> Spread {
        let drawn = match (self.size, role) {
            (Some(_), VariableRole::Batch) => {
                random.pick(&[LOWEST, Spread::Small(2), Spread::Uniform])
            }
            (Some(size), _) => random.pick(&[Spread::Uniform, Spread::NearHigh(size / 2), HIGHEST]),
            (None, VariableRole::Batch) => {
                random.pick(&[LOWEST, Spread::Small(4), Spread::Skewed, Spread::Uniform, HIGHEST])
            }
            (None, _) => random.pick(&[Spread::Uniform, Spread::Uniform, HIGHEST]),
        };
        self.focus_on(id).or(self.sizes).unwrap_or(drawn)
    }

    pub(super) fn value_spread(&self, id: VariableId, random: &mut Random) -> Spread {
        let drawn = match self.size {
            // A small input shows most when its values often meet.
            Some(size) if random.percent(45) => {
                Spread::Small(random.within(1..=2 * size as usize + 2) as i128)
            }
            size => Spread::varied(size.unwrap_or(0).max(SMALL_REACH), random),
        };
        self.focus_on(id).or(self.values).unwrap_or(drawn)
    }

    fn focus_on(&self, id: VariableId) -> Option<Spread> {
        self.focus.filter(|focus| focus.0 == id).map(|focus| focus.1)
    }
}
