//! The one table of instructions. The encoder, decoder, operand checks and disassembler are all driven by it.
//!
//! Code is structured, which is how the verifier knows that it ends:
//!
//! ```text
//! head: Repeat n, exit        Query | QueryNear              a list of units, until EndQuery
//!       ...                   head: Scan u, exit | Each u, exit
//!       Loop head                   ...                      Reject only directly in a Scan
//! exit:                             Loop head
//!                             exit: ...                      more passes, Count or Random
//!                             EndQuery
//! ```
//!
//! Every other jump goes forward and stays in the loop or query that it is in; it may land on the closing `Loop`
//! or `EndQuery`. `Scan`, `Each`, `Count` and `Random` stand directly in their query, not in a deeper loop.

use arrayvec::ArrayVec;

use super::Type;

/// What an operand names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A register or constant that is read. `None` is any type, the same as the instruction's other register.
    In(Option<Type>),
    /// A register that is written.
    Out(Option<Type>),
    /// A register that is read and then written.
    InOut(Type),
    /// The index of an instruction.
    Label,
    /// An index into the catalog's stats.
    Stat,
    /// An index into the catalog's pools.
    Pool,
    /// An index into the catalog's links.
    Link,
    /// An index into the catalog's statuses.
    Status,
    /// A tag; see [`Catalog::tags`](super::Catalog::tags).
    Tag,
    /// An index into the catalog's facts.
    Fact,
    /// An index into the catalog's abilities.
    Ability,
    /// An index into the catalog's reasons.
    Reason,
    /// A [`Relation`](super::Relation), by its number.
    Relation,
    /// An index into the function's tables.
    Table,
    /// An index into the function's deals.
    Deal,
    /// An index into the function's applies.
    Apply,
    /// An index into the function's makes.
    Make,
    /// An index into the function's acts.
    Act,
}

/// What an instruction may do, which decides where it may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Reads and writes registers, or jumps forward.
    Pure,
    /// Reads one unit's own stats, pools, statuses or tags.
    Own,
    /// Reads anything else about the world.
    Read,
    /// Part of a loop or a query.
    Loop,
    /// Takes draws.
    Draw,
    /// Changes the world or queues something.
    Effect,
    /// Part of an ability's head.
    Head,
    /// Ends the function.
    Exit,
}

/// The most operands that an instruction has.
pub const MOST_OPERANDS: usize = 4;

macro_rules! operand {
    (Number) => {
        Operand::In(Some(Type::Number))
    };
    (Condition) => {
        Operand::In(Some(Type::Condition))
    };
    (Unit) => {
        Operand::In(Some(Type::Unit))
    };
    (Place) => {
        Operand::In(Some(Type::Place))
    };
    (Any) => {
        Operand::In(None)
    };
    (out Any) => {
        Operand::Out(None)
    };
    (out $type:ident) => {
        Operand::Out(Some(Type::$type))
    };
    (inout $type:ident) => {
        Operand::InOut(Type::$type)
    };
    ($other:ident) => {
        Operand::$other
    };
}

macro_rules! instructions {
    ($($opcode:literal $class:ident $name:ident { $($field:ident: $($kind:ident)+),* } $meaning:literal;)*) => {
        /// One instruction, decoded.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs, reason = "each variant's line explains its operands")]
        pub enum Instr {
            $(#[doc = $meaning] $name { $($field: u16),* },)*
        }

        /// Every instruction, in the order of their numbers.
        pub const INSTRUCTIONS: &[Description] = &[$(Description {
            opcode: $opcode,
            name: stringify!($name),
            class: Class::$class,
            fields: &[$(stringify!($field)),*],
            operands: &[$(operand!($($kind)+)),*],
            meaning: $meaning,
        }),*];

        impl Instr {
            /// Its fixed number.
            pub fn opcode(&self) -> u8 {
                match self { $(Self::$name { .. } => $opcode,)* }
            }

            /// Its operands' values, in the order of [`Description::operands`].
            pub fn values(&self) -> ArrayVec<u16, MOST_OPERANDS> {
                let mut values = ArrayVec::new();
                match *self { $(Self::$name { $($field),* } => { $(values.push($field);)* })* }
                values
            }

            /// The instruction with this number and these operands, if there is one.
            pub fn assemble(opcode: u8, values: &[u16]) -> Option<Self> {
                match (opcode, values) {
                    $(($opcode, &[$($field),*]) => Some(Self::$name { $($field),* }),)*
                    _ => None,
                }
            }
        }
    };
}

/// A row of the instruction table.
#[derive(Debug)]
pub struct Description {
    /// Its number in a bundle, which never changes.
    pub opcode: u8,
    /// Its name in a listing.
    pub name: &'static str,
    /// What it may do.
    pub class: Class,
    /// Its operands' names.
    pub fields: &'static [&'static str],
    /// Its operands' kinds.
    pub operands: &'static [Operand],
    /// What it does.
    pub meaning: &'static str,
}

