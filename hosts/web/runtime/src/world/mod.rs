//! The world: making one, its limits, its time, its log and its saves, and the way into it that every method takes.

mod changes;
mod facts;
#[cfg(feature = "forecasts")]
mod forecasts;
mod orders;
#[cfg(feature = "forecasts")]
mod previews;
mod reading;

use std::cell::RefCell;

use ledger_vm::{self as vm, EventKind};
use wasm_bindgen::prelude::*;

use crate::{
    arguments::{Argument, Failure, Fallible, read},
    bundle::Bundle,
    inputs::{js, optional},
    outputs::{ToJs, record},
};

/// Units, their statuses, the clock and the draws. The same bundle, seed and calls give the same world.
#[wasm_bindgen]
pub struct World(RefCell<State>);

struct State {
    world: vm::World,
    #[cfg(feature = "forecasts")]
    forecaster: vm::Forecaster,
}

impl World {
    fn wrap(world: vm::World) -> Self {
        Self(RefCell::new(State {
            world,
            #[cfg(feature = "forecasts")]
            forecaster: vm::Forecaster::new(),
        }))
    }

    fn with_state<T>(&self, body: impl FnOnce(&mut State, &vm::Bundle) -> Fallible<T>) -> Fallible<T> {
        let busy = |_| Failure::new("the world is in the middle of a call, so a fact's callback can't use it");
        let mut state = self.0.try_borrow_mut().map_err(busy)?;
        let rules = state.world.bundle().clone();
        let result = body(&mut state, &rules);
        facts::thrown().and(result)
    }

    fn with<T>(&self, body: impl FnOnce(&mut vm::World, &vm::Bundle) -> Fallible<T>) -> Fallible<T> {
        self.with_state(|state, rules| body(&mut state.world, rules))
    }

    /// For reading arguments whose getters and iterators may use the world.
    fn rules(&self) -> Fallible<vm::Bundle> {
        self.with(|_, rules| Ok(rules.clone()))
    }

    fn show<T: ToJs>(&self, body: impl FnOnce(&mut vm::World, &vm::Bundle) -> Fallible<T>) -> Fallible<JsValue> {
        self.with(|world, rules| Ok(body(world, rules)?.show(rules)))
    }
}

#[wasm_bindgen]
impl World {
    /// An empty world. The seed is 0 unless it is given.
    #[wasm_bindgen(constructor)]
    pub fn new(rules: &Bundle, seed: Option<js::Count>) -> Fallible<Self> {
        Ok(Self::wrap(vm::World::new(&rules.0, optional(seed).maybe(Argument::count)?.unwrap_or(0))))
    }

    /// Opens a save from any host, even one that was made with other rules.
    pub fn load(rules: &Bundle, save: &js::Bytes) -> Fallible<Self> {
        Ok(Self::wrap(vm::World::load(&rules.0, &read(save).bytes()?)?.0))
    }

    /// The world as bytes, without its callbacks, its limits or its log.
    pub fn save(&self) -> Fallible<Vec<u8>> {
        self.with(|world, _| Ok(world.save()))
    }

    /// A copy, to try things in or to roll back to.
    pub fn copy(&self) -> Fallible<Self> {
        self.with(|world, _| Ok(Self::wrap(world.clone())))
    }

    /// Returns to the state of a copy.
    #[wasm_bindgen(js_name = rollBack)]
    pub fn roll_back(&self, copy: &World) -> Fallible {
        if std::ptr::eq(self, copy) {
            Ok(())
        } else {
            copy.with(|copy, _| self.with(|own, _| Ok(own.roll_back(copy)?)))
        }
    }

    /// Moves to other rules, and says what that changed.
    pub fn reload(&self, rules: &Bundle) -> Fallible<String> {
        self.with(|world, _| Ok(world.reload(&rules.0)?.to_string()))
    }

    /// Changes every draw from here on.
    pub fn reseed(&self, seed: &js::Count) -> Fallible {
        self.with(|world, _| read(seed).count().map(|seed| world.reseed(seed)))
    }

