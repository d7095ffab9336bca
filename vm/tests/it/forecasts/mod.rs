//! Forecasts, against the orders that they foretell.

mod counted;
mod explained;
mod generator;
mod later;
mod like_things;
mod loops;
mod widths;

use ledger_vm::{Bundle, Fraction, Measure, Order, Point, UnitId, World};

const COMMON: &str = "
link team
allegiance team
stat MaxHealth
stat Score
pool Health max MaxHealth whole
damage Health
archetype Side
";

/// A world of `Hero`s in a row, one apart. The first is on one side and the rest are on the other.
struct Field {
    world: World,
    heroes: Vec<UnitId>,
}

impl Field {
    fn new(rules: &str, heroes: i32) -> Self {
        let bundle = crate::skirmish::compile(&format!("{COMMON}{rules}"));
        let mut world = World::new(&bundle, 1);
        let sides = [(); 2].map(|()| world.make(bundle.archetype("Side").unwrap()).finish().unwrap());
        let (hero, team) = (bundle.archetype("Hero").unwrap(), bundle.link("team").unwrap());
        let make = |at| world.make(hero).link(team, sides[usize::from(at > 0)]).at(Point::new(at, 0)).finish().unwrap();
        Self { heroes: (0..heroes).map(make).collect(), world }
    }

    fn bundle(&self) -> &Bundle {
        self.world.bundle()
    }

    /// The first hero's `Act` at the second.
    fn order(&self) -> Order<'static> {
        Order::new(self.heroes[0], self.bundle().ability("Act").unwrap()).at(self.heroes[1])
    }

    fn health(&self, hero: usize) -> Measure {
        Measure::Pool(self.heroes[hero], self.bundle().pool("Health").unwrap())
    }

    fn score(&self, hero: usize) -> Measure {
        Measure::Stat(self.heroes[hero], self.bundle().stat("Score").unwrap())
    }
}

fn ratio(numerator: i64, denominator: u64) -> Fraction {
    Fraction::new(numerator, denominator).unwrap()
}
