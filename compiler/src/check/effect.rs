//! Checks the statements that change the world.

use ledger_vm::{
    Number,
    format::{Field, Instr, Lasts, TimeUnit, Type},
    math,
};

use super::{Checker, as_set};
use crate::{
    checked::{Action, Damage, Dose, Value},
    diagnostic::{Code, wording::quoted},
    symbols::SymbolKind::{self, Ability, Archetype, Link, Pool, Stat, Status},
    syntax::{
        Pos,
        ast::{self, Clause, Clauses, Duration, Expr, Line, Name, Node},
    },
};

/// What `set` and `make … with` can write.
const WRITABLE: &[SymbolKind] = &[Stat, Pool, Link];

impl<'a> Checker<'a, '_> {
    /// A statement with no block. In its instruction, each operand is an index into the values as they are written.
    pub(super) fn change(&mut self, node: &Node<'a>) -> Option<Action<'a>> {
        if let Line::Set(&ast::Expression { form: ast::Form::Name(name), .. }, value) = node.line {
            return self.set_name(name, value);
        }
        self.effect(node.pos);
        let (instr, values) = match node.line {
            Line::Set(place, value) => self.set_field(place, value)?,
            Line::Give(what, amount, unit) => {
                let (what, values) = (self.resolve(what, &[Pool, Stat]), vec![self.number(amount), self.unit(unit)]);
                match (what?.kind, what?.id()) {
                    (Pool, pool) => (Instr::GivePool { unit: 1, pool, amount: 0 }, values),
                    (_, stat) => (Instr::GiveStat { unit: 1, stat, amount: 0 }, values),
                }
            }
            Line::Take(what, amount, unit) => {
                let what = self.resolve(what, &[Pool, Stat, Status]);
                let values = vec![self.number(amount), self.unit(unit)];
                match (what?.kind, what?.id()) {
                    (Pool, pool) => (Instr::TakePool { unit: 1, pool, amount: 0 }, values),
                    (Stat, stat) => (Instr::TakeStat { unit: 1, stat, amount: 0 }, values),
                    (_, status) => (Instr::TakeStacks { unit: 1, status, amount: 0 }, values),
                }
            }
            Line::Fill(pool, unit) => (Instr::Fill { unit: 0, pool: self.id(pool, Pool) }, vec![self.unit(unit)]),
            Line::Remove(tag, unit) => (Instr::Remove { unit: 0, tag: self.tag(tag) }, vec![self.unit(unit)]),
            Line::Revive(unit, amount) => {
                self.require_life_pool(node.pos, "revive");
                (Instr::Revive { unit: 0, amount: 1 }, vec![self.unit(unit), self.number(amount)])
            }
            Line::Reset(ability, unit) => {
                (Instr::Reset { unit: 0, ability: self.id(ability, Ability) }, vec![self.unit(unit)])
            }
            Line::Unmake(unit) => (Instr::Unmake { unit: 0 }, vec![self.unit(unit)]),
            Line::Deal(amount, victim, clauses) => return Some(self.deal(amount, victim, clauses, node.pos)),
            Line::Apply(status, unit, clauses) => return self.apply_status(status, unit, clauses),
            Line::Make(name, archetype, clauses) => return Some(self.make(name, archetype, clauses)),
            Line::Act(order) => {
                let (actor, ability) = (self.unit(order.actor), self.id(order.ability, Ability));
                let site = self.next_act_site;
                self.next_act_site = site.wrapping_add(1);
                return Some(Action::Act { actor, ability, at: order.at.map(|at| self.destination(at)), site });
            }
            _ => return None,
        };
        Some(Action::Effect(instr, self.list(&values)))
    }

    fn set_field(&mut self, place: Expr<'a>, value: Expr<'a>) -> Option<(Instr, Vec<Value<'a>>)> {
        let ast::Form::Field(owner, name) = place.form else {
            self.report(Code::NotSettable, place.pos, "this can't be set")
                .hint("`set` changes a `let`, or a unit's pool, stat, link, `x` or `y`");
            return None;
        };
        let (owner, written) = (self.unit(owner), self.value(value));
        let (unit, value) = (0, 1);
        let (instr, kind) = match self.find(name, WRITABLE).map(|entry| (entry.kind, entry.id())) {
            Some((Stat, stat)) => (Instr::SetStat { unit, stat, value }, Type::Number),
            Some((Pool, pool)) => (Instr::SetPool { unit, pool, value }, Type::Number),
            Some((_, link)) => (Instr::SetLink { unit, link, value }, Type::Unit),
            None if name.text == "x" => (Instr::SetX { unit, value }, Type::Number),
            None if name.text == "y" => (Instr::SetY { unit, value }, Type::Number),
            None if self.find(name, &[Status]).is_some() => {
                self.report(Code::NotSettable, name.pos, format!("the stacks of {} can't be set", quoted(name.text)))
                    .hint("change a status with `apply`, `take` or `remove`");
                return None;
            }
            None => {
                self.unresolved(name, WRITABLE, &["x", "y"]);
                return None;
            }
        };
        Some((instr, vec![owner, self.require(written, kind)]))
    }

    fn require_life_pool(&mut self, pos: Pos, word: &str) {
        if !self.has_damage && !self.session.is_doubtful("damage") {
            self.report(Code::NoLifePool, pos, format!("`{word}` needs a life pool, and the catalog has none"))
                .hint("name the pools that damage drains, as in `damage Health`");
        }
    }

    fn deal(&mut self, amount: Expr<'a>, victim: Expr<'a>, clauses: Clauses<'a>, pos: Pos) -> Action<'a> {
        self.require_life_pool(pos, "deal");
        let (amount, victim) = (self.number(amount), self.unit(victim));
        let mut damage = Damage { amount, victim, dealer: None, tags: &[], only: false, past: &[] };
        let [mut tagged, mut past, mut by] = [None; 3];
        for &(clause, pos) in clauses {
            match clause {
                Clause::As { only, tags } if self.once(&mut tagged, pos, "as") => {
                    let tags = self.tags(tags);
                    (damage.tags, damage.only) = (self.list(&tags), only);
                }
                Clause::Past(pools) if self.once(&mut past, pos, "past") => {
                    let pools = as_set(self.ids(pools, Pool));
                    damage.past = self.list(&pools);
                }
                Clause::By(dealer) if self.once(&mut by, pos, "by") => damage.dealer = Some(self.unit(dealer)),
                _ => {}
            }
        }
        self.count_operations((damage.tags.len() + damage.past.len()) / 16);
        Action::Deal(self.session.arena.alloc(damage))
    }

    fn apply_status(&mut self, name: Name<'a>, unit: Expr<'a>, clauses: Clauses<'a>) -> Option<Action<'a>> {
        let status = self.resolve(name, &[Status]).map(|entry| entry.id());
        let unit = self.unit(unit);
        let mut doses = Vec::new();
        let [mut span, mut stacks, mut power] = [None; 3];
        for &(clause, pos) in clauses {
            match clause {
                Clause::For(duration) if self.once(&mut span, pos, "for") => {
                    doses.push((Dose::Span(duration.unit), self.span(duration)));
                    status.inspect(|&status| self.check_clock(status, duration));
                }
                Clause::With(assignments) => {
                    for &(part, value) in assignments {
                        let value = self.number(value);
                        let parts = [("stacks", Dose::Stacks), ("power", Dose::Power)];
                        let Some(dose) = self.choose(part, "something that `apply` sets", &parts) else { continue };
                        let is_stacks = matches!(dose, Dose::Stacks);
                        self.once(if is_stacks { &mut stacks } else { &mut power }, part.pos, part.text);
                        status.filter(|_| is_stacks).inspect(|&status| self.check_stacks(status, value));
                        doses.push((dose, value));
                    }
                }
                _ => {}
            }
        }
        Some(Action::Apply { status: status?, unit, doses: self.list(&doses) })
    }

    fn check_clock(&mut self, status: u16, duration: Duration<'a>) {
        let status = &self.catalog.statuses[usize::from(status)];
        let (lasts, hint) = match (status.lasts, duration.unit == TimeUnit::Turns) {
            (Lasts::Ticks(_), true) => ("a length of time", "`for` must be in seconds or ticks too"),
            (Lasts::Turns(_), false) => ("a number of turns", "`for` must be in turns too"),
            (Lasts::UntilTurnStart, _) => ("until turn start", "`for` can only replace a duration; leave it out"),
            _ => return,
        };
        let message = format!("this doesn't fit {}, which lasts {lasts}", quoted(&status.name));
        self.report(Code::Clock, duration.pos, message).hint(hint);
    }

    fn check_stacks(&mut self, status: u16, stacks: Value<'a>) {
        let status = &self.catalog.statuses[usize::from(status)];
        if let Some(given) = stacks.constant.filter(|given| given / math::ONE > i64::from(status.stacks)) {
            let given = Number::from_raw(given);
            let message = format!("{} stacks up to {}, not {given}", quoted(&status.name), status.stacks);
            let hint = format!("to allow more, write `stacks {}` in the status", given.whole());
            self.report(Code::TooManyStacks, stacks.pos, message).hint(hint);
        }
    }

    fn make(&mut self, name: Name<'a>, archetype: Name<'a>, clauses: Clauses<'a>) -> Action<'a> {
        let archetype = self.id(archetype, Archetype);
        let mut with = Vec::new();
        let mut at = None;
        for &(clause, pos) in clauses {
            match clause {
                Clause::At(place) if self.once(&mut at, pos, "at") => {
                    let place = self.destination(place);
                    with.push((None, self.as_place(place)));
                }
                Clause::With(assignments) => {
                    for &(field, value) in assignments {
                        let (field, value) = (self.resolve(field, WRITABLE), self.value(value));
                        let (field, kind) = match field.map(|entry| (entry.kind, entry.id())) {
                            Some((Stat, stat)) => (Field::Stat(stat), Type::Number),
                            Some((Pool, pool)) => (Field::Pool(pool), Type::Number),
                            Some((_, link)) => (Field::Link(link), Type::Unit),
                            None => continue,
                        };
                        with.push((Some(field), self.require(value, kind)));
                    }
                }
                _ => {}
            }
        }
        self.count_operations(with.len());
        Action::Make { local: self.bind_statement(name, Some(Type::Unit)), archetype, with: self.list(&with) }
    }
}
