//! The one table of built-in functions. A function that is one instruction needs only its row here.

use ledger_vm::format::{INSTRUCTIONS, Instr, Instr::*, Operand, Type};

/// A built-in function.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// What a designer calls it.
    pub name: &'static str,
    /// How a call is written.
    pub example: &'static str,
    /// A sentence or two on the word, with code between backticks.
    pub meaning: &'static str,
    /// The instruction that a call is, with its inputs numbered as the arguments are.
    instr: Option<Instr>,
}

/// Every one. Those that aren't one instruction are typed in `check::call`.
#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    row("min", "min(a, b, …)", "The least of some numbers, or a stat's lower limit."),
    row("max", "max(a, b, …) | max(holder.Health)", "The greatest of some numbers, or the upper limit of a pool or a stat."),
    row("clamp", "clamp(value, low, high)", "A number, held between two others."),
    row("abs", "abs(value)", "A number without its sign.").is(Abs { to: 0, a: 0 }),
    row("sign", "sign(value)", "-1, 0 or 1.").is(Sign { to: 0, a: 0 }),
    row("floor", "floor(value)", "A number, rounded down.").is(Floor { to: 0, a: 0 }),
    row("ceil", "ceil(value)", "A number, rounded up.").is(Ceil { to: 0, a: 0 }),
    row("round", "round(value)", "As a call, the nearest whole number. In a battle, how many rounds have begun.").is(Round { to: 0, a: 0 }),
    row("sqrt", "sqrt(value)", "A square root.").is(Sqrt { to: 0, a: 0 }),
    row("pow", "pow(base, exponent)", "A number raised to a power.").is(Pow { to: 0, a: 0, b: 1 }),
    row("mod", "mod(a, b)", "A remainder, with the sign of the divisor.").is(Mod { to: 0, a: 0, b: 1 }),
    row("pick", "pick(index, first, second, …)", "One of several choices, counted from 0."),
    row("lookup", "lookup(Levels.Xp, holder.Level)", "A table's cell, in the last row whose first column is at most the number."),
    row("blend", "blend(Levels.Xp, holder.Level)", "As `lookup`, but on the straight line between two rows."),
    row("point", "point(x, y)", "A place, rather than a unit.").is(Point { to: 0, x: 0, y: 1 }),
    row("distance", "distance(holder, target)", "How far apart two units or places are, by the metric."),
    row("toward", "toward(holder, target, 3)", "The place so far from the first, on the straight line through the second.").is(Toward { to: 0, a: 0, b: 1, length: 2 }),
    row("angle", "angle(holder, target, foe)", "The angle at the first between the other two, from 0 to 180 degrees.").is(Angle { to: 0, a: 0, b: 1, c: 2 }),
    row("offset", "offset(holder, target, foe)", "How far the third is from the segment between the first two.").is(Offset { to: 0, a: 0, b: 1, c: 2 }),
    row("fact", "fact(Cover, holder, target)", "A number about two units or places that only the game can answer, such as cover. A play stands in for the game."),
    row("has", "has(target, Fire)", "Whether a unit's archetype or one of its statuses has a tag."),
    row("is", "is(target, Soldier)", "Whether a unit is of an archetype, or of one that inherits from it."),
    row("contains", "contains(holder.Hand, card)", "Whether a thing is in a unit's zone."),
    row("cooldown", "cooldown(holder, Dash)", "How long an ability must wait between uses. As a call, how much of that is left."),
    row("alive", "alive(target)", "Whether a unit lives.").is(Alive { to: 0, unit: 0 }),
    row("dead", "dead(target)", "Whether a unit has died. In a `target` line, asks for one that has.").is(Dead { to: 0, unit: 0 }),
    row("ally", "ally(holder, target)", "A unit on the same side, itself included.").is(Ally { to: 0, a: 0, b: 1 }),
    row("enemy", "enemy(holder, target)", "A unit on another side.").is(Enemy { to: 0, a: 0, b: 1 }),
    row("count", "count(enemy foe within 3)", "How many living units fit a query."),
    row("sum", "sum(ally friend by friend.Health)", "The total of a number over the units that fit a query."),
    row("lowest", "lowest(enemy foe by foe.Health)", "The unit of a query for which a number is least, or `none`."),
    row("highest", "highest(enemy foe by foe.Health)", "The unit of a query for which a number is greatest, or `none`."),
    row("first", "first(enemy foe within 3)", "The unit of a query that was made earliest, or `none`."),
    row("last", "last(enemy foe within 3)", "The unit of a query that was made latest, or `none`."),
    row("random", "random(enemy foe within 3)", "One unit of a query, each as likely as the next, or `none`. In a plan, it takes any option so."),
    row("roll", "roll(count, sides)", "The total of so many dice with so many sides.").is(Roll { to: 0, count: 0, sides: 1 }),
    row("dice", "dice(5 of 1d6)", "A handful: the second value, worked out anew so many times. Before a parameter, marks it as a handful."),
    row("exploding", "exploding(sides, 3)", "One die, and another for as long as the last showed its top face, so many more at most.").is(Explode { to: 0, sides: 0, extra: 1 }),
    row("best", "best(4d6, 3)", "The handful of so many of a handful's highest dice. In a plan, it takes the option with the highest mean of its `by`.").is(Best { to: 0, dice: 0, count: 1 }),
    row("worst", "worst(2d20, 1)", "The handful of so many of a handful's lowest dice.").is(Worst { to: 0, dice: 0, count: 1 }),
    row("total", "total(best(4d6, 3))", "The sum of a handful.").is(Total { to: 0, dice: 0 }),
    row("tally", "tally(8d10, 8, 10)", "How many of a handful are from one number to another.").is(Tally { to: 0, dice: 0, low: 1, high: 2 }),
    row("nth", "nth(3d20, 2)", "A handful's highest die, its second highest and so on; 0 if it has too few.").is(Nth { to: 0, dice: 0, rank: 1 }),
    row("matches", "matches(5d6)", "The most dice of a handful that are equal.").is(Matches { to: 0, dice: 0 }),
    row("straight", "straight(5d6)", "The longest run in a handful of values that rise by 1.").is(Straight { to: 0, dice: 0 }),
    row("beats", "beats(3d6, 2d6)", "With two handfuls paired from the highest down, the pairs that the first one wins.").is(Beats { to: 0, dice: 0, others: 1 }),
    row("chance", "chance(25%) | chance(1 in 6)", "Draws, and is true this often.").is(Chance { to: 0, odds: 0 }),
    row("won", "won(squad)", "Whether a side is the only one left."),
];

const fn row(name: &'static str, example: &'static str, meaning: &'static str) -> Function {
    Function { name, example, meaning, instr: None }
}

impl Function {
    const fn is(self, instr: Instr) -> Self {
        Self { instr: Some(instr), ..self }
    }

    /// The function of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|function| function.name == name)
    }

    /// If it is one instruction: that, the types that it takes, and the one that it gives.
    pub(crate) fn signature(&self) -> Option<(Instr, Vec<Type>, Type)> {
        let instr = self.instr?;
        let (mut takes, mut gives) = (Vec::new(), None);
        for operand in INSTRUCTIONS[usize::from(instr.opcode())].operands {
            match *operand {
                Operand::In(kind) => takes.push(kind?),
                Operand::Out(kind) => gives = kind,
                _ => return None,
            }
        }
        Some((instr, takes, gives?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_instruction_takes_its_arguments_in_order() {
        for function in FUNCTIONS.iter().filter(|function| function.instr.is_some()) {
            let (instr, takes, _) = function.signature().expect(function.name);
            assert_eq!(instr.values()[1..], Vec::from_iter(0..takes.len() as u16), "{}", function.name);
        }
    }
}
