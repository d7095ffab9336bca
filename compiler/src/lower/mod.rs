//! Turns a checked function into bytecode.
//!
//! The intermediate form is the VM's own instructions over unlimited registers. While they are emitted, calls are
//! expanded, constants folded and repeated values shared. Then `tidy` drops what nothing needs and `allocate` gives out
//! the real registers. No pass adds, drops or moves a draw, a query or an effect that could run.

mod allocate;
mod builder;
mod expression;
mod later;
mod query;
mod statement;
mod table;
mod terms;
mod tidy;

use ledger_vm::format::{
    Declaration, Function, FunctionId, Instr, Location, Metric, Operand, Reg, Span, Type, When, input,
};
use rustc_hash::FxHashMap;

use self::{builder::Builder, expression::Destination, later::Laters, terms::Leaf};
use crate::{
    checked::{Block, Local, Setting, Value},
    model::Slot,
    session::Session,
};

/// What is lowered.
pub(crate) enum Body<'a, 'r> {
    Block(Block<'a>),
    Value(Value<'a>),
    /// The statements of a play, an aura or a text, with the types of their results.
    Giving(Block<'a>, &'r [Type]),
}

/// Whether the catalog has rules that run as an order is paid for, which could change anything.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Payment {
    Quiet,
    /// It has a `before died`.
    CostsRunRules,
    /// It has a `before acted`.
    AlwaysRunsRules,
}

#[derive(Clone, Copy)]
pub(crate) struct Options<'a, 'o> {
    pub setting: Setting,
    /// The tags that its damage has.
    pub tags: &'o [u16],
    pub optimize: bool,
    pub metric: Metric,
    /// Whether its tables list the terms of their bounds.
    pub explains: bool,
    pub payment: Payment,
    /// Whether `holder` may be a thing, and whether a thing lends it.
    pub may_be_thing: bool,
    pub is_lent: bool,
    /// The values of its status, and then those of its event.
    pub arguments: &'o [&'a Local<'a>],
    /// The input registers that it sets, as bits.
    pub set_inputs: u8,
    /// What its `after`s stand in.
    pub owner: Declaration,
    /// Where those and their blocks will go in the catalog.
    pub first_later: u32,
    pub first_function: FunctionId,
    pub location: Location,
}

#[derive(Default)]
pub(crate) struct Lowered {
    pub function: Function,
    pub costs: Vec<(u16, Reg)>,
    pub cooldown: Option<Span>,
    /// The variables that are a script's first parameters.
    pub slots: Vec<Slot>,
}

impl Lowered {
    /// Visits the operands of `instr`, with those that it keeps alive for explanations and those that `Pay` reads.
    fn visit(&self, instr: &Instr, mut visit: impl FnMut(Operand, u16)) {
        const NUMBER: Operand = Operand::In(Some(Type::Number));
        self.function.visit_operands(instr, &mut visit);
        match *instr {
            Instr::Pay {} => {
                self.costs.iter().for_each(|&(_, amount)| visit(NUMBER, amount));
                self.cooldown.inspect(|span| visit(NUMBER, span.amount));
            }
            Instr::DrawTable { table, .. } | Instr::ValueTable { table, .. } => {
                let bands = &self.function.tables[usize::from(table)].bands;
                bands.iter().flat_map(|band| &band.terms).for_each(|term| visit(NUMBER, term.value));
            }
            _ => {}
        }
    }

