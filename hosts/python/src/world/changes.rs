//! Making units and changing them.

use std::collections::BTreeMap;

use ledger_vm::{Damage, Dose, Duration, Occurrence, Value};
use numpy::PyArray1;
use pyo3::prelude::*;

use super::World;
use crate::{
    error::{Failure, Fallible},
    values::{Object, maybe_unit, named, number, point, unit, value},
};

pub type Named<'py> = Option<BTreeMap<String, Object<'py>>>;

fn read_values<'a>(given: &'a Named<'_>) -> Fallible<Vec<(&'a str, Value)>> {
    given.iter().flatten().map(|(name, own)| Ok((name.as_str(), value(own)?))).collect()
}

#[derive(FromPyObject)]
struct Span {
    ticks: u64,
    turns: u64,
}

impl Span {
    fn read(self) -> Fallible<Duration> {
        match (self.ticks, self.turns) {
            (ticks, 0) => Ok(Duration::Ticks(ticks)),
            (0, turns) => Ok(Duration::Turns(turns)),
            _ => Err(Failure::new("a duration is in ticks or in turns, not both")),
        }
    }
}

fn make(
    (world, rules): (&mut ledger_vm::World, &ledger_vm::Bundle),
    (archetype, values): (&str, &Named<'_>),
    place: Option<[f64; 2]>,
    home: (Option<u64>, Option<&str>),
) -> Fallible<ledger_vm::UnitId> {
    let mut making = world.make(rules.find(archetype)?);
    for (name, own) in values.iter().flatten() {
        making = match (rules.stat(name), rules.pool(name), rules.link(name)) {
            (Ok(stat), ..) => making.base(stat, number(own.extract()?)?),
            (_, Ok(pool), _) => making.pool(pool, number(own.extract()?)?),
            (.., Ok(_)) if own.is_none() => making,
            (.., Ok(link)) => making.link(link, unit(own.extract()?)?),
            _ => return Err(Failure::new(format!("the bundle has no stat, pool or link named `{name}`"))),
        };
    }
    if let Some(place) = place {
        making = making.at(point(place)?);
    }
    Ok(match home {
        (Some(owner), Some(zone)) => making.in_zone(unit(owner)?, rules.find(zone)?),
        (Some(owner), None) => making.owner(unit(owner)?),
        (None, Some(_)) => return Err(Failure::new("a `zone` needs an `owner`, whose zone it is")),
        (None, None) => making,
    }
    .finish()?)
}

#[pymethods]
impl World {
    #[pyo3(signature = (archetype, values = None, *, at = None, owner = None, zone = None))]
    fn make<'py>(
        &self,
        py: Python<'py>,
        archetype: &str,
        values: Named<'py>,
        at: Option<[f64; 2]>,
        owner: Option<u64>,
        zone: Option<&str>,
    ) -> Fallible<Object<'py>> {
        self.show(py, |world, rules| make((world, rules), (archetype, &values), at, (owner, zone)))
    }

    #[pyo3(signature = (count, archetype, values = None, *, at = None))]
    fn make_many<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        archetype: &str,
        values: Named<'py>,
        at: Option<[f64; 2]>,
    ) -> Fallible<Bound<'py, PyArray1<u64>>> {
        self.with(|world, rules| {
            let mut one = |_| {
                py.check_signals()?;
                super::facts::raised()?;
                Ok(make((world, rules), (archetype, &values), at, (None, None))?.to_bits())
            };
            Ok(PyArray1::from_vec(py, (0..count).map(&mut one).collect::<Fallible<_>>()?))
        })
    }

    fn unmake(&self, of: u64) -> Fallible {
        self.with(|world, _| Ok(world.unmake(unit(of)?)?))
    }

    fn set_base(&self, of: u64, stat: &str, value: f64) -> Fallible {
        self.with(|world, rules| Ok(world.set_base(unit(of)?, rules.find(stat)?, number(value)?)?))
    }

    fn set_pool(&self, of: u64, pool: &str, amount: f64) -> Fallible {
        self.with(|world, rules| Ok(world.set_pool(unit(of)?, rules.find(pool)?, number(amount)?)?))
    }

    fn give(&self, of: u64, pool: &str, amount: f64) -> Fallible {
        self.with(|world, rules| Ok(world.give(unit(of)?, rules.find(pool)?, number(amount)?)?))
    }

    fn take(&self, of: u64, pool: &str, amount: f64) -> Fallible {
        self.with(|world, rules| Ok(world.take(unit(of)?, rules.find(pool)?, number(amount)?)?))
    }

    fn set_link(&self, of: u64, link: &str, to: Option<u64>) -> Fallible {
        self.with(|world, rules| Ok(world.set_link(unit(of)?, rules.find(link)?, maybe_unit(to)?)?))
    }

    fn set_place(&self, of: u64, place: Option<[f64; 2]>) -> Fallible {
        self.with(|world, _| Ok(world.set_place(unit(of)?, place.map(point).transpose()?)?))
    }

    fn set_cooldown(&self, of: u64, ability: &str, left: Span) -> Fallible {
        self.with(|world, rules| Ok(world.set_cooldown(unit(of)?, rules.find(ability)?, left.read()?)?))
    }

    fn put(&self, thing: u64, owner: u64, zone: &str) -> Fallible {
        self.with(|world, rules| Ok(world.put(unit(thing)?, unit(owner)?, rules.find(zone)?)?))
    }

    #[pyo3(signature = (of, status, values = None, *, stacks = 1, power = 0.0, lasting = None, source = None))]
    #[allow(clippy::too_many_arguments, reason = "most are keywords")]
    fn apply(
        &self,
        of: u64,
        status: &str,
        values: Named<'_>,
        stacks: u32,
        power: f64,
        lasting: Option<Span>,
        source: Option<u64>,
    ) -> Fallible {
        self.with(|world, rules| {
            let dose = Dose::of(rules.find(status)?).stacks(stacks).power(number(power)?);
            let dose = lasting.map(Span::read).transpose()?.map_or(dose, |duration| dose.lasting(duration));
            let dose = maybe_unit(source)?.map_or(dose, |source| dose.by(source));
            Ok(world.apply_with(unit(of)?, dose, &read_values(&values)?)?)
        })
    }

    fn remove(&self, of: u64, status: &str) -> Fallible {
        self.with(|world, rules| Ok(world.remove(unit(of)?, rules.find(status)?)?))
    }

    #[pyo3(signature = (victim, amount, *, tags = None, dealer = None))]
    fn deal(&self, victim: u64, amount: f64, tags: Option<Vec<String>>, dealer: Option<u64>) -> Fallible {
        self.with(|world, rules| {
            let tags = tags.iter().flatten().map(|tag| rules.find(tag)).collect::<Result<Vec<_>, _>>()?;
            let damage = Damage::of(number(amount)?).tagged(&tags);
            Ok(world.deal(unit(victim)?, maybe_unit(dealer)?.map_or(damage, |dealer| damage.by(dealer)))?)
        })
    }

    fn revive(&self, of: u64, life: f64) -> Fallible {
        self.with(|world, _| Ok(world.revive(unit(of)?, number(life)?)?))
    }

    #[pyo3(signature = (of, event, values = None, *, raiser = None))]
    fn raise_event<'py>(
        &self,
        py: Python<'py>,
        of: u64,
        event: &str,
        values: Named<'py>,
        raiser: Option<u64>,
    ) -> Fallible<Option<Object<'py>>> {
        self.with(|world, rules| {
            let (event, values) = (rules.find(event)?, read_values(&values)?);
            let occurrence = Occurrence::of(event).with(&values);
            let left =
                world.raise(unit(of)?, maybe_unit(raiser)?.map_or(occurrence, |raiser| occurrence.by(raiser)))?;
            left.map(|left| Ok(named(py, rules, rules.event_values(event)?, &left)?)).transpose()
        })
    }
}
