//! Plans that play by themselves.

use num_bigint::BigInt;
use num_rational::BigRational;

use super::{battles::Playing, futures::Ways, options::Offer, orders::Given, *};
use crate::script::Answer;

/// An order that can go more ways than this isn't weighed.
const MOST_WAYS: usize = 40;

impl<'c> Reference<'c> {
    /// Gives the order that the battle's policy picks, and says whether there was one.
    pub(super) fn follow_policy(&mut self, playing: &mut Playing<'c>, unit: Id) -> Result<bool, Answer> {
        let options = self.options(unit);
        let picked = match &playing.battle.policy {
            _ if options.is_empty() || self.is_inconclusive() => None,
            Some(Policy::Random) => {
                self.cover("policy-random");
                Some(if options.len() > 1 { self.pick(playing, options.len()) } else { 0 })
            }
            Some(Policy::Best(by)) => {
                self.cover("policy-best");
                let mut best = (None, BigRational::from(BigInt::from(self.certain(by, &mut playing.scope(unit)))));
                for (index, option) in options.iter().enumerate() {
                    match self.mean_after(unit, option, by, &playing.scope(unit)) {
                        Some(mean) if mean > best.1 => best = (Some(index), mean),
                        Some(_) => {}
                        None => self.state.is_inconclusive = true,
                    }
                }
                best.0
            }
            // Each way is played, and whoever has them all takes the best.
            _ => {
                playing.choices.push(self.forced.as_ref().expect("it is only solved").1.len());
                Some(self.draw_at(0, options.len() as u64 + 1) as usize)
            }
        };
        match picked.and_then(|index| options.get(index)) {
            Some(option) => self.take(unit, option).then_some(true).ok_or(Answer::Overrun),
            None => Ok(false),
        }
    }

    fn take(&mut self, unit: Id, option: &Offer) -> bool {
        self.order(unit, option.ability, option.target, Given { with: option.with.clone(), ..Given::default() }).is_ok()
    }

    /// `None` if it can go too many ways, or overrun.
    fn mean_after(&mut self, unit: Id, option: &Offer, by: &Expr, scope: &Scope) -> Option<BigRational> {
        let (mut ways, mut mean) = (Ways::up_to(MOST_WAYS), BigRational::default());
        while let Some(values) = ways.next() {
            let (before, outer) = (self.state.clone(), self.forced.replace((values.clone(), Vec::new())));
            let is_done = self.take(unit, option) && !self.is_inconclusive();
            let value = self.certain(by, &mut scope.clone());
            let sizes = std::mem::replace(&mut self.forced, outer)?.1;
            self.state = before;
            ways.branch(&values, &sizes);
            if !is_done || ways.are_too_many {
                return None;
            }
            mean += BigRational::new(value.into(), sizes.iter().product());
        }
        Some(mean)
    }
}
