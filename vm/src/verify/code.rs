//! Checks one function's bytecode. After this, every engine may rely on these:
//!
//! - Every register exists and is used at its declared type, and constants are valid values of theirs. So a number is
//!   always within its range, and a unit register always holds a slot of the world.
//! - Constants, `holder` and an ability's `target` are never written.
//! - Every index into the catalog or a side table is within it.
//! - Loops and queries nest properly, other jumps go forward within theirs, and the code can't run off its end. Each
//!   pass of a loop takes a step or a unit that was one, so every function ends.
//! - An instruction does only what the function's role allows: stats read their own unit alone, damage rules and
//!   auras neither draw nor write, and an ability changes nothing until its one `Pay`.

use super::checks::{Checked, check_index, check_set, ensure, is_number};
use crate::format::{Ability, Among, Catalog, Class, Constant, Function, INSTRUCTIONS, Instr, Operand, Reg, Type};
use crate::format::{Choice, Parameter, input, part};
use crate::{Kind, limits, math};

/// What a function is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The code of this ability.
    Ability(u16),
    /// A formula, modifier or max of the stat or pool in this column.
    Derives(u16),
    /// The condition of a `while`.
    Condition,
    /// `outgoing`, `incoming`, or the duration of an `every`.
    Rewrite,
    /// An aura's extent, or what it gives.
    Aura,
    /// The block or the `else` of an `after`, which may stand in an ability.
    Later { ability: Option<u16> },
    /// A trigger or an `every`.
    Block,
    /// A `before` block.
    Before,
    /// A script with this many parameters.
    Script { parameters: u16 },
}

impl Role {
    /// The registers among which are all that its caller reads once it has ended.
    pub fn outputs(self, function: &Function) -> std::ops::Range<Reg> {
        match self {
            Self::Script { parameters } => 1..parameters + 1,
            Self::Before | Self::Aura if function.arguments > 0 => input::AMOUNT..function.rule_inputs(),
            Self::Before => input::AMOUNT..input::AMOUNT + 1,
            _ => 0..0,
        }
    }

    /// The ability that the log credits with what it does, plus 1, or else 0.
    pub fn credit(self) -> u32 {
        match self {
            Self::Ability(ability) | Self::Later { ability: Some(ability) } => u32::from(ability) + 1,
            _ => 0,
        }
    }

    pub fn ability(self, catalog: &Catalog) -> Option<&Ability> {
        if let Self::Ability(index) = self { Some(&catalog.abilities[usize::from(index)]) } else { None }
    }
}

pub(crate) fn verify(catalog: &Catalog, function: &Function, role: Role) -> Checked {
    verify_lent(catalog, function, role, false)
}

