//! Bounds on what code could do, with all that it sets off: the parts that it may write, and its steps.
//!
//! Work that writes nothing that matters and can't overrun need not be run. The bounds follow every branch, and
//! each rule that a unit has in the world or has been [`Seen`] to gain. They don't follow auras, things, choices, `after` blocks, declared events
//! or the copies that end with their source, so work that may set those off is always run.

use arrayvec::ArrayVec;

use super::root::Search;
use crate::forecast::states::Position;
use crate::forecast::store::{ANYONE, Part, Seen, Since, insert_sorted};
use crate::format::{Access, Aim, At, Class, Copies, FunctionId, Hook, Instr, Reg, Rules, Type, When, input};
use crate::link::{Concern, Hooks, Program, Writes, cost, own_steps};
use crate::math::{self, ONE};
use crate::state::{Held, NONE, Sighting, Slot, State, Store, is_thing};
use crate::{limits, machine::Task};

/// The units in a function's first registers.
pub(crate) type Inputs = [Slot; input::OF_RULE.len()];

/// A part that may be written, and whether by the block itself or by what it queues.
pub(crate) type Write = (Slot, Part, Since);

/// The inputs of a paused block. One that it no longer reads may be `none`.
pub(crate) fn inputs_of(at: Position<'_>, regs: &[i64]) -> Inputs {
    let kinds = &at.program.function(at.function).registers;
    std::array::from_fn(|reg| if kinds.get(reg) == Some(&Type::Unit) { regs[reg] as Slot } else { NONE })
}

/// Which of a function's code is meant.
#[derive(Clone, Copy)]
enum Extent<'r> {
    Whole,
    /// From a paused block's position on, and all of the loops around it.
    Rest(&'r [i64]),
    /// One unit's passes through the query that opens at the position, up to its end.
    Pass(Slot, u16),
}

/// The units that an event's blocks are told of.
#[derive(Clone, Copy)]
struct Parties {
    holder: Slot,
    other: Slot,
    subject: Slot,
}

/// The most instructions and rules that are looked at for one answer, and the longest chain of blocks.
const MOST_VISITS: u32 = 20_000;
const DEEPEST: usize = 12;

/// Each method gives the most steps, or `None` if it finds no bound.
pub(crate) struct EffectBounds<'a> {
    program: &'a Program,
    base: &'a State,
    seen: &'a mut Seen,
    written: &'a mut Vec<Write>,
    /// The most units that a query can find.
    units: u64,
    chain: ArrayVec<(bool, u32, Slot), DEEPEST>,
    in_before: bool,
    /// Whether what is being looked at answers a death, and whether that may be the death of anyone.
    answers_death: bool,
    has_chain_of_deaths: bool,
    visits_left: u32,
    /// How often the code that is being looked at may run.
    times: u64,
    /// About the most [work](cost) of all that has been looked at. It leaves out the searches through bulky units' rules.
    pub work: u64,
}

impl<'a> EffectBounds<'a> {
    pub fn new(search: &Search<'a>, units: Slot, seen: &'a mut Seen, written: &'a mut Vec<Write>) -> Self {
        let (Search { program, base, .. }, units, chain) = (*search, units.into(), ArrayVec::new());
        Self {
            program,
            base,
            seen,
            written,
            units,
            chain,
            in_before: false,
            answers_death: false,
            has_chain_of_deaths: false,
            visits_left: MOST_VISITS,
            times: 1,
            work: 0,
        }
    }

    /// Repeats until that shows nothing new, since a status applied late in a loop counts early in the next pass.
    pub fn fixpoint(&mut self, bound: impl Fn(&mut Self) -> Option<u64>) -> Option<u64> {
        loop {
            let known = self.seen.count();
            self.written.clear();
            (self.times, self.work) = (1, 0);
            let mut steps = bound(self)?;
            // Nothing here revives, so however the deaths set one another off, each unit has one at most.
            if self.has_chain_of_deaths {
                self.times = self.units;
                steps = steps.checked_add(self.death(ANYONE, ANYONE)?.checked_mul(self.units)?)?;
            }
            if self.seen.count() == known {
                return Some(steps);
            }
        }
    }

