//! Names, expressions and the other parts of a line.

use std::fmt::{self, Formatter};

use super::*;

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local(index) => write!(f, "v{index}"),
            name => f.write_str(&word(name)),
        }
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stat(index) => write!(f, "Stat{index}"),
            Self::Pool(index) => write!(f, "Pool{index}"),
            Self::Link(index) => write!(f, "link{index}"),
            Self::Status(index) => write!(f, "Status{index}"),
            Self::Zone(index) => write!(f, "Zone{index}"),
            Self::X | Self::Y | Self::Owner => f.write_str(&word(self)),
        }
    }
}

impl Display for Tag {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(index) => write!(f, "Tag{index}"),
            Self::Status(index) => write!(f, "Status{index}"),
        }
    }
}

impl Op {
    pub fn text(self) -> &'static str {
        match self {
            Self::If => "if",
            Self::Or => "or",
            Self::And => "and",
            Self::Not => "not",
            Self::Equal => "=",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Negate => "negate",
            Self::Min => "min",
            Self::Max => "max",
            Self::Clamp => "clamp",
            Self::Abs => "abs",
            Self::Sign => "sign",
            Self::Floor => "floor",
            Self::Ceil => "ceil",
            Self::Round => "round",
            Self::Sqrt => "sqrt",
            Self::Pow => "pow",
            Self::Mod => "mod",
            Self::Pick => "pick",
            Self::Lookup => "lookup",
            Self::Blend => "blend",
            Self::Point => "point",
            Self::Distance => "distance",
            Self::Toward => "toward",
            Self::Angle => "angle",
            Self::Offset => "offset",
            Self::Alive => "alive",
            Self::Dead => "dead",
            Self::Ally => "ally",
            Self::Enemy => "enemy",
            Self::Roll => "roll",
            Self::Chance => "chance",
            Self::ChanceIn => "chance-in",
            Self::Exploding => "exploding",
            Self::Dice => "dice-of",
            Self::Best => "best",
            Self::Worst => "worst",
            Self::Total => "total",
            Self::Tally => "tally",
            Self::Nth => "nth",
            Self::Matches => "matches",
            Self::Straight => "straight",
            Self::Beats => "beats",
        }
    }
}

const COMPARISON: u8 = 4;
const SUM: u8 = 5;
pub(super) const ATOM: u8 = 8;

impl Expr {
    fn tightness(&self) -> u8 {
        match self {
            Self::Op(Op::If, _) => 0,
            Self::Op(Op::Or, _) => 1,
            Self::Op(Op::And, _) => 2,
            Self::Op(Op::Not, _) => 3,
            Self::Op(Op::Equal | Op::Unequal | Op::Less | Op::AtMost | Op::Greater | Op::AtLeast, _) => COMPARISON,
            Self::Op(Op::Add | Op::Subtract, _) => SUM,
            Self::Op(Op::Multiply | Op::Divide, _) => 6,
            Self::Op(Op::Negate, _) | Self::Number(..0) => 7,
            _ => ATOM,
        }
    }

    pub(super) fn at_least(&self, tightness: u8) -> String {
        if self.tightness() < tightness { format!("({self})") } else { self.to_string() }
    }