/// If it `is_lent`, it has `this` in place of `source`.
pub(super) fn verify_lent(catalog: &Catalog, function: &Function, role: Role, is_lent: bool) -> Checked {
    let checker = Checker { catalog, function, role, is_lent };
    checker.frame()?;
    checker.side_tables()?;
    let pay = checker.pay()?;
    let regions = regions(function)?;
    // A side table of any length is visited only for its one instruction, which keeps this linear.
    let counts = [function.tables.len(), function.makes.len(), function.raises.len(), function.afters.len()];
    let mut uses = counts.map(|count| vec![false; count]).to_vec();
    uses.push(function.applies.iter().map(|apply| apply.values.is_empty()).collect());
    uses.push(function.acts.iter().map(|act| act.answers.is_empty()).collect());
    let mut raised: &[Parameter] = &[];
    for (at, instr) in function.code.iter().enumerate() {
        let mut checked = checker.allowed(instr, at < pay).and_then(|()| checker.types(instr, &mut raised));
        let has_values = |apply| function.applies.get(usize::from(apply)).is_some_and(|own| !own.values.is_empty());
        let long_table = match *instr {
            Instr::DrawTable { table, .. } | Instr::ValueTable { table, .. } => Some((0, table)),
            Instr::Make { make, .. } => Some((1, make)),
            Instr::Raise { raise, .. } => Some((2, raise)),
            Instr::After { after, .. } => Some((3, after)),
            Instr::Apply { apply, .. } if has_values(apply) => Some((4, apply)),
            Instr::Act { act, .. }
                if function.acts.get(usize::from(act)).is_some_and(|own| !own.answers.is_empty()) =>
            {
                Some((5, act))
            }
            _ => None,
        };
        // Elsewhere these would read what an earlier order left behind.
        match instr {
            Instr::This { .. } => {
                ensure(at == 0 && function.used.is_some(), "`This` isn't first in a thing's ability")?
            }
            Instr::Fits { .. } => {
                let follows = matches!(function.code[..at], [.., Instr::Choose { .. }]);
                ensure(follows, "`Fits` doesn't follow a `Choose`")?;
            }
            _ => {}
        }
        if let Some(used) = long_table.and_then(|(list, index)| uses[list].get_mut(usize::from(index))) {
            ensure(!std::mem::replace(used, true), "a side table is used twice")?;
        }
        function.visit_operands(instr, |kind, value| {
            let label = usize::from(value);
            let verdict = match kind {
                Operand::Label if matches!(instr, Instr::Loop { .. }) => Ok(()),
                Operand::Label if matches!(function.code.get(label), Some(Instr::Raised { .. })) => {
                    Err("a jump parts a `Raised` from its `Raise`".to_owned())
                }
                Operand::Label if matches!(function.code.get(label), Some(Instr::Fits { .. })) => {
                    Err("a jump parts a `Fits` from its `Choose`".to_owned())
                }
                Operand::Label => ensure(
                    label > at && regions.get(label) == Some(&regions[at]) && (at >= pay || label <= pay),
                    "a jump goes backward, past `Pay`, or into or out of a loop",
                ),
                _ => checker.operand(kind, value),
            };
            if verdict.is_err() {
                checked = verdict;
            }
        });
        checked.map_err(|problem| format!("at instruction {at} ({}), {problem}", instr.description().name))?;
    }
    ensure(uses.iter().flatten().all(|&used| used), "a side table is never used")?;
    check_dice_loops(function)?;
    ensure(regions[pay] == 0, "`Pay` is inside a loop")
}

struct Checker<'a> {
    catalog: &'a Catalog,
    function: &'a Function,
    role: Role,
    is_lent: bool,
}

