//! Reading units.

use ledger_vm::{ActiveStatus, Value};
use pyo3::{prelude::*, types::PyDict};

use super::World;
use crate::{
    error::Fallible,
    values::{Object, ToPython, maybe_unit, record, unit, value},
};

#[pymethods]
impl World {
    fn units<'py>(&self, py: Python<'py>) -> Fallible<Object<'py>> {
        self.show(py, |world, _| Ok(Vec::from_iter(world.units())))
    }

    fn things<'py>(&self, py: Python<'py>) -> Fallible<Object<'py>> {
        self.show(py, |world, _| Ok(world.things()))
    }

    fn is_alive<'py>(&self, py: Python<'py>, of: u64) -> Fallible<Object<'py>> {
        self.show(py, |world, _| Ok(world.is_alive(unit(of)?)))
    }

    fn archetype<'py>(&self, py: Python<'py>, of: u64) -> Fallible<Object<'py>> {
        self.show(py, |world, _| Ok(world.archetype(unit(of)?)?))
    }

    fn side<'py>(&self, py: Python<'py>, of: u64) -> Fallible<Object<'py>> {
        self.show(py, |world, _| Ok(world.side(unit(of)?)?))
    }

    fn place<'py>(&self, py: Python<'py>, of: u64) -> Fallible<Object<'py>> {
        self.show(py, |world, _| Ok(world.place(unit(of)?)?))
    }

    fn owner<'py>(&self, py: Python<'py>, of: u64) -> Fallible<Object<'py>> {
        self.show(py, |world, _| Ok(world.owner(unit(of)?)?))
    }

    fn stat<'py>(&self, py: Python<'py>, of: u64, stat: &str) -> Fallible<Object<'py>> {
        self.show(py, |world, rules| Ok(world.stat(unit(of)?, rules.find(stat)?)?))
    }

    fn base<'py>(&self, py: Python<'py>, of: u64, stat: &str) -> Fallible<Object<'py>> {
        self.show(py, |world, rules| Ok(world.base(unit(of)?, rules.find(stat)?)?))
    }

    fn pool<'py>(&self, py: Python<'py>, of: u64, pool: &str) -> Fallible<Object<'py>> {
        self.show(py, |world, rules| Ok(world.pool(unit(of)?, rules.find(pool)?)?))
    }

    fn pool_max<'py>(&self, py: Python<'py>, of: u64, pool: &str) -> Fallible<Object<'py>> {
        self.show(py, |world, rules| Ok(world.pool_max(unit(of)?, rules.find(pool)?)?))
    }

    fn link<'py>(&self, py: Python<'py>, of: u64, link: &str) -> Fallible<Object<'py>> {
        self.show(py, |world, rules| Ok(world.link(unit(of)?, rules.find(link)?)?))
    }

    fn stacks<'py>(&self, py: Python<'py>, of: u64, status: &str) -> Fallible<Object<'py>> {
        self.show(py, |world, rules| Ok(world.stacks(unit(of)?, rules.find(status)?)?))
    }

    fn has_tag<'py>(&self, py: Python<'py>, of: u64, tag: &str) -> Fallible<Object<'py>> {
        self.show(py, |world, rules| Ok(world.has_tag(unit(of)?, rules.find(tag)?)?))
    }

    fn cooldown<'py>(&self, py: Python<'py>, of: u64, ability: &str) -> Fallible<Object<'py>> {
        self.show(py, |world, rules| Ok(world.cooldown(unit(of)?, rules.find(ability)?)?))
    }

    fn zone<'py>(&self, py: Python<'py>, of: u64, zone: &str) -> Fallible<Object<'py>> {
        self.show(py, |world, rules| Ok(Vec::from_iter(world.zone(unit(of)?, rules.find(zone)?)?)))
    }

    fn abilities<'py>(&self, py: Python<'py>, of: u64) -> Fallible<Object<'py>> {
        self.show(py, |world, _| Ok(Vec::from_iter(world.abilities(unit(of)?)?)))
    }

    fn statuses<'py>(&self, py: Python<'py>, of: u64) -> Fallible<Vec<Bound<'py, PyDict>>> {
        self.with(|world, rules| {
            let shown = |ActiveStatus { status, stacks, power, source, left, .. }| {
                Ok(record!(py, rules; status, stacks, power, source, left))
            };
            world.statuses(unit(of)?)?.map(shown).collect()
        })
    }

    #[pyo3(signature = (name, *arguments, holder = None))]
    fn formula<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        arguments: Vec<Object<'py>>,
        holder: Option<u64>,
    ) -> Fallible<Object<'py>> {
        let arguments = arguments.iter().map(value).collect::<Fallible<Vec<Value>>>()?;
        self.with_state(|state, rules| {
            Ok(state.formulas.value(&state.world, name, maybe_unit(holder)?, &arguments)?.show(py, rules)?)
        })
    }
}