    /// A queue's entry.
    pub fn task(&mut self, holder: Slot, task: Task) -> Option<u64> {
        match task {
            Task::Order { terms: 1.., .. } => None,
            Task::Order { ability, target, site, .. } => self.order(holder, ability, target.unit as Slot, site),
            Task::Trigger { function, copy, outlives, context, .. } => {
                let parties = Parties { holder, other: context.other, subject: context.subject };
                if outlives.is_some() {
                    return self.trigger(function, parties, context.source);
                }
                self.sum_rules(holder, |bounds, own, _, source| match own == copy.map(|copy| copy.status) {
                    true => bounds.trigger(function, parties, source),
                    false => Some(0),
                })
            }
            Task::Later { .. } | Task::Pace { .. } => None,
        }
    }

    /// What is left of a paused block.
    pub fn rest(&mut self, at: Position<'_>, ability: Option<u16>, regs: &[i64]) -> Option<u64> {
        let inputs = inputs_of(at, regs);
        let steps = self.code(at, inputs, Extent::Rest(regs))?;
        steps.checked_add(ability.map_or(Some(0), |ability| self.acted(inputs[0], ability, inputs[1]))?)
    }

    /// One unit's passes through a query.
    pub fn pass(&mut self, at: Position<'_>, end: u16, inputs: Inputs, unit: Slot) -> Option<u64> {
        self.code(at, inputs, Extent::Pass(unit, end))?.checked_add(1)
    }

    fn acted(&mut self, actor: Slot, ability: u16, target: Slot) -> Option<u64> {
        let is_one = self.program.ability(ability).aim.is_one();
        self.event(When::Acted, actor, if is_one { target } else { NONE })
    }

    fn order(&mut self, actor: Slot, index: u16, target: Slot, site: u32) -> Option<u64> {
        let ability = self.program.ability(index);
        let mut inputs: Inputs = Default::default();
        (inputs[0], inputs[1]) = (actor, if ability.aim == Aim::Itself { actor } else { target });
        self.queued((true, site, actor), |bounds| {
            let steps = bounds.code(Position::new(bounds.program, ability.function, 0), inputs, Extent::Whole)?;
            steps.checked_add(bounds.acted(actor, index, target)?)
        })
    }

    fn trigger(&mut self, function: FunctionId, parties: Parties, source: Slot) -> Option<u64> {
        self.queued((false, function, parties.holder), |bounds| bounds.rule(function, parties, source))
    }

    /// As in the queue, an entry is dropped if the same one led to it.
    fn queued(&mut self, origin: (bool, u32, Slot), run: impl FnOnce(&mut Self) -> Option<u64>) -> Option<u64> {
        if origin.2 == NONE || self.chain.contains(&origin) {
            return (origin.2 != ANYONE).then_some(0);
        }
        self.chain.try_push(origin).ok()?;
        let in_before = std::mem::replace(&mut self.in_before, false);
        let steps = run(self)?;
        self.in_before = in_before;
        self.chain.pop();
        steps.checked_add(1)
    }

    fn rule(&mut self, function: FunctionId, parties: Parties, source: Slot) -> Option<u64> {
        let mut inputs: Inputs = Default::default();
        let units = [parties.holder, source, parties.other, parties.subject];
        for (reg, unit) in [input::HOLDER, input::SOURCE, input::OTHER, input::SUBJECT].into_iter().zip(units) {
            inputs[usize::from(reg)] = unit;
        }
        self.code(Position::new(self.program, function, 0), inputs, Extent::Whole)
    }

