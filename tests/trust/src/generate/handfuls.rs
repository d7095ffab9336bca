//! Handfuls, and the numbers that come of them.

use super::*;

impl Generator {
    /// Whether a handful can be had here.
    pub(super) fn wants_handful(&mut self, scope: &Scope, odds: usize) -> bool {
        scope.access >= Access::Query && self.uses(Family::Handfuls, odds)
    }

    /// A literal from 1 to `most`, or any number held to about that.
    fn small(&mut self, most: i64, scope: &Scope, depth: usize) -> Expr {
        if self.percent(70) {
            return Expr::whole(self.between(1, most));
        }
        Expr::Op(Op::Clamp, vec![self.expr(Type::Number, scope, depth), Expr::whole(-1), Expr::Number(most * ONE + 1)])
    }

    fn sides(&mut self) -> i64 {
        self.pick(if self.is_tangled { &[2, 2, 3] } else { &[2, 2, 3, 4, 6] })
    }

    pub(super) fn exploding(&mut self, scope: &Scope, depth: usize) -> Expr {
        let sides = self.sides();
        Expr::Op(Op::Exploding, vec![self.small(sides, scope, depth), self.small(2, scope, depth)])
    }

    /// One that is a handful wherever it stands.
    pub(super) fn handful(&mut self, scope: &Scope, depth: usize) -> Expr {
        let inner = depth.saturating_sub(1);
        match (self.below(10), self.name(Type::Handful, scope)) {
            (0..6, Some(name)) => name,
            (0..2 | 6 | 7, _) if depth > 0 => {
                let parts = vec![self.expected_handful(scope, inner), self.small(3, scope, inner)];
                Expr::Op(self.pick(&[Op::Best, Op::Worst]), parts)
            }
            (_, _) => {
                let die = match self.below(4) {
                    0 if scope.access == Access::Draw => self.exploding(scope, 0),
                    1 | 2 if scope.access == Access::Draw => {
                        Expr::Op(Op::Add, vec![Expr::Dice(1, self.sides()), self.expr(Type::Number, scope, 0)])
                    }
                    _ => self.expr(Type::Number, scope, inner),
                };
                Expr::Op(Op::Dice, vec![self.small(3, scope, inner), die])
            }
        }
    }

    /// One for a place that expects it, where a roll will do.
    pub(super) fn expected_handful(&mut self, scope: &Scope, depth: usize) -> Expr {
        if scope.access < Access::Draw || self.percent(65) {
            return self.expr(Type::Handful, scope, depth);
        }
        let (count, sides) = (self.between(1, 3), self.sides());
        let varying = self.maybe(30, |g| vec![g.small(count, scope, 0), g.small(sides, scope, 0)]);
        Expr::AsHandful(Box::new(varying.map_or(Expr::Dice(count, sides), |parts| Expr::Op(Op::Roll, parts))))
    }

    pub(super) fn score(&mut self, scope: &Scope, depth: usize) -> Expr {
        let op = self.pick(&[Op::Total, Op::Total, Op::Tally, Op::Nth, Op::Matches, Op::Straight, Op::Beats]);
        let mut parts = vec![self.expected_handful(scope, depth + 1)];
        match op {
            Op::Tally => parts.extend([self.small(2, scope, depth), self.small(4, scope, depth)]),
            Op::Nth => parts.push(self.small(3, scope, depth)),
            Op::Beats => parts.push(self.expected_handful(scope, depth)),
            _ => {}
        }
        Expr::Op(op, parts)
    }
}