impl Checker<'_> {
    fn frame(&self) -> Checked {
        let Function { registers, constants, code, lines, .. } = self.function;
        ensure(registers.len() + constants.len() <= limits::REGISTERS, "a function has too many registers")?;
        ensure(code.len() <= limits::INSTRUCTIONS, "a function has too many instructions")?;
        ensure(code.last().is_some_and(|last| last.class() == Class::Exit), "a function runs off its end")?;
        let has_inputs = match self.role {
            Role::Ability(_) => registers.starts_with(input::OF_ABILITY),
            Role::Script { parameters } => registers.starts_with(&[Type::Unit]) && registers.len() > parameters.into(),
            _ => registers.starts_with(input::OF_RULE),
        };
        ensure(has_inputs, "a function lacks its input registers")?;
        ensure(constants.iter().all(is_valid), "a constant is not a value of its type")?;
        let known_files = matches!(self.role, Role::Script { .. })
            || lines.iter().all(|line| usize::from(line.file) < self.catalog.files.len());
        ensure(lines.len() == code.len() && known_files, "a function's source lines don't fit it")
    }

    fn side_tables(&self) -> Checked {
        for table in &self.function.tables {
            let (last, rest) = table.bands.split_last().ok_or("a table has no bands")?;
            let bounded = last.bound.is_none() && rest.iter().all(|band| band.bound.is_some());
            ensure(bounded, "the last band of a table, and no other, must lack a bound")?;
            for band in &table.bands {
                match band.name {
                    Some(name) => check_index(self.catalog, Kind::Band, name)?,
                    None => ensure(matches!(self.role, Role::Script { .. }), "a band has no name")?,
                }
                band.terms.iter().try_for_each(|term| self.register(term.value, Some(Type::Number)))?;
            }
        }
        for deal in &self.function.deals {
            check_set(self.catalog, Kind::Tag, deal.tags.iter().copied())?;
            deal.past.iter().try_for_each(|&pool| check_index(self.catalog, Kind::Pool, pool))?;
        }
        let Function { makes, choices, bills, used, .. } = self.function;
        let fits = bills.is_empty() && used.is_none() || matches!(self.role, Role::Ability(_));
        ensure(fits && bills.len() <= limits::BILLS, "it has costs or a `this` that it can't have")?;
        let is_whole = |own: &Choice| own.operands.len() == own.among.operands().len();
        ensure(choices.iter().all(is_whole), "a `choose` has too few operands or too many")?;
        makes.iter().try_for_each(|make| check_index(self.catalog, Kind::Archetype, make.archetype))
    }

    /// Where an ability's head ends; 0 in other functions, which have none.
    fn pay(&self) -> Result<usize, String> {
        let Role::Ability(index) = self.role else { return Ok(0) };
        let ability = &self.catalog.abilities[usize::from(index)];
        ensure(ability.costs.len() <= limits::INSTRUCTIONS, "it has too many costs")?;
        for &(pool, amount) in &ability.costs {
            check_index(self.catalog, Kind::Pool, pool)?;
            self.register(amount, Some(Type::Number))?;
        }
        ability.cooldown.map_or(Ok(()), |span| self.register(span.amount, Some(Type::Number)))?;
        let mut pays = (0..).zip(&self.function.code).filter(|(_, instr)| matches!(instr, Instr::Pay {}));
        match (pays.next(), pays.next()) {
            (Some((at, _)), None) => Ok(at),
            _ => Err("it doesn't have exactly one `Pay`".to_owned()),
        }
    }

    fn allowed(&self, instr: &Instr, in_head: bool) -> Checked {
        let derives = matches!(self.role, Role::Derives(_) | Role::Condition);
        let is_expression = derives || self.role == Role::Rewrite;
        let allowed = match (instr, instr.class()) {
            _ if usize::from(instr.opcode()) >= INSTRUCTIONS.len() => false,
            (Instr::Return { .. }, _) => is_expression,
            (Instr::Cancel {}, _) => matches!(self.role, Role::Before | Role::Aura),
            (Instr::End {}, _) if self.role == Role::Aura => true,
            (Instr::Fact { .. } | Instr::FactAt { .. } | Instr::ValueTable { .. }, _)
            | (_, Class::Draw | Class::Effect | Class::Choice)
                if self.role == Role::Aura =>
            {
                false
            }
            _ if instr.reads_time() && (derives || self.role == Role::Aura) => false,
            (Instr::Part { to, .. }, _) if derives && self.function.type_of(*to) != Some(Type::Number) => false,
            (Instr::Dismiss {} | Instr::SetOwnPart { .. }, _) => {
                matches!(self.role, Role::Block | Role::Before) && !self.is_lent
            }
            (Instr::After { .. } | Instr::DealFor { .. }, _) if matches!(self.role, Role::Script { .. }) => false,
            (Instr::Pay {}, _) => matches!(self.role, Role::Ability(_)),
            (Instr::ValueTable { .. }, _) => !is_expression,
            (_, Class::Pure) => true,
            (_, Class::Own) => {
                !derives || [input::HOLDER, input::SOURCE][..1 + usize::from(self.is_lent)].contains(&instr.subject())
            }
            (_, Class::Choice) => !is_expression,
            (_, Class::Read | Class::Loop) => !derives,
            (_, Class::Head) => in_head,
            (_, Class::Draw | Class::Effect | Class::Exit) => !is_expression && !in_head,
        };
        ensure(allowed, "it may not stand here")
    }

    /// Checks the registers that may be of any type. `raised` are the values of an event that the last instruction has raised.
    fn types<'c>(&'c self, instr: &Instr, raised: &mut &'c [Parameter]) -> Checked {
        let (catalog, function, values) = (self.catalog, self.function, std::mem::take(raised));
        let are = |regs: &[Reg], wanted: Option<&Vec<Parameter>>| {
            let found = regs.iter().map(|&reg| function.type_of(reg));
            wanted.is_some_and(|wanted| found.eq(wanted.iter().map(|own| Some(own.kind))))
        };
        let is_part = |reg: Reg, status: u16, part: u16| {
            let kind = catalog.statuses.get(usize::from(status)).and_then(|status| status.type_of(part));
            kind.is_some() && kind == function.type_of(reg)
        };
        let can_be_set = |part| part != part::STACKS && part != part::SOURCE;
        let has_cooldown =
            |ability| catalog.abilities.get(usize::from(ability)).is_some_and(|own| own.cooldown.is_some());
        let fits = match *instr {
            Instr::Move { to, from } => {
                return ensure(function.type_of(to) == function.type_of(from), "it moves between types");
            }
            Instr::Part { to, status, part, .. } | Instr::PartFrom { to, status, part, .. } => {
                is_part(to, status, part)
            }
            Instr::SetPart { status, part, value, .. } | Instr::SetPartFrom { status, part, value, .. } => {
                is_part(value, status, part) && can_be_set(part)
            }
            Instr::SetOwnPart { status, part, value } => {
                is_part(value, status, part) && can_be_set(part) && part != part::LEFT
            }
            Instr::FactAt { a, b, .. } => {
                let kinds = [a, b].map(|reg| function.type_of(reg));
                kinds.iter().all(|kind| matches!(kind, Some(Type::Unit | Type::Place)))
                    && kinds.contains(&Some(Type::Place))
            }
            Instr::Choose { to, choice } => function
                .choices
                .get(usize::from(choice))
                .is_none_or(|own| function.type_of(to) == Some(own.among.kind())),
            Instr::Act { act, .. } => function.acts.get(usize::from(act)).is_none_or(|act| {
                act.answers.iter().all(|&(_, answer)| function.type_of(answer) != Some(Type::Handful))
            }),
            Instr::SetCooldown { ability, .. } => return ensure(has_cooldown(ability), "its ability has no cooldown"),
            // What is missing is reported with the operands.
            Instr::Apply { apply, .. } => function.applies.get(usize::from(apply)).is_none_or(|apply| {
                catalog.statuses.get(usize::from(apply.status)).is_none_or(|own| are(&apply.values, Some(&own.values)))
            }),
            Instr::After { after, .. } => function.afters.get(usize::from(after)).is_none_or(|after| {
                are(&after.values, catalog.laters.get(after.later as usize).map(|later| &later.names))
            }),
            Instr::Raise { raise, .. } => function.raises.get(usize::from(raise)).is_none_or(|raise| {
                let values = catalog.events.get(usize::from(raise.event)).map(|event| &event.values);
                *raised = values.map_or(&[], Vec::as_slice);
                are(&raise.values, values)
            }),
            Instr::Raised { to, value } => {
                *raised = values;
                values.get(usize::from(value)).is_some_and(|value| function.type_of(to) == Some(value.kind))
            }
            _ => true,
        };
        ensure(fits, "a value is missing or of the wrong type")
    }

    fn register(&self, reg: Reg, wanted: Option<Type>) -> Checked {
        let found = self.function.type_of(reg);
        ensure(found.is_some() && (wanted.is_none() || found == wanted), "a register is missing or of the wrong type")
    }

    fn written(&self, reg: Reg, wanted: Option<Type>) -> Checked {
        let fixed = if matches!(self.role, Role::Ability(_)) { input::TARGET } else { input::HOLDER };
        ensure(reg > fixed && usize::from(reg) < self.function.registers.len(), "it writes a read-only register")?;
        self.register(reg, wanted)
    }

    fn operand(&self, kind: Operand, value: u16) -> Checked {
        let within = |count: usize| ensure(usize::from(value) < count, "an operand is out of range");
        match kind {
            Operand::In(wanted) => self.register(value, wanted),
            Operand::Out(wanted) => self.written(value, wanted),
            Operand::InOut(wanted) => self.written(value, Some(wanted)),
            Operand::Label => within(self.function.code.len()),
            Operand::Reason => within(self.catalog.reasons.len()),
            Operand::Relation => within(3),
            Operand::Table => within(self.function.tables.len()),
            Operand::Deal => within(self.function.deals.len()),
            Operand::Apply => within(self.function.applies.len()),
            Operand::Make => within(self.function.makes.len()),
            Operand::Act => within(self.function.acts.len()),
            Operand::Raise => within(self.function.raises.len()),
            Operand::After => within(self.function.afters.len()),
            Operand::Choice => within(self.function.choices.len()),
            Operand::Part | Operand::Value => Ok(()),
            _ => check_index(self.catalog, kind.names().ok_or("an operand is of no known kind")?, value),
        }
    }
}

