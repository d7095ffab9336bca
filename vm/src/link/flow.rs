//! Control flow, liveness and aliases of a function's code, worked out the first time that they are needed.

use std::sync::OnceLock;

use super::liveness::{Liveness, Uses};
use crate::format::{Catalog, Class, Function, FunctionId, Instr, Operand, Reg, Type, input};
use crate::{math::MOST_DICE, math::ONE, verify::Role};

/// Where an instruction stands.
#[derive(Clone, Copy, Default)]
pub struct Nesting {
    /// The head of the innermost loop around it. A head is outside its own loop.
    pub within: Option<u16>,
    /// How many of the function's queries are open.
    pub queries: u16,
    /// Whether it is in a `repeat until`, whose states may come again.
    pub may_recur: bool,
    /// Whether it is a table, or one may follow.
    pub leads_to_table: bool,
    /// Whether a table may follow.
    pub has_table_after: bool,
}

pub struct Analysis {
    pub nesting: Vec<Nesting>,
    /// The names of its bands and those of its `after` blocks, in the order of the code.
    pub bands: Vec<u16>,
    /// Whether any of them is in an `after` block.
    pub has_later_bands: bool,
    /// Whether it can enter at most one band.
    pub enters_once: bool,
    /// Whether it may `set` or `dismiss` its own copy.
    pub uses_own_copy: bool,
    /// For each unit register, the input that it always holds, if there is one.
    pub aliases: Vec<Option<Reg>>,
    /// For each `Repeat` that is the only writer of its count, its index and its passes if they are constant.
    pub repeats: Vec<(u16, Option<u64>)>,
    /// The most steps that its own instructions can take, if there is a most.
    pub most_steps: Option<u64>,
    role: Role,
    live: [OnceLock<Liveness>; 3],
}

impl Analysis {
    pub(super) fn new(catalog: &Catalog, function: &Function, role: Role) -> Self {
        let nesting = nesting(function);
        let tables = function.code.iter().zip(&nesting).filter_map(|(instr, at)| Some((table_of(instr)?, at)));
        let mut bands = Vec::new();
        let [mut is_listed, mut is_visited] =
            [catalog.bands.len(), catalog.laters.len()].map(|count| vec![false; count]);
        // An `after` block's bands stand where it does.
        let mut open = vec![(function, function.code.iter())];
        let mut has_later_bands = false;
        while let Some((block, code)) = open.last_mut() {
            let (block, Some(instr)) = (*block, code.next()) else {
                open.pop();
                continue;
            };
            let names = table_of(instr).into_iter().flat_map(|table| &block.tables[usize::from(table)].bands);
            for name in names.filter_map(|band| band.name) {
                has_later_bands |= open.len() > 1;
                bands.extend(Some(name).filter(|&name| !std::mem::replace(&mut is_listed[usize::from(name)], true)));
            }
            let later = instr.operand(Operand::After).map(|after| block.afters[usize::from(after)].later as usize);
            if let Some(later) = later.filter(|&later| !std::mem::replace(&mut is_visited[later], true)) {
                let blocks = catalog.laters[later].blocks().rev();
                open.extend(blocks.map(|id| &catalog.functions[id as usize]).map(|own| (own, own.code.iter())));
            }
        }
        Self {
            bands,
            has_later_bands,
            enters_once: !has_later_bands && tables.clone().all(|(_, at)| !at.has_table_after),
            uses_own_copy: function.code.iter().any(|own| matches!(own, Instr::SetOwnPart { .. } | Instr::Dismiss {})),
            aliases: aliases(function),
            repeats: repeats(function),
            most_steps: function.code.iter().map(|instr| own_steps(function, instr)).sum(),
            role,
            live: Default::default(),
            nesting,
        }
    }

    /// The registers whose values may still be read, as each instruction is reached.
    pub fn live(&self, catalog: &Catalog, id: FunctionId, uses: Uses) -> &Liveness {
        self.live[uses as usize].get_or_init(|| {
            let (function, leads_to_table) =
                (&catalog.functions[id as usize], |pc: usize| self.nesting[pc].leads_to_table);
            Liveness::in_role(catalog, function, self.role, uses, leads_to_table)
        })
    }

    /// The heads of the loops around an instruction, innermost first.
    pub fn loops(&self, pc: u16) -> impl Iterator<Item = u16> {
        let around = |pc: u16| self.nesting[usize::from(pc)].within;
        std::iter::successors(around(pc), move |&head| around(head))
    }
}

