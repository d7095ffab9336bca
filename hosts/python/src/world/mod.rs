//! The world: making one, its time, its log and its saves, and the way into it that every method takes.

mod batches;
mod changes;
mod facts;
mod forecasts;
mod orders;
mod reading;

pub use orders::order_value;

use std::sync::{Mutex, MutexGuard};

use ledger_compiler::Formulas;
use ledger_vm::{EventKind, ForecastLimits, Forecaster};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    bundle::Bundle,
    error::{Failure, Fallible},
    events::event,
    values::{Object, ToPython, unit},
};

/// About a hundredth of a second, after which Ctrl-C is looked for.
const WORK_IN_SLICE: u64 = 2_000_000;

#[pyclass(frozen, module = "ledger_rules")]
pub struct World {
    state: Mutex<State>,
}

struct State {
    world: ledger_vm::World,
    forecaster: Forecaster,
    forecast_limits: ForecastLimits,
    horizon: u64,
    formulas: Formulas,
}

impl World {
    fn wrap(world: ledger_vm::World) -> Self {
        let (forecast_limits, horizon) = Default::default();
        let forecaster = forecasts::forecaster(forecast_limits, horizon);
        Self { state: Mutex::new(State { world, forecaster, forecast_limits, horizon, formulas: Formulas::new() }) }
    }

    /// Never waits: a callback that waited for its own world would wait for ever.
    fn lock(&self) -> Fallible<MutexGuard<'_, State>> {
        let busy = "the world is in the middle of a call: its callbacks and other threads can't use it";
        self.state.try_lock().map_err(|_| Failure::new(busy))
    }

    fn with_state<T>(&self, body: impl FnOnce(&mut State, &ledger_vm::Bundle) -> Fallible<T>) -> Fallible<T> {
        let mut state = self.lock()?;
        let rules = state.world.bundle().clone();
        let result = body(&mut state, &rules);
        facts::raised().and(result)
    }

    fn with<T>(&self, body: impl FnOnce(&mut ledger_vm::World, &ledger_vm::Bundle) -> Fallible<T>) -> Fallible<T> {
        self.with_state(|state, rules| body(&mut state.world, rules))
    }

    fn show<'py, T: ToPython>(
        &self,
        py: Python<'py>,
        body: impl FnOnce(&mut ledger_vm::World, &ledger_vm::Bundle) -> Fallible<T>,
    ) -> Fallible<Object<'py>> {
        self.with(|world, rules| Ok(body(world, rules)?.show(py, rules)?))
    }
}

#[pymethods]
impl World {
    #[new]
    #[pyo3(signature = (rules, seed = 0))]
    fn new(rules: &Bundle, seed: u64) -> Self {
        Self::wrap(ledger_vm::World::new(&rules.rules, seed))
    }

    #[staticmethod]
    fn load(rules: &Bundle, save: &[u8]) -> Fallible<Self> {
        Ok(Self::wrap(ledger_vm::World::load(&rules.rules, save)?.0))
    }

    fn save(&self) -> Fallible<Vec<u8>> {
        Ok(self.lock()?.world.save())
    }

    fn copy(&self) -> Fallible<Self> {
        Ok(Self::wrap(self.lock()?.world.clone()))
    }

    fn roll_back(&self, snapshot: &Self) -> Fallible {
        if std::ptr::eq(self, snapshot) { Ok(()) } else { Ok(self.lock()?.world.roll_back(&snapshot.lock()?.world)?) }
    }

    fn reload(&self, rules: &Bundle) -> Fallible<String> {
        self.with(|world, _| Ok(world.reload(&rules.rules)?.to_string()))
    }

    fn reseed(&self, seed: u64) -> Fallible {
        self.lock().map(|mut state| state.world.reseed(seed))
    }

    fn state_hash(&self) -> Fallible<u64> {
        Ok(self.lock()?.world.state_hash())
    }

    #[getter]
    fn clock(&self) -> Fallible<u64> {
        Ok(self.lock()?.world.clock())
    }

    fn advance(&self, py: Python<'_>, mut ticks: u64) -> Fallible<u64> {
        let mut overruns = 0;
        loop {
            let slice = self.with(|world, _| Ok(py.detach(|| world.advance_within(ticks, WORK_IN_SLICE))))?;
            (ticks, overruns) = (slice.ticks_left, overruns + slice.overruns.count());
            if slice.is_done {
                return Ok(overruns);
            }
            py.check_signals()?;
        }
    }

    fn start_turn(&self, of: u64) -> Fallible<u64> {
        self.with(|world, _| Ok(world.start_turn(unit(of)?)?.count()))
    }

    fn end_turn(&self, of: u64) -> Fallible<u64> {
        self.with(|world, _| Ok(world.end_turn(unit(of)?)?.count()))
    }

    fn last_overrun(&self) -> Fallible<Option<String>> {
        Ok(self.lock()?.world.last_overrun().map(|overrun| overrun.to_string()))
    }

    #[pyo3(signature = (kinds = None, *, causes = false))]
    fn log(&self, kinds: Option<Vec<String>>, causes: bool) -> Fallible {
        let find = |name: &String| {
            let kind = EventKind::ALL.iter().find(|kind| format!("{kind:?}") == *name);
            kind.copied().ok_or_else(|| Failure::new(format!("`{name}` is not a kind of event")))
        };
        let kinds = kinds.map_or(Ok(EventKind::ALL.to_vec()), |names| names.iter().map(find).collect())?;
        self.with(|world, _| {
            world.log_only(&kinds);
            world.log_causes(causes);
            Ok(())
        })
    }

    fn drain_events<'py>(&self, py: Python<'py>) -> Fallible<Vec<Bound<'py, PyDict>>> {
        self.with(|world, rules| world.drain_traced().map(|traced| event(py, rules, traced)).collect())
    }
}