    fn code(&mut self, at: Position<'_>, inputs: Inputs, extent: Extent<'_>) -> Option<u64> {
        let (function, analysis) = (self.program.function(at.function), at.analysis);
        let (start, end) = match extent {
            Extent::Pass(_, end) => (at.pc + 1, end),
            _ => (analysis.loops(at.pc).last().unwrap_or(at.pc), function.code.len() as u16),
        };
        if function.used.is_some() || !function.bills.is_empty() {
            return None;
        }
        self.visits_left = self.visits_left.checked_sub((end - start).into())?;
        let (mut total, mut passes, mut outer) = (0u64, 1u64, ArrayVec::<u64, { limits::NESTING }>::new());
        let (mut member, times) = (None, self.times);
        let start_work = cost::ROUTINE as u64 + function.registers.len() as u64;
        self.work = self.work.saturating_add(times.saturating_mul(start_work));
        for (pc, instr) in (start..end).zip(&function.code[usize::from(start)..]) {
            let unit = move |reg: Reg| match (member, analysis.aliases.get(usize::from(reg))) {
                (Some((own, unit)), _) if own == reg => unit,
                (_, Some(alias)) => alias.map_or(ANYONE, |input| inputs[usize::from(input)]),
                (_, None) => NONE,
            };
            let settling = if instr.class() == Class::Effect { self.program.most_settling } else { 0 };
            let work = (cost::of_instruction(&self.program.catalog, function, instr) * 2 + settling) as u64;
            self.times = times.saturating_mul(passes);
            self.work = self.work.saturating_add(self.times.saturating_mul(work));
            let steps = match *instr {
                Instr::Repeat { count, .. } => {
                    let constant = analysis.repeats[analysis.repeats.binary_search_by_key(&pc, |own| own.0).ok()?].1;
                    let left = match extent {
                        Extent::Rest(regs) if pc == start => Some(regs[usize::from(count)].max(0) / ONE),
                        _ => None,
                    };
                    outer.push(passes);
                    passes = passes.checked_mul(left.map(|left| left as u64 + 1).or(constant)?)?;
                    1
                }
                Instr::Scan { unit: reg, .. } | Instr::Each { unit: reg, .. } => {
                    outer.push(passes);
                    match extent {
                        Extent::Pass(unit, _) if outer.len() == 1 => member = Some((reg, unit)),
                        _ if function.code.iter().any(Instr::lists_things) => return None,
                        _ => passes = passes.checked_mul(self.units)?,
                    }
                    1
                }
                Instr::Loop { .. } => {
                    passes = outer.pop()?;
                    continue;
                }
                Instr::Query { .. } | Instr::QueryNear { .. } => self.units,
                Instr::Explode { .. } => own_steps(function, instr)?,
                Instr::Apply { unit: reg, apply } => {
                    let apply = &function.applies[usize::from(apply)];
                    self.apply(unit(reg), apply.status, apply.source.map_or(inputs[0], unit))?
                }
                Instr::Until { .. } | Instr::Raise { .. } | Instr::After { .. } | Instr::QueryCells { .. } => {
                    return None;
                }
                Instr::ScanCell { .. } | Instr::EachCell { .. } | Instr::Choose { .. } | Instr::DealFor { .. } => {
                    return None;
                }
                // There is no telling how many things a query has.
                _ if instr.lists_things() => return None,
                Instr::Act { actor, act } => {
                    let act = Some(&function.acts[usize::from(act)])
                        .filter(|act| act.repeats == 0 && act.answers.is_empty())?;
                    let target = if let At::Unit(target) = act.at { unit(target) } else { NONE };
                    self.order(unit(actor), act.ability, target, act.site)?
                }
                _ => match self.program.layout.writes(instr) {
                    Writes::Nothing => own_steps(function, instr).unwrap_or(0),
                    writes => self.effect(instr, writes, inputs[0], unit)?,
                },
            };
            total = total.checked_add(steps.checked_mul(passes)?)?;
        }
        self.times = times;
        Some(total)
    }

