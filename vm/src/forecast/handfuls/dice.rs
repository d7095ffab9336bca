//! The kinds of die that handfuls are made of.

use std::sync::Arc;

use crate::forecast::arithmetic::{Natural, Weight};
use crate::forecast::budget::{Budget, Searched};
use crate::{hashing::QuickMap, math::ONE};

/// The sides of a plain die, or below 0 one of [`Dice`].
pub(crate) type DieId = i64;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Die {
    /// From the highest down, each with how many ways give it.
    pub faces: Vec<(i64, Natural)>,
    /// The odds of one way.
    pub way: Weight,
    /// The most that working it out takes.
    pub steps: i64,
    pub work: i64,
}

impl Die {
    pub fn new(faces: impl Iterator<Item = (i64, Weight)>, steps: i64, work: i64) -> Self {
        let (values, weights): (Vec<i64>, Vec<Weight>) = faces.unzip();
        let (ways, way) = Weight::in_common(weights);
        let mut faces = Vec::from_iter(values.into_iter().zip(ways));
        faces.sort_unstable_by_key(|face| -face.0);
        Self { faces, way, steps, work }
    }
}

/// What the `E` of each `dice(n of E)` has come to.
#[derive(Default)]
pub(crate) struct Dice {
    all: Vec<Arc<Die>>,
    ids: QuickMap<Arc<Die>, DieId>,
    pub bytes: usize,
}

impl Dice {
    pub fn id_of(&mut self, die: Die) -> DieId {
        *self.ids.entry(Arc::new(die)).or_insert_with_key(|die| {
            self.bytes += die.faces.iter().map(|face| size_of_val(face) + 8 * face.1.words()).sum::<usize>();
            self.all.push(die.clone());
            -(self.all.len() as DieId)
        })
    }

    pub fn listed(&self, id: DieId) -> &Arc<Die> {
        &self.all[!id as usize]
    }

    pub fn get(&self, id: DieId, budget: &mut Budget) -> Searched<Arc<Die>> {
        if id < 0 {
            return Ok(self.listed(id).clone());
        }
        budget.admit(id as usize, 0).and_then(|()| budget.spend(id as u64))?;
        let faces = (1..=id).rev().map(|face| (face * ONE, Natural::ONE)).collect();
        Ok(Arc::new(Die { faces, way: Weight::one_in(id as u64, 1), steps: 0, work: 0 }))
    }
}
