//! The Lua peers. Units and orders are handed over once, and each round then runs wholly inside Lua.

use mlua::{Function, Lua, Table};

use crate::{Contender, Workload, shot, strike};

/// Which Lua this is.
pub const NAME: &str = if cfg!(feature = "luajit") { "luajit" } else { "luau" };

struct Script {
    round: Function,
    damage: Function,
    /// The functions are weak handles into this.
    _lua: Lua,
}

impl Contender for Script {
    fn round(&mut self) -> u64 {
        self.round.call(()).expect("the peer runs")
    }

    fn totals(&self) -> Vec<u64> {
        vec![self.damage.call(()).expect("the peer runs")]
    }
}

#[cfg(feature = "luajit")]
#[allow(unsafe_code)]
fn start() -> (Lua, &'static str) {
    // SAFETY: this only adds the FFI library, and the one script that runs is our own.
    (unsafe { Lua::unsafe_new() }, include_str!("../lua/peer.lua"))
}

#[cfg(not(feature = "luajit"))]
fn start() -> (Lua, &'static str) {
    let lua = Lua::new();
    lua.set_compiler(mlua::chunk::Compiler::new().set_optimization_level(2).set_type_info_level(1));
    // Only in a sandbox may Luau take it that `math` hasn't been replaced, and inline it.
    lua.sandbox(true).expect("a new state");
    (lua, include_str!("../lua/peer.luau"))
}

fn script(name: &str, units: Vec<Vec<f64>>, orders: Vec<Vec<f64>>) -> mlua::Result<Script> {
    let (lua, source) = start();
    let (round, damage) = lua.load(source).eval::<Table>()?.get::<Function>(name)?.call((units, orders))?;
    lua.gc_collect()?;
    Ok(Script { round, damage, _lua: lua })
}

/// The workload in Lua, if it has been written in it.
pub fn contender(workload: Workload) -> Option<Box<dyn Contender>> {
    let script = match workload {
        Workload::Shot | Workload::ShotMillion => {
            let plain = shot::Plain::new(workload.size());
            let unit = |unit: &shot::Unit| {
                let numbers = [unit.aim, unit.defense, unit.damage, unit.health, unit.actions].map(f64::from);
                [&numbers[..], &[unit.x.into(), unit.y.into(), unit.team.into()]].concat()
            };
            let order =
                |shot: &shot::Shot| vec![shot.shooter.into(), shot.target.into(), shot.sight.into(), shot.cover.into()];
            script("shot", plain.units.iter().map(unit).collect(), plain.shots.iter().map(order).collect())
        }
        Workload::Strike => {
            let plain = strike::Plain::new(workload.size());
            let unit = |unit: &strike::Unit| {
                let stats =
                    [unit.strength, unit.edge, unit.luck, unit.precision, unit.crit_damage, unit.dodge, unit.armor];
                let pools = [unit.shield, unit.health, unit.stamina].map(f64::from);
                [&stats.map(f64::from)[..], &pools, &[unit.x.into(), unit.y.into(), unit.team.into()]].concat()
            };
            let order = |&(actor, target): &(u32, u32)| vec![actor.into(), target.into()];
            script("strike", plain.units.iter().map(unit).collect(), plain.strikes.iter().map(order).collect())
        }
        _ => return None,
    };
    Some(Box::new(script.expect("the peer loads")))
}
