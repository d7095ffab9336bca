//! A function: bytecode with its registers, constants, and the operands that don't fit in an instruction.

use super::instructions::Instr;
use super::operands::{Class, Operand, Reg, Type};
use crate::{SourceLine, math::Word, wire::records};

/// The registers that hold a function's inputs when it starts. All the others start as 0, false, `none` or
/// `point(0, 0)`.
pub mod input {
    use super::{Reg, Type};

    /// In every function; it is never written.
    pub const HOLDER: Reg = 0;

    /// In an ability: its `target one`, or `holder` for `target self`, else `none`. It is never written.
    pub const TARGET: Reg = 1;
    /// In an ability: its `target point`.
    pub const POINT: Reg = 2;
    /// The first registers of an ability.
    pub const OF_ABILITY: &[Type] = &[Type::Unit, Type::Unit, Type::Place];

    /// In a rule: `stacks`.
    pub const STACKS: Reg = 1;
    /// In a rule: `power`.
    pub const POWER: Reg = 2;
    /// In a rule: `source`.
    pub const SOURCE: Reg = 3;
    /// In a rule: `other`.
    pub const OTHER: Reg = 4;
    /// In a rule: `amount` or `duration`. A `before` block sets it by leaving a new value here.
    pub const AMOUNT: Reg = 5;
    /// In a rule: `subject`.
    pub const SUBJECT: Reg = 6;
    /// The first registers of every other function of a catalog: rules, modifiers, stats' formulas, pools' maxes.
    pub const OF_RULE: &[Type] =
        &[Type::Unit, Type::Number, Type::Number, Type::Unit, Type::Unit, Type::Number, Type::Unit];
    /// In a rule: the first of its [arguments](super::Function::arguments).
    pub const ARGUMENTS: Reg = OF_RULE.len() as Reg;
}

/// An index into [`Catalog::functions`](super::Catalog::functions).
pub type FunctionId = u32;