    /// Equal for equal worlds, in every host and on every machine.
    #[wasm_bindgen(js_name = stateHash)]
    pub fn state_hash(&self) -> Fallible<u64> {
        self.with(|world, _| Ok(world.state_hash()))
    }

    /// Sets those that are given.
    #[wasm_bindgen(js_name = setLimits)]
    pub fn set_limits(&self, limits: &js::Limits) -> Fallible {
        let [steps, work, units] = read(limits).fields(["steps", "work", "units"])?;
        let (steps, work) = (steps.maybe(Argument::count)?, work.maybe(Argument::count)?);
        let units = units.maybe(Argument::small_count)?;
        self.with(|world, _| {
            steps.inspect(|&steps| world.set_step_limit(steps));
            work.inspect(|&work| world.set_work_limit(work));
            units.inspect(|&units| world.set_unit_limit(units));
            Ok(())
        })
    }

    /// Which limit was last met, and by which rules.
    #[wasm_bindgen(js_name = lastOverrun, unchecked_return_type = "string | null")]
    pub fn last_overrun(&self) -> Fallible<JsValue> {
        self.show(|world, _| Ok(world.last_overrun().map(|overrun| overrun.to_string())))
    }

    /// The ticks that have passed.
    #[wasm_bindgen(getter)]
    pub fn clock(&self) -> Fallible<f64> {
        self.with(|world, _| Ok(world.clock() as f64))
    }

    /// Lets ticks pass, and gives the number of blocks that overran.
    pub fn advance(&self, ticks: &js::Count) -> Fallible<f64> {
        self.with(|world, _| Ok(world.advance(read(ticks).count()?).count() as f64))
    }

    /// As `advance`, but it stops once so much work is done, even within a tick. Call it again with `ticksLeft` until it `isDone`.
    #[wasm_bindgen(js_name = advanceWithin, unchecked_return_type = "Advance")]
    pub fn advance_within(&self, ticks: &js::Count, work: &js::Count) -> Fallible<JsValue> {
        self.with(|world, rules| {
            let vm::Advance { is_done, ticks_left, overruns, .. } =
                world.advance_within(read(ticks).count()?, read(work).count()?);
            let overruns = overruns.count();
            Ok(record!(rules; is_done, ticks_left, overruns))
        })
    }

    /// Gives the number of blocks that overran.
    #[wasm_bindgen(js_name = startTurn)]
    pub fn start_turn(&self, unit: &js::Unit) -> Fallible<f64> {
        self.with(|world, _| Ok(world.start_turn(read(unit).unit()?)?.count() as f64))
    }

    /// Gives the number of blocks that overran.
    #[wasm_bindgen(js_name = endTurn)]
    pub fn end_turn(&self, unit: &js::Unit) -> Fallible<f64> {
        self.with(|world, _| Ok(world.end_turn(read(unit).unit()?)?.count() as f64))
    }

    /// Keeps events from here on, of every kind unless `kinds` are given.
    pub fn log(&self, options: Option<js::Logging>) -> Fallible {
        let [kinds, causes] = optional(options).fields(["kinds", "causes"])?;
        let find = |given: &Argument| {
            let name = given.text()?;
            given.needs("a kind of event", EventKind::ALL.iter().copied().find(|kind| format!("{kind:?}") == name))
        };
        let (kinds, causes) = (kinds.maybe(|kinds| kinds.list(find))?, causes.flag()?);
        self.with(|world, _| {
            world.log_only(kinds.as_deref().unwrap_or(EventKind::ALL));
            world.log_causes(causes == Some(true));
            Ok(())
        })
    }

    /// Takes the events that have been kept, the oldest first.
    #[wasm_bindgen(js_name = drainEvents, unchecked_return_type = "WorldEvent[]")]
    pub fn drain_events(&self) -> Fallible<JsValue> {
        self.show(|world, _| Ok(Vec::from_iter(world.drain_traced())))
    }
}