pub fn table_of(instr: &Instr) -> Option<u16> {
    match *instr {
        Instr::DrawTable { table, .. } | Instr::ValueTable { table, .. } => Some(table),
        _ => None,
    }
}

/// The most steps that an instruction takes by itself; `None` if that depends on the world.
pub fn own_steps(function: &Function, instr: &Instr) -> Option<u64> {
    match (*instr, instr.class()) {
        (Instr::Dice { .. } | Instr::AddDie { .. }, _) => Some(0),
        (Instr::Explode { extra, .. }, _) => {
            function.constant(extra).map(|extra| (extra.value / ONE).max(0) as u64 + 1)
        }
        (Instr::Roll { count, .. } | Instr::RollDice { count, .. }, _) => {
            Some(function.constant(count).map_or(MOST_DICE, |count| count.value / ONE).clamp(0, MOST_DICE) as u64)
        }
        (Instr::Act { .. } | Instr::Make { .. } | Instr::After { .. } | Instr::This { .. }, _) | (_, Class::Loop) => {
            None
        }
        (_, class) => Some(u64::from(class == Class::Draw)),
    }
}

fn nesting(function: &Function) -> Vec<Nesting> {
    let mut all: Vec<Nesting> = Vec::with_capacity(function.code.len());
    let mut here = Nesting::default();
    for (pc, instr) in (0..).zip(&function.code) {
        all.push(here);
        match *instr {
            Instr::Until { .. } => (here.within, here.may_recur) = (Some(pc), true),
            Instr::Loop { head } => here = Nesting { queries: here.queries, ..all[usize::from(head)] },
            _ if instr.is_loop_head() => here.within = Some(pc),
            _ if instr.opens_query() => here.queries += 1,
            Instr::EndQuery {} => here.queries -= 1,
            _ => {}
        }
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (pc, instr) in function.code.iter().enumerate().rev() {
            let mut follows = instr.falls_through() && all[pc + 1].leads_to_table;
            function.visit_labels(instr, |label| follows |= all[label].leads_to_table);
            let leads = follows || table_of(instr).is_some();
            has_changed |= leads != all[pc].leads_to_table;
            (all[pc].leads_to_table, all[pc].has_table_after) = (leads, follows);
        }
    }
    all
}

pub(super) fn aliases(function: &Function) -> Vec<Option<Reg>> {
    let mut is_written = vec![false; function.registers.len()];
    function.code.iter().for_each(|instr| instr.written().for_each(|reg| is_written[usize::from(reg)] = true));
    let is_input = |reg: Reg| reg <= input::SUBJECT;
    let own = |reg: Reg| Some(reg).filter(|&reg| is_input(reg) && is_written.get(usize::from(reg)) == Some(&false));
    let mut aliases: Vec<Option<Reg>> = (0..function.registers.len() as Reg).map(own).collect();
    // A copy may still be `none` where it is read, and a statement aimed at `none` does less, never more.
    let inputs = if function.registers.starts_with(input::OF_RULE) { function.rule_inputs() - 1 } else { input::POINT };
    let mut is_assigned: Vec<bool> = (0..function.registers.len() as Reg).map(|reg| reg <= inputs).collect();
    for instr in &function.code {
        instr.written().for_each(|reg| {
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
    let is_jumped_to = function.jump_targets();
    let mut repeats = Vec::new();
    for (head, instr) in code.iter().enumerate() {
        let Instr::Repeat { count, .. } = *instr else { continue };
        let inside = code[head + 1..].iter().take_while(|&&inside| inside != Instr::Loop { head: head as u16 });
        let is_of_dice = matches!(code[..head], [.., Instr::Dice { .. }]);
        let first = head - usize::from(is_of_dice);
        let passes = match code[first.saturating_sub(1)] {
            Instr::Move { to, from } if to == count && !is_jumped_to[first] => {
                function.constant(from).map(|own| own.value)
            }
            _ => None,
        };
        let passes = passes.or(is_of_dice.then_some(MOST_DICE * ONE));
        if inside.flat_map(Instr::written).all(|reg| reg != count) {
            repeats.push((head as u16, passes.map(|passes| (passes / ONE).max(0) as u64)));
        }
    }
    repeats
}
