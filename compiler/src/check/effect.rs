//! Checks the statements that change the world.

use ledger_vm::format::{Field, Instr, Type};

use super::{Checker, as_set, slips::Use};
use crate::{
    checked::{Action, Damage, Value},
    diagnostic::{Code, wording::quoted},
    symbols::SymbolKind::{self, Ability, Archetype, Link, Pool, Stat, Status},
    syntax::{
        Pos,
        ast::{self, Clause, Clauses, Expr, Line, Name, Node},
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
            Line::Set(place, value) => self.set_place(place, value)?,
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
            Line::Remove(tag, unit, None) => (Instr::Remove { unit: 0, tag: self.tag(tag) }, vec![self.unit(unit)]),
            Line::Remove(tag, unit, Some(source)) => {
                (Instr::RemoveFrom { unit: 0, tag: self.tag(tag), source: 1 }, vec![self.unit(unit), self.unit(source)])
            }
            Line::Dismiss => {
                self.require_own_copy(node.pos);
                (Instr::Dismiss {}, Vec::new())
            }
            Line::Move(unit, place) => {
                let (unit, place) = (self.unit(unit), self.value(place));
                (Instr::MoveTo { unit: 0, place: 1 }, vec![unit, self.as_place(place)])
            }
            Line::Revive(unit, amount) => {
                self.require_life_pool(node.pos, "revive");
                (Instr::Revive { unit: 0, amount: 1 }, vec![self.unit(unit), self.number(amount)])
            }
            Line::Reset(ability, unit) => {
                (Instr::Reset { unit: 0, ability: self.id(ability, Ability) }, vec![self.unit(unit)])
            }
            Line::Unmake(unit) => (Instr::Unmake { unit: 0 }, vec![self.unit(unit)]),
            Line::Drop(thing) => (Instr::Drop { thing: 0 }, vec![self.unit(thing)]),
            Line::Put(thing, is_first, zone) => {
                let (thing, (unit, zone)) = (self.unit(thing), self.zone_of(zone)?);
                let is_first = self.literal(Type::Condition, is_first.into(), node.pos);
                (Instr::Put { thing: 0, unit: 1, zone, is_first: 2 }, vec![thing, unit, is_first])
            }
            Line::Deal(amount, victim, clauses) => return Some(self.deal(amount, victim, clauses, node.pos)),
            Line::Apply(status, unit, clauses) => return self.apply_status(status, unit, clauses),
            Line::Make(name, archetype, clauses) => return Some(self.make(name, archetype, clauses)),
            Line::Act(order, depth, asking) => {
                if let Some(asking) = asking {
                    self.report(Code::Misplaced, asking, "only a play's own order can be `asking`")
                        .hint("remove it; a queued order asks if the game's order does");
                }
                let (actor, ability) = (self.unit(order.actor), self.id(order.ability, Ability));
                let site = self.next_act_site;
                self.next_act_site = site.wrapping_add(1);
                let (at, repeats) = (order.at.map(|at| self.destination(at)), depth.map_or(0, |own| self.repeats(own)));
                return Some(Action::Act { actor, ability, at, site, repeats, terms: self.order_terms(order.with) });
            }
            _ => return None,
        };
        match instr {
            Instr::GivePool { pool, .. } => _ = self.check_amount(values[0], Use::Give(pool)),
            Instr::TakePool { pool, .. } => _ = self.check_amount(values[0], Use::Take(pool)),
            Instr::SetPool { pool, .. } => _ = self.check_amount(values[1], Use::Fill(pool)),
            Instr::TakeStacks { .. } => _ = self.check_amount(values[0], Use::Count),
            Instr::Revive { .. } if let Some(&pool) = self.catalog.damage.last() => {
                _ = self.check_amount(values[1], Use::Fill(pool))
            }
            Instr::GiveStat { stat, .. } => self.check_stat_amount(stat, values[0], true),
            Instr::TakeStat { stat, .. } => self.check_stat_amount(stat, values[0], false),
            Instr::SetStat { stat, .. } => self.note_change(stat, values[1]),
            _ => {}
        }
        Some(Action::Effect(instr, self.list(&values)))
    }

    fn set_place(&mut self, place: Expr<'a>, value: Expr<'a>) -> Option<(Instr, Vec<Value<'a>>)> {
        match place.form {
            ast::Form::Field(owner, name) if let Some(copies) = self.copies_in(owner) => {
                self.set_part(copies, name, value)
            }
            ast::Form::Field(owner, name) | ast::Form::FieldFrom(owner, name, _)
                if matches!(place.form, ast::Form::Field(..)) || self.copies_in(place).is_some() =>
            {
                self.set_field(owner, name, value)
            }
            ast::Form::Call(name @ Name { text: "cooldown", .. }, arguments)
                if !self.is_declared(SymbolKind::Formula, name.text) =>
            {
                let (found, value) =
                    (self.cooldown_of(name, arguments, place.pos, Code::NoCooldown), self.number(value));
                found.map(|(unit, ability)| (Instr::SetCooldown { unit: 0, ability, value: 1 }, vec![unit, value]))
            }
            _ => {
                self.report(Code::NotSettable, place.pos, "this can't be set")
                    .hint("`set` changes a `let`, or a unit's pool, stat, link, `x` or `y`");
                None
            }
        }
    }

    fn set_field(&mut self, owner: Expr<'a>, name: Name<'a>, value: Expr<'a>) -> Option<(Instr, Vec<Value<'a>>)> {
        let (owner, written) = (self.unit(owner), self.value(value));
        let (unit, value) = (0, 1);
        let (instr, kind) = match self.find(name, WRITABLE).map(|entry| (entry.kind, entry.id())) {
            Some((Stat, stat)) => (Instr::SetStat { unit, stat, value }, Type::Number),
            Some((Pool, pool)) => (Instr::SetPool { unit, pool, value }, Type::Number),
            Some((_, link)) => (Instr::SetLink { unit, link, value }, Type::Unit),
            None if name.text == "owner" => (Instr::SetOwner { thing: unit, owner: value }, Type::Unit),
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
        if !self.has_damage && !self.session.may_be_declared("damage") {
            self.report(Code::NoLifePool, pos, format!("`{word}` needs a life pool, and the catalog has none"))
                .hint("name the pools that damage drains, as in `damage Health`");
        }
    }

    fn deal(&mut self, amount: Expr<'a>, victim: Expr<'a>, clauses: Clauses<'a>, pos: Pos) -> Action<'a> {
        self.require_life_pool(pos, "deal");
        let (amount, victim) = (self.number(amount), self.unit(victim));
        self.check_amount(amount, Use::Deal);
        let mut damage = Damage { amount, victim, dealer: None, tags: &[], only: false, past: &[] };
        let [mut tagged, mut past, mut by] = [None; 3];
        for &(clause, pos) in clauses {
            match clause {
                Clause::As { only, tags } if self.once(&mut tagged, pos, "as") => {
                    let tags = self.tags(tags);
                    let tags = self.with_ancestors(tags, pos);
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

    fn make(&mut self, name: Name<'a>, archetype: Name<'a>, clauses: Clauses<'a>) -> Action<'a> {
        let is_swapped = self.is_declared(Archetype, name.text)
            && archetype.text.trim_start_matches('_').starts_with(char::is_lowercase);
        let (kind, archetype) = (archetype, self.id(archetype, Archetype));
        if is_swapped && let Some(report) = self.session.sink.error_within(&[Code::UnknownName], kind.pos) {
            report.hint(format!("the unit's name comes first: `make {} {}`", kind.text, name.text)).fix = None;
        }
        let mut with = Vec::new();
        let (mut at, mut zoned) = (None, None);
        for &(clause, pos) in clauses {
            match clause {
                Clause::At(place) if self.once(&mut at, pos, "at") => {
                    let place = self.destination(place);
                    with.push((None, self.as_place(place)));
                }
                Clause::In(zone) if self.once(&mut zoned, pos, "in") => {
                    self.require_thing(kind, "`in`");
                    with.extend(self.zone_of(zone).map(|(unit, zone)| (Some(Field::Zone(zone)), unit)));
                }
                Clause::With(assignments) => {
                    for &(field, value) in assignments {
                        if field.text == "owner" && self.find(field, WRITABLE).is_none() {
                            self.require_thing(kind, "`owner`");
                            with.push((Some(Field::Owner), self.unit(value)));
                            continue;
                        }
                        let (field, value) = (self.resolve(field, WRITABLE), self.value(value));
                        let (field, kind) = match field.map(|entry| (entry.kind, entry.id())) {
                            Some((Stat, stat)) => (Field::Stat(stat), Type::Number),
                            Some((Pool, pool)) => (Field::Pool(pool), Type::Number),
                            Some((_, link)) => (Field::Link(link), Type::Unit),
                            None => continue,
                        };
                        match field {
                            Field::Stat(stat) => self.note_change(stat, value),
                            Field::Pool(pool) => _ = self.check_amount(value, Use::Fill(pool)),
                            _ => {}
                        }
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
