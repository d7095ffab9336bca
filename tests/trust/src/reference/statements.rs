//! Statements.

use super::{arithmetic::*, damage::Blow, queue::Job, statuses::Dose, *};

impl<'c> Reference<'c> {
    pub(super) fn block(&mut self, block: &'c Block, scope: &mut Scope) -> Flow {
        let outer = scope.names.len();
        block.iter().try_for_each(|statement| self.statement(statement, scope))?;
        scope.names.truncate(outer);
        Ok(())
    }

    /// The unit that a statement is aimed at, if it is there and alive.
    fn aimed(&mut self, unit: &Expr, scope: &mut Scope, construct: &'static str) -> Flow<Option<Id>> {
        let unit = self.who(unit, scope)?;
        self.cover(match (unit, self.living(unit)) {
            (None, _) => "aimed-at-none",
            (_, None) => "aimed-at-the-dead",
            _ => construct,
        });
        Ok(self.living(unit))
    }

    pub(super) fn statement(&mut self, statement: &'c Stmt, scope: &mut Scope) -> Flow {
        match statement {
            Stmt::Let(name, value) => {
                self.cover("let");
                let value = self.value(value, scope)?;
                scope.names.push((*name, value));
            }
            Stmt::Assign(name, value) => {
                let value = self.value(value, scope)?;
                self.assign(*name, value, scope)?;
            }
            Stmt::If(arms, otherwise) => {
                for (index, (condition, block)) in arms.iter().enumerate() {
                    if self.condition(condition, scope)? {
                        self.cover(if index == 0 { "if-block" } else { "else-if-block" });
                        return self.block(block, scope);
                    }
                }
                self.cover("else-block");
                self.block(otherwise, scope)?;
            }
            Stmt::Repeat(count, block) => {
                for _ in 0..self.number(count, scope)? / ONE {
                    self.cover("repeat");
                    self.step()?;
                    self.block(block, scope)?;
                }
            }
            Stmt::Until(condition, block) => {
                while !self.condition(condition, scope)? {
                    self.cover("repeat-until");
                    self.step()?;
                    self.block(block, scope)?;
                }
            }
            Stmt::Each(query, block) => {
                for member in self.query(query, scope)? {
                    let is_skipped = matches!(member, Value::Unit(Some(unit)) if !self.is_alive(unit));
                    self.cover(if is_skipped { "each-skips-the-dead" } else { "each" });
                    if !is_skipped {
                        self.step()?;
                        scope.names.push((query.name, member));
                        self.block(block, scope)?;
                        scope.names.pop();
                    }
                }
            }
            Stmt::Outcome { draws, over, bands } => self.outcome(*draws, over, bands, scope)?,
            Stmt::Weighted(bands) => self.weighted(bands, scope)?,
            Stmt::Deal(deal) => self.deal_statement(deal, scope)?,
            Stmt::Give(field, amount, unit) | Stmt::Take(field, amount, unit) => {
                let (amount, gives) = (self.number(amount, scope)?.max(0), matches!(statement, Stmt::Give(..)));
                let Some(unit) = self.aimed(unit, scope, if gives { "give" } else { "take" })? else { return Ok(()) };
                let (now, amount) = match *field {
                    Field::Status(status) => return self.take_stacks(unit, status, amount / ONE, scope),
                    Field::Pool(pool) => (self.pool(unit, pool), self.portion(pool, amount)),
                    Field::Stat(stat) => (self.unit(unit).bases[stat], amount),
                    _ => unreachable!("{field} can't be given or taken"),
                };
                let (change, killer) = if gives { (amount, None) } else { (-amount, self.present(scope.holder)) };
                self.set_number(unit, *field, add(now, change), killer, scope)?;
            }
            Stmt::Set(unit, field, value) => {
                let (unit, value) = (self.who(unit, scope)?, self.value(value, scope)?);
                unit.map_or(Ok(()), |unit| self.set(unit, *field, value, scope))?;
            }
            Stmt::Fill(pool, unit) => {
                if let Some(unit) = self.aimed(unit, scope, "fill")? {
                    self.set_number(unit, Field::Pool(*pool), STORED_LIMIT, None, scope)?;
                }
            }
            Stmt::Apply(apply) => self.apply_statement(apply, scope)?,
            Stmt::Remove { tag, unit, by } => {
                let unit = self.aimed(unit, scope, "remove")?;
                let from = by.as_ref().map(|by| self.who(by, scope)).transpose()?;
                unit.map_or(Ok(()), |unit| self.remove(unit, *tag, from, scope))?;
            }
            Stmt::Dismiss => self.dismiss(scope)?,
            Stmt::SetPart(path, value) => self.set_path(path, value, scope)?,
            Stmt::SetCooldown(unit, ability, left) => {
                if let (Some(unit), left) = (self.aimed(unit, scope, "set-cooldown")?, self.number(left, scope)?) {
                    self.set_cooldown(unit, *ability, left);
                }
            }
            Stmt::Move(unit, to) => {
                let (unit, to) = (self.who(unit, scope)?, self.value(to, scope)?);
                if let (Some(unit), Some(to)) = (unit, self.place_of(to)) {
                    self.cover("move");
                    self.move_to(unit, to, self.present(scope.holder))?;
                }
            }
            Stmt::Raise { event, unit, with, block } => {
                let (unit, with) = (self.aimed(unit, scope, "raise")?, self.settings(with, scope)?);
                let Some(unit) = unit else { return Ok(()) };
                if let Some(values) = self.raise(unit, *event, scope.holder, &with)? {
                    let outer = scope.names.len();
                    scope.names.extend(values);
                    self.block(block, scope)?;
                    scope.names.truncate(outer);
                }
            }
            Stmt::After(after) => self.after(after, scope)?,
            Stmt::Revive(unit, life) => {
                if let (Some(unit), life) = (self.who(unit, scope)?, self.number(life, scope)?) {
                    self.revive(unit, life);
                }
            }
            Stmt::Reset(ability, unit) => {
                if let Some(unit) = self.aimed(unit, scope, "reset")? {
                    self.unit(unit).cooldowns.remove(ability);
                }
            }
            Stmt::Make { name, archetype, with, at } => {
                self.cover("make");
                let with = self.settings(with, scope)?;
                let at = at.as_ref().map(|(x, y)| self.coordinates(x, y, scope)).transpose()?;
                let unit = self.make(*archetype, &with, at, scope)?;
                scope.names.push((*name, Value::Unit(Some(unit))));
            }
            Stmt::Unmake(unit) => {
                if let Some(unit) = self.who(unit, scope)? {
                    self.cover("unmake");
                    self.unmake(unit, scope)?;
                }
            }
            Stmt::Act { actor, ability, at, with, depth } => {
                let actor = self.aimed(actor, scope, "act")?;
                let (target, with) = (self.target(at, scope)?, self.settings(with, scope)?);
                if let Some(actor) = actor {
                    self.enqueue(
                        actor,
                        Some((std::ptr::from_ref(statement).cast(), *depth)),
                        Job::Order(*ability, target, with),
                    )?;
                }
            }
            Stmt::Put { thing, is_first, unit, zone } => {
                if let (Some(thing), owner @ Some(_)) = (self.who(thing, scope)?, self.who(unit, scope)?) {
                    self.cover(if *is_first { "put-first" } else { "put" });
                    self.put(thing, owner, Some((*zone, *is_first)), scope)?;
                }
            }
            Stmt::Drop(thing) => {
                if let Some((thing, owner)) =
                    self.who(thing, scope)?.map(|thing| (thing, self.state.units[thing].owner))
                {
                    self.cover("drop");
                    self.set_owner(thing, owner, scope)?;
                }
            }
            Stmt::Choose(choice) => _ = self.choose(choice, choices::Standing::Body, scope)?,
            Stmt::Do(routine, arguments) => {
                self.cover("do");
                let routine = &self.catalog.routines[*routine];
                let mut inner = self.pass(&routine.parameters, arguments, scope)?;
                self.block(&routine.body, &mut inner)?;
            }
            Stmt::Cancel => {
                self.cover("cancel");
                return Err(Stop::Cancel);
            }
        }
        Ok(())
    }