records! {
    /// Whom a query, a target or a watcher asks for.
    pub enum Relation {
        /// `unit`.
        0 => Any,
        /// `ally`.
        1 => Ally,
        /// `enemy`.
        2 => Enemy,
    }

    /// What a duration is counted in.
    pub enum TimeUnit {
        /// Ticks, at the catalog's rate.
        0 => Seconds,
        /// Ticks.
        1 => Ticks,
        /// Its holder's turns.
        2 => Turns,
    }

    /// A line of source.
    #[derive(Copy, Default, PartialOrd, Ord)]
    pub struct Location {
        /// An index into [`Catalog::files`](super::Catalog::files); in a script, one past them is the play's file.
        pub file: u16,
        /// Counted from 1.
        pub line: u32,
    }

    /// A value that is known when compiling. The only constant unit is `none`.
    #[derive(Copy)]
    pub struct Constant {
        /// Its type.
        pub kind: Type,
        /// Its bits, as a register holds them.
        pub value: i64,
    }

    /// A duration that is computed when it is used.
    #[derive(Copy)]
    pub struct Span {
        /// How many.
        pub amount: Reg,
        /// Of what.
        pub unit: TimeUnit,
    }

    /// An `outcome` table. All its bounds are computed before the instruction that uses it.
    pub struct Table {
        /// At least one. The last, and only the last, has no bound.
        pub bands: Vec<Band>,
    }

    /// A row of a table.
    pub struct Band {
        /// An index into [`Catalog::bands`](super::Catalog::bands); `None` only in a script.
        pub name: Option<u16>,
        /// The band is entered if the value is below this.
        pub bound: Option<Reg>,
        /// Where its block starts.
        pub label: u16,
        /// The parts that add up to the bound, for explanations. Empty outside abilities.
        pub terms: Vec<Term>,
    }

    /// A part of a bound: a leaf of its `+` and `-`, followed through `let`s and formulas.
    pub struct Term {
        /// As the designer wrote it.
        pub text: String,
        /// Holds its value when the table is reached.
        pub value: Reg,
        /// Whether it is subtracted.
        pub negated: bool,
    }

    /// The fixed part of a `deal`.
    pub struct Deal {
        /// All its tags, those of its ability or status (and that status's name) included, in rising order.
        pub tags: Vec<u16>,
        /// The pools after `past`.
        pub past: Vec<u16>,
    }

    /// The operands of an `apply`.
    pub struct Apply {
        /// The status.
        pub status: u16,
        /// Its `for`.
        pub span: Option<Span>,
        /// Its `stacks`.
        pub stacks: Reg,
        /// Its `power`.
        pub power: Reg,
        + {
            /// Each of the status's values, defaults included.
            pub values: Vec<Reg>,
            /// Its `by`; without one the source is `holder`.
            pub source: Option<Reg>,
        }
    }

    /// The operands of a `raise`.
    pub struct Raise {
        /// The event.
        pub event: u16,
        /// Each of its values, defaults included.
        pub values: Vec<Reg>,
    }

    /// The operands of an `after`.
    pub struct After {
        /// An index into [`Catalog::laters`](super::Catalog::laters).
        pub later: u32,
        /// Each of the names that it holds.
        pub values: Vec<Reg>,
    }

    /// What a `make … with` can set.
    pub enum Field {
        /// A stat's base.
        0 => Stat(u16),
        /// A pool.
        1 => Pool(u16),
        /// A link.
        2 => Link(u16),
        + {
            /// A thing's owner.
            3 => Owner,
            /// Its `in`: this zone of a unit.
            4 => Zone(u16),
        }
    }

    /// The operands of a `make`.
    pub struct Make {
        /// The archetype.
        pub archetype: u16,
        /// Its `with`, in the order written.
        pub with: Vec<(Field, Reg)>,
        /// Its `at`.
        pub place: Option<Reg>,
    }

    /// What follows `at` in an `act`.
    pub enum At {
        /// There is no `at`.
        0 => Nothing,
        /// A unit.
        1 => Unit(Reg),
        /// A place.
        2 => Place(Reg),
    }

    /// The operands of an `act`.
    pub struct Act {
        /// The ability.
        pub ability: u16,
        /// Its target.
        pub at: At,
        /// Tells `act` lines apart. Every expanded copy of a routine's line has the same site.
        pub site: u32,
        + {
            /// Its `up to N deep`, less 1.
            pub repeats: u32,
            /// Its `with this`.
            pub this: Option<Reg>,
            /// Its answers in the order written, each after its question.
            pub answers: Vec<(u16, Reg)>,
        }
    }

    /// A `cost … from`.
    #[derive(Copy)]
    pub struct Bill {
        /// The pool.
        pub pool: u16,
        /// How much.
        pub amount: Reg,
        /// Whose.
        pub payer: Reg,
    }

    /// What the candidates of a `choose` are.
    pub enum Among {
        /// The whole numbers from its first operand to its second.
        0 => Numbers,
        /// The units of the query that it stands in.
        1 => Units,
        /// The cells of the query that it stands in, which is around its first operand.
        2 => Cells,
        /// The places around its first operand, within its second.
        3 => Points,
        /// `false` and `true`.
        4 => Conditions,
    }

    /// The operands of a `choose`.
    pub struct Choice {
        /// An index into [`Catalog::questions`](super::Catalog::questions).
        pub question: u16,
        /// Its candidates.
        pub among: Among,
        /// As many as [those take](Among::operands).
        pub operands: Vec<Reg>,
        /// Who is asked.
        pub by: Reg,
        /// Its `default`.
        pub default: Option<Reg>,
    }

    /// A block or an expression, with its formulas and routines expanded.
    #[derive(Default)]
    pub struct Function {
        /// The type of each register, starting with its [`input`]s.
        pub registers: Vec<Type>,
        /// Read as the registers that follow.
        pub constants: Vec<Constant>,
        /// The last is `End` in a block and `Return` in an expression.
        pub code: Vec<Instr>,
        /// One for each instruction.
        pub lines: Vec<Location>,
        /// For `DrawTable` and `ValueTable`; each is used once.
        pub tables: Vec<Table>,
        /// For `Deal`.
        pub deals: Vec<Deal>,
        /// For `Apply`; each that has values is used once.
        pub applies: Vec<Apply>,
        /// For `Make`; each is used once.
        pub makes: Vec<Make>,
        /// For `Act`.
        pub acts: Vec<Act>,
        + {
            /// How many registers after those [of a rule](input::OF_RULE) are inputs too: its status's values and then its declared
            /// event's, or the names that an `after` holds. A `before` block sets its event's by leaving new values there.
            pub arguments: u16,
            /// For `Raise`; each is used once.
            pub raises: Vec<Raise>,
            /// For `After`; each is used once.
            pub afters: Vec<After>,
            /// For `Choose`.
            pub choices: Vec<Choice>,
            /// The costs that `Pay` takes from others.
            pub bills: Vec<Bill>,
            /// In an ability that a thing may grant, the register that holds `this` at its `End`.
            pub used: Option<Reg>,
        }
    }

    /// Code that no rule runs: a text's numbers, or a play's step, an expectation or a plan's line.
    pub struct Script {
        /// Its register 0 is `holder`. It ends with `End`.
        pub function: Function,
        /// Registers 1 to `parameters` are filled by the caller, and handed back as the script leaves them.
        pub parameters: u16,
    }
}

