//! Checks one function's bytecode. After this, every engine may rely on these:
//!
//! - Every register exists and is used at its declared type, and constants are valid values of theirs. So a number is
//!   always within its range, and a unit register always holds a slot of the world.
//! - Constants, `holder` and an ability's `target` are never written.
//! - Every index into the catalog or a side table is within it.
//! - Loops and queries nest properly, other jumps go forward within theirs, and the code can't run off its end. Each
//!   pass of a loop takes a step or a unit that was one, so every function ends.
//! - An instruction does only what the function's role allows: stats read their own unit alone, damage rules neither
//!   draw nor write, and an ability changes nothing until its one `Pay`.

use super::checks::{Checked, check_index, check_set, ensure, is_number};
use crate::format::{Ability, Catalog, Class, Constant, Function, INSTRUCTIONS, Instr, Operand, Reg, Type, input};
use crate::{Kind, limits, math};

/// What a function is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The code of this ability.
    Ability(u16),
    /// A formula, modifier or max of the stat or pool in this column.
    Derives(u16),
    /// `outgoing` or `incoming`.
    Rewrite,
    /// A trigger or an `every`.
    Block,
    /// A `before` block.
    Before,
    /// A script with this many parameters.
    Script { parameters: u16 },
}

impl Role {
    pub fn ability(self, catalog: &Catalog) -> Option<&Ability> {
        if let Self::Ability(index) = self { Some(&catalog.abilities[usize::from(index)]) } else { None }
    }
}

pub(crate) fn verify(catalog: &Catalog, function: &Function, role: Role) -> Checked {
    let checker = Checker { catalog, function, role };
    checker.frame()?;
    checker.side_tables()?;
    let pay = checker.pay()?;
    let regions = regions(&function.code)?;
    // A side table of any length is visited only for its one instruction, which keeps this linear.
    let mut uses = vec![false; function.tables.len() + function.makes.len()];
    for (at, instr) in function.code.iter().enumerate() {
        let mut checked = checker.allowed(instr, at < pay);
        let long_table = match *instr {
            Instr::DrawTable { table, .. } | Instr::ValueTable { table, .. } => Some(usize::from(table)),
            Instr::Make { make, .. } => Some(function.tables.len() + usize::from(make)),
            _ => None,
        };
        if let Some(used) = long_table.and_then(|index| uses.get_mut(index)) {
            ensure(!std::mem::replace(used, true), "a side table is used twice")?;
        }
        function.visit_operands(instr, |kind, value| {
            let label = usize::from(value);
            let verdict = match kind {
                Operand::Label if matches!(instr, Instr::Loop { .. }) => Ok(()),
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
    ensure(uses.iter().all(|&used| used), "a side table is never used")?;
    ensure(regions[pay] == 0, "`Pay` is inside a loop")
}

struct Checker<'a> {
    catalog: &'a Catalog,
    function: &'a Function,
    role: Role,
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
        self.function.makes.iter().try_for_each(|make| check_index(self.catalog, Kind::Archetype, make.archetype))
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
        if let Instr::Move { to, from } = *instr {
            ensure(self.function.type_of(to) == self.function.type_of(from), "it moves between types")?;
        }
        let is_expression = matches!(self.role, Role::Derives(_) | Role::Rewrite);
        let derives = matches!(self.role, Role::Derives(_));
        let allowed = match (instr, instr.class()) {
            _ if usize::from(instr.opcode()) >= INSTRUCTIONS.len() => false,
            (Instr::Return { .. }, _) => is_expression,
            (Instr::Cancel {}, _) => self.role == Role::Before,
            (Instr::Pay {}, _) => matches!(self.role, Role::Ability(_)),
            (Instr::ValueTable { .. }, _) => !is_expression,
            (_, Class::Pure) => true,
            (_, Class::Own) => !derives || instr.values()[1] == input::HOLDER,
            (_, Class::Read | Class::Loop) => !derives,
            (_, Class::Head) => in_head,
            (_, Class::Draw | Class::Effect | Class::Exit) => !is_expression && !in_head,
        };
        ensure(allowed, "it may not stand here")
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
            _ => check_index(self.catalog, kind.names().ok_or("an operand is of no known kind")?, value),
        }
    }
}

fn is_valid(&Constant { kind, value }: &Constant) -> bool {
    match kind {
        Type::Number => is_number(value),
        Type::Condition => value == 0 || value == 1,
        Type::Unit => value == 0,
        Type::Place => value == math::NO_PLACE || value == math::point(math::x_of(value), math::y_of(value)),
    }
}

/// For each instruction, the loop or query that it is directly in: one more than the index of its opener, or 0.
fn regions(code: &[Instr]) -> Result<Vec<usize>, String> {
    let mut open: Vec<usize> = Vec::new();
    let mut regions = Vec::with_capacity(code.len());
    for (at, instr) in code.iter().enumerate() {
        let opener = open.last().copied();
        regions.push(opener.map_or(0, |opener| opener + 1));
        let opened_by = opener.map(|opener| code[opener]);
        let in_query = matches!(opened_by, Some(Instr::Query { .. } | Instr::QueryNear { .. }));
        let fits = match *instr {
            Instr::Scan { .. } | Instr::Each { .. } | Instr::Count { .. } | Instr::Random { .. } => in_query,
            Instr::EndQuery {} => in_query,
            Instr::Reject {} => matches!(opened_by, Some(Instr::Scan { .. })),
            Instr::Loop { head } => !in_query && opener == Some(head.into()),
            _ => true,
        };
        match instr {
            Instr::Repeat { .. } | Instr::Scan { .. } | Instr::Each { .. } => open.push(at),
            Instr::Query { .. } | Instr::QueryNear { .. } => open.push(at),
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
