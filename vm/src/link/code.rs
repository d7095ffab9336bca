//! The IR: a function as the engines take it. It is typed register code from the one instruction table, with its names
//! resolved and its frame laid out.

use super::{
    Probes, cost, layout::Layout, layout::PoolLayout, optimize::optimize, order_independence::order_independent_queries,
};
use crate::format::{Ability, Aim, Catalog, Class, Function, Instr, Reg, Span};
use crate::math::{self, Range, Word};
use crate::{types::IdSet, types::TagsId, verify::Role};

/// The registers of nearly every function fit in this many, where a byte can name any and so needs no check.
pub const WINDOW: usize = 256;

#[derive(Debug)]
pub struct Code {
    pub role: Role,
    /// A script has none that names a function.
    pub id: crate::format::FunctionId,
    /// Once it is optimised, the last of its constants may be registers that the optimiser has added.
    pub function: Function,
    /// Its registers as it starts: zeros, and then its constants.
    pub frame: Box<[i64]>,
    /// One for each of the function's deals.
    pub deals: Box<[DealSite]>,
    /// If it is an ability's, all about that which isn't in its code.
    pub order: Option<OrderSite>,
    /// Whether it has a loop or a query.
    pub has_loops: bool,
    /// The index of each `Dice` whose loop draws.
    pub drawn_dice: Box<[u16]>,
    /// In the form that forecasts run, the index of each query whose order can't matter.
    order_independent_queries: Box<[u16]>,
    /// The work of starting it, and by the index of each `Loop`, that of a pass.
    pub work: i64,
    pub pass_work: Box<[i64]>,
    /// If coverage is being measured.
    pub probes: Option<Box<Probes>>,
}

#[derive(Debug)]
pub struct DealSite {
    pub tags: TagsId,
    /// The damage pools that it passes by.
    pub past: IdSet,
    /// The pool that it drains, if that is the only damage pool.
    pub only: Option<PoolLayout>,
}

impl DealSite {
    pub fn new(layout: &Layout, tags: TagsId, past: &[u16]) -> Self {
        let only = layout.damage.first().copied().filter(|_| layout.damage.len() == 1 && past.is_empty());
        Self { tags, past: IdSet::new(past.iter().copied()), only }
    }
}

#[derive(Debug)]
pub struct OrderSite {
    pub ability: u16,
    pub aim: Aim,
    pub tags: TagsId,
    /// One for each pool, in the order of their first lines.
    pub costs: Box<[Cost]>,
    pub cooldown: Option<Span>,
    /// Whether any `before acted` rule answers its tags.
    pub may_be_cancelled: bool,
    /// Whether a thing may grant it.
    pub is_lent: bool,
    pub bills: Box<[crate::format::Bill]>,
    /// Whether it has none of the last three.
    pub is_plain: bool,
}

#[derive(Debug)]
pub struct Cost {
    pub pool: PoolLayout,
    /// The sum of the amounts that are constants.
    pub fixed: i64,
    /// The others.
    pub amounts: Vec<Reg>,
    /// The least that they can all come to.
    pub least: i64,
}

impl Cost {
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn amount<W: Word>(&self, regs: &[W]) -> W {
        let mut sum = self.fixed.into();
        for &amount in &self.amounts {
            sum = math::add(sum, self.pool.portion(regs[usize::from(amount)]));
        }
        sum
    }
}

/// Whether a function's instructions are kept as they were written, which forecasts rely on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    AsWritten,
    Optimized,
}

impl Code {
    /// `cancelled` are the tags of the catalog's `before acted` rules.
    pub(super) fn new(
        (catalog, layout, cancelled): (&Catalog, &Layout, &[Option<u16>]),
        function: &Function,
        (role, form, id): (Role, Form, crate::format::FunctionId),
        mut tags_id: impl FnMut(&[u16]) -> TagsId,
    ) -> Self {
        let ability =
            if let Role::Ability(index) = role { Some((index, &catalog.abilities[usize::from(index)])) } else { None };
        let order = ability.map(|(index, ability)| {
            let may_be_cancelled =
                cancelled.iter().any(|tag| tag.is_none_or(|tag| ability.tags.binary_search(&tag).is_ok()));
            OrderSite {
                ability: index,
                aim: ability.aim,
                tags: tags_id(&ability.tags),
                costs: costs(catalog, layout, function, ability),
                cooldown: ability.cooldown,
                may_be_cancelled,
                is_lent: function.used.is_some(),
                bills: function.bills[..].into(),
                is_plain: !may_be_cancelled && function.used.is_none() && function.bills.is_empty(),
            }
        });
        let ((work, passes), mut function) = (cost::of_function(catalog, function), function.clone());
        if form == Form::Optimized {
            optimize(&mut function, layout, role, role.ability(catalog));
        }
        let zeros = function.registers.iter().map(|_| 0);
        let deals = function.deals.iter().map(|deal| DealSite::new(layout, tags_id(&deal.tags), &deal.past));
        let frame = zeros.chain(function.constants.iter().map(|constant| constant.value)).collect();
        let has_loops = function.code.iter().any(|instr| instr.class() == Class::Loop);
        let (mut passes, looping) = (passes.into_iter(), function.code.iter().filter(|_| has_loops));
        let pass_work =
            looping.map(|instr| if let Instr::Loop { .. } = instr { passes.next().unwrap_or(0) } else { 0 });
        let is_forecast = form == Form::AsWritten || matches!(role, Role::Script { .. });
        let work = work + ability.map_or(0, |(_, ability)| ability.costs.len() as i64);
        Self {
            role,
            id,
            frame,
            deals: deals.collect(),
            order,
            has_loops,
            order_independent_queries: if is_forecast && has_loops {
                order_independent_queries(catalog, &function, role)
            } else {
                [].into()
            },
            drawn_dice: drawn_dice(&function.code),
            work,
            pass_work: pass_work.collect(),
            probes: None,
            function,
        }
    }