    fn effect(&mut self, instr: &Instr, writes: Writes, holder: Slot, who: impl Fn(Reg) -> Slot) -> Option<u64> {
        let unit = who(instr.subject());
        match writes {
            Writes::Nothing => Some(0),
            Writes::Cells(_) if instr.access() == Access::SetsLink && self.may_mark_dirty() => None,
            Writes::Cells(columns) => columns.into_iter().map(|column| self.write(unit, Part::Cell(column))).sum(),
            Writes::Cooldowns => self.write(unit, Part::Cooldowns),
            Writes::Place if unit < self.base.slot_count() => {
                if unit != NONE {
                    insert_sorted(&mut self.seen.moved, unit);
                    insert_sorted(&mut self.seen.watchers, unit);
                }
                self.write(unit, Part::Header)?;
                if let Instr::MoveTo { .. } = instr { self.event(When::Moved, unit, holder) } else { Some(0) }
            }
            Writes::Place | Writes::World => None,
            Writes::Unit => match (*instr, instr.access()) {
                (Instr::Deal { dealer, .. }, _) => self.deal(unit, who(dealer)),
                (_, Access::Pays) => {
                    self.change(unit, NONE)?.checked_add(self.event(When::BeforeActed, unit, ANYONE)?)
                }
                (_, Access::Removes | Access::SetsCopies) => {
                    // Each copy that ends is a write of its own, and may be a death.
                    let copies = self.program.catalog.statuses.len() + self.held(unit).len();
                    let deaths =
                        self.change(unit, holder)?.checked_add(self.change(unit, NONE)?)?.checked_mul(copies as u64)?;
                    let program = self.program;
                    let has_tied_after = |status: u16| program.status_rules[usize::from(status)].has_tied_after;
                    self.sum_rules(unit, |_, status, _, _| (!status.is_some_and(has_tied_after)).then_some(0))?;
                    deaths.checked_add(self.own_rules(When::Removed, unit, NONE)?)?.checked_add(self.own_rules(
                        When::Expired,
                        unit,
                        NONE,
                    )?)
                }
                _ => self.change(unit, holder),
            },
        }
    }

    fn held(&self, unit: Slot) -> &[Held] {
        if unit < self.base.slot_count() { self.base.held(unit) } else { &[] }
    }

    /// Whether any unit may have an aura, or a copy that depends on its source.
    pub fn may_mark_dirty(&self) -> bool {
        self.base.has_dependents() || !self.seen.sources.is_empty() || !self.seen.dependents.is_empty()
    }

    fn write(&mut self, unit: Slot, part: Part) -> Option<u64> {
        let layout = &self.program.layout;
        let is_followed = match part {
            Part::Cell(column) => layout.auras.of_column(column) != Concern::None || layout.life == Some(column),
            part => part != Part::Cooldowns,
        };
        // A like thing may stand for it, and a write that isn't run wouldn't tell them apart.
        (unit == ANYONE || !is_thing(unit)).then_some(())?;
        if unit != NONE {
            self.written.push((unit, part, if self.chain.is_empty() { Since::Now } else { Since::Later }));
        }
        (unit == NONE || !is_followed || !self.may_mark_dirty()).then_some(0)
    }

    /// A write that may reach anything of the unit, and kill it.
    fn change(&mut self, unit: Slot, killer: Slot) -> Option<u64> {
        self.write(unit, Part::Whole)?;
        let is_chained = self.answers_death && unit == ANYONE;
        self.has_chain_of_deaths |= is_chained;
        self.event(When::BeforeDied, unit, killer)?.checked_add(if is_chained { 0 } else { self.death(unit, killer)? })
    }

    fn death(&mut self, unit: Slot, killer: Slot) -> Option<u64> {
        let outer = std::mem::replace(&mut self.answers_death, true);
        let steps = self.events(&[(When::Killed, killer, unit), (When::Died, unit, killer)]);
        self.answers_death = outer;
        steps
    }

