//! The instruction loop.

use super::{Aimed, Application, Driver, Flow, Machine, Setting, Stop};
use crate::{
    Event,
    batch::native::NativeFunction,
    format::{At, Field, Function, Instr, Relation, Table, input},
    math::{self, ONE},
    order::Verdict,
    state::{Area, Life, NONE, Slot, Store},
};

/// What a block that ends with `Cancel` gives.
pub(super) const CANCELLED: i64 = 1;

/// The size of a draw: cut, and at least 1.
#[inline(always)]
fn draw_size(size: i64) -> i64 {
    (size / ONE).max(1)
}

/// How many whole numbers from 0 are below `bound`.
#[inline(always)]
fn edge(bound: i64) -> i64 {
    math::ceil(bound) / ONE
}

impl<S: Store, D: Driver> Machine<'_, S, D> {
    /// Runs `function` from `start` until it ends, and gives what it returns.
    pub(super) fn run(
        &mut self,
        function: &Function,
        native: Option<&NativeFunction>,
        regs: &mut [i64],
        start: u16,
    ) -> Flow<i64> {
        let code = native.map_or(&function.code[..], |native| &native.code);
        let program = self.program;
        let holder = regs[usize::from(input::HOLDER)] as Slot;
        // The top block owns every open query, even if it has been paused in between.
        let outer_lists = if self.work.depth == 0 { 0 } else { self.work.lists.depth() };
        let mut pc = usize::from(start);

        macro_rules! reg {
            ($reg:expr) => {
                regs[usize::from($reg)]
            };
        }
        macro_rules! unit {
            ($reg:expr) => {
                regs[usize::from($reg)] as Slot
            };
        }
        macro_rules! jump_if {
            ($test:expr, $label:expr) => {
                if $test {
                    pc = usize::from($label);
                }
            };
        }
        // A draw is asked for before its instruction changes anything, so a pause can simply run it again.
        macro_rules! drawn {
            ($draw:expr, $steps:expr) => {{
                let value = $draw.inspect_err(|_| self.work.paused_at = (pc - 1) as u16)?;
                self.spend($steps)?;
                value
            }};
        }

        let mut instr = &code[pc];
        let result = loop {
            pc += 1;
            if D::CAN_PAUSE && self.work.depth == 0 {
                self.driver.reach(pc - 1, instr, regs).inspect_err(|_| self.work.paused_at = (pc - 1) as u16)?;
            }
            match *instr {
                Instr::End {} => break 0,
                Instr::Return { value } => break reg!(value),
                Instr::Cancel {} => break CANCELLED,

                Instr::Move { to, from } => reg!(to) = reg!(from),
                Instr::Add { to, a, b } => reg!(to) = math::add(reg!(a), reg!(b)),
                Instr::Sub { to, a, b } => reg!(to) = math::sub(reg!(a), reg!(b)),
                Instr::Mul { to, a, b } => reg!(to) = math::mul(reg!(a), reg!(b)),
                Instr::Div { to, a, b } => reg!(to) = math::div(reg!(a), reg!(b)),
                Instr::Mod { to, a, b } => reg!(to) = math::modulo(reg!(a), reg!(b)),
                Instr::Min { to, a, b } => reg!(to) = reg!(a).min(reg!(b)),
                Instr::Max { to, a, b } => reg!(to) = reg!(a).max(reg!(b)),
                Instr::Neg { to, a } => reg!(to) = -reg!(a),
                Instr::Abs { to, a } => reg!(to) = reg!(a).abs(),
                Instr::Sign { to, a } => reg!(to) = math::sign(reg!(a)),
                Instr::Floor { to, a } => reg!(to) = math::floor(reg!(a)),
                Instr::Ceil { to, a } => reg!(to) = math::ceil(reg!(a)),
                Instr::Round { to, a } => reg!(to) = math::round(reg!(a)),
                Instr::Sqrt { to, a } => reg!(to) = math::sqrt(reg!(a)),
                Instr::Less { to, a, b } => reg!(to) = (reg!(a) < reg!(b)).into(),
                Instr::AtMost { to, a, b } => reg!(to) = (reg!(a) <= reg!(b)).into(),
                Instr::Equal { to, a, b } => reg!(to) = (reg!(a) == reg!(b)).into(),
                Instr::Not { to, a } => reg!(to) = reg!(a) ^ 1,
                Instr::Point { to, x, y } => reg!(to) = math::point(reg!(x), reg!(y)),
                Instr::X { to, place } => reg!(to) = math::x_of(reg!(place)),
                Instr::Y { to, place } => reg!(to) = math::y_of(reg!(place)),
                Instr::Distance { to, a, b } => reg!(to) = math::distance(program.catalog.metric, reg!(a), reg!(b)),

                Instr::Jump { label: NativeFunction::SPAN } => match self.run_span(native, regs, pc - 1)? {
                    Some(next) => pc = next,
                    None => {
                        pc -= 1;
                        instr = &function.code[pc];
                        continue;
                    }
                },
                Instr::Jump { label } | Instr::Loop { head: label } => pc = usize::from(label),
                Instr::JumpIf { test, label } => jump_if!(reg!(test) != 0, label),
                Instr::JumpUnless { test, label } => jump_if!(reg!(test) == 0, label),
                Instr::JumpLess { a, b, label } => jump_if!(reg!(a) < reg!(b), label),
                Instr::JumpAtMost { a, b, label } => jump_if!(reg!(a) <= reg!(b), label),
                Instr::JumpEqual { a, b, label } => jump_if!(reg!(a) == reg!(b), label),
                Instr::JumpUnequal { a, b, label } => jump_if!(reg!(a) != reg!(b), label),
                Instr::ValueTable { value, table } => {
                    pc = self.enter_band(&function.tables[usize::from(table)], reg!(value), regs);
                }

                Instr::Stat { to, unit, stat } => reg!(to) = self.store.cell(unit!(unit), stat),
                Instr::Pool { to, unit, pool } => reg!(to) = self.store.cell(unit!(unit), program.pool(pool).column),
                Instr::PoolMax { to, unit, pool } => reg!(to) = self.store.pool_max(program, unit!(unit), pool),
                Instr::Stacks { to, unit, status } => {
                    let held = self.store.find_status(unit!(unit), status);
                    reg!(to) = held.map_or(0, |held| i64::from(held.stacks) * ONE);
                }
                Instr::Has { to, unit, tag } => reg!(to) = self.store.has_tag(program, unit!(unit), tag).into(),
                Instr::Link { to, unit, link } => reg!(to) = self.store.link(program, unit!(unit), link).into(),
                Instr::PlaceOf { to, unit } => reg!(to) = self.store.header(unit!(unit)).place,
                Instr::Apart { to, a, b } => {
                    let (a, b) = (self.store.header(unit!(a)).place, self.store.header(unit!(b)).place);
                    reg!(to) = math::distance(program.catalog.metric, a, b);
                }
                Instr::Fact { to, fact, a, b } => reg!(to) = self.fact(fact, unit!(a), unit!(b)),
                Instr::Same { to, a, b } => {
                    reg!(to) = (self.store.or_none(unit!(a)) == self.store.or_none(unit!(b))).into();
                }
                Instr::Alive { to, unit } => reg!(to) = self.store.is_alive(unit!(unit)).into(),
                Instr::Dead { to, unit } => reg!(to) = (self.store.header(unit!(unit)).life == Life::Dead).into(),
                Instr::Ally { to, a, b } => reg!(to) = self.related(Relation::Ally, unit!(a), unit!(b)).into(),
                Instr::Enemy { to, a, b } => reg!(to) = self.related(Relation::Enemy, unit!(a), unit!(b)).into(),

                Instr::Roll { to, count, sides } => {
                    let (count, sides) = ((reg!(count) / ONE).min(math::MOST_DICE), reg!(sides) / ONE);
                    let sum = if count < 1 || sides < 1 { 0 } else { drawn!(self.driver.roll(count, sides), count) };
                    reg!(to) = sum.min(math::RESULT_LIMIT / ONE) * ONE;
                }
                Instr::Chance { to, odds } => {
                    let odds = reg!(odds);
                    reg!(to) = (drawn!(self.driver.draw(ONE, std::iter::once(odds)), 1) < odds).into();
                }
                Instr::ChanceIn { to, below, size } => {
                    let (below, size) = (reg!(below), draw_size(reg!(size)));
                    let value = drawn!(self.driver.draw(size, std::iter::once_with(|| edge(below))), 1);
                    reg!(to) = (value * ONE < below).into();
                }
                Instr::DrawTable { size, table } => {
                    let table = &function.tables[usize::from(table)];
                    let edges = table.bands.iter().filter_map(|band| Some(edge(reg!(band.bound?))));
                    let value = drawn!(self.driver.draw(draw_size(reg!(size)), edges), 1);
                    pc = self.enter_band(table, value * ONE, regs);
                }
                Instr::Random { to } => {
                    let count = self.work.lists.members().len() as i64;
                    reg!(to) = if count == 0 {
                        NONE.into()
                    } else {
                        let chosen = drawn!(self.driver.choose(count), 1);
                        self.work.lists.members()[chosen as usize].into()
                    };
                }

                Instr::Repeat { count, exit } => {
                    if reg!(count) < ONE {
                        pc = usize::from(exit);
                    } else {
                        reg!(count) -= ONE;
                        self.spend(1)?;
                    }
                }
                Instr::Query { relation } => self.open_query(holder, Relation::from_operand(relation), None)?,
                Instr::QueryNear { relation, around, within } => {
                    let area = Area { around: reg!(around), within: reg!(within) };
                    self.open_query(holder, Relation::from_operand(relation), Some(area))?;
                }
                Instr::Scan { unit, exit } => match self.work.lists.next() {
                    Some(member) => reg!(unit) = member.into(),
                    None => pc = usize::from(exit),
                },
                Instr::Each { unit, exit } => match self.next_living()? {
                    Some(member) => reg!(unit) = member.into(),
                    None => pc = usize::from(exit),
                },
                Instr::Reject {} => self.work.lists.reject(),
                Instr::Count { to } => reg!(to) = self.work.lists.members().len() as i64 * ONE,
                Instr::Lowest { best, record, unit, by } => {
                    let wins = (unit!(best) == NONE) | (reg!(by) < reg!(record));
                    (reg!(best), reg!(record)) = if wins { (reg!(unit), reg!(by)) } else { (reg!(best), reg!(record)) };
                }
                Instr::Highest { best, record, unit, by } => {
                    let wins = (unit!(best) == NONE) | (reg!(by) > reg!(record));
                    (reg!(best), reg!(record)) = if wins { (reg!(unit), reg!(by)) } else { (reg!(best), reg!(record)) };
                }
                Instr::EndQuery {} => self.work.lists.close(),

                Instr::Reach { distance, within } => {
                    if reg!(distance) > reg!(within) {
                        return Err(self.refuse(Verdict::OUT_OF_RANGE));
                    }
                }
                Instr::Require { test, reason } => {
                    if reg!(test) == 0 {
                        return Err(self.refuse(Verdict::requirement(reason)));
                    }
                }
                Instr::Pay {} => self.pay(regs)?,

                Instr::Deal { amount, victim, dealer, deal } => {
                    self.deal(reg!(amount), unit!(victim), unit!(dealer), &function.deals[usize::from(deal)])?;
                }
                Instr::GivePool { unit, pool, amount } => self.give_pool(unit!(unit), pool, reg!(amount))?,
                Instr::TakePool { unit, pool, amount } => self.take_pool(unit!(unit), pool, reg!(amount), holder)?,
                Instr::SetPool { unit, pool, value } => self.set_pool(unit!(unit), pool, reg!(value), holder)?,
                Instr::Fill { unit, pool } => self.set_pool(unit!(unit), pool, math::STORED_LIMIT, NONE)?,
                Instr::GiveStat { unit, stat, amount } => {
                    self.shift_base(unit!(unit), stat, reg!(amount).max(0), NONE)?
                }
                Instr::TakeStat { unit, stat, amount } => {
                    self.shift_base(unit!(unit), stat, -reg!(amount).max(0), holder)?;
                }
                Instr::SetStat { unit, stat, value } => self.set_base(unit!(unit), stat, reg!(value), holder)?,
                Instr::SetLink { unit, link, value } => self.set_link(unit!(unit), link, unit!(value)),
                Instr::SetX { unit, value } => {
                    let y = math::y_of(self.store.header(unit!(unit)).place);
                    self.set_place(unit!(unit), math::point(reg!(value), y));
                }
                Instr::SetY { unit, value } => {
                    let x = math::x_of(self.store.header(unit!(unit)).place);
                    self.set_place(unit!(unit), math::point(x, reg!(value)));
                }
                Instr::Apply { unit, apply } => {
                    let apply = &function.applies[usize::from(apply)];
                    let application = Application {
                        status: apply.status,
                        stacks: reg!(apply.stacks),
                        power: reg!(apply.power),
                        span: apply.span.map(|span| (reg!(span.amount), span.unit)),
                        source: holder,
                    };
                    self.apply(unit!(unit), application)?;
                }
                Instr::TakeStacks { unit, status, amount } => {
                    self.take_stacks(unit!(unit), status, reg!(amount), holder)?
                }
                Instr::Remove { unit, tag } => self.remove_tagged(unit!(unit), tag)?,
                Instr::Revive { unit, amount } => self.revive(unit!(unit), reg!(amount))?,
                Instr::Reset { unit, ability } => self.reset_cooldown(unit!(unit), ability),
                Instr::Make { to, make } => {
                    let make = &function.makes[usize::from(make)];
                    let with = make.with.iter().map(|&(field, value): &(Field, u16)| Setting(field, reg!(value)));
                    let place = make.place.map_or(math::NO_PLACE, |place| reg!(place));
                    reg!(to) = self.make(make.archetype, with, place, holder)?.into();
                }
                Instr::Unmake { unit } => self.unmake(unit!(unit)),
                Instr::Act { actor, act } => {
                    let act = &function.acts[usize::from(act)];
                    let target = match act.at {
                        At::Nothing => Aimed::Nothing,
                        At::Unit(unit) => Aimed::Unit(unit!(unit)),
                        At::Place(place) => Aimed::Place(reg!(place)),
                    };
                    self.queue_order(unit!(actor), act.ability, target, act.site)?;
                }
            }
            instr = &code[pc];
        };
        self.work.lists.truncate(outer_lists);
        Ok(result)
    }

    /// Runs the span that starts at `pc` natively, and gives the next instruction; `None` if it has to be interpreted.
    #[inline(always)]
    fn run_span(&mut self, native: Option<&NativeFunction>, regs: &mut [i64], pc: usize) -> Flow<Option<usize>> {
        let inputs = native.zip(self.store.as_state()).zip(self.driver.cursor());
        let Some(exit) = inputs.and_then(|((native, state), cursor)| native.run(state, regs, cursor, pc)) else {
            return Ok(None);
        };
        self.spend(exit.draws.into())?;
        exit.band.inspect(|&band| self.note_band(band));
        Ok(Some(exit.pc))
    }

    #[inline(always)]
    fn note_band(&mut self, band: u16) {
        let is_ordered = self.work.depth == 0
            && !self.work.queue.has_begun()
            && self.work.block.is_some_and(|block| block.ability.is_some());
        if is_ordered && self.work.bands.iter().all(|&entered| entered != band) {
            self.work.bands.push(band);
        }
    }

    /// Gives the start of the first band whose bound is above `value`.
    #[inline(always)]
    fn enter_band(&mut self, table: &Table, value: i64, regs: &[i64]) -> usize {
        let mut bands = table.bands.iter();
        let Some(band) = bands.find(|band| band.bound.is_none_or(|bound| value < regs[usize::from(bound)])) else {
            unreachable!("the verifier checks that a table's last band has no bound");
        };
        if let Some(name) = band.name {
            self.note_band(name);
            self.log(|machine| {
                let holder = machine.store.handle(regs[usize::from(input::HOLDER)] as Slot);
                Some(Event::Entered { holder, band: machine.program.id(name), ability: machine.running_ability() })
            });
        }
        usize::from(band.label)
    }

    #[inline(always)]
    pub(super) fn refuse(&mut self, verdict: Verdict) -> Stop {
        self.work.in_head = false;
        self.work.lists.truncate(0);
        Stop::Refused(verdict)
    }
}