instructions! {
    0 Exit End {} "Ends a block.";
    1 Exit Return { value: Number } "Ends an expression with its value.";
    2 Exit Cancel {} "Ends a `before` block and stops its event.";
    3 Pure Move { to: out Any, from: Any } "`to = from`.";
    4 Pure Add { to: out Number, a: Number, b: Number } "`to = a + b`.";
    5 Pure Sub { to: out Number, a: Number, b: Number } "`to = a - b`.";
    6 Pure Mul { to: out Number, a: Number, b: Number } "`to = a * b`.";
    7 Pure Div { to: out Number, a: Number, b: Number } "`to = a / b`.";
    8 Pure Mod { to: out Number, a: Number, b: Number } "`to = mod(a, b)`.";
    9 Pure Min { to: out Number, a: Number, b: Number } "`to = min(a, b)`.";
    10 Pure Max { to: out Number, a: Number, b: Number } "`to = max(a, b)`.";
    11 Pure Neg { to: out Number, a: Number } "`to = -a`.";
    12 Pure Abs { to: out Number, a: Number } "`to = abs(a)`.";
    13 Pure Sign { to: out Number, a: Number } "`to = sign(a)`.";
    14 Pure Floor { to: out Number, a: Number } "`to = floor(a)`.";
    15 Pure Ceil { to: out Number, a: Number } "`to = ceil(a)`.";
    16 Pure Round { to: out Number, a: Number } "`to = round(a)`.";
    17 Pure Sqrt { to: out Number, a: Number } "`to = sqrt(a)`.";
    18 Pure Less { to: out Condition, a: Number, b: Number } "`to = a < b`.";
    19 Pure AtMost { to: out Condition, a: Number, b: Number } "`to = a <= b`.";
    20 Pure Equal { to: out Condition, a: Number, b: Number } "`to` is whether `a = b`.";
    21 Pure Not { to: out Condition, a: Condition } "`to = not a`.";
    22 Pure Point { to: out Place, x: Number, y: Number } "`to = point(x, y)`.";
    23 Pure X { to: out Number, place: Place } "`to = place.x`, or 0 if it is no place.";
    24 Pure Y { to: out Number, place: Place } "`to = place.y`, or 0 if it is no place.";
    25 Pure Distance { to: out Number, a: Place, b: Place } "`to = distance(a, b)`.";
    26 Pure Jump { label: Label } "Goes to `label`.";
    27 Pure JumpIf { test: Condition, label: Label } "Goes to `label` if `test` holds.";
    28 Pure JumpUnless { test: Condition, label: Label } "Goes to `label` unless `test` holds.";
    29 Pure JumpLess { a: Number, b: Number, label: Label } "Goes to `label` if `a < b`.";
    30 Pure JumpAtMost { a: Number, b: Number, label: Label } "Goes to `label` if `a <= b`.";
    31 Pure JumpEqual { a: Number, b: Number, label: Label } "Goes to `label` if `a = b`.";
    32 Pure JumpUnequal { a: Number, b: Number, label: Label } "Goes to `label` if `a != b`.";
    33 Pure ValueTable { value: Number, table: Table } "Enters the first band whose bound is above `value`.";
    34 Own Stat { to: out Number, unit: Unit, stat: Stat } "`to = unit.stat`.";
    35 Own Pool { to: out Number, unit: Unit, pool: Pool } "`to = unit.pool`.";
    36 Own PoolMax { to: out Number, unit: Unit, pool: Pool } "`to = max(unit.pool)`.";
    37 Own Stacks { to: out Number, unit: Unit, status: Status } "`to = unit.status`.";
    38 Own Has { to: out Condition, unit: Unit, tag: Tag } "`to = has(unit, tag)`.";
    39 Read Link { to: out Unit, unit: Unit, link: Link } "`to = unit.link`.";
    40 Read PlaceOf { to: out Place, unit: Unit } "`to` is where `unit` stands, or no place.";
    41 Read Apart { to: out Number, a: Unit, b: Unit } "`to = distance(a, b)`.";
    42 Read Fact { to: out Number, fact: Fact, a: Unit, b: Unit } "`to = fact(fact, a, b)`.";
    43 Read Same { to: out Condition, a: Unit, b: Unit } "`to` is whether `a = b`; a gone unit equals `none`.";
    44 Read Alive { to: out Condition, unit: Unit } "`to = alive(unit)`.";
    45 Read Dead { to: out Condition, unit: Unit } "`to = dead(unit)`.";
    46 Read Ally { to: out Condition, a: Unit, b: Unit } "`to = ally(a, b)`.";
    47 Read Enemy { to: out Condition, a: Unit, b: Unit } "`to = enemy(a, b)`.";
    48 Draw Roll { to: out Number, count: Number, sides: Number } "`to = roll(count, sides)`.";
    49 Draw Chance { to: out Condition, odds: Number } "`to = chance(odds)`.";
    50 Draw ChanceIn { to: out Condition, below: Number, size: Number } "`to = chance(below in size)`.";
    51 Draw DrawTable { size: Number, table: Table } "Draws out of `size` and enters that band of `table`.";
    52 Draw Random { to: out Unit } "`to` is one of the query's units, or `none` with no draw.";
    53 Loop Repeat { count: inout Number, exit: Label } "Takes 1 from `count` as a step, or leaves if it is below 1.";
    54 Loop Loop { head: Label } "Goes back to the `Repeat`, `Scan` or `Each` that it closes.";
    55 Loop Query { relation: Relation } "Lists the living units so related to `holder`, a step each.";
    56 Loop QueryNear { relation: Relation, around: Place, within: Number } "As `Query`, near `around`.";
    57 Loop Scan { unit: out Unit, exit: Label } "Takes the query's next unit, or rewinds and leaves.";
    58 Loop Each { unit: out Unit, exit: Label } "As `Scan`, but skips the dead and gone, and is a step.";
    59 Loop Reject {} "Drops the scanned unit from the query.";
    60 Loop Count { to: out Number } "`to` is how many units the query holds.";
    61 Loop Lowest { best: inout Unit, record: inout Number, unit: Unit, by: Number }
        "If `best` is `none` or `by < record`: `best = unit`, `record = by`.";
    62 Loop Highest { best: inout Unit, record: inout Number, unit: Unit, by: Number }
        "If `best` is `none` or `by > record`: `best = unit`, `record = by`.";
    63 Loop EndQuery {} "Closes the query.";
    64 Head Reach { distance: Number, within: Number } "Refuses `OutOfRange` unless `distance <= within`.";
    65 Head Require { test: Condition, reason: Reason } "Refuses `Requirement` unless `test` holds.";
    66 Head Pay {} "Refuses `CannotAfford`, or pays the ability's costs and starts its cooldown.";
    67 Effect Deal { amount: Number, victim: Unit, dealer: Unit, deal: Deal } "`deal amount to victim by dealer`.";
    68 Effect GivePool { unit: Unit, pool: Pool, amount: Number } "`give pool amount to unit`.";
    69 Effect TakePool { unit: Unit, pool: Pool, amount: Number } "`take pool amount from unit`.";
    70 Effect SetPool { unit: Unit, pool: Pool, value: Number } "`set unit.pool = value`.";
    71 Effect Fill { unit: Unit, pool: Pool } "`fill pool on unit`.";
    72 Effect GiveStat { unit: Unit, stat: Stat, amount: Number } "`give stat amount to unit`.";
    73 Effect TakeStat { unit: Unit, stat: Stat, amount: Number } "`take stat amount from unit`.";
    74 Effect SetStat { unit: Unit, stat: Stat, value: Number } "`set unit.stat = value`.";
    75 Effect SetLink { unit: Unit, link: Link, value: Unit } "`set unit.link = value`.";
    76 Effect SetX { unit: Unit, value: Number } "`set unit.x = value`.";
    77 Effect SetY { unit: Unit, value: Number } "`set unit.y = value`.";
    78 Effect Apply { unit: Unit, apply: Apply } "Applies a status to `unit`, with `holder` as its source.";
    79 Effect TakeStacks { unit: Unit, status: Status, amount: Number } "`take status amount from unit`.";
    80 Effect Remove { unit: Unit, tag: Tag } "`remove tag from unit`.";
    81 Effect Revive { unit: Unit, amount: Number } "`revive unit with amount`.";
    82 Effect Reset { unit: Unit, ability: Ability } "`reset ability on unit`.";
    83 Effect Make { to: out Unit, make: Make } "`to` is a new unit.";
    84 Effect Unmake { unit: Unit } "`unmake unit`.";
    85 Effect Act { actor: Unit, act: Act } "Queues an order for `actor`.";
}

impl Instr {
    /// Its row of the table.
    pub fn description(&self) -> &'static Description {
        &INSTRUCTIONS[usize::from(self.opcode())]
    }

    /// What it may do.
    pub fn class(&self) -> Class {
        self.description().class
    }

    /// Its operands, each with its kind.
    pub fn operands(&self) -> impl Iterator<Item = (Operand, u16)> + use<> {
        self.description().operands.iter().copied().zip(self.values())
    }

    /// The same instruction with each operand rewritten.
    pub fn map_operands(&self, mut rewrite: impl FnMut(Operand, u16) -> u16) -> Self {
        let values: ArrayVec<u16, MOST_OPERANDS> = self.operands().map(|(kind, value)| rewrite(kind, value)).collect();
        Self::assemble(self.opcode(), &values).unwrap_or(*self)
    }
}
