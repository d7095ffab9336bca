//! The workloads' rules, which are ordinary content.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use ledger_compiler::{Compiler, DiskFiles, MemoryFiles};
use ledger_jit::Warmup;
use ledger_vm::{Bundle, Number, Point, UnitId, World};

use crate::Engine;

/// The source of the shot.
pub static SHOT: LazyLock<String> = LazyLock::new(|| read("benchmarks/shot.ledger"));
/// The source of the strike.
pub static STRIKE: LazyLock<String> = LazyLock::new(|| read("benchmarks/strike.ledger"));
/// The source of the skirmish.
pub static SKIRMISH: LazyLock<String> = LazyLock::new(|| read("benchmarks/skirmish.ledger"));

/// The seed of every world.
pub const SEED: u64 = 1;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../content").join(name)
}

/// The text of a file of `content`.
pub fn read(name: &str) -> String {
    fs::read_to_string(path(name)).expect("a checkout")
}

/// Compiles a catalog of `content` to the bytes of its bundle.
pub fn build_file(name: &str) -> Vec<u8> {
    let compiled = Compiler::new(&DiskFiles).catalog(path(name)).expect("a checkout");
    compiled.into_result().expect("rules that compile").bytes().to_vec()
}

/// Compiles a catalog, which may include the shot or the strike, to the bytes of its bundle.
pub fn build(source: &str) -> Vec<u8> {
    let files = MemoryFiles::new()
        .with("rules.ledger", source)
        .with("shot.ledger", SHOT.as_str())
        .with("strike.ledger", STRIKE.as_str());
    let compiled = Compiler::new(&files).catalog("rules.ledger").expect("a file in memory");
    compiled.into_result().expect("rules that compile").bytes().to_vec()
}

/// A world of these rules with two sides, to which units are added in turn.
pub struct Field {
    /// The world.
    pub world: World,
    /// The units that have been added.
    pub units: Vec<UnitId>,
    /// The units that stand for the sides.
    pub sides: [UnitId; 2],
}

impl Field {
    /// An empty one.
    pub fn new(source: &str, engine: Engine) -> Self {
        Self::of(&build(source), engine)
    }

    /// An empty one, from the bytes of a bundle.
    pub fn of(bytes: &[u8], engine: Engine) -> Self {
        let bundle = Bundle::load(bytes).expect("the compiler's own bundle");
        let bundle = if engine.compiles() { ledger_jit::accelerate(&bundle, Warmup::Ahead) } else { bundle };
        let (mut world, side) = (World::new(&bundle, SEED), bundle.archetype("Side").expect("a side"));
        let sides = [(); 2].map(|()| world.make(side).finish().expect("room for a side"));
        Self { world, units: Vec::new(), sides }
    }

    /// Adds a unit, on the other side from the last.
    pub fn add(&mut self, archetype: &str, bases: &[(&str, f32)], x: f32, y: f32) {
        let bundle = self.world.bundle().clone();
        let making = self.world.make(bundle.archetype(archetype).expect("a known archetype"));
        let making =
            making.link(bundle.link("team").expect("a team"), self.sides[self.units.len() % 2]).at(point(x, y));
        let making = bases
            .iter()
            .fold(making, |making, &(stat, base)| making.base(bundle.stat(stat).expect("a known stat"), number(base)));
        self.units.push(making.finish().expect("room for a unit"));
    }

    /// How far below their maxes these pools are, over all units.
    pub fn lost(&self, pools: &[&str]) -> u64 {
        let lost_in = |name: &&str| {
            let pool = self.world.bundle().pool(name).expect("a known pool");
            let lost = |&unit| {
                Ok::<_, ledger_vm::Error>((self.world.pool_max(unit, pool)? - self.world.pool(unit, pool)?).whole())
            };
            self.units.iter().map(|unit| lost(unit).expect("no unit is unmade") as u64).sum::<u64>()
        };
        pools.iter().map(lost_in).sum()
    }
}

fn number(value: f32) -> Number {
    Number::from_f64(value.into()).expect("a finite number")
}

/// The point at these coordinates.
pub fn point(x: f32, y: f32) -> Point {
    Point::new(number(x), number(y))
}
