//! A battle for `ledger_rules.gym`, and the files that a study needs.

use std::{cell::RefCell, path::PathBuf};

use ledger_compiler::{Compiler, DiskFiles};
use ledger_sim::{Engine, Suite, battle::Battle, battle::Episode as Playing};
use ledger_vm::{Id, Number, Order, Point, PoolId, StatId, StatusId, Target, UnitId, Value, World};
use pyo3::prelude::*;

use crate::{
    bundle::names_of,
    error::{Failure, Fallible},
    values::Object,
    world::order_value,
};

fn compiler(mods: Vec<PathBuf>) -> Compiler<'static> {
    mods.into_iter().fold(Compiler::new(&DiskFiles), Compiler::with_mod)
}

/// Every file that is read or looked for in compiling a `.play` file.
#[pyfunction]
pub fn files_of_play(py: Python<'_>, path: PathBuf, mods: Vec<PathBuf>) -> Fallible<Vec<PathBuf>> {
    py.detach(|| {
        let compiled = compiler(mods).play(path)?;
        let files = compiled.files.clone();
        Ok(compiled.into_result().map(|_| files)?)
    })
}

self_cell::self_cell! {
    struct Game {
        owner: Battle,
        #[not_covariant]
        dependent: Playing,
    }
}

// Its exact solver is tied to one thread.
#[pyclass(unsendable, module = "ledger_rules._native")]
pub struct Episode(RefCell<Game>);

/// What a row of [`Episode::observe`] starts with.
const UNIT_COLUMNS: [&str; 7] = ["present", "alive", "is_agent", "is_ally", "archetype", "x", "y"];
const OPTION_COLUMNS: [&str; 6] = ["ability", "thing", "target", "x", "y", "answer"];

fn coordinates(place: Option<Point>) -> [f32; 2] {
    place.map_or([0.0; 2], |place| [place.x(), place.y()].map(|own| own.to_f64() as f32))
}

/// Counted from 1, so that 0 is none.
fn archetype_number(world: &World, unit: Option<UnitId>) -> f32 {
    unit.and_then(|unit| world.archetype(unit).ok()).map_or(0.0, |own| own.index() as f32 + 1.0)
}

fn unit_row(world: &World, agent: UnitId, unit: UnitId) -> Fallible<Vec<f32>> {
    let (rules, is_ally) = (world.bundle(), world.side(unit)? == world.side(agent).ok().flatten());
    let mut row = [true, world.is_alive(unit), unit == agent, is_ally].map(f32::from).to_vec();
    row.push(archetype_number(world, Some(unit)));
    row.extend(coordinates(world.place(unit)?));
    let pools = rules.all::<PoolId>().map(|pool| world.pool(unit, pool).map(Number::to_f64));
    let stats = rules.all::<StatId>().map(|stat| world.stat(unit, stat).map(Number::to_f64));
    let stacks = rules.all::<StatusId>().map(|status| world.stacks(unit, status).map(f64::from));
    for value in pools.chain(stats).chain(stacks) {
        row.push(value? as f32);
    }
    Ok(row)
}

fn option_row(world: &World, units: &[UnitId], order: Order<'_>) -> Vec<f32> {
    let row_of = |unit| units.iter().position(|&own| own == unit).map_or(0.0, |row| row as f32 + 1.0);
    let (target, place) = match order.target() {
        Target::Unit(unit) => (row_of(unit), world.place(unit).ok().flatten()),
        Target::Point(point) => (0.0, Some(point)),
        _ => (0.0, None),
    };
    let answer = match order.answers().first().map(|own| own.1) {
        Some(Value::Number(number)) => number.to_f64() as f32,
        Some(Value::Condition(holds)) => holds.into(),
        Some(Value::Unit(Some(unit))) if world.is_thing(unit) == Ok(true) => archetype_number(world, Some(unit)),
        Some(Value::Unit(Some(unit))) => row_of(unit),
        _ => 0.0,
    };
    let [x, y] = coordinates(place);
    vec![order.ability().index() as f32 + 1.0, archetype_number(world, order.this()), target, x, y, answer]
}

impl Episode {
    fn with<T>(&self, body: impl FnOnce(&mut Playing<'_>) -> Fallible<T>) -> Fallible<T> {
        self.0.borrow_mut().with_dependent_mut(|_, playing| body(playing))
    }
}

#[pymethods]
impl Episode {
    #[new]
    fn new(path: PathBuf, mods: Vec<PathBuf>, title: Option<&str>, agent: &str) -> Fallible<Self> {
        let suite = Suite::new(compiler(mods).play(path)?.into_result()?, Engine::default())?;
        let all = &suite.file().battles;
        if all.is_empty() {
            return Err(Failure::new("the file has no `battle` block"));
        }
        let found = Vec::from_iter(suite.file().battles_titled(title).into_iter().map(|at| &all[at]));
        let [battle] = found[..] else {
            let titles = Vec::from_iter(all.iter().map(|own| own.play.title.as_str()));
            return Err(Failure::new(format!("`battle` must name one of the file's battles, which are {titles:?}")));
        };
        Ok(Self(RefCell::new(Game::try_new(suite.prepare(battle)?, |battle| Playing::new(battle, agent))?)))
    }

    fn begin(&self, seed: u64) -> Fallible {
        self.with(|playing| Ok(playing.begin(seed)?))
    }

    fn act(&self, option: Option<usize>) -> Fallible {
        self.with(|playing| Ok(playing.act(option)?))
    }

    /// The names of the columns of a unit's row, and of an option's.
    fn columns(&self) -> Fallible<(Vec<String>, [&'static str; 6])> {
        self.with(|playing| {
            let mut names = UNIT_COLUMNS.to_vec();
            for kind in ["pool", "stat", "status"] {
                names.extend(names_of(playing.world().bundle(), kind)?);
            }
            Ok((names.into_iter().map(str::to_owned).collect(), OPTION_COLUMNS))
        })
    }

    /// The round, a row for each unit that is on a side, and one for each option.
    #[allow(clippy::type_complexity, reason = "it is a plain tuple to Python")]
    fn observe(&self) -> Fallible<(u32, Vec<Vec<f32>>, Vec<Vec<f32>>)> {
        self.with(|playing| {
            let world = playing.world();
            let units = Vec::from_iter(world.units().filter(|&unit| world.side(unit).is_ok_and(|side| side.is_some())));
            let rows = units.iter().map(|&unit| unit_row(world, playing.agent(), unit)).collect::<Fallible<_>>()?;
            Ok((playing.round(), rows, playing.options().map(|order| option_row(world, &units, order)).collect()))
        })
    }

    fn options<'py>(&self, py: Python<'py>) -> Fallible<Vec<Object<'py>>> {
        self.with(|playing| {
            Ok(playing
                .options()
                .map(|order| order_value(py, playing.world().bundle(), order))
                .collect::<PyResult<_>>()?)
        })
    }

    /// Nothing while it goes on; then 1 if the side that the agent began on has won, -1 if another has, and 0 if none has.
    fn result(&self) -> Fallible<Option<i8>> {
        self.with(|playing| {
            let score = |winner| if Some(winner) == playing.side() { 1 } else { -1 };
            Ok(playing.ending().map(|ending| ending.winner.map_or(0, score)))
        })
    }
}
