//! The one table of instructions. A row gives an instruction's number, where it may stand, what of the world it touches,
//! its operands and, if it is pure, its function. Encoding, checking, listing, folding and footprints all come from it.
//!
//! Code is structured, which is how the verifier knows that it ends:
//!
//! ```text
//! head: Repeat | Until exit   Query | QueryNear              a list of units, until EndQuery
//!       ...                   head: Scan u, exit | Each u, exit
//!       Loop head                   ...                      Reject only directly in a Scan
//! exit:                             Loop head
//!                             exit: ...                      more passes, Count or Random
//!                             EndQuery
//! ```
//!
//! Every other jump goes forward and stays in the loop or query that it is in; it may land on the closing `Loop`
//! or `EndQuery`. `Scan`, `Each`, `Count` and `Random` stand directly in their query, not in a deeper loop. A `QueryCells`
//! has `ScanCell`, `EachCell` and `RandomCell` in their places. `dice(n of E)` is a `Dice`, and a `Repeat` that ends with its `AddDie`.

use arrayvec::ArrayVec;

use super::operands::{Access, Class, Operand, Reg, Type, part};
use crate::math::{self, Binary, Metric, ONE, Word};

/// The most operands that an instruction has.
pub const MOST_OPERANDS: usize = 5;

#[rustfmt::skip]
macro_rules! operand {
    (Number) => { Operand::In(Some(Type::Number)) };
    (Condition) => { Operand::In(Some(Type::Condition)) };
    (Unit) => { Operand::In(Some(Type::Unit)) };
    (Place) => { Operand::In(Some(Type::Place)) };
    (Handful) => { Operand::In(Some(Type::Handful)) };
    (Any) => { Operand::In(None) };
    (out Any) => { Operand::Out(None) };
    (out $type:ident) => { Operand::Out(Some(Type::$type)) };
    (inout $type:ident) => { Operand::InOut(Type::$type) };
    ($other:ident) => { Operand::$other };
}

macro_rules! instructions {
    (
        $dollar:tt $metric:ident
        pure { $($number:literal $pure:ident($($input:ident: $type:ident),*) -> $result:ident $text:literal = $function:expr;)* }
        others { $($others:tt)* }
    ) => {
        rows! { $($number Pure Registers $pure { to: out $result $(, $input: $type)* } $text;)* $($others)* }

        /// The function of each pure instruction.
        #[allow(non_snake_case, unused_variables, reason = "they are named as instructions, and few need the metric")]
        pub(crate) mod functions {
            use super::*;
            $(#[cfg_attr(not(feature = "small"), inline(always))] pub fn $pure<W: Word>($metric: Metric, $($input: W),*) -> W { $function })*
        }

        /// A `match` on an instruction, to which the arms of the pure ones that it lacks are added.
        macro_rules! match_instr {
            ($dollar instr:expr, $dollar frame:ident, $dollar metric:expr, { $dollar($dollar arms:tt)* }) => {
                match $dollar instr {
                    $dollar($dollar arms)*
                    $(#[allow(unreachable_patterns)] Instr::$pure { to, $($input),* } => {
                        let value = $crate::format::functions::$pure($dollar metric, $($dollar frame.get($input)),*);
                        $dollar frame.set(to, value);
                    })*
                }
            };
        }
        pub(crate) use match_instr;

        impl Instr {
            /// What a pure instruction gives, if `known` can give all its operands.
            pub fn compute<W: Word>(self, metric: Metric, known: impl Fn(Reg) -> Option<W>) -> Option<W> {
                match self {
                    $(Self::$pure { $($input,)* .. } => Some(functions::$pure(metric, $(known($input)?),*)),)*
                    _ => None,
                }
            }
        }
    };
}