    fn deal(&mut self, victim: Slot, dealer: Slot) -> Option<u64> {
        let of_dealer = [When::Outgoing, When::Dealt, When::Hit].map(|when| (when, dealer, victim));
        let of_victim =
            [When::Incoming, When::BeforeDamaged, When::Damaged, When::Struck].map(|when| (when, victim, dealer));
        self.events(&of_dealer)?.checked_add(self.events(&of_victim)?)?.checked_add(self.change(victim, dealer)?)
    }

    fn apply(&mut self, unit: Slot, status: u16, source: Slot) -> Option<u64> {
        let (declared, linked) = (self.program.status(status), &self.program.status_rules[usize::from(status)]);
        let rules = &declared.rules;
        if linked.has_tied_after || linked.has_paces || !rules.auras.is_empty() || declared.lasts.waits_for_source() {
            return None;
        }
        if unit != NONE && !(rules.hooks.is_empty() && rules.watches.is_empty()) {
            insert_sorted(&mut self.seen.statuses, (unit, status, source));
        }
        if !rules.modifiers.is_empty() {
            self.write(unit, Part::Statuses)?;
        }
        if unit != NONE && !rules.watches.is_empty() {
            insert_sorted(&mut self.seen.watchers, Some(unit).filter(|&unit| unit != ANYONE)?);
        }
        let parties = Parties { holder: unit, other: NONE, subject: NONE };
        let own = self.hooks(rules, When::Gained, parties, source)?.checked_add(self.hooks(
            rules,
            When::Applied,
            parties,
            source,
        )?)?;
        let others = self.events(&[(When::BeforeApplied, unit, source), (When::Received, unit, source)])?;
        // Making room for it may be a death as well.
        let deaths =
            self.change(unit, NONE)?.checked_mul(1 + u64::from(matches!(declared.copies, Copies::PerApply(_))))?;
        own.checked_add(others)?.checked_add(deaths)
    }

    fn events(&mut self, events: &[(When, Slot, Slot)]) -> Option<u64> {
        events.iter().try_fold(0u64, |sum, &(when, unit, other)| sum.checked_add(self.event(when, unit, other)?))
    }

    fn event(&mut self, when: When, unit: Slot, other: Slot) -> Option<u64> {
        let is_known = unit < self.base.slot_count() && self.seen.statuses.is_empty();
        let is_answered = !is_known || self.base.header(unit).hooks.any(Hooks::on(when));
        let own = if is_answered { self.own_rules(when, unit, other)? } else { 0 };
        if self.program.watched.any(Hooks::on(when)) {
            own.checked_add(self.watchers(when, unit, other)?)
        } else {
            Some(own)
        }
    }

    fn own_rules(&mut self, when: When, holder: Slot, other: Slot) -> Option<u64> {
        self.sum_rules(holder, |bounds, _, rules, source| {
            bounds.hooks(rules, when, Parties { holder, other, subject: NONE }, source)
        })
    }

    fn hooks(&mut self, rules: &Rules, when: When, parties: Parties, source: Slot) -> Option<u64> {
        let mut hooks = rules.hooks.iter().filter(|hook| hook.when == when);
        hooks.try_fold(0u64, |sum, hook| sum.checked_add(self.hook(hook, parties, source)?))
    }

    fn hook(&mut self, hook: &Hook, parties: Parties, source: Slot) -> Option<u64> {
        match hook.when {
            _ if hook.repeats > 0 => None,
            when if when.is_trigger() => self.trigger(hook.function, parties, source),
            when if !when.is_before() => self.rule(hook.function, parties, source),
            _ if self.in_before => Some(0),
            _ => {
                self.in_before = true;
                let steps = self.rule(hook.function, parties, source)?;
                self.in_before = false;
                Some(steps)
            }
        }
    }

    fn watchers(&mut self, when: When, subject: Slot, other: Slot) -> Option<u64> {
        let (base, mut total) = (self.base, Some(0u64));
        let sighting = Sighting { when, tags: None, subject: self.if_unmoved(subject).map(|unit| base.header(unit)) };
        let mut add = |bounds: &mut Self, holder: Slot| {
            total = total.and_then(|sum| sum.checked_add(bounds.watcher(when, Parties { holder, other, subject })?));
        };
        base.visit_watchers(sighting, |unit| add(self, unit));
        for at in 0..self.seen.watchers.len() {
            let unit = self.seen.watchers[at];
            add(self, unit);
        }
        total
    }

