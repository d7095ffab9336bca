//! Handfuls, and dice that explode.

use super::{arithmetic::*, *};

impl Reference<'_> {
    fn keep(&mut self, mut dice: Vec<i64>) -> Value {
        dice.sort_by_key(|die| -die);
        self.handfuls.push(dice);
        Value::Handful(self.handfuls.len() - 1)
    }

    pub(super) fn dice(&mut self, count: i64, sides: i64) -> Flow<Vec<i64>> {
        (0..if sides < 1 { 0 } else { count.min(1_000) }).map(|_| Ok(self.draw(1, sides)? * ONE)).collect()
    }

    pub(super) fn dice_apart(&mut self, roll: &Expr, scope: &mut Scope) -> Flow<Value> {
        self.cover("roll-as-a-handful");
        let (count, sides) = match roll {
            Expr::Dice(count, sides) => (*count, *sides),
            Expr::Op(Op::Roll, parts) => (self.number(&parts[0], scope)? / ONE, self.number(&parts[1], scope)? / ONE),
            _ => unreachable!("{roll} is a roll"),
        };
        self.dice(count, sides).map(|dice| self.keep(dice))
    }

    pub(super) fn dice_of(&mut self, count: &Expr, die: &Expr, scope: &mut Scope) -> Flow<Value> {
        let mut dice = Vec::new();
        for _ in 0..(self.number(count, scope)? / ONE).min(1_000) {
            self.step()?;
            dice.push(self.number(die, scope)?);
        }
        Ok(self.keep(dice))
    }

    pub(super) fn exploding(&mut self, sides: i64, mut extra: i64) -> Flow<Value> {
        let mut sum = 0;
        while let Some(&die) = self.dice(1, sides)?.first() {
            (sum, extra) = (add(sum, die), extra - 1);
            if die < sides * ONE || extra < 0 {
                break;
            }
            self.cover("explosion");
        }
        Ok(Value::Number(sum))
    }

    /// A function whose first operand is a handful.
    pub(super) fn of_handful(&mut self, op: Op, operands: &[Value]) -> Value {
        let dice_in = |operand: Value| match operand {
            Value::Handful(index) => self.handfuls[index].clone(),
            _ => unreachable!("{operand:?} is a handful"),
        };
        let (dice, number) = (dice_in(operands[0]), |at: usize| operands[at].number());
        let cut = || usize::try_from(number(1) / ONE).unwrap_or(0);
        let count = match op {
            Op::Best => return self.keep(dice.into_iter().take(cut()).collect()),
            Op::Worst => return self.keep(dice.into_iter().rev().take(cut()).collect()),
            Op::Total => return Value::Number(result(dice.into_iter().map(i128::from).sum())),
            Op::Nth => return Value::Number(cut().checked_sub(1).and_then(|at| dice.get(at)).copied().unwrap_or(0)),
            Op::Tally => dice.iter().filter(|&&die| number(1) <= die && die <= number(2)).count(),
            Op::Matches => dice.iter().map(|die| dice.iter().filter(|&other| other == die).count()).max().unwrap_or(0),
            Op::Straight => {
                let run = |die: &i64| (0..).take_while(|step| dice.contains(&(die + step * ONE))).count();
                dice.iter().map(run).max().unwrap_or(0)
            }
            _ => dice.iter().zip(dice_in(operands[1])).filter(|&(&own, other)| own > other).count(),
        };
        Value::Number(count as i64 * ONE)
    }
}
