//! The odds of each order in which units can act, given the odds of each one's `order by`.

use std::{cmp::Reverse, rc::Rc};

use ledger_vm::{
    Number,
    hashing::QuickMap,
    internals::{TransitionSystem, Weight},
};

use super::Solved;

/// For each unit in unit order, the values of its rank in rising order.
type Ranks = Vec<Vec<(Number, Weight)>>;
/// Each order, as every unit's place in it from 0.
type Orders = Rc<Vec<(Vec<u32>, Weight)>>;

/// The place of a unit that has none yet.
const UNPLACED: u32 = u32::MAX;
const REMEMBERED_BYTES: usize = 32 << 20;

/// Most worlds of a battle rank their units alike, so the orders are kept.
#[derive(Default)]
pub(super) struct Initiative {
    known: QuickMap<Ranks, Orders>,
    bytes: usize,
}

impl Initiative {
    pub fn orders(&mut self, ranks: Ranks, system: &mut TransitionSystem) -> Solved<Orders> {
        if let Some(orders) = self.known.get(&ranks) {
            return Ok(orders.clone());
        }
        let orders = Rc::new(line_up(&ranks, system)?);
        self.bytes += (orders.len() + ranks.iter().map(Vec::len).sum::<usize>()) * (160 + 4 * ranks.len());
        if self.bytes > REMEMBERED_BYTES {
            *self = Self::default();
        }
        self.known.insert(ranks, orders.clone());
        Ok(orders)
    }
}

/// Calls out the ranks from the highest down, ties in unit order. A unit with no place yet either has the rank that
/// is called and takes the next place, or waits for a lower one.
fn line_up(ranks: &Ranks, system: &mut TransitionSystem) -> Solved<Vec<(Vec<u32>, Weight)>> {
    let mut calls = Vec::new();
    for (unit, values) in ranks.iter().enumerate() {
        calls.extend(values.iter().enumerate().map(|(at, (rank, odds))| (Reverse(*rank), unit, odds, at == 0)));
    }
    calls.sort_unstable_by_key(|call| (call.0, call.1));
    let mut lines: QuickMap<Vec<u32>, Weight> = [(vec![UNPLACED; ranks.len()], Weight::ONE)].into_iter().collect();
    for (_, unit, odds, is_lowest) in calls {
        system.spend((lines.len() * (4 + ranks.len() / 16)) as u64)?;
        let place = |(places, weight): (&Vec<u32>, &Weight)| {
            let mut places = places.clone();
            places[unit] = places.iter().filter(|&&place| place != UNPLACED).count() as u32;
            (places, weight.times(odds))
        };
        let placed: Vec<_> = lines.iter().filter(|line| line.0[unit] == UNPLACED).map(place).collect();
        if is_lowest {
            lines.retain(|places, _| places[unit] != UNPLACED);
        }
        placed.into_iter().for_each(|(places, weight)| lines.entry(places).or_default().add(weight));
        system.admit(lines.len(), lines.len() * 4 * ranks.len())?;
    }
    Ok(lines.into_iter().collect())
}