    fn map_labels(&mut self, map: impl Fn(u16) -> u16) {
        for instr in &mut self.function.code {
            if instr.description().operands.contains(&Operand::Label) {
                *instr = instr.map_operands(|kind, value| if kind == Operand::Label { map(value) } else { value });
            }
        }
        self.function
            .tables
            .iter_mut()
            .flat_map(|table| &mut table.bands)
            .for_each(|band| band.label = map(band.label));
    }
}

fn is_register(kind: Operand) -> bool {
    matches!(kind, Operand::In(_) | Operand::Out(_) | Operand::InOut(_))
}

/// What a local stands for.
#[derive(Clone)]
struct Binding {
    reg: Reg,
    /// The parts of its sum, if explanations follow it.
    terms: Vec<Leaf>,
}

struct Lowering<'a, 'l> {
    session: &'l Session<'a>,
    options: Options<'a, 'l>,
    code: Builder,
    bindings: FxHashMap<u32, Binding>,
    /// The register of each play variable that has been met, in that order.
    variables: Vec<Reg>,
    results: Vec<Reg>,
    /// The register of each input, which an `after` block finds among its arguments.
    inputs: Vec<Reg>,
    /// The registers that the caller fills, in order.
    pinned: Vec<Reg>,
    laters: &'l mut Laters,
    /// The `requires` lines above the `target` line, which wait for its range to be checked. `None` once none need to.
    waiting: Option<Vec<(Instr, Location)>>,
    /// Whether it is an ability that has yet to pay.
    is_in_head: bool,
}

/// The function and its `after`s, unless one needs more room than the format has.
pub(crate) fn function<'a>(
    session: &Session<'a>,
    options: Options<'a, '_>,
    body: Body<'a, '_>,
) -> Option<(Lowered, Laters)> {
    let inputs = match options.setting {
        Setting::Ability(_) => input::OF_ABILITY,
        Setting::Script => &[Type::Unit],
        _ => input::OF_RULE,
    };
    let mut laters = Laters::default();
    let mut lowering = Lowering::new(session, options, inputs, &mut laters);
    lowering.is_in_head = matches!((options.setting, &body), (Setting::Ability(_), Body::Block(_)));
    for local in options.arguments {
        let reg = lowering.argument(local.kind.unwrap_or(Type::Number), local.is_set.get());
        lowering.bind(local, reg);
    }
    match body {
        Body::Value(value) => lowering.store(value, Destination::Return),
        Body::Block(block) => lowering.body(block),
        Body::Giving(block, results) => {
            lowering.results = results.iter().map(|&kind| lowering.code.fresh(kind, true)).collect();
            lowering.body(block);
        }
    }
    let lowered = lowering.finish()?;
    (!laters.overflowed).then_some((lowered, laters))
}

impl<'a, 'l> Lowering<'a, 'l> {
    fn new(session: &'l Session<'a>, options: Options<'a, 'l>, inputs: &[Type], laters: &'l mut Laters) -> Self {
        let mut code = Builder::new(options.optimize, options.metric, options.location);
        let inputs: Vec<_> =
            inputs.iter().zip(0..).map(|(&kind, reg)| code.fresh(kind, options.may_set(reg))).collect();
        let (bindings, variables, results, pinned) = (FxHashMap::default(), Vec::new(), Vec::new(), inputs.clone());
        Self {
            session,
            options,
            code,
            bindings,
            variables,
            results,
            inputs,
            pinned,
            laters,
            waiting: None,
            is_in_head: false,
        }
    }

    /// The register of its next argument.
    fn argument(&mut self, kind: Type, mutable: bool) -> Reg {
        let reg = self.code.fresh(kind, mutable);
        self.pinned.push(reg);
        reg
    }

    fn finish(mut self) -> Option<Lowered> {
        self.pinned.extend(self.variables.iter().chain(&self.results));
        let (mut lowered, registers) = self.code.finish()?;
        if self.options.setting != Setting::Script {
            lowered.function.arguments = (self.pinned.len() - self.inputs.len()) as u16;
        }
        if self.options.optimize {
            tidy::tidy(&mut lowered, registers.len(), &self.pinned);
        }
        allocate::allocate(&mut lowered, &registers, &self.pinned)?;
        tidy::drop_idle_moves(&mut lowered);
        Some(lowered)
    }
}

impl Options<'_, '_> {
    /// Whether the function may write this input.
    fn may_set(&self, input: Reg) -> bool {
        self.set_inputs >> input & 1 == 1 || input == input::AMOUNT && self.setting.when() == Some(When::BeforeDamaged)
    }
}
