//! Listing all that a unit may do: with each thing, at each target, and with each answer that an ability's head takes.

use super::forecaster::{CheckedOrder, Forecaster};
use crate::state::Store;
use crate::{
    AbilityId, Candidates, Error, Number, Order, Point, QuestionId, Refusal, Target, TargetKind, UnitId, Value, World,
};
use crate::{forecast::search::Explorer, hashing::QuickSet, math, math::ONE};

/// The most orders that are tried for one ability of one thing.
const MOST_TRIES: usize = 10_000;

/// An order that a unit could be given; see [`World::options`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Offer {
    /// Who would act.
    pub actor: UnitId,
    /// The ability.
    pub ability: AbilityId,
    /// The thing that grants it; `None` if the actor's archetype or a status does.
    pub this: Option<UnitId>,
    /// Its target. For `target point`, a unit stands for its place.
    pub target: Target,
    /// An answer for each `choose` of its head that has more than one candidate.
    pub answers: Vec<(QuestionId, Value)>,
    /// Why it would be refused; `None` if it may be given now.
    pub refusal: Option<Refusal>,
}

impl Offer {
    /// The order, ready to give or to forecast.
    pub fn order(&self) -> Order<'_> {
        Order::new(self.actor, self.ability).at(self.target).with_this(self.this).with_answers(&self.answers)
    }
}

/// The options of one ability of one thing.
struct Lister<'a> {
    world: &'a World,
    forecaster: &'a mut Forecaster,
    found: Vec<Offer>,
    tries: usize,
}

impl World {
    /// What a unit may do now, with the refusal for the rest. Unlike [`choices`](Self::choices), it lists each thing that
    /// grants an ability, the cells in range, and the answers of the head.
    ///
    /// They are by ability in declaration order, then by thing in rule order, by target, and by answers. A `choose point` has
    /// the holder's place and those of the living units in range. An ability is listed once for a thing, with no target and no
    /// answers, if it has no target to take, would be refused whatever its target, or has more than 10,000 ways to be tried.
    pub fn options(&self, actor: UnitId) -> Result<Vec<Offer>, Error> {
        let (mut forecaster, mut options, slot) = (Forecaster::new(), Vec::new(), self.slot(actor)?);
        for ability in self.abilities(actor)? {
            let index = self.bundle.program.index(ability)?;
            for thing in Explorer::ask(self, |machine| machine.granting(slot, index))? {
                let (this, answers) = (self.state().handle(thing), Vec::new());
                let mut bare = Offer { actor, ability, this, target: Target::Nothing, answers, refusal: None };
                bare.refusal = forecaster.check(self, bare.order())?;
                let mut lister = Lister { world: self, forecaster: &mut forecaster, found: Vec::new(), tries: 0 };
                lister.targets(&bare)?;
                let is_listed = lister.tries <= MOST_TRIES && !lister.found.is_empty();
                options.extend(if is_listed { lister.found } else { vec![bare] });
            }
        }
        Ok(options)
    }
}

impl Lister<'_> {
    fn targets(&mut self, bare: &Offer) -> Result<(), Error> {
        let (world, kind) = (self.world, self.world.bundle.target_kind(bare.ability)?);
        let units: Vec<UnitId> = match kind {
            TargetKind::Itself => return self.answers(bare.clone()),
            _ if bare.refusal != Some(Refusal::BadTarget) => return Ok(()),
            TargetKind::Cell => return self.cells(bare),
            TargetKind::Thing => world.things(),
            TargetKind::Point => world.units().filter(|&unit| world.is_alive(unit)).collect(),
            TargetKind::Unit { .. } => world.units().collect(),
        };
        units.into_iter().try_for_each(|unit| self.answers(Offer { target: unit.into(), ..bare.clone() }))
    }

    /// Only the head knows its range, so this tries ever larger squares around the actor until one is all out of it.
    fn cells(&mut self, bare: &Offer) -> Result<(), Error> {
        let Some(place) = self.world.place(bare.actor)? else { return Ok(()) };
        let [left, top] = [place.x(), place.y()].map(|at| math::round(at.0) / ONE);
        for ring in 0_i64.. {
            let count = self.found.len();
            for y in -ring..=ring {
                for x in (-ring..=ring).step_by(if y.abs() == ring { 1 } else { 2 * ring as usize }) {
                    let cell = Point::new(Number((left + x) * ONE), Number((top + y) * ONE));
                    self.answers(Offer { target: cell.into(), ..bare.clone() })?;
                }
            }
            self.found.retain(|offer| offer.refusal != Some(Refusal::OutOfRange));
            if ring > 0 && self.found.len() == count {
                break;
            }
        }
        self.found.sort_by_key(
            |offer| if let Target::Point(cell) = offer.target { Some((cell.y(), cell.x())) } else { None },
        );
        Ok(())
    }

    /// Lists an order with each way to answer the rest of its head.
    fn answers(&mut self, first: Offer) -> Result<(), Error> {
        let mut waiting = vec![first];
        while let Some(offer) = waiting.pop().filter(|_| self.tries <= MOST_TRIES) {
            let refusal = self.forecaster.run_head(&CheckedOrder::new(self.world, offer.order())?, true);
            self.tries += usize::from(refusal != Some(Refusal::BadTarget));
            let Some(question) = self.forecaster.explorer.work.choices.question.take() else {
                self.found.extend((refusal != Some(Refusal::BadTarget)).then_some(Offer { refusal, ..offer }));
                continue;
            };
            let with =
                |value| Offer { answers: [&offer.answers[..], &[(question.name, value)]].concat(), ..offer.clone() };
            waiting.extend(self.values(question.candidates).into_iter().rev().map(with));
        }
        Ok(())
    }

    fn values(&self, candidates: Candidates) -> Vec<Value> {
        match candidates {
            Candidates::Listed(values) => values,
            Candidates::Numbers { lowest, highest } => (lowest.0..=highest.0)
                .step_by(ONE as usize)
                .take(MOST_TRIES + 1)
                .map(|raw| Value::Number(Number(raw)))
                .collect(),
            Candidates::Points { around, within } => {
                let (world, mut seen) = (self.world, QuickSet::default());
                let places =
                    world.units().filter(|&unit| world.is_alive(unit)).filter_map(|unit| world.place(unit).ok()?);
                let is_near = |place: &Point| {
                    math::is_within(world.bundle.program.catalog.metric, around.0, place.0, within.0) != 0
                };
                let places = [around].into_iter().chain(places.filter(is_near));
                places.filter(|place| seen.insert(place.0)).map(|place| Value::Place(Some(place))).collect()
            }
        }
    }
}