    pub(super) fn coordinate(&self) -> String {
        if let Self::Number(raw) = self { decimal(*raw) } else { format!("({self})") }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let own = self.tightness();
        match self {
            Self::Number(raw @ 1..ONE) if raw % 200 == 0 => write!(f, "{}%", raw / 100),
            Self::Number(raw) => f.write_str(&decimal(*raw)),
            Self::Truth(truth) => write!(f, "{truth}"),
            Self::Nobody => f.write_str("none"),
            Self::Now => f.write_str("now"),
            Self::Name(name) => write!(f, "{name}"),
            Self::Is(unit, archetype) => write!(f, "is({unit}, Archetype{archetype})"),
            Self::Contains(zone, pair) => write!(f, "contains({}.Zone{zone}, {})", pair[0].at_least(ATOM), pair[1]),
            Self::Part(path) => write!(f, "{path}"),
            Self::Cooldown(unit, ability) => write!(f, "cooldown({unit}, Ability{ability})"),
            Self::Const(index) => write!(f, "Const{index}"),
            Self::Dice(count, sides) => write!(f, "{count}d{sides}"),
            Self::AsHandful(roll) => write!(f, "{roll}"),
            Self::Field(unit, field) => write!(f, "{}.{field}", unit.at_least(ATOM)),
            Self::PoolMax(unit, pool) => write!(f, "max({}.Pool{pool})", unit.at_least(ATOM)),
            Self::Has(unit, tag) => write!(f, "has({unit}, {tag})"),
            Self::Fact(fact, pair) => write!(f, "fact(Fact{fact}, {}, {})", pair[0], pair[1]),
            Self::Call(formula, arguments) => write!(f, "formula{formula}({})", joined(arguments, ", ")),
            Self::Fold(fold) => match &**fold {
                (query, Fold::Count) => write!(f, "count({query})"),
                (query, Fold::First) => write!(f, "first({query})"),
                (query, Fold::Last) => write!(f, "last({query})"),
                (query, Fold::Random) => write!(f, "random({query})"),
                (query, Fold::Sum(by)) => write!(f, "sum({query} by {by})"),
                (query, Fold::Lowest(by)) => write!(f, "lowest({query} by {by})"),
                (query, Fold::Highest(by)) => write!(f, "highest({query} by {by})"),
            },
            Self::Op(Op::If, parts) => write!(f, "if {} then {} else {}", parts[0], parts[1], parts[2]),
            Self::Op(Op::Not, parts) => write!(f, "not {}", parts[0].at_least(own)),
            Self::Op(Op::Negate, parts) => write!(f, "-{}", parts[0].at_least(own)),
            Self::Op(Op::Angle, parts) => write!(f, "round(angle({}))", joined(parts, ", ")),
            Self::Op(Op::ChanceIn, parts) => write!(f, "chance({} in {})", parts[0], parts[1]),
            Self::Op(op @ (Op::Lookup | Op::Blend), parts) => write!(f, "{}(Curve.Cell, {})", op.text(), parts[0]),
            Self::Op(Op::Dice, parts) => write!(f, "dice({} of {})", parts[0], parts[1]),
            Self::Op(op, parts) if own == ATOM => write!(f, "{}({})", op.text(), joined(parts, ", ")),
            Self::Op(op, parts) => {
                let left = parts[0].at_least(own + u8::from(own == COMPARISON));
                write!(f, "{left} {} {}", op.text(), parts[1].at_least(own + 1))
            }
        }
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}.Status{}", self.unit.at_least(ATOM), self.status)?;
        self.from.iter().try_for_each(|from| write!(f, "({from})"))?;
        match self.part {
            Part::Stacks => Ok(()),
            Part::Value(name) => write!(f, ".{name}"),
            part => write!(f, ".{}", word(part)),
        }
    }
}

impl Display for Query {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.members {
            Members::Units(relation) => write!(f, "{} {}", word(relation), self.name),
            Members::Things => write!(f, "thing {}", self.name),
            Members::InZone(unit, zone) => write!(f, "thing {} in {}.Zone{zone}", self.name, unit.at_least(ATOM)),
            Members::Cells => write!(f, "cell {}", self.name),
        }?;
        if let Some((range, centre)) = &self.within {
            write!(f, " within {range}{}", optional(" of ", centre.as_ref()))?;
        }
        f.write_str(&optional(" where ", self.filter.as_ref()))
    }
}

impl Display for Choice {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { name, among, by, default } = self;
        match among {
            Among::Numbers(low, high) => write!(f, "choose {name} from {low} to {high}"),
            Among::Query(query) => write!(f, "choose {query}"),
            Among::Points(within) => write!(f, "choose point {name} within {within}"),
            Among::Conditions => write!(f, "choose whether {name}"),
        }?;
        write!(f, "{}{}", optional(" by ", by.as_ref()), optional(" default ", default.as_ref()))
    }
}

impl Display for Span {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self(Expr::Number(raw @ 0..), Clock::Seconds) => write!(f, "{}s", decimal(*raw)),
            Self(length, clock) => write!(f, "{} {}", length.at_least(SUM), word(clock)),
        }
    }
}

impl Display for When {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Raised(event) => write!(f, "Event{event}"),
            _ => f.write_str(&word(self).replace("turn", "turn ")),
        }
    }
}

/// With the space that follows it.
impl Display for Timing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if *self == Self::Usual { Ok(()) } else { write!(f, "{} ", word(self)) }
    }
}

impl Display for Hook {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let event = format!("{}{}", self.when, optional(" ", self.tag));
        match &self.watch {
            Some((relation, within)) => {
                write!(f, "{} {event}{}", word(relation), optional(" within ", within.as_ref()))
            }
            None => f.write_str(&event),
        }
    }
}

impl Display for At {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => Ok(()),
            Self::One(target) => write!(f, " at {target}"),
            Self::Coordinates(x, y) => write!(f, " at {} {}", x.coordinate(), y.coordinate()),
        }
    }
}

impl Display for PlanLine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let verb = self.ability.map_or("pass".to_owned(), |ability| format!("Ability{ability}"));
        let at = self.alias.map_or_else(|| self.at.to_string(), |name| format!(" at {name}"));
        write!(f, "{verb}{at}{}{}", settings(&self.with), optional(" if ", self.condition.as_ref()))
    }
}
