//! Translating a function: its inputs, its registers and its jumps.

use ledger_vm::{
    format::{Aim, Instr, Reg, Type, input},
    math::{Range, Word},
    native::{
        Aimed, Callee, Code, Engine, Flow, Frame, Graph, IdSet, Inliner, Known, Liveness, Program, Role, Stop, admit,
        step,
    },
};

use super::translator::{Sym, Translator};
use crate::ops::Op;

/// The time that compiling takes grows faster than a function does.
const MOST_INSTRUCTIONS: usize = 2_000;
const MOST_NODES: usize = 50_000;
const TOO_LARGE: &str = "it is too large";

pub(crate) struct Translation {
    pub graph: Graph<Op>,
    /// They must outlive the code.
    #[allow(clippy::vec_box, reason = "they must not move")]
    pub callees: Vec<Box<Callee>>,
}

fn range_of(kind: Option<Type>) -> Range {
    kind.map_or(Range::ANY, Type::range)
}

/// The function writes back those of its first registers that its caller reads, and may spoil an ability's inputs.
pub(crate) fn translate(program: &Program, code: &Code, tags: &[IdSet]) -> Result<Translation, &'static str> {
    if code.size() > MOST_INSTRUCTIONS {
        return Err(TOO_LARGE);
    }
    let graph = Graph::new(None);
    let mut translator = Translator::new(&graph, program, code, tags);
    let frame = translator.push(Op::Argument(1), Range::ANY);
    let outputs = code.role.outputs(&code.function);
    let kinds = match code.role {
        Role::Ability(_) => &[Type::Unit, Type::Unit, Type::Condition, Type::Place],
        Role::Script { parameters } => &code.function.registers[..=parameters.into()],
        _ => &code.function.registers[..code.function.rule_inputs().into()],
    };
    let load = |(at, &kind)| translator.load(frame, 8 * at, 8, range_of(Some(kind)));
    let mut inputs: Vec<Sym<'_>> = kinds.iter().enumerate().map(load).collect();
    if let Some(order) = &code.order {
        if matches!(order.aim, Aim::Living(_)) {
            fetch_target(&mut translator, inputs[1], frame);
        }
        let aimed = Aimed { unit: inputs[1], is_place: inputs[2], place: inputs[3] };
        inputs = admit(&mut translator, order, inputs[0], aimed).map_err(|_| TOO_LARGE)?.into();
    }
    // A script's caller has charged for it, in loading its frame.
    if !matches!(code.role, Role::Script { .. }) {
        translator.charge(code.work.into()).map_err(|_| TOO_LARGE)?;
    }
    let walked = walk(&mut translator, code, &inputs, outputs.clone(), &mut |translator, regs, result| {
        outputs.clone().map(usize::from).for_each(|reg| translator.store(frame, 8 * reg, 8, regs[reg]));
        translator.exit(result);
    });
    walked.map_err(|_| TOO_LARGE)?;
    translator.finish();
    let callees = translator.callees;
    Ok(Translation { graph: graph.into_inner(), callees })
}

/// Loads the cells that an order may need of its target, so that their cache misses overlap. Cranelift has no prefetch,
/// and a store into an input that has been read keeps the loads alive.
fn fetch_target<'g>(translator: &mut Translator<'g, '_>, target: Sym<'g>, frame: Sym<'g>) {
    const MOST: usize = 4;
    const IS_PLACE: usize = 2;
    let (code, layout) = (translator.code, &translator.program.layout);
    let drained = layout.damage.iter().map(|pool| pool.column).filter(|_| !code.deals.is_empty());
    let read = code.function.code.iter().filter_map(|instr| match *instr {
        Instr::Stat { unit: input::TARGET, stat: column, .. } | Instr::Cell { unit: input::TARGET, column, .. } => {
            Some(column)
        }
        _ => None,
    });
    for column in drained.chain(read).take(MOST) {
        let row = translator.is_thing(target).select(0, target);
        let cell = translator.load_cell(row, column);
        translator.store(frame, 8 * IS_PLACE, 8, cell);
    }
}

impl<'g, 'p> Inliner<'p> for Translator<'g, 'p> {
    const MOST_INLINED: usize = 32;

    fn evaluate(&mut self, code: &'p Code, inputs: &[Sym<'g>]) -> Flow<Sym<'g>> {
        let (variable, end, known, mut range) = (self.new_variables(1), self.new_label(), self.known(), None);
        self.usual_ops += 1;
        walk(self, code, inputs, 0..0, &mut |translator, _, result| {
            range = Some(range.unwrap_or(result.range()).join(result.range()));
            translator.set(variable, result);
            translator.jump(end);
        })?;
        self.place(end, false);
        self.graph.borrow_mut().known = known;
        Ok(self.push(Op::Get(variable), range.unwrap_or(Range::NUMBER)))
    }
}