macro_rules! rows {
    ($($opcode:literal $class:ident $access:ident $name:ident { $($field:ident: $($kind:ident)+),* } $meaning:literal;)*) => {
        /// One instruction, decoded.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs, reason = "each variant's line explains its operands")]
        pub enum Instr {
            $(#[doc = $meaning] $name { $($field: u16),* },)*
        }

        /// The rows, by their numbers.
        const ROWS: &[InstructionRow] = &{
            const UNUSED: InstructionRow = InstructionRow {
                opcode: 0, name: "", class: Class::Exit, access: Access::Registers, fields: &[], operands: &[], meaning: "",
            };
            let mut rows = [UNUSED; 256];
            $(rows[$opcode] = InstructionRow {
                opcode: $opcode,
                name: stringify!($name),
                class: Class::$class,
                access: Access::$access,
                fields: &[$(stringify!($field)),*],
                operands: &[$(operand!($($kind)+)),*],
                meaning: $meaning,
            };)*
            rows
        };

        impl Instr {
            /// Its number.
            pub fn opcode(&self) -> u8 {
                match self { $(Self::$name { .. } => $opcode,)* }
            }

            /// Its operands' values, in the order of [`InstructionRow::operands`].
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
pub struct InstructionRow {
    /// Its number in a bundle, which never changes.
    pub opcode: u8,
    /// Its name in a listing.
    pub name: &'static str,
    /// What it may do.
    pub class: Class,
    /// What of the world it touches.
    pub access: Access,
    /// Its operands' names.
    pub fields: &'static [&'static str],
    /// Its operands' kinds.
    pub operands: &'static [Operand],
    /// What it does.
    pub meaning: &'static str,
}

/// The instructions that a bundle can hold, in the order of their numbers.
pub const INSTRUCTIONS: &[InstructionRow] = {
    let mut count = 0;
    while !ROWS[count].name.is_empty() {
        count += 1;
    }
    ROWS.split_at(count).0
};

instructions! {
    $ metric
    pure {
        4 Add(a: Number, b: Number) -> Number "`to = a + b`." = math::add(a, b);
        5 Sub(a: Number, b: Number) -> Number "`to = a - b`." = math::sub(a, b);
        6 Mul(a: Number, b: Number) -> Number "`to = a * b`." = math::mul(a, b);
        7 Div(a: Number, b: Number) -> Number "`to = a / b`." = math::div(a, b);
        8 Mod(a: Number, b: Number) -> Number "`to = mod(a, b)`." = a.apply(Binary::Call(math::modulo), b);
        9 Min(a: Number, b: Number) -> Number "`to = min(a, b)`." = a.at_most(b);
        10 Max(a: Number, b: Number) -> Number "`to = max(a, b)`." = a.at_least(b);
        11 Neg(a: Number) -> Number "`to = -a`." = a.negated();
        12 Abs(a: Number) -> Number "`to = abs(a)`." = a.magnitude();
        13 Sign(a: Number) -> Number "`to = sign(a)`." = a.at_least(-1).at_most(1).times(ONE);
        14 Floor(a: Number) -> Number "`to = floor(a)`." = math::ceil(a.negated()).negated();
        15 Ceil(a: Number) -> Number "`to = ceil(a)`." = math::ceil(a);
        16 Round(a: Number) -> Number "`to = round(a)`." = math::round(a);
        17 Sqrt(a: Number) -> Number "`to = sqrt(a)`." = a.apply(Binary::Call(|a, _| math::sqrt(a)), a);
        18 Less(a: Number, b: Number) -> Condition "`to = a < b`." = a.is_below(b);
        19 AtMost(a: Number, b: Number) -> Condition "`to = a <= b`." = a.is_at_most(b);
        20 Equal(a: Number, b: Number) -> Condition "`to` is whether `a = b`." = a.is(b);
        21 Not(a: Condition) -> Condition "`to = not a`." = a.not();
        22 Point(x: Number, y: Number) -> Place "`to = point(x, y)`." = math::point(x, y);
        23 X(place: Place) -> Number "`to = place.x`, or 0 if it is no place." = math::x_of(place);
        24 Y(place: Place) -> Number "`to = place.y`, or 0 if it is no place." = math::y_of(place);
        25 Distance(a: Place, b: Place) -> Number "`to = distance(a, b)`." = math::distance(metric, a, b);
        86 Pow(a: Number, b: Number) -> Number "`to = pow(a, b)`." = a.apply(Binary::Call(math::pow), b);
        103 Toward(a: Place, b: Place, length: Number) -> Place "`to = toward(a, b, length)`." = math::toward(a, b, length);
        104 Angle(a: Place, b: Place, c: Place) -> Number "`to = angle(a, b, c)`." = math::angle(a, b, c);
        105 Offset(a: Place, b: Place, c: Place) -> Number "`to = offset(a, b, c)`." = math::offset(a, b, c);
        126 Best(dice: Handful, count: Number) -> Handful "`to = best(dice, count)`." = dice.apply(Binary::Call(math::best), count);
        127 Worst(dice: Handful, count: Number) -> Handful "`to = worst(dice, count)`." = dice.apply(Binary::Call(math::worst), count);
    }
    others {
        0 Exit Registers End {} "Ends a block.";
        1 Exit Registers Return { value: Number } "Ends an expression with its value.";
        2 Exit Registers Cancel {} "Ends a `before` block and stops its event, or passes over an aura's unit.";
        3 Pure Registers Move { to: out Any, from: Any } "`to = from`.";
        26 Pure Registers Jump { label: Label } "Goes to `label`.";
        27 Pure Registers JumpIf { test: Condition, label: Label } "Goes to `label` if `test` holds.";
        28 Pure Registers JumpUnless { test: Condition, label: Label } "Goes to `label` unless `test` holds.";
        29 Pure Registers JumpLess { a: Number, b: Number, label: Label } "Goes to `label` if `a < b`.";
        30 Pure Registers JumpAtMost { a: Number, b: Number, label: Label } "Goes to `label` if `a <= b`.";
        31 Pure Registers JumpEqual { a: Number, b: Number, label: Label } "Goes to `label` if `a = b`.";
        32 Pure Registers JumpUnequal { a: Number, b: Number, label: Label } "Goes to `label` if `a != b`.";
        33 Pure Registers ValueTable { value: Number, table: Table }
            "Enters the first band whose bound is above `value`.";
        34 Own ReadsStat Stat { to: out Number, unit: Unit, stat: Stat } "`to = unit.stat`.";
        35 Own ReadsUnit Pool { to: out Number, unit: Unit, pool: Pool } "`to = unit.pool`.";
        36 Own ReadsUnit PoolMax { to: out Number, unit: Unit, pool: Pool } "`to = max(unit.pool)`.";
        37 Own ReadsUnit Stacks { to: out Number, unit: Unit, status: Status } "`to = unit.status`.";
        38 Own ReadsUnit Has { to: out Condition, unit: Unit, tag: Tag } "`to = has(unit, tag)`.";
        39 Read ReadsUnit Link { to: out Unit, unit: Unit, link: Link } "`to = unit.link`.";
        40 Read ReadsSpace PlaceOf { to: out Place, unit: Unit } "`to` is where `unit` stands, or no place.";
        41 Read ReadsSpace Apart { to: out Number, a: Unit, b: Unit } "`to = distance(a, b)`.";
        42 Read ReadsSpace Fact { to: out Number, fact: Fact, a: Unit, b: Unit } "`to = fact(fact, a, b)`.";
        43 Read ReadsSpace Same { to: out Condition, a: Unit, b: Unit }
            "`to` is whether `a = b`; a gone unit equals `none`.";
        44 Read ReadsUnit Alive { to: out Condition, unit: Unit } "`to = alive(unit)`.";
        45 Read ReadsUnit Dead { to: out Condition, unit: Unit } "`to = dead(unit)`.";
        46 Read ReadsSpace Ally { to: out Condition, a: Unit, b: Unit } "`to = ally(a, b)`.";
        47 Read ReadsSpace Enemy { to: out Condition, a: Unit, b: Unit } "`to = enemy(a, b)`.";
        48 Draw Registers Roll { to: out Number, count: Number, sides: Number } "`to = roll(count, sides)`.";
        49 Draw Registers Chance { to: out Condition, odds: Number } "`to = chance(odds)`.";
        50 Draw Registers ChanceIn { to: out Condition, below: Number, size: Number } "`to = chance(below in size)`.";
        51 Draw Registers DrawTable { size: Number, table: Table }
            "Draws out of `size` and enters that band of `table`.";
        52 Draw ReadsMembers Random { to: out Unit } "`to` is one of the query's units, or `none` with no draw.";
        53 Loop Registers Repeat { count: inout Number, exit: Label }
            "Takes 1 from `count` as a step, or leaves if it is below 1.";
        54 Loop Registers Loop { head: Label } "Goes back to the `Repeat`, `Until`, `Scan` or `Each` that it closes.";
        55 Loop ReadsMembers Query { relation: Relation } "Lists the living units so related to `holder`, a step each.";
        56 Loop ReadsMembers QueryNear { relation: Relation, around: Place, within: Number }
            "As `Query`, near `around`.";
        57 Loop ReadsMembers Scan { unit: out Unit, exit: Label } "Takes the query's next unit, or rewinds and leaves.";
        58 Loop ReadsMembers Each { unit: out Unit, exit: Label }
            "As `Scan`, but skips the dead and gone, and is a step.";
        59 Loop ReadsMembers Reject {} "Drops the scanned unit from the query.";
        60 Loop ReadsMembers Count { to: out Number } "`to` is how many units the query holds.";
        61 Loop ReadsMembers Lowest { best: inout Unit, record: inout Number, unit: Unit, by: Number }
            "If `best` is `none` or `by < record`: `best = unit`, `record = by`.";
        62 Loop ReadsMembers Highest { best: inout Unit, record: inout Number, unit: Unit, by: Number }
            "If `best` is `none` or `by > record`: `best = unit`, `record = by`.";
        63 Loop ReadsMembers EndQuery {} "Closes the query.";
        64 Head Registers Reach { distance: Number, within: Number }
            "Refuses `OutOfRange` unless `distance <= within`.";
        65 Head Registers Require { test: Condition, reason: Reason } "Refuses `Requirement` unless `test` holds.";
        66 Head Pays Pay {} "Refuses `CannotAfford`, or pays the ability's costs and starts its cooldown.";
        67 Effect Damages Deal { amount: Number, victim: Unit, dealer: Unit, deal: Deal }
            "`deal amount to victim by dealer`.";
        68 Effect RaisesPool GivePool { unit: Unit, pool: Pool, amount: Number } "`give pool amount to unit`.";
        69 Effect SetsPool TakePool { unit: Unit, pool: Pool, amount: Number } "`take pool amount from unit`.";
        70 Effect SetsPool SetPool { unit: Unit, pool: Pool, value: Number } "`set unit.pool = value`.";
        71 Effect RaisesPool Fill { unit: Unit, pool: Pool } "`fill pool on unit`.";
        72 Effect SetsBase GiveStat { unit: Unit, stat: Stat, amount: Number } "`give stat amount to unit`.";
        73 Effect SetsBase TakeStat { unit: Unit, stat: Stat, amount: Number } "`take stat amount from unit`.";
        74 Effect SetsBase SetStat { unit: Unit, stat: Stat, value: Number } "`set unit.stat = value`.";
        75 Effect SetsLink SetLink { unit: Unit, link: Link, value: Unit } "`set unit.link = value`.";
        76 Effect Moves SetX { unit: Unit, value: Number } "`set unit.x = value`.";
        77 Effect Moves SetY { unit: Unit, value: Number } "`set unit.y = value`.";
        78 Effect Applies Apply { unit: Unit, apply: Apply } "Applies a status to `unit`.";
        79 Effect Removes TakeStacks { unit: Unit, status: Status, amount: Number } "`take status amount from unit`.";
        80 Effect Removes Remove { unit: Unit, tag: Tag } "`remove tag from unit`.";
        81 Effect Populates Revive { unit: Unit, amount: Number } "`revive unit with amount`.";
        82 Effect Resets Reset { unit: Unit, ability: Ability } "`reset ability on unit`.";
        83 Effect Populates Make { to: out Unit, make: Make } "`to` is a new unit.";
        84 Effect Populates Unmake { unit: Unit } "`unmake unit`.";
        85 Effect Queues Act { actor: Unit, act: Act } "Queues an order for `actor`.";
        87 Loop Registers Until { test: Condition, exit: Label } "Leaves if `test` holds, and else takes a step.";
        88 Own ReadsUnit Is { to: out Condition, unit: Unit, archetype: Archetype } "`to = is(unit, archetype)`.";
        89 Own ReadsUnit Part { to: out Any, unit: Unit, status: Status, part: Part } "`to = unit.status.part`.";
        90 Read ReadsUnit PartFrom { to: out Any, unit: Unit, status: Status, part: Part, source: Unit }
            "`to = unit.status(source).part`.";
        91 Read ReadsTime Cooldown { to: out Number, unit: Unit, ability: Ability } "`to = cooldown(unit, ability)`.";
        92 Read ReadsTime Now { to: out Number } "`to = now`.";
        93 Effect SetsCopies SetPart { unit: Unit, status: Status, part: Part, value: Any }
            "`set unit.status.part = value`.";
        94 Effect SetsCopies SetPartFrom { unit: Unit, status: Status, part: Part, value: Any, source: Unit }
            "`set unit.status(source).part = value`.";
        95 Effect SetsCopies SetOwnPart { status: Status, part: Part, value: Any }
            "Sets the `power` or a value of the copy whose block this is, unless that has ended.";
        96 Effect Removes Dismiss {} "`dismiss`.";
        97 Effect Removes RemoveFrom { unit: Unit, tag: Tag, source: Unit } "`remove tag from unit by source`.";
        98 Effect Resets SetCooldown { unit: Unit, ability: Ability, value: Number }
            "`set cooldown(unit, ability) = value`.";
        99 Effect Moves MoveTo { unit: Unit, place: Place } "`move unit to place`.";
        100 Effect Queues Raise { to: out Condition, unit: Unit, raise: Raise }
            "Raises an event on `unit`; `to` is whether its block is to run.";
        101 Read Registers Raised { to: out Any, value: Value }
            "`to` is that value as the `before` blocks left it. It directly follows its `Raise`, or another of these.";
        102 Effect Schedules After { amount: Number, after: After } "Schedules a block for `holder`, `amount` from now.";
        106 Read ReadsSpace FactAt { to: out Number, fact: Fact, a: Any, b: Any }
            "As `Fact`, where each of `a` and `b` is a unit or a place.";
        107 Loop Registers QueryCells { around: Place, within: Number }
            "Lists the places near `around` whose coordinates are whole, a step each.";
        108 Loop Registers ScanCell { cell: out Place, exit: Label, around: Place } "`Scan`, for the cells near `around`.";
        109 Loop Registers EachCell { cell: out Place, exit: Label, around: Place } "As `ScanCell`, and is a step.";
        110 Draw Registers RandomCell { to: out Place, around: Place } "`Random`, for the cells near `around`.";
        111 Read ReadsUnit Owner { to: out Unit, unit: Unit } "`to = unit.owner`.";
        112 Read ReadsUnit Bearer { to: out Unit, unit: Unit } "`to` is the bearer of `unit` if it has one, and else `unit`.";
        113 Own ReadsUnit ZoneSize { to: out Number, unit: Unit, zone: Zone } "`to = unit.zone`.";
        114 Read ReadsUnit Contains { to: out Condition, unit: Unit, zone: Zone, thing: Unit }
            "`to = contains(unit.zone, thing)`.";
        115 Loop ReadsMembers QueryThings {} "Lists the things, a step each.";
        116 Loop ReadsMembers QueryThingsNear { around: Place, within: Number } "As `QueryThings`, near `around`.";
        117 Loop ReadsMembers QueryZone { unit: Unit, zone: Zone } "As `QueryThings`, in a zone and in its order.";
        118 Effect Populates Put { thing: Unit, unit: Unit, zone: Zone, is_first: Condition } "`put thing in unit.zone`.";
        119 Effect Populates Drop { thing: Unit } "`drop thing`.";
        120 Effect Populates SetOwner { thing: Unit, owner: Unit } "`set thing.owner = owner`.";
        121 Head Registers This { to: out Unit } "`to = this`. It is the first instruction of its ability.";
        122 Effect Damages DealFor { amount: Number, victim: Unit, dealer: Unit, deal: Deal, thing: Unit }
            "As `Deal`, with the tags of the archetype of `thing` as well.";
        123 Choice Registers Choose { to: out Any, choice: Choice } "`to` is what a `choose` takes.";
        124 Choice Registers Fits { to: out Condition }
            "`to` is whether the last `Choose` had a candidate, and no answer that isn't one.";
        125 Head Registers RequireFit { test: Condition } "Refuses `BadChoice` unless `test` holds.";
        128 Draw Registers RollDice { to: out Handful, count: Number, sides: Number } "`to` is the dice of `roll(count, sides)`.";
        129 Draw Registers Explode { to: out Number, sides: Number, extra: Number } "`to = exploding(sides, extra)`.";
        130 Loop Registers Dice { to: out Handful, count: inout Number }
            "Holds `count` to 1,000, and makes room in `to` for a die from each pass of the `Repeat` that follows.";
        131 Loop Registers AddDie { to: inout Handful, value: Number } "Adds a die to `to`, as the last of such a pass.";
        132 Read Registers Total { to: out Number, dice: Handful } "`to = total(dice)`.";
        133 Read Registers Tally { to: out Number, dice: Handful, low: Number, high: Number } "`to = tally(dice, low, high)`.";
        134 Read Registers Nth { to: out Number, dice: Handful, rank: Number } "`to = nth(dice, rank)`.";
        135 Read Registers Matches { to: out Number, dice: Handful } "`to = matches(dice)`.";
        136 Read Registers Straight { to: out Number, dice: Handful } "`to = straight(dice)`.";
        137 Read Registers Beats { to: out Number, dice: Handful, others: Handful } "`to = beats(dice, others)`.";

        // Only the linker makes these. No file holds them, so their numbers may change.
        224 Own ReadsUnit Cell { to: out Number, unit: Unit, column: Column } "`to` is what `unit` has in `column`.";
        225 Head ReadsSpace InRange { a: Unit, b: Unit, within: Number } "`Apart` and then `Reach`.";
        226 Draw Registers DrawBand { to: out Number, size: Number, table: Bounds }
            "As `DrawTable` with no jump; `to` is the draw.";
        227 Pure Registers ValueBand { value: Number, table: Bounds } "As `ValueTable` with no jump.";
        228 Pure Registers Pick { to: out Number, a: Number, b: Number, less: Number, rest: Number }
            "`to = if a < b then less else rest`.";
        229 Loop ReadsMembers QueryLazily { relation: Relation } "As `Query`, but a large world lists no unit yet.";
        230 Loop ReadsMembers CountRelated { to: out Number, relation: Relation } "`Count`, after `QueryLazily`.";
        231 Loop ReadsMembers ScanNearest { unit: out Unit, exit: Label, best: Unit, around: Place, relation: Relation }
            "As `Scan`, but while `best` is `none` it lists more units, the nearest to `around` first.";
    }
}

impl Instr {
    /// Its row of the table.
    pub fn description(&self) -> &'static InstructionRow {
        &ROWS[usize::from(self.opcode())]
    }

    /// What it may do.
    pub fn class(&self) -> Class {
        self.description().class
    }

    /// What of the world it touches.
    pub fn access(&self) -> Access {
        self.description().access
    }

    /// Its first operand of this kind.
    pub fn operand(&self, wanted: Operand) -> Option<u16> {
        self.operands().find_map(|(kind, value)| (kind == wanted).then_some(value))
    }

    /// The register of the unit that its [`Access`] is about. With no such operand, it is `holder`.
    pub fn subject(&self) -> Reg {
        self.operand(Operand::In(Some(Type::Unit))).unwrap_or(0)
    }

    /// Whether it reads the clock, or what is left of a status or a cooldown.
    pub fn reads_time(&self) -> bool {
        self.access() == Access::ReadsTime || self.operand(Operand::Part) == Some(part::LEFT)
    }

    /// Whether it opens a query.
    pub fn opens_query(&self) -> bool {
        matches!(self, Self::Query { .. } | Self::QueryNear { .. } | Self::QueryCells { .. }) || self.lists_things()
    }

    /// Whether it opens a query over things.
    pub fn lists_things(&self) -> bool {
        matches!(self, Self::QueryThings {} | Self::QueryThingsNear { .. } | Self::QueryZone { .. })
    }

    /// Whether it takes the next member of a query.
    pub fn takes_member(&self) -> bool {
        use Instr::{Each, EachCell, Scan, ScanCell, ScanNearest};
        matches!(self, Scan { .. } | ScanNearest { .. } | Each { .. } | ScanCell { .. } | EachCell { .. })
    }

    /// Whether a `Loop` comes back to it.
    pub fn is_loop_head(&self) -> bool {
        matches!(self, Self::Repeat { .. } | Self::Until { .. }) || self.takes_member()
    }

    /// Whether it asks the game.
    pub fn reads_fact(&self) -> bool {
        matches!(self, Self::Fact { .. } | Self::FactAt { .. })
    }

    /// The registers that it writes.
    pub fn written(&self) -> impl Iterator<Item = Reg> + use<> {
        self.operands().filter_map(|(kind, reg)| matches!(kind, Operand::Out(_) | Operand::InOut(_)).then_some(reg))
    }

    /// Whether the next instruction can follow it.
    pub fn falls_through(&self) -> bool {
        let jumps = matches!(self, Self::Jump { .. } | Self::Loop { .. }) || self.operand(Operand::Table).is_some();
        !jumps && self.class() != Class::Exit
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