impl From<Location> for SourceLine {
    fn from(Location { file, line }: Location) -> Self {
        Self { file, number: line }
    }
}

impl Relation {
    /// Whether it holds between units of these sides, where 0 is no side.
    pub fn between<W: Word>(self, a: W, b: W) -> W {
        match self {
            Self::Any => 1.into(),
            Self::Ally => a.is(b).and(a.is_above(0)),
            Self::Enemy => a.is(b).not().and(a.is_above(0)).and(b.is_above(0)),
        }
    }

    /// The relation that an operand names.
    pub fn from_operand(value: u16) -> Self {
        match value {
            1 => Self::Ally,
            2 => Self::Enemy,
            _ => Self::Any,
        }
    }
}

impl Among {
    /// The type of each candidate.
    pub fn kind(self) -> Type {
        match self {
            Self::Numbers => Type::Number,
            Self::Units => Type::Unit,
            Self::Cells | Self::Points => Type::Place,
            Self::Conditions => Type::Condition,
        }
    }

    /// The types of its operands.
    pub fn operands(self) -> &'static [Type] {
        match self {
            Self::Numbers => &[Type::Number; 2],
            Self::Cells => &[Type::Place],
            Self::Points => &[Type::Place, Type::Number],
            Self::Units | Self::Conditions => &[],
        }
    }
}

impl Function {
    /// An ability's code before its `Pay`. Other functions have none.
    pub(crate) fn head(&self) -> &[Instr] {
        &self.code[..self.code.iter().position(|instr| *instr == Instr::Pay {}).unwrap_or(0)]
    }

    /// For each instruction, whether a jump other than a `Loop` lands on it.
    pub(crate) fn jump_targets(&self) -> Vec<bool> {
        let mut targets = vec![false; self.code.len()];
        let jumps = self.code.iter().filter(|instr| !matches!(instr, Instr::Loop { .. }));
        jumps.for_each(|instr| self.visit_labels(instr, |label| targets[label] = true));
        targets
    }

    /// The constant that `reg` names, if it names one.
    pub fn constant(&self, reg: Reg) -> Option<Constant> {
        self.constants.get(usize::from(reg).checked_sub(self.registers.len())?).copied()
    }

    /// The type of a register or constant, if there is one of that number.
    pub fn type_of(&self, reg: Reg) -> Option<Type> {
        self.registers.get(usize::from(reg)).copied().or_else(|| Some(self.constant(reg)?.kind))
    }

    /// Whether it neither draws nor changes anything.
    pub fn only_reads(&self) -> bool {
        !self.code.iter().any(|instr| matches!(instr.class(), Class::Draw | Class::Effect))
    }

    /// How many inputs it has, if it is a rule's.
    pub fn rule_inputs(&self) -> Reg {
        input::ARGUMENTS + self.arguments
    }

    /// The types of its [arguments](Self::arguments).
    pub fn argument_types(&self) -> &[Type] {
        let start = usize::from(input::ARGUMENTS);
        self.registers.get(start..start + usize::from(self.arguments)).unwrap_or_default()
    }