fn is_valid(&Constant { kind, value }: &Constant) -> bool {
    match kind {
        Type::Number => is_number(value),
        Type::Condition => value == 0 || value == 1,
        Type::Unit | Type::Handful => value == 0,
        Type::Place => value == math::NO_PLACE || value == math::point(math::x_of(value), math::y_of(value)),
    }
}

/// Each `Dice` is followed by a loop that adds one die on each of its passes, and does nothing else but work that out.
fn check_dice_loops(function: &Function) -> Checked {
    let (code, mut unmatched) = (&function.code, 0);
    let landings = function.jump_targets();
    for (at, instr) in code.iter().enumerate() {
        unmatched += i32::from(matches!(instr, Instr::AddDie { .. }));
        let Instr::Dice { to, count } = *instr else { continue };
        let length = match code[at + 1] {
            Instr::Repeat { count: own, exit } if own == count => usize::from(exit) - at - 2,
            _ => 0,
        };
        let only_computes = |instr: &Instr| {
            let mut is_apart =
                matches!(instr.class(), Class::Pure | Class::Own | Class::Read | Class::Loop | Class::Draw);
            function.visit_operands(instr, |kind, reg| match kind {
                Operand::In(_) | Operand::Out(_) | Operand::InOut(_) => is_apart &= reg != to && reg != count,
                _ => is_apart &= kind != Operand::Table,
            });
            is_apart && !matches!(instr, Instr::Until { .. })
        };
        let is_whole = matches!(
            &code[at + 2..][..length],
            [body @ .., Instr::AddDie { to: own, .. }, Instr::Loop { head }]
                if *own == to && usize::from(*head) == at + 1 && body.iter().all(only_computes)
        );
        ensure(
            is_whole && !landings[at + 1] && !landings[at + 1 + length],
            "a `Dice` lacks a loop that only adds its dice",
        )?;
        unmatched -= 1;
    }
    ensure(unmatched == 0, "an `AddDie` has no `Dice`")
}

