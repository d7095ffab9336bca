//! Filling in a text's numbers, as they are and as they would be with no modifier.

use crate::forecast::search::{Explorer, Forecasting, Search};
use crate::format::{Aim, Declaration};
use crate::machine::{Answer, Context};
use crate::state::{Held, NONE, Slot, Store};
use crate::texts::{Text, find_text};
use crate::world::{resolve_order, terms};
use crate::{Error, Order, StatusId, UnitId, World, hashing::QuickSet, link::Code, math::NO_PLACE, semantics::Flow};

/// Taking modifiers away may lead a text to other units, whose modifiers then go too. This is how often.
const MOST_PASSES: usize = 8;

impl World {
    /// The `text` of an order's ability, if it has one. Nothing is checked, so the order may be one that would be refused.
    ///
    /// With no target, `target` is `none` or no place. `this` is the first thing that grants the ability, and a `choose` takes
    /// its default, unless the order says otherwise.
    pub fn ability_text(&self, order: Order<'_>) -> Result<Option<Text>, Error> {
        let (ability, (aimed, pair)) = (self.validate(&order)?, resolve_order(self.state(), &order));
        let (actor, answers) = (pair[0], terms(self.state(), &order).answers);
        let search = Search { given: (pair, order.facts), ..Search::of(self) };
        self.fill(&search, Declaration::Ability(ability), &answers, |machine| {
            let this = match order.this {
                Some(thing) => thing.map_or(NONE, |thing| machine.store.resolve(thing.to_bits())),
                None if actor == NONE => NONE,
                None => machine.granting(actor, ability)?.into_iter().find(|&thing| thing != NONE).unwrap_or(NONE),
            };
            let unit = machine.store.or_none(aimed.unit as Slot);
            let (target, point) = match machine.program.ability(ability).aim {
                Aim::Itself => (actor, NO_PLACE),
                aim if aim.is_one() => (unit, NO_PLACE),
                _ => (NONE, if aimed.is_place == 0 { machine.store.header(unit).place } else { aimed.place }),
            };
            Ok(vec![actor.into(), target.into(), point, this.into()])
        })
    }

    /// The `text` of a status, for the unit's oldest copy in force. If it has none, the copy's names are 0 and `none`.
    pub fn status_text(&self, unit: UnitId, status: StatusId) -> Result<Option<Text>, Error> {
        let (unit, status) = (self.slot(unit)?, self.bundle.program.index(status)?);
        self.held_text(unit, status, self.state().copies(unit, status).iter().find(|held| !held.is_idle))
    }

    /// The same for the copy at an index of [`copies`](Self::copies), if there is one.
    pub fn copy_text(&self, unit: UnitId, index: usize) -> Result<Option<Text>, Error> {
        let unit = self.slot(unit)?;
        let held = self.state().statuses(unit).get(index).filter(|held| !held.is_lent());
        held.map_or(Ok(None), |held| self.held_text(unit, held.status, Some(held)))
    }

    /// The `text` of a unit's or a thing's archetype.
    pub fn unit_text(&self, unit: UnitId) -> Result<Option<Text>, Error> {
        let unit = self.slot(unit)?;
        let owner = Declaration::Archetype(self.state().header(unit).archetype);
        self.fill(&Search::of(self), owner, &[], |_| Ok(vec![unit.into()]))
    }

    fn held_text(&self, unit: Slot, status: u16, held: Option<&Held>) -> Result<Option<Text>, Error> {
        self.fill(&Search::of(self), Declaration::Status(status), &[], |machine| {
            let (program, store) = (machine.program, &machine.store);
            let mut inputs = Context::default().within(store, held).inputs(unit).to_vec();
            match held {
                Some(held) => inputs.extend(store.values(program, unit, held.id())),
                None => inputs.extend(program.status(status).values.iter().map(|own| store.fetch(own.kind, 0))),
            }
            Ok(inputs)
        })
    }

    fn fill(
        &self,
        search: &Search<'_>,
        owner: Declaration,
        answers: &[Answer],
        inputs: impl FnOnce(&mut Forecasting) -> Flow<Vec<i64>>,
    ) -> Result<Option<Text>, Error> {
        let catalog = &search.program.catalog;
        let Some(index) = find_text(catalog, owner) else { return Ok(None) };
        let Some(code) = search.program.text_code(index) else { return Ok(Some(Text::new(catalog, index, &[], &[]))) };
        let first_result = catalog.text_inputs(owner).len();
        let filled = Explorer::default().with_machine(search, |machine| {
            machine.work.reset(search.base);
            let inputs = inputs(machine)?;
            let run = |machine: &mut Forecasting| {
                machine.work.reset(search.base);
                machine.work.choices.given = answers.into();
                run(machine, code, &inputs).map(|()| machine.work.frames[0][first_result..].to_vec())
            };
            machine.driver.stat_owners = Some(QuickSet::default());
            let values = run(machine)?;
            let unmodified = without_modifiers(machine, run).ok().flatten();
            Flow::Ok(Text::new(catalog, index, &values, unmodified.as_ref().unwrap_or(&values)))
        });
        filled.map(Some).map_err(|_| Error::Overrun)
    }
}

fn run(machine: &mut Forecasting, code: &Code, inputs: &[i64]) -> Flow {
    machine.load_frame(code)?[..inputs.len()].copy_from_slice(inputs);
    machine.interpret(code, 0).map(|_| machine.work.lists.truncate(0))
}

/// What `run` gives once every unit whose stats it reads has lost its modifiers; `None` if it reads no stat.
fn without_modifiers<T>(machine: &mut Forecasting, run: impl Fn(&mut Forecasting) -> Flow<T>) -> Flow<Option<T>> {
    let (mut stripped, mut result) = (QuickSet::default(), None);
    for _ in 0..MOST_PASSES {
        let read = machine.driver.stat_owners.replace(QuickSet::default()).unwrap_or_default();
        let new =
            Vec::from_iter(read.into_iter().filter(|&unit| machine.store.is_present(unit) && stripped.insert(unit)));
        if new.is_empty() {
            break;
        }
        new.into_iter().try_for_each(|unit| machine.strip_modifiers(unit))?;
        result = Some(run(machine)?);
    }
    Ok(result)
}