    /// Only the interpreter's loop for large frames looks for probes, so that the usual one pays nothing. This sends it there.
    pub(super) fn probe(&mut self, probes: Probes, form: Form) {
        self.probes = Some(Box::new(probes));
        if form == Form::Optimized && self.frame.len() <= WINDOW {
            self.frame = self.frame.iter().copied().chain([0; WINDOW]).collect();
        }
    }

    /// A measure of its size, for the engines that leave a large function alone.
    pub fn size(&self) -> usize {
        let Function { code, tables, makes, applies, raises, afters, .. } = &self.function;
        let parts = tables.iter().map(|table| table.bands.len()).chain(makes.iter().map(|make| make.with.len()));
        let values = applies.iter().map(|own| &own.values).chain(raises.iter().map(|own| &own.values));
        let parts = parts.chain(self.function.acts.iter().map(|act| act.answers.len()));
        let parts = parts.chain(values.chain(afters.iter().map(|own| &own.values)).map(Vec::len));
        let costs = self.order.iter().flat_map(|order| &order.costs).map(|cost| 1 + cost.amounts.len());
        code.len().max(self.frame.len()).max(parts.chain(costs).sum())
    }

    /// Whether the query that opens here comes to the same in any order.
    pub fn is_order_independent(&self, pc: usize) -> bool {
        self.order_independent_queries.binary_search(&(pc as u16)).is_ok()
    }

    /// For an ability's code.
    pub fn order(&self) -> &OrderSite {
        self.order.as_ref().expect("the verifier gives each ability a function of its own, and no other a `Pay`")
    }
}

fn drawn_dice(code: &[Instr]) -> Box<[u16]> {
    let draws = |&pc: &usize| match code[pc..] {
        [Instr::Dice { .. }, Instr::Repeat { exit, .. }, ..] => {
            code[pc..exit.into()].iter().any(|own| own.class() == Class::Draw)
        }
        _ => false,
    };
    (0..code.len()).filter(draws).map(|pc| pc as u16).collect()
}

fn costs(catalog: &Catalog, layout: &Layout, function: &Function, ability: &Ability) -> Box<[Cost]> {
    let (ranges, mut costs) = (ranges_at_pay(catalog, function), Vec::<Cost>::new());
    let mut index_of = vec![None; catalog.pools.len()];
    for &(pool, amount) in &ability.costs {
        let index = *index_of[usize::from(pool)].get_or_insert_with(|| {
            costs.push(Cost { pool: layout.pools[usize::from(pool)], fixed: 0, amounts: Vec::new(), least: 0 });
            costs.len() - 1
        });
        let cost = &mut costs[index];
        match function.constant(amount) {
            Some(constant) => cost.fixed = math::add(cost.fixed, cost.pool.portion(constant.value)),
            None => cost.amounts.push(amount),
        }
        cost.least = math::add(cost.least, cost.pool.portion(ranges[usize::from(amount)].low));
    }
    costs.into()
}

/// What is known of each number register from the instructions that every way to `Pay` ends with.
fn ranges_at_pay(catalog: &Catalog, function: &Function) -> Vec<Range> {
    let head = function.head();
    let mut start = 0;
    head.iter().for_each(|instr| function.visit_labels(instr, |label| start = label.max(start)));
    let unknown = function.registers.iter().map(|_| Range::NUMBER);
    let mut ranges: Vec<Range> =
        unknown.chain(function.constants.iter().map(|constant| constant.value.into())).collect();
    for instr in &head[start..] {
        let is_number = |reg: &Reg| function.type_of(*reg) == Some(crate::format::Type::Number);
        let range = instr.compute(catalog.metric, |reg| is_number(&reg).then(|| ranges[usize::from(reg)]));
        instr.written().for_each(|reg| ranges[usize::from(reg)] = range.unwrap_or(Range::NUMBER));
    }
    ranges
}
