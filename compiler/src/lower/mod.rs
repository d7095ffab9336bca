//! Turns a checked function into bytecode.
//!
//! The intermediate form is the VM's own instructions over unlimited registers. While they are emitted, calls are
//! expanded, constants folded and repeated values shared. Then `tidy` drops what nothing needs and `allocate` gives out
//! the real registers. No pass adds, drops or moves a draw, a query or an effect that could run.

mod allocate;
mod builder;
mod expression;
mod query;
mod statement;
mod terms;
mod tidy;

use ledger_vm::format::{Function, Instr, Location, Metric, Operand, Reg, Span, Type, When, input};
use rustc_hash::FxHashMap;

use self::{builder::Builder, expression::Destination, terms::Leaf};
use crate::{
    checked::{Block, Setting, Value},
    model::Slot,
    session::Session,
};

/// What is lowered.
pub(crate) enum Body<'a, 'r> {
    Block(Block<'a>),
    Value(Value<'a>),
    /// A play's statements, with the types of their results.
    Script(Block<'a>, &'r [Type]),
}

pub(crate) struct Options<'o> {
    pub setting: Setting,
    /// The tags that its damage has.
    pub tags: &'o [u16],
    pub optimize: bool,
    pub metric: Metric,
    /// Whether its tables list the terms of their bounds.
    pub explains: bool,
    /// Whether paying a cost might run a `before died` block, which could move units.
    pub paying_runs_rules: bool,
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
    options: Options<'l>,
    code: Builder,
    bindings: FxHashMap<u32, Binding>,
    /// The register of each play variable that has been met, in that order.
    variables: Vec<Reg>,
    results: Vec<Reg>,
    /// The `requires` lines above the `target` line, which wait for its range to be checked. `None` once none need to.
    waiting: Option<Vec<(Instr, Location)>>,
}

/// The function, unless it needs more room than the format has.
pub(crate) fn function<'a>(session: &Session<'a>, options: Options<'_>, body: Body<'a, '_>) -> Option<Lowered> {
    let inputs = match options.setting {
        Setting::Ability(_) => input::OF_ABILITY,
        Setting::Script => &[Type::Unit],
        _ => input::OF_RULE,
    };
    let mut code = Builder::new(options.optimize, options.metric, options.location);
    let sets_amount = matches!(options.setting, Setting::Rule { when: Some(When::BeforeDamaged), .. });
    let mut pinned: Vec<_> =
        inputs.iter().zip(0..).map(|(&kind, reg)| code.fresh(kind, sets_amount && reg == input::AMOUNT)).collect();
    let (bindings, variables, results) = Default::default();
    let mut lowering = Lowering { session, options, code, bindings, variables, results, waiting: None };
    match body {
        Body::Value(value) => lowering.store(value, Destination::Return),
        Body::Block(block) => lowering.body(block),
        Body::Script(block, results) => {
            lowering.results = results.iter().map(|&kind| lowering.code.fresh(kind, true)).collect();
            lowering.body(block);
        }
    }
    pinned.extend(lowering.variables.iter().chain(&lowering.results));
    let (mut lowered, registers) = lowering.code.finish()?;
    if lowering.options.optimize {
        tidy::tidy(&mut lowered, registers.len(), &pinned);
    }
    allocate::allocate(&mut lowered, &registers, &pinned)?;
    tidy::drop_idle_moves(&mut lowered);
    Some(lowered)
}
