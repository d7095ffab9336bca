//! Control flow, liveness and aliases of a function's code, worked out the first time that they are needed.

use std::sync::OnceLock;

use super::Program;
use crate::{
    format::{Class, Function, FunctionId, Instr, Operand, Reg, Type, input},
    math::ONE,
};

/// The analyses of a program's functions.
#[derive(Default)]
pub(crate) struct Analyses(OnceLock<Box<[OnceLock<Box<Analysis>>]>>);

impl Program {
    #[inline]
    pub(crate) fn analysis(&self, function: FunctionId) -> &Analysis {
        let analyses = self.analyses.0.get_or_init(|| self.code.iter().map(|_| OnceLock::new()).collect());
        analyses[function as usize].get_or_init(|| Box::new(Analysis::new(self, function)))
    }
}

/// For each instruction, a set of registers.
pub(crate) struct RegisterSets {
    /// The words in a set, or 0 if one set stands for all.
    stride: usize,
    words: usize,
    bits: Vec<u64>,
}

impl RegisterSets {
    #[inline]
    fn at(&self, pc: u16) -> &[u64] {
        &self.bits[usize::from(pc) * self.stride..][..self.words]
    }

    #[inline]
    pub fn contains(&self, pc: u16, reg: Reg) -> bool {
        self.at(pc).get(usize::from(reg / 64)).is_some_and(|word| word >> (reg % 64) & 1 != 0)
    }

    #[inline]
    pub fn visit(&self, pc: u16, mut visit: impl FnMut(usize)) {
        for (at, &word) in self.at(pc).iter().enumerate() {
            let mut left = word;
            while left != 0 {
                visit(at * 64 + left.trailing_zeros() as usize);
                left &= left - 1;
            }
        }
    }
}

/// Where an instruction stands.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nesting {
    /// The head of the innermost loop around it. A head is outside its own loop.
    pub within: Option<u16>,
    /// How many of the function's queries are open.
    pub queries: u16,
    /// Whether it is a table, or one may follow.
    pub leads_to_table: bool,
    /// Whether a table may follow.
    pub has_table_after: bool,
}

/// Which reads keep a register alive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Uses {
    All,
    /// Those, and the terms of tables.
    WithTerms,
    /// Only those that can decide which bands are entered.
    Deciding,
}

pub(crate) struct Analysis {
    pub nesting: Vec<Nesting>,
    /// The names of its bands, in the order of the code.
    pub bands: Vec<u16>,
    /// Whether it can enter at most one band.
    pub enters_once: bool,
    /// For each unit register, the input that it always holds, if there is one.
    pub aliases: Vec<Option<Reg>>,
    /// For each `Repeat` that is the only writer of its count, its index and its passes if they are constant.
    pub repeats: Vec<(u16, Option<u64>)>,
    live: [OnceLock<RegisterSets>; 3],
}

impl Analysis {
    fn new(program: &Program, id: FunctionId) -> Self {
        let function = program.function(id).0;
        let nesting = nesting(function);
        let tables = function.code.iter().zip(&nesting).filter_map(|(instr, at)| Some((table_of(instr)?, at)));
        let names = tables.clone().flat_map(|(table, _)| &function.tables[usize::from(table)].bands);
        let mut is_listed = vec![false; program.catalog.bands.len()];
        let names = names.filter_map(|band| band.name);
        Self {
            bands: names.filter(|&name| !std::mem::replace(&mut is_listed[usize::from(name)], true)).collect(),
            enters_once: tables.clone().all(|(_, at)| !at.has_table_after),
            aliases: aliases(function),
            repeats: repeats(function),
            live: Default::default(),
            nesting,
        }
    }

    /// The registers whose values may still be read, as each instruction is reached.
    #[inline]
    pub fn live(&self, program: &Program, id: FunctionId, uses: Uses) -> &RegisterSets {
        self.live[uses as usize].get_or_init(|| liveness(program, id, &self.nesting, uses))
    }

    /// The heads of the loops around an instruction, innermost first.
    #[inline]
    pub fn loops(&self, pc: u16) -> impl Iterator<Item = u16> {
        let around = |pc: u16| self.nesting[usize::from(pc)].within;
        std::iter::successors(around(pc), move |&head| around(head))
    }
}

pub(crate) fn table_of(instr: &Instr) -> Option<u16> {
    match *instr {
        Instr::DrawTable { table, .. } | Instr::ValueTable { table, .. } => Some(table),
        _ => None,
    }
}

fn visit_labels(function: &Function, instr: &Instr, mut visit: impl FnMut(usize)) {
    function.visit_operands(instr, |kind, value| {
        if kind == Operand::Label {
            visit(value.into());
        }
    });
}

pub(crate) fn visit_written(instr: &Instr, mut visit: impl FnMut(Reg)) {
    let written = instr.operands().filter(|(kind, _)| matches!(kind, Operand::Out(_) | Operand::InOut(_)));
    written.for_each(|(_, reg)| visit(reg));
}

fn falls_through(instr: &Instr) -> bool {
    let jumps = matches!(instr, Instr::Jump { .. } | Instr::Loop { .. }) || table_of(instr).is_some();
    !jumps && instr.class() != Class::Exit
}