/// For each instruction, the loop or query that it is directly in: one more than the index of its opener, or 0.
fn regions(Function { code, choices, .. }: &Function) -> Result<Vec<usize>, String> {
    let mut open: Vec<usize> = Vec::new();
    let mut regions = Vec::with_capacity(code.len());
    for (at, instr) in code.iter().enumerate() {
        let opener = open.last().copied();
        regions.push(opener.map_or(0, |opener| opener + 1));
        let opened_by = opener.map(|opener| code[opener]);
        let in_query = opened_by.is_some_and(|opener| opener.opens_query());
        let in_cells = matches!(opened_by, Some(Instr::QueryCells { .. }));
        let fits = match *instr {
            Instr::Scan { .. } | Instr::Each { .. } | Instr::Random { .. } => in_query && !in_cells,
            Instr::ScanCell { .. } | Instr::EachCell { .. } | Instr::RandomCell { .. } => in_cells,
            Instr::Count { .. } | Instr::EndQuery {} => in_query,
            Instr::Choose { choice, .. } => match choices.get(usize::from(choice)).map(|own| own.among) {
                Some(Among::Units) => in_query && !in_cells,
                Some(Among::Cells) => in_cells,
                _ => true,
            },
            Instr::Reject {} => matches!(opened_by, Some(Instr::Scan { .. } | Instr::ScanCell { .. })),
            Instr::Loop { head } => !in_query && opener == Some(head.into()),
            _ => true,
        };
        match instr {
            _ if instr.is_loop_head() || instr.opens_query() => open.push(at),
            Instr::Loop { .. } | Instr::EndQuery {} => drop(open.pop()),
            _ => {}
        }
        if !fits || open.len() > limits::NESTING {
            return Err(format!("at instruction {at}, loops and queries don't nest properly, or nest too deep"));
        }
    }
    ensure(open.is_empty(), "a loop or query is never closed")?;
    Ok(regions)
}