    /// Visits each instruction that `instr` may jump to.
    pub fn visit_labels(&self, instr: &Instr, mut visit: impl FnMut(usize)) {
        self.visit_operands(instr, |kind, value| {
            if kind == Operand::Label {
                visit(value.into());
            }
        });
    }

    /// Visits each operand of `instr`, and those that it has in the side tables. Terms are not operands, and `Pay`
    /// has its own in its ability.
    pub fn visit_operands(&self, instr: &Instr, mut visit: impl FnMut(Operand, u16)) {
        const ANY: Operand = Operand::In(None);
        const NUMBER: Operand = Operand::In(Some(Type::Number));
        const UNIT: Operand = Operand::In(Some(Type::Unit));
        const PLACE: Operand = Operand::In(Some(Type::Place));
        match instr {
            Instr::Pay {} => self.bills.iter().for_each(|bill| {
                visit(Operand::Pool, bill.pool);
                visit(NUMBER, bill.amount);
                visit(UNIT, bill.payer);
            }),
            Instr::End {} => _ = self.used.inspect(|&thing| visit(UNIT, thing)),
            _ => {}
        }
        for (kind, value) in instr.operands() {
            visit(kind, value);
            let index = usize::from(value);
            match kind {
                Operand::Table | Operand::Bounds => {
                    for band in self.tables.get(index).iter().flat_map(|table| &table.bands) {
                        band.bound.inspect(|&bound| visit(NUMBER, bound));
                        if kind == Operand::Table {
                            visit(Operand::Label, band.label);
                        }
                    }
                }
                Operand::Apply if index < self.applies.len() => {
                    let apply = &self.applies[index];
                    visit(Operand::Status, apply.status);
                    apply.span.inspect(|span| visit(NUMBER, span.amount));
                    visit(NUMBER, apply.stacks);
                    visit(NUMBER, apply.power);
                    apply.values.iter().for_each(|&value| visit(ANY, value));
                    apply.source.inspect(|&source| visit(UNIT, source));
                }
                Operand::Raise if index < self.raises.len() => {
                    visit(Operand::Event, self.raises[index].event);
                    self.raises[index].values.iter().for_each(|&value| visit(ANY, value));
                }
                Operand::After if index < self.afters.len() => {
                    self.afters[index].values.iter().for_each(|&value| visit(ANY, value));
                }
                Operand::Make if index < self.makes.len() => {
                    let make = &self.makes[index];
                    for &(field, reg) in &make.with {
                        match field {
                            Field::Stat(stat) => visit(Operand::Stat, stat),
                            Field::Pool(pool) => visit(Operand::Pool, pool),
                            Field::Link(link) => visit(Operand::Link, link),
                            Field::Zone(zone) => visit(Operand::Zone, zone),
                            Field::Owner => {}
                        }
                        visit(if matches!(field, Field::Stat(_) | Field::Pool(_)) { NUMBER } else { UNIT }, reg);
                    }
                    make.place.inspect(|&place| visit(PLACE, place));
                }
                Operand::Act if index < self.acts.len() => {
                    visit(Operand::Ability, self.acts[index].ability);
                    match self.acts[index].at {
                        At::Nothing => {}
                        At::Unit(unit) => visit(UNIT, unit),
                        At::Place(place) => visit(PLACE, place),
                    }
                    self.acts[index].this.inspect(|&thing| visit(UNIT, thing));
                    for &(question, answer) in &self.acts[index].answers {
                        visit(Operand::Question, question);
                        visit(ANY, answer);
                    }
                }
                Operand::Choice if index < self.choices.len() => {
                    let Choice { question, among, operands, by, default } = &self.choices[index];
                    visit(Operand::Question, *question);
                    operands.iter().zip(among.operands()).for_each(|(&reg, &kind)| visit(Operand::In(Some(kind)), reg));
                    visit(UNIT, *by);
                    default.inspect(|&default| visit(Operand::In(Some(among.kind())), default));
                }
                _ => {}
            }
        }
    }
}