    /// The unit, if its place and side are sure to be what the world says.
    fn if_unmoved(&self, unit: Slot) -> Option<Slot> {
        Some(unit)
            .filter(|&unit| unit < self.base.slot_count() && !self.seen.has_moved(unit) && !self.seen.has_swapped(unit))
    }

    fn watcher(&mut self, when: When, parties: Parties) -> Option<u64> {
        if parties.subject == NONE || parties.subject == parties.holder {
            return Some(0);
        }
        // Which of its peers is near isn't known.
        (!self.seen.has_swapped(parties.holder)).then_some(())?;
        let (base, metric) = (self.base, self.program.catalog.metric);
        let pair = self.if_unmoved(parties.holder).zip(self.if_unmoved(parties.subject));
        self.sum_rules(parties.holder, |bounds, _, rules, source| {
            let watches = rules.watches.iter().filter(|watch| {
                let sees = pair.map(|(a, b)| (base.header(a), base.header(b))).is_none_or(|(a, b)| {
                    let is_near = |reach| math::is_within(metric, a.place, b.place, reach) != 0;
                    watch.relation.holds(a.side, b.side) && watch.within.is_none_or(is_near)
                });
                watch.hook.when == when && sees
            });
            watches
                .into_iter()
                .try_fold(0u64, |sum, watch| sum.checked_add(bounds.hook(&watch.hook, parties, source)?))
        })
    }

    /// Adds up over the rules that the unit may have, each with its status and that status's source.
    fn sum_rules(
        &mut self,
        unit: Slot,
        mut steps: impl FnMut(&mut Self, Option<u16>, &'a Rules, Slot) -> Option<u64>,
    ) -> Option<u64> {
        let (program, base, mut total) = (self.program, self.base, 0u64);
        let mut add = |bounds: &mut Self, status: Option<u16>, rules: &'a Rules, source: Slot| {
            bounds.visits_left = bounds.visits_left.checked_sub(1)?;
            let source = if bounds.seen.has_swapped(source) { ANYONE } else { source };
            total = total.checked_add(steps(bounds, status, rules, source)?)?;
            Some(())
        };
        // There is no telling how many copies of such a status a unit may come to have.
        let is_countless = |status: u16| {
            let declared = program.status(status);
            declared.copies != Copies::One && declared.rules.all_hooks().next().is_some()
        };
        if unit == ANYONE {
            // A change to a thing may reach its owner.
            program.catalog.lendings.is_empty().then_some(())?;
            (0..program.catalog.statuses.len() as u16).all(|status| !is_countless(status)).then_some(())?;
            program.catalog.archetypes.iter().try_for_each(|archetype| add(self, None, &archetype.rules, NONE))?;
            (0..)
                .zip(&program.catalog.statuses)
                .try_for_each(|(at, status)| add(self, Some(at), &status.rules, ANYONE))?;
        } else if unit >= base.slot_count() {
            return None;
        } else if unit != NONE {
            add(self, None, &program.archetype(base.header(unit).archetype).rules, NONE)?;
            for held in base.held(unit) {
                add(self, Some(held.status), &program.status(held.status).rules, base.resolve(held.source))?;
            }
            for holder in [unit, ANYONE] {
                let mut at = self.seen.statuses.partition_point(|seen| seen.0 < holder);
                while let Some(&(_, status, source)) = self.seen.statuses.get(at).filter(|seen| seen.0 == holder) {
                    add(
                        self,
                        Some(status),
                        &program.status(status).rules,
                        Some(source).filter(|_| !is_countless(status))?,
                    )?;
                    at += 1;
                }
            }
        }
        Some(total)
    }
}