    pub(super) fn target(&mut self, at: &At, scope: &mut Scope) -> Flow<Target<Option<Id>>> {
        Ok(match at {
            At::Nothing => Target::Nothing,
            At::Coordinates(x, y) => Target::Point(self.coordinates(x, y, scope)?),
            At::One(target) => match self.value(target, scope)? {
                Value::Unit(unit) => Target::Unit(unit),
                place => self.place_of(place).map_or(Target::Unit(None), Target::Point),
            },
        })
    }

    fn coordinates(&mut self, x: &Expr, y: &Expr, scope: &mut Scope) -> Flow<Place> {
        Ok(place(self.number(x, scope)?, self.number(y, scope)?))
    }

    fn set(&mut self, unit: Id, field: Field, value: Value, scope: &Scope) -> Flow {
        let (x, y) = self.unit(unit).place.unwrap_or_default();
        match (field, value) {
            (Field::Link(link), Value::Unit(to)) => {
                self.cover("set-link");
                self.set_link(unit, link, to);
            }
            (Field::Owner, Value::Unit(to)) => {
                self.cover("set-owner");
                self.set_owner(unit, to, scope)?;
            }
            (Field::X | Field::Y, Value::Number(to)) => {
                self.cover("set-coordinate");
                self.set_place(unit, Some(if field == Field::X { place(to, y) } else { place(x, to) }));
            }
            (_, Value::Number(to)) if self.is_alive(unit) => {
                self.cover(if matches!(field, Field::Stat(_)) { "set-stat" } else { "set-pool" });
                self.set_number(unit, field, to, self.present(scope.holder), scope)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn outcome(&mut self, draws: bool, over: &Expr, bands: &'c [Band], scope: &mut Scope) -> Flow {
        self.cover(if draws { "outcome-out-of" } else { "outcome-of" });
        let mut value = self.number(over, scope)?;
        let bounds =
            bands.iter().map(|band| band.bound.as_ref().map_or(Ok(i64::MAX), |bound| self.number(bound, scope)));
        let bounds: Vec<i64> = bounds.collect::<Flow<_>>()?;
        if draws {
            value = self.draw(0, (value / ONE).max(1))? * ONE;
        }
        let (band, _) = bands.iter().zip(bounds).find(|&(_, bound)| bound > value).expect("the last has no bound");
        self.enter(band, scope)
    }

    fn weighted(&mut self, bands: &'c [Band], scope: &mut Scope) -> Flow {
        let (mut sum, mut bounds) = (0, Vec::new());
        for weight in bands.iter().flat_map(|band| &band.bound) {
            sum = add(sum, cut(self.number(weight, scope)?).max(0));
            bounds.push(sum);
        }
        self.cover(if sum > 0 { "outcome-by-weight" } else { "weights-of-nothing" });
        if sum == 0 {
            return Ok(());
        }
        let value = self.draw(0, sum / ONE)? * ONE;
        self.enter(&bands[bounds.partition_point(|&bound| bound <= value)], scope)
    }

    fn enter(&mut self, band: &'c Band, scope: &mut Scope) -> Flow {
        self.log("Entered", &[scope.holder], &[band.name as i64, scope.ability()]);
        if scope.is_ordered && !self.bands.contains(&band.name) {
            self.bands.push(band.name);
        }
        self.block(&band.block, scope)
    }

    fn apply_statement(&mut self, apply: &Apply, scope: &mut Scope) -> Flow {
        let unit = self.aimed(&apply.unit, scope, if apply.span.is_some() { "apply-for" } else { "apply" })?;
        let mut dose = Dose::of(apply.status, self.origin(scope));
        if let Some(Span(length, clock)) = &apply.span {
            let length = self.number(length, scope)?;
            dose.given = Some(self.timer(length, *clock));
        }
        let with = self.settings(&apply.with, scope)?;
        dose.stacks = with.iter().find(|it| it.0 == Name::Stacks).map_or(1, |it| it.1.number() / ONE);
        dose.with = self.status_values(apply.status, &with);
        if let Some(by) = &apply.by {
            self.cover("apply-by");
            dose.source = self.who(by, scope)?;
        }
        unit.map_or(Ok(()), |unit| self.apply(unit, dose, scope).map(drop))
    }

    fn set_cooldown(&mut self, unit: Id, ability: usize, left: i64) {
        let in_turns =
            self.catalog.abilities[ability].heads.iter().any(|it| matches!(it, Head::Cooldown(Span(_, Clock::Turns))));
        match self.timer(left, if in_turns { Clock::Turns } else { Clock::Seconds }) {
            Some(timer) => self.unit(unit).cooldowns.insert(ability, timer),
            None => self.unit(unit).cooldowns.remove(&ability),
        };
    }

    fn deal_statement(&mut self, deal: &Deal, scope: &mut Scope) -> Flow {
        let (amount, victim) = (self.number(&deal.amount, scope)?, self.aimed(&deal.victim, scope, "deal")?);
        let dealer = match (&deal.by, scope.owner) {
            (Some(by), _) => self.who(by, scope)?,
            (None, Owner::Status(_, source)) if victim == scope.holder => {
                self.cover("deal-from-the-source");
                source
            }
            (None, _) => self.origin(scope),
        };
        let Some(victim) = victim else { return Ok(()) };
        let forms = [("deal-by", deal.by.is_some()), ("deal-as-only", deal.only), ("deal-past", !deal.past.is_empty())];
        forms.into_iter().filter(|form| form.1).for_each(|form| self.cover(form.0));
        let mut tags = deal.tags.clone();
        match scope.owner {
            Owner::Ability(ability) if !deal.only => tags.extend(&self.catalog.abilities[ability].tags),
            Owner::Status(status, _) if !deal.only => tags.extend(self.status_tags(status)),
            Owner::Thing(thing) if !deal.only => {
                self.cover("lent-damage");
                for &archetype in &self.ancestry[self.state.units[thing].archetype] {
                    tags.extend(rules::tags_among(&self.catalog.archetypes[archetype].rules));
                }
            }
            _ => {}
        }
        self.deal(victim, Blow { amount, dealer: self.present(dealer), tags, past: &deal.past }, scope)
    }
}