fn nesting(function: &Function) -> Vec<Nesting> {
    let mut all: Vec<Nesting> = Vec::with_capacity(function.code.len());
    let mut here = Nesting::default();
    for (pc, instr) in (0..).zip(&function.code) {
        all.push(here);
        match *instr {
            Instr::Repeat { .. } | Instr::Scan { .. } | Instr::Each { .. } => here.within = Some(pc),
            Instr::Loop { head } => here.within = all[usize::from(head)].within,
            Instr::Query { .. } | Instr::QueryNear { .. } => here.queries += 1,
            Instr::EndQuery {} => here.queries -= 1,
            _ => {}
        }
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (pc, instr) in function.code.iter().enumerate().rev() {
            let mut follows = falls_through(instr) && all[pc + 1].leads_to_table;
            visit_labels(function, instr, |label| follows |= all[label].leads_to_table);
            let leads = follows || table_of(instr).is_some();
            has_changed |= leads != all[pc].leads_to_table;
            (all[pc].leads_to_table, all[pc].has_table_after) = (leads, follows);
        }
    }
    all
}

fn aliases(function: &Function) -> Vec<Option<Reg>> {
    let mut is_written = vec![false; function.registers.len()];
    function.code.iter().for_each(|instr| visit_written(instr, |reg| is_written[usize::from(reg)] = true));
    let is_input = |reg: Reg| reg <= input::SUBJECT;
    let own = |reg: Reg| Some(reg).filter(|&reg| is_input(reg) && is_written.get(usize::from(reg)) == Some(&false));
    let mut aliases: Vec<Option<Reg>> = (0..function.registers.len() as Reg).map(own).collect();
    // A copy may still be `none` where it is read, and a statement aimed at `none` does less, never more.
    let inputs = if function.registers.starts_with(input::OF_RULE) { input::SUBJECT } else { input::POINT };
    let mut is_assigned: Vec<bool> = (0..function.registers.len() as Reg).map(|reg| reg <= inputs).collect();
    for instr in &function.code {
        visit_written(instr, |reg| {
            let copied = if let Instr::Move { from, .. } = *instr { own(from) } else { None };
            let at = usize::from(reg);
            let agrees = !std::mem::replace(&mut is_assigned[at], true) || aliases[at] == copied;
            aliases[at] = copied.filter(|_| agrees && function.registers[at] == Type::Unit);
        });
    }
    aliases
}

fn repeats(function: &Function) -> Vec<(u16, Option<u64>)> {
    let code = &function.code;
    let mut is_jumped_to = vec![false; code.len()];
    for instr in code.iter().filter(|instr| !matches!(instr, Instr::Loop { .. })) {
        visit_labels(function, instr, |label| is_jumped_to[label] = true);
    }
    let mut repeats = Vec::new();
    for (head, instr) in code.iter().enumerate() {
        let Instr::Repeat { count, .. } = *instr else { continue };
        let mut is_sole_writer = true;
        for inside in code[head + 1..].iter().take_while(|&&inside| inside != Instr::Loop { head: head as u16 }) {
            visit_written(inside, |reg| is_sole_writer &= reg != count);
        }
        let passes = match code[head.saturating_sub(1)] {
            Instr::Move { to, from } if to == count && !is_jumped_to[head] => function.constant(from),
            _ => None,
        };
        if is_sole_writer {
            repeats.push((head as u16, passes.map(|passes| (passes.value / ONE).max(0) as u64)));
        }
    }
    repeats
}

fn liveness(program: &Program, id: FunctionId, nesting: &[Nesting], uses: Uses) -> RegisterSets {
    /// A function too large for this counts all its registers as live, which is safe and only merges less.
    const MOST_WORDS: usize = 1 << 21;
    let function = program.function(id).0;
    let (registers, words) = (function.registers.len(), function.registers.len().div_ceil(64));
    let insert = |set: &mut [u64], reg: Reg| {
        if usize::from(reg) < registers {
            set[usize::from(reg / 64)] |= 1 << (reg % 64);
        }
    };
    let mut set = vec![0; words];
    if words * function.code.len() > MOST_WORDS {
        (0..registers as Reg).for_each(|reg| insert(&mut set, reg));
        return RegisterSets { stride: 0, words, bits: set };
    }
    let ability = program.catalog.abilities.iter().find(|ability| ability.function == id);
    let mut bits = vec![0; words * function.code.len()];
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (pc, instr) in function.code.iter().enumerate().rev() {
            set.fill(0);
            let join = |set: &mut [u64], pc: usize| set.iter_mut().zip(&bits[pc * words..]).for_each(|(a, b)| *a |= b);
            if falls_through(instr) {
                join(&mut set, pc + 1);
            }
            let mut matters = uses != Uses::Deciding;
            visit_written(instr, |reg| matters |= set[usize::from(reg / 64)] >> (reg % 64) & 1 != 0);
            visit_labels(function, instr, |_| matters |= nesting[pc].leads_to_table);
            // A loop that leaves writes nothing, so its label is joined after this.
            visit_written(instr, |reg| set[usize::from(reg / 64)] &= !(1 << (reg % 64)));
            function.visit_operands(instr, |kind, value| match kind {
                Operand::Label => join(&mut set, value.into()),
                Operand::In(_) | Operand::InOut(_) if matters => insert(&mut set, value),
                Operand::Table if uses == Uses::WithTerms => {
                    let terms = function.tables[usize::from(value)].bands.iter().flat_map(|band| &band.terms);
                    terms.for_each(|term| insert(&mut set, term.value));
                }
                _ => {}
            });
            insert(&mut set, input::HOLDER);
            if let (Some(ability), Instr::Pay {}) = (ability, instr) {
                let costs = ability.costs.iter().map(|cost| cost.1);
                costs.chain(ability.cooldown.map(|span| span.amount)).for_each(|reg| insert(&mut set, reg));
            }
            has_changed |= bits[pc * words..][..words] != set;
            bits[pc * words..][..words].copy_from_slice(&set);
        }
    }
    RegisterSets { stride: words, words, bits }
}