/// What holds on every way that has come to an instruction.
struct Join<'g> {
    label: usize,
    /// Each register's value if the ways agree on it, and its range.
    regs: Vec<(Option<Sym<'g>>, Range)>,
    known: Known,
}

struct Walker<'t, 'g, 'p> {
    translator: &'t mut Translator<'g, 'p>,
    regs: Vec<Sym<'g>>,
    pc: u16,
    /// Each register is also kept in a variable, from this one on.
    variables: usize,
    joins: Vec<Option<Join<'g>>>,
}

type Exit<'e, 'g, 'p> = &'e mut dyn FnMut(&mut Translator<'g, 'p>, &[Sym<'g>], Sym<'g>);

fn walk<'g, 'p>(
    translator: &mut Translator<'g, 'p>,
    code: &Code,
    inputs: &[Sym<'g>],
    outputs: std::ops::Range<Reg>,
    exit: Exit<'_, 'g, 'p>,
) -> Flow {
    let (function, initial) = (&code.function, &code.frame[..]);
    let live = Liveness::new(function, code.role.ability(&translator.program.catalog), initial.len());
    let regs = inputs.iter().copied().chain(initial[inputs.len()..].iter().map(|&value| value.into())).collect();
    let (variables, joins) = (translator.new_variables(initial.len()), function.code.iter().map(|_| None).collect());
    let mut walker = Walker { translator, regs, pc: 0, variables, joins };
    let mut is_written = vec![false; initial.len()];
    function.code.iter().flat_map(Instr::written).for_each(|reg| is_written[usize::from(reg)] = true);
    (0..).zip(is_written).filter(|own| own.1).for_each(|(reg, _)| walker.set(reg, walker.get(reg)));

    for (pc, instr) in (0..).zip(&function.code) {
        walker.pc = pc;
        let is_head = instr.is_loop_head();
        if walker.translator.is_open && (is_head || walker.joins[usize::from(pc)].is_some()) {
            walker.jump_if(1.into(), pc);
        }
        if let Some(join) = &mut walker.joins[usize::from(pc)] {
            if is_head {
                // The ways back from the loop's end aren't known yet, so anything that it writes may be anything.
                let body = function.code[usize::from(pc)..].iter().take_while(|&&own| own != Instr::Loop { head: pc });
                body.flat_map(Instr::written)
                    .for_each(|reg| join.regs[usize::from(reg)] = (None, range_of(function.type_of(reg))));
            }
            walker.enter(pc, |reg| live.contains(pc, reg) || outputs.contains(&reg));
            if is_head {
                walker.translator.forget_loads();
            }
        }
        if walker.translator.is_open
            && let Some(result) = step(&mut walker, code, instr)?
        {
            exit(walker.translator, &walker.regs, result);
        }
        if walker.translator.graph.borrow().nodes.len() > MOST_NODES {
            return Err(Stop::Overrun);
        }
    }
    Ok(())
}

impl Walker<'_, '_, '_> {
    fn enter(&mut self, pc: u16, is_live: impl Fn(Reg) -> bool) {
        let Some(join) = &self.joins[usize::from(pc)] else { return };
        self.translator.place(join.label, false);
        self.translator.graph.borrow_mut().known.clone_from(&join.known);
        for ((reg, own), &(value, range)) in (0..).zip(&mut self.regs).zip(&join.regs) {
            let variable = self.variables + usize::from(reg);
            *own = value.unwrap_or_else(|| {
                if is_live(reg) { self.translator.push(Op::Get(variable), range) } else { 0.into() }
            });
        }
    }
}

impl<'g, 'p> Frame<'p> for Walker<'_, 'g, 'p> {
    type Word = Sym<'g>;
    type Engine = Translator<'g, 'p>;

    fn split(&mut self) -> (&mut Self::Engine, &[Sym<'g>]) {
        (self.translator, &self.regs)
    }

    fn get(&self, reg: Reg) -> Sym<'g> {
        self.regs[usize::from(reg)]
    }

    fn set(&mut self, reg: Reg, value: Sym<'g>) {
        self.regs[usize::from(reg)] = value;
        self.translator.set(self.variables + usize::from(reg), value);
    }

    fn here(&self) -> u16 {
        self.pc
    }

    fn jump_if(&mut self, test: Sym<'g>, label: u16) -> bool {
        if test.known() == Some(0) {
            return false;
        }
        let known = self.translator.known();
        let join = self.joins[usize::from(label)].get_or_insert_with(|| Join {
            label: self.translator.new_label(),
            regs: self.regs.iter().map(|&reg| (Some(reg), reg.range())).collect(),
            known: known.clone(),
        });
        join.known.retain(|own| known.contains(own));
        for ((value, range), reg) in join.regs.iter_mut().zip(&self.regs) {
            (*value, *range) = (value.filter(|own| own.value == reg.value), range.join(reg.range()));
        }
        match test.known() {
            Some(_) => self.translator.jump(join.label),
            None => self.translator.jump_if(test, join.label),
        }
        test.known().is_some()
    }
}
