//! The orders that a unit could be given.

use super::{arithmetic::*, choices::Candidates, *};

/// A unit that has more ways to be tried than this, or cells in range that are further, is inconclusive.
const MOST_TRIES: usize = 600;
const FURTHEST_CELL: i64 = 5;

#[derive(Clone)]
pub(super) struct Offer {
    pub ability: usize,
    pub target: Target<Id>,
    /// Its `this` and its answers.
    pub with: Vec<(Name, Value)>,
}

#[derive(Default)]
struct Listing {
    accepted: Vec<Offer>,
    tries: usize,
}

impl Reference<'_> {
    /// Those that wouldn't be refused.
    pub(super) fn options(&mut self, unit: Id) -> Vec<Offer> {
        let mut listing = Listing::default();
        for (ability, declared) in self.catalog.abilities.iter().enumerate() {
            for this in self.granting_things(unit, ability) {
                for (target, is_furthest) in self.targets(unit, declared.aim) {
                    let offer = Offer { ability, target, with: vec![(Name::This, Value::Unit(this))] };
                    let is_in_range = self.try_answers(unit, offer, &mut listing);
                    self.state.is_inconclusive |= is_in_range && is_furthest;
                }
            }
        }
        listing.accepted
    }

    /// Each with whether more lie beyond it.
    fn targets(&self, unit: Id, aim: Aim) -> Vec<(Target<Id>, bool)> {
        let units = match (aim, self.state.units[unit].place) {
            (Aim::Itself, _) => return vec![(Target::Nothing, false)],
            (Aim::Cell, None) => Vec::new(),
            (Aim::Cell, Some((x, y))) => {
                let ([x, y], near) = ([x, y].map(|at| calculate(Op::Round, &[at])), -FURTHEST_CELL..=FURTHEST_CELL);
                let offsets = near.clone().flat_map(|down| near.clone().map(move |across| (across, down)));
                let cell = |(across, down): (i64, i64)| {
                    (
                        Target::Point(place(x + across * ONE, y + down * ONE)),
                        across.abs().max(down.abs()) == FURTHEST_CELL,
                    )
                };
                return offsets.map(cell).collect();
            }
            (Aim::Point, _) => self.living_places(None).into_iter().map(|own| own.0).collect(),
            _ => self.units(),
        };
        units.into_iter().map(|unit| (Target::Unit(unit), false)).collect()
    }

    /// The first living unit at each place but `known`.
    fn living_places(&self, known: Option<Place>) -> Vec<(Id, Place)> {
        let mut seen = BTreeSet::from_iter(known);
        let living = self.units().into_iter().filter(|&unit| self.is_alive(unit) && !self.is_thing(unit));
        living.filter_map(|unit| Some((unit, self.state.units[unit].place.filter(|&it| seen.insert(it))?))).collect()
    }

    /// Lists an order with each way to answer its head, and gives whether any came as far as being in range.
    fn try_answers(&mut self, unit: Id, offer: Offer, listing: &mut Listing) -> bool {
        listing.tries += 1;
        self.state.is_inconclusive |= listing.tries > MOST_TRIES;
        if self.is_inconclusive() {
            return false;
        }
        self.begin_root(Some(unit));
        (self.root.answers[0], self.root.is_asking) = (offer.with.clone(), true);
        let checked = self.check(unit, offer.ability, offer.target.map(Some), &offer.with);
        match (self.root.question.take(), checked) {
            (Some(question), _) => self.answers(question.candidates).into_iter().fold(false, |is_in_range, answer| {
                let with = [&offer.with[..], &[(question.name, answer)]].concat();
                self.try_answers(unit, Offer { with, ..offer }, listing) || is_in_range
            }),
            (_, Ok(Ok(_))) if self.check_steps().is_ok() => {
                matches!(offer.target, Target::Point(_)).then(|| self.cover("option-at-a-cell"));
                offer.with.get(1).inspect(|_| self.cover("option-with-answers"));
                listing.accepted.push(offer);
                true
            }
            (_, Ok(Err(Refusal { name: "Dead" | "Blocked" | "OnCooldown" | "OutOfRange", .. }))) => false,
            _ => true,
        }
    }

    fn answers(&self, candidates: Candidates) -> Vec<Value> {
        match candidates {
            Candidates::Listed(all) => all,
            Candidates::Numbers(low, high) => {
                (low..=high).step_by(ONE as usize).take(MOST_TRIES).map(Value::Number).collect()
            }
            Candidates::Points(around, within) => {
                let others = self.living_places(around).into_iter().map(|own| Some(own.1));
                let near = others.filter(|&place| distance(self.catalog.metric, around, place) <= within);
                [around].into_iter().chain(near).map(Value::Place).collect()
            }
        }
    }
}
