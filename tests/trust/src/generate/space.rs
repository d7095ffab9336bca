//! Cells, geometry and maps.

use super::*;
use crate::script::{Call, Ground, Terrain};

impl Generator {
    /// Its range is small, since each cell is a step.
    pub(super) fn cell_query(&mut self, scope: &Scope, depth: usize) -> (Query, Scope) {
        let (name, outer) = (self.local(), scope.at_most(Access::Query));
        let any = self.maybe(30, |g| {
            Expr::Op(Op::Clamp, vec![g.expr(Type::Number, &outer, depth), Expr::whole(0), Expr::whole(2)])
        });
        let range = any.unwrap_or(Expr::Number(self.between(1, 3) * ONE / 2));
        let centre = self.maybe(if scope.has(Name::Holder) { 50 } else { 100 }, |g| g.somewhere(&outer, depth));
        let inner = outer.with(&[(name, Type::Place)]);
        let filter = self.maybe(40, |g| g.expr(Type::Condition, &inner, depth + 1));
        (Query { members: Members::Cells, name, within: Some((range, centre)), filter }, inner)
    }

    pub(super) fn place_in_space(&mut self, scope: &Scope, depth: usize) -> Expr {
        if scope.access >= Access::Query && !self.is_for_lanes() && self.percent(50) {
            return self.fold(Type::Place, scope, depth);
        }
        Expr::Op(
            Op::Toward,
            vec![self.somewhere(scope, depth), self.somewhere(scope, depth), self.expr(Type::Number, scope, depth)],
        )
    }

    pub(super) fn number_in_space(&mut self, scope: &Scope, depth: usize) -> Expr {
        let [a, b, c] = [(); 3].map(|()| self.somewhere(scope, depth));
        match self.below(4) {
            0 | 1 if scope.sees_all => Expr::Fact(self.below(self.catalog.facts), Box::new([a, b])),
            which => Expr::Op([Op::Angle, Op::Offset][which % 2], vec![a, b, c]),
        }
    }

    pub(super) fn ground(&mut self, fact: usize) -> Call {
        let (map, scale) = self.map();
        Call::PlaceCallback(fact, if self.percent(20) { Ground::Terrain(Terrain { scale }) } else { Ground::Map(map) })
    }

    /// With what a crate on it is worth.
    pub(super) fn map(&mut self) -> (Map, i64) {
        let (values, walls) = ([self.amount(), self.amount()], self.pick(&[10, 25, 45]));
        let line = self.pick(&[MapLine::Sight, MapLine::Cover(values), MapLine::Path, MapLine::Ground(values)]);
        let row = |_| (0..9).map(|_| if self.percent(walls) { self.pick(&['#', '#', 'c']) } else { '.' }).collect();
        (Map { rows: (0..8).map(row).collect(), line }, values[0])
    }
}
